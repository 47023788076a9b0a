/* A file or a pipe, as the library's input. */
#ifndef TOOL_IO_INPUT_FILE_H
#define TOOL_IO_INPUT_FILE_H

#include "lib/core/descriptor.h"
#include "tool/io/decompressor.h"
#include "tool/io/identity.h"
#include "tool/io/mapping.h"
#include "tool/io/output.h"

typedef struct {
    const char *path; /* "-" for standard input */
    Descriptor descriptor;
    FileId id;
    uint64_t size;              /* of a regular file, when it was opened */
    uint64_t bytes_read;        /* of the file itself, even if it is compressed */
    Output *pending;            /* flushed before any wait; may be null */
    Mapping *mapping;           /* may be null */
    Decompressor *decompressor; /* null unless one is running */

    /* These may be null. Once the run has stopped or its output has failed, nobody wants the file's
     * results, and a decompressor is killed. */
    const _Atomic bool *run_stopped;
    const Output *results;

    Failure failure;  /* why reading stopped */
    int error_number; /* of that failure, if it has one */
    int fd;
    bool regular;
    bool untrusted; /* it changed while it was read, or no decompressor has vouched for it */
    bool other_threads_busy; /* other threads are reading other files */
    bool needs_checksum;     /* so a decompressor runs to the end, even if reading stops early */
} InputFile;

/* Opening a FIFO waits for its writer, so only one that the user named is opened. */
typedef enum { ANY_FILE, NO_FIFO, ONLY_REGULAR } Expected;

/* Returns false with `failure` set. Close it either way. */
bool input_open(InputFile *file, const char *path, Expected expected, Output *pending);
void input_close(InputFile *file);

/* Sets `failure` to a failure of the system with this message. Returns false. */
bool input_fail_with(InputFile *file, const char *message);

/* A tetro_read_fn, with the file as its context. */
ptrdiff_t input_read(void *context, void *buffer, size_t capacity, int may_wait);

ALWAYS_INLINE tetro_input input_stream(InputFile *file) {
    return (tetro_input){.read = input_read, .context = file};
}

typedef struct {
    uint8_t bytes[32 << 10];
} SmallFileRoom;

/* The file as bytes in `room`, as a mapping of at most `largest_mapping`, or as a stream: whichever
 * costs least. If `failure` is set afterwards, it could not be read. */
tetro_input input_contents(InputFile *file, SmallFileRoom *room, uint64_t largest_mapping);

/* The same, but a named file that is compressed comes as a stream from its decompressor. */
tetro_input input_decompressed(InputFile *file, SmallFileRoom *room, uint64_t largest_mapping);

/* Sets `failure` if the file has changed or its decompressor has failed, and reading has not yet
 * seen to that. Call it after the library has returned `status`, before believing that. */
void input_confirm(InputFile *file, tetro_status status);

bool input_is_compressed(const InputFile *file);

/* Solves all of it, through a decompressor if it needs one. Bad data has had its error event by the
 * time this returns it, unless `failure` is set: the decompressor has then failed. */
Failure input_solve(InputFile *file, tetro_solver *solver, tetro_event_fn *on_event, void *context);

#endif
