/* A file that takes its name only when it is whole. Until then, what was there stays. */
#ifndef TOOL_IO_ATOMIC_FILE_H
#define TOOL_IO_ATOMIC_FILE_H

#include "tool/io/paths.h"

typedef struct {
    int fd;
    bool direct;   /* a device, a FIFO or an open descriptor: written straight through */
    bool has_name; /* the temporary one */
    char target[PATH_CAPACITY];
    char temporary[PATH_CAPACITY];
} AtomicFile;

/* Both return 0 or an errno value. Unless opening failed, the file must be closed. */
int atomic_file_open(AtomicFile *file, const char *path);
int atomic_file_close(AtomicFile *file, bool keep);

#endif
