/* The files that the command line stands for. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include "core/buffer.h"

/* For Entry.error: a directory with no *.in file. */
enum { NO_INPUTS = -1 };

typedef struct {
    char *path;
    int error; /* 0, NO_INPUTS, or why a directory could not be listed */
} Entry;

typedef struct {
    Buffer entries;
    size_t count;
    uint64_t total_bytes;
    bool total_unknown;
} PathList;

/* No paths stand for standard input, and a directory for the *.in files below it, in byte order.
 * Returns false if memory ran out. Free the list either way. */
bool list_paths(char *const *paths, size_t count, PathList *list);
void path_list_free(PathList *list);

ALWAYS_INLINE const Entry *entry_at(const PathList *list, size_t index) {
    return (const Entry *)list->entries.data + index;
}

/* A new string: the first `length` bytes of `front`, then the other two. Null without memory. */
char *join_text(const char *front, size_t length, const char *middle, const char *back);

/* Whether both paths lead to one regular file. */
bool is_same_file(const char *a, const char *b);

#endif
