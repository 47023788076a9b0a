/* A file that takes its name only when it is whole. Until then, what was there stays. */
#ifndef TOOL_IO_ATOMIC_FILE_H
#define TOOL_IO_ATOMIC_FILE_H

#include "tool/io/paths.h"
#include "tool/io/staged.h"

typedef struct {
    int fd;
    bool direct;   /* a device, a FIFO or an open descriptor: written straight through */
    bool has_name; /* the temporary one */
    char target[PATH_CAPACITY];
    char temporary[PATH_CAPACITY];
} AtomicFile;

/* All return 0 or an errno value. Unless opening failed, the file must be closed or staged. */
int atomic_file_open(AtomicFile *file, const char *path, bool to_be_staged);
int atomic_file_close(AtomicFile *file, bool keep);

/* Leaves the sync and the rename to staged_commit. `*staged` is null if neither is needed. */
int atomic_file_stage(AtomicFile *file, Staged **staged);

#endif
