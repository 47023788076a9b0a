/* Runs a standard program, such as gzip, on a compressed file, and reads what it prints. */
#ifndef TOOL_IO_DECOMPRESSOR_H
#define TOOL_IO_DECOMPRESSOR_H

#include "lib/core/descriptor.h"

typedef struct Decompressor Decompressor;

/* Prepares the process for running decompressors. Call it before any thread starts. */
void decompressor_prepare(void);

/* Starts the program with `file` as its standard input. Returns null if that fails.
 *
 * This failure and all later ones are stored in `*fault`. The status is TETRO_BAD_DATA if the
 * program ran and failed, since that means a damaged file. */
Decompressor *decompressor_open(const char *program, const Descriptor *file, Fault *fault);

/* Reads as a tetro_read_fn does, and returns 0 only once the program has read the whole file and
 * succeeded. Even with `may_wait` it returns TETRO_READ_AGAIN after a moment, so that the caller
 * can give up on a program that prints nothing. */
ptrdiff_t decompressor_read(Decompressor *decompressor, void *buffer, size_t capacity,
                            bool may_wait);

/* Kills the program if it is still running. */
void decompressor_close(Decompressor *decompressor);

#endif
