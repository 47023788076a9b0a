/* A standard program, such as gzip, that turns a compressed file into a stream. */
#ifndef TOOL_IO_DECOMPRESSOR_H
#define TOOL_IO_DECOMPRESSOR_H

#include "lib/core/descriptor.h"

#include <sys/types.h>

typedef struct {
    const char *program;
    const Descriptor *file;
    pid_t pid; /* 0 once it has been waited for */
    Descriptor output;
    int errors_fd;       /* its standard error; -1 once that has ended */
    char complaint[160]; /* the start of what it wrote there */
    size_t complaint_size;
    Fault fault; /* TETRO_BAD_DATA if it failed, and a failure of the system if it could not run */
} Decompressor;

/* Runs the program on the open file, whose position then shows its progress. Returns false with a
 * fault. Close it either way. */
bool decompressor_open(Decompressor *decompressor, const char *program, const Descriptor *file);

/* Reads as a tetro_read_fn does. The input ends only once the program has read the whole file and
 * succeeded. Even with `may_wait` it returns TETRO_READ_AGAIN after a moment, so that the caller
 * can give up on a program that is silent. */
ptrdiff_t decompressor_read(Decompressor *decompressor, void *buffer, size_t capacity,
                            bool may_wait);

/* Kills the program if it is still running. */
void decompressor_close(Decompressor *decompressor);

#endif
