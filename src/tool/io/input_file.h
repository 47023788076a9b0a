/* An input file or pipe: how it is opened, and how its bytes reach the library. */
#ifndef TOOL_IO_INPUT_FILE_H
#define TOOL_IO_INPUT_FILE_H

#include "tool/io/decompressor.h"
#include "tool/io/mapping.h"
#include "tool/io/output.h"

typedef struct {
    const char *path; /* "-" for standard input */
    Descriptor descriptor;
    FileId id;
    uint64_t size;       /* of a regular file, when it was opened */
    uint64_t bytes_read; /* of the file itself, even if it is compressed */

    /* Each of these is null unless the file is read in that way. */
    uint8_t *small_copy;
    Mapping *mapping;
    Decompressor *decompressor;

    /* Once the run has stopped or its output has failed, nobody wants the file's results, so
     * reading from a decompressor is cancelled. Both may be null. */
    const _Atomic bool *run_stopped;
    const Output *results;

    Failure failure;  /* why reading stopped */
    int error_number; /* the errno value of that failure, or 0 */
    int fd;
    bool regular;
    bool untrusted;          /* it changed while it was read, or its checksum was not confirmed */
    bool other_threads_busy; /* other threads are reading other files */
    bool needs_checksum;     /* a decompressor must run to the end, even if solving stops early */
} InputFile;

/* Opening a FIFO waits for its writer, so only one that the user named is opened. */
typedef enum { ANY_FILE, NO_FIFO, ONLY_REGULAR } Expected;

/* Returns false with `failure` set. Close the file either way. */
bool input_open(InputFile *file, const char *path, Expected expected);
void input_close(InputFile *file);

/* Sets `failure` to a read error with this message. Returns false. */
bool input_fail_with(InputFile *file, const char *message);

/* Returns false with `failure` set if the file has changed since it was opened. */
bool input_is_intact(InputFile *file);

/* The name of the program that decompresses the file, or null if it needs none. Standard input is
 * never decompressed, because a judge's sandbox may forbid child processes. */
const char *input_decompressor(const InputFile *file);

/* A tetro_read_fn, with the file as its context. */
ptrdiff_t input_read(void *context, void *buffer, size_t capacity, int may_wait);

ALWAYS_INLINE tetro_input input_stream(InputFile *file) {
    return (tetro_input){.read = input_read, .context = file};
}

/* Gives the file as a copy in memory, as a mapping of at most `largest_mapping` bytes, or as a
 * stream: whichever is fastest. Check `failure` before using the result. */
tetro_input input_contents(InputFile *file, uint64_t largest_mapping);

/* The same, but a named file that is compressed comes as a stream from its decompressor. */
tetro_input input_decompressed(InputFile *file, uint64_t largest_mapping);

/* Call this after the library has read one of those and returned `status`. It sets `failure` if the
 * file changed meanwhile or its decompressor failed, in which case `status` means nothing. */
void input_confirm(InputFile *file, tetro_status status);

/* Solves the whole file, through a decompressor if it needs one. Returns the file's `failure` if
 * that is set, even from before the call, and otherwise what the library returned. */
Failure input_solve(InputFile *file, tetro_solver *solver, tetro_event_fn *on_event, void *context);

#endif
