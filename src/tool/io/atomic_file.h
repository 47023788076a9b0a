/* Files that take their names only when they are whole and durable. Until then, what was there
 * stays. A file that is mounted alone cannot be renamed over, so it is overwritten at that point.
 */
#ifndef TOOL_IO_ATOMIC_FILE_H
#define TOOL_IO_ATOMIC_FILE_H

#include "tool/io/paths.h"

typedef struct {
    int fd;
    bool direct;   /* a device, a FIFO or an open descriptor: written straight through */
    bool has_name; /* whether `temporary` exists on the disk */
    char target[PATH_CAPACITY];
    char temporary[PATH_CAPACITY];
} AtomicFile;

/* Both return 0 or an errno value. Unless opening failed, the file must be closed or staged. */
int atomic_file_open(AtomicFile *file, const char *path, bool to_be_staged);
int atomic_file_close(AtomicFile *file, bool keep);

/* A file that is whole under its temporary name, and waits for others: one sync for a group costs
 * far less than one for each. */
typedef struct {
    int error; /* an errno value, once committing has failed */
    bool renamed;
    char *target;
    char temporary[];
} Staged;

/* Closes the file, and leaves the sync and the rename to staged_commit. `*staged` is null if
 * neither is needed. Returns 0 or an errno value. */
int atomic_file_stage(AtomicFile *file, Staged **staged);

/* Makes the contents durable, renames each file, and makes that durable. A kill at any moment
 * leaves each target whole, old or new. */
void staged_commit(Staged *const *files, size_t count);

/* Removes the temporary file, unless it was renamed. Accepts null. */
void staged_free(Staged *file);

/* Makes the last name in this path durable. Returns 0 or an errno value. */
int sync_directory_of(const char *path);

#endif
