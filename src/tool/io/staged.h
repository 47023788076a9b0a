/* Files that are whole under temporary names, and take their own in groups. One sync for a group
 * costs far less than one for each. */
#ifndef TOOL_IO_STAGED_H
#define TOOL_IO_STAGED_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int error; /* an errno value, once committing has failed */
    bool renamed;
    char *target;
    char temporary[];
} Staged;

/* Null if memory ran out. */
Staged *staged_new(const char *temporary, const char *target);

/* Makes the contents durable, renames each file, and makes that durable. A kill at any moment
 * leaves each target whole, old or new. */
void staged_commit(Staged *const *files, size_t count);

/* Removes the file, unless it was renamed. Accepts null. */
void staged_free(Staged *file);

/* Makes a rename to this path durable. Returns 0 or an errno value. */
int sync_directory_of(const char *path);

#endif
