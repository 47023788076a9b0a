/* A file or a pipe, as the library's input. A small file is read in one go, and a large one is
 * mapped, which spares copying it. */
#ifndef TOOL_IO_INPUT_FILE_H
#define TOOL_IO_INPUT_FILE_H

#include "tool/io/identity.h"
#include "tool/io/mapping.h"
#include "tool/io/output.h"
#include "tool/io/pipes.h"

#include <time.h>

typedef struct {
    const char *path; /* "-" for standard input */
    int fd;
    bool regular;
    bool is_pipe;
    Relay relay;
    FileId id;
    uint64_t size; /* this and the next are a regular file's, when it was opened */
    struct timespec modified;
    uint64_t bytes_read;
    Output *pending;  /* flushed before any wait; may be null */
    Failure failure;  /* why reading stopped */
    int error_number; /* of that failure, if it has one */
    Mapping *mapping; /* may be null */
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

/* Sets `failure` if the file has changed, and reading has not yet seen to that. Call it after the
 * library has returned `status`, before believing that. */
void input_confirm(InputFile *file, tetro_status status);

/* Solves all of it, giving `on_event` only events that can be believed. Bad data has had its
 * error event by the time this returns it. */
Failure input_solve(InputFile *file, tetro_solver *solver, tetro_event_fn *on_event, void *context);

#endif
