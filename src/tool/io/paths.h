/* The files that the command line stands for. */
#ifndef TOOL_IO_PATHS_H
#define TOOL_IO_PATHS_H

#include "lib/core/buffer.h"

/* For Entry.error: a directory with no *.in file, and a *.in that is a FIFO or the like. */
enum { NO_INPUTS = -1, SPECIAL_FILE = -2 };

typedef struct {
    char *path;
    int error;    /* 0, one of those, or why a directory could not be listed */
    bool named;   /* on the command line, and not found in a directory */
    bool streams; /* standard input, a FIFO or a device, which may be opened only in its turn */
} Entry;

typedef struct {
    Buffer entries;
    size_t count;
} PathList;

/* No paths stand for standard input, and a directory for the *.in files below it, in byte order.
 * Returns false if memory ran out. Free the list either way. */
bool list_paths(char *const *paths, size_t count, PathList *list);

/* The size of all the files, or 0 if one has none. It asks after each. */
uint64_t total_size(const PathList *list);
void path_list_free(PathList *list);

ALWAYS_INLINE const Entry *entry_at(const PathList *list, size_t index) {
    return (const Entry *)list->entries.data + index;
}

/* A new string: the first `length` bytes of `front`, then the other two. Null without memory. */
char *join_text(const char *front, size_t length, const char *middle, const char *back);

/* With its final slash; 0 for a bare name. */
int directory_length(const char *path);

enum { PATH_CAPACITY = 4096 };

/* The path with its last extension replaced. Returns false if that is too long. */
bool name_sibling(char sibling[PATH_CAPACITY], const char *path, const char *extension);

bool names_a_descriptor(const char *path);

/* Replaces a link's path with that of what it points to, whether or not that exists. Returns 0 or
 * an errno value. */
int follow_links(char path[PATH_CAPACITY]);

#endif
