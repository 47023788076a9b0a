/* The files that the command line stands for. */
#ifndef TOOL_IO_PATHS_H
#define TOOL_IO_PATHS_H

#include "lib/core/buffer.h"

#include <string.h>

/* For Entry.error: a directory that stands for no input, and an input that was found in a directory
 * but is a FIFO or the like. */
enum { NO_INPUTS = -1, SPECIAL_FILE = -2 };

typedef struct {
    char *path;
    int error;        /* 0, one of the two above, or the errno value from looking at the path */
    bool named;       /* on the command line, and not found in a directory */
    bool streams;     /* standard input, a FIFO or a device, which may be opened only in its turn */
    bool has_partner; /* the only place for its answers, though that file may not exist yet */
} Entry;

/* For an entry that has one. The partner's path follows the input's in one allocation, since a
 * second pointer in every entry would slow the sorting of every folder. */
ALWAYS_INLINE const char *partner_of(const Entry *input) {
    return input->path + strlen(input->path) + 1;
}

typedef struct {
    Buffer entries;
    size_t count;
} PathList;

/* An empty list of paths stands for standard input. A directory stands for the inputs below it, in
 * byte order; docs/folders.md has the rules. Returns false if memory ran out. Free the list either
 * way. */
bool list_paths(char *const *paths, size_t count, PathList *list);

/* The size of all the files, or 0 if one is a stream. It costs a system call for each. */
uint64_t total_size(const PathList *list);
void path_list_free(PathList *list);

ALWAYS_INLINE const Entry *entry_at(const PathList *list, size_t index) {
    return (const Entry *)list->entries.data + index;
}

/* A new string: the first `length` bytes of `front`, then the other two. Null without memory. */
char *join_text(const char *front, size_t length, const char *middle, const char *back);

/* The length of the path up to and with its last slash; 0 for a bare name. */
int directory_length(const char *path);

enum { PATH_CAPACITY = 4096 };

/* The path with its last extension replaced. A compressor's suffix goes too, so the sibling of
 * a.in.gz is that of a.in. Returns false if the result is too long. */
bool name_sibling(char sibling[PATH_CAPACITY], const char *path, const char *extension);

/* Whether the path is below /proc or /dev/fd, where a link may stand for an open file. */
bool names_a_descriptor(const char *path);

/* Replaces a link's path with that of what it points to, whether or not that exists. Returns 0 or
 * an errno value. */
int follow_links(char path[PATH_CAPACITY]);

#endif
