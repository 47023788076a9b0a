/* Writes a file under a temporary name, and renames it only once it is whole and synced. Until
 * then, the old file stays. A file that is itself a mount point, as in a container, cannot be
 * renamed over, so the new contents are copied into it instead. */
#ifndef TOOL_IO_ATOMIC_FILE_H
#define TOOL_IO_ATOMIC_FILE_H

#include "tool/io/paths.h"

/* New contents that wait to replace their target. */
typedef struct {
    int error;       /* an errno value, once staged_commit has failed */
    char *temporary; /* null before the file has a name, and after it has been renamed */
    char target[];
} Staged;

typedef struct {
    int fd;
    Staged *staged; /* null for a device, a FIFO or an open descriptor, which is written in place */
} AtomicFile;

/* Both return 0 or an errno value. Unless opening failed, the file must be closed or staged. */
int atomic_file_open(AtomicFile *file, const char *path, bool to_be_staged);
int atomic_file_close(AtomicFile *file, bool keep);

/* Closes the file, but leaves the sync and the rename to staged_commit: one sync for a group of
 * files costs far less than one for each. `*staged` is null after an error, or if there
 * is nothing to rename. Returns 0 or an errno value. */
int atomic_file_stage(AtomicFile *file, Staged **staged);

/* Syncs the contents, renames each file, and syncs the directories. A kill at any moment leaves
 * each target whole, old or new. */
void staged_commit(Staged *const *files, size_t count);

/* Removes the temporary file, unless it was renamed. Accepts null. */
void staged_free(Staged *file);

/* Syncs the directory that holds this path. Returns 0 or an errno value. */
int sync_directory_of(const char *path);

#endif
