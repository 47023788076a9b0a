#include "tool/io/input_file.h"

#include "lib/core/clock.h"
#include "lib/core/signature.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_standard_input(const InputFile *file) {
    return strcmp(file->path, "-") == 0;
}

static bool fail(InputFile *file, const char *action, int error_number) {
    file->error_number = error_number;
    file->failure = failure_from_errno(file->path, action, error_number);
    return false;
}

bool input_fail_with(InputFile *file, const char *message) {
    fail(file, "read", EIO);
    snprintf(file->failure.fault.message, sizeof file->failure.fault.message, "%s", message);
    return false;
}

bool input_open(InputFile *file, const char *path, Expected expected, Output *pending) {
    *file = (InputFile){.path = path, .pending = pending};
    struct stat status;
    if (expected == ANY_FILE && pending && pending->size > 0 && stat(path, &status) == 0 &&
        !S_ISREG(status.st_mode)) {
        output_flush(pending);
    }
    const int flags = O_RDONLY | O_CLOEXEC | O_NOCTTY | (expected == ANY_FILE ? 0 : O_NONBLOCK);
    do {
        file->fd = is_standard_input(file) ? STDIN_FILENO : open(path, flags);
    } while (file->fd < 0 && errno == EINTR);
    if (file->fd < 0) {
        return fail(file, "open", errno);
    }
    if (!descriptor_start(&file->descriptor, file->fd)) {
        return fail(file, "open", file->descriptor.error_number);
    }
    status = file->descriptor.status;
    file->regular = S_ISREG(status.st_mode);
    file->size = file->regular ? (uint64_t)status.st_size : 0;
    file->id = id_of_status(&status);
    const bool refused = (expected == ONLY_REGULAR && !file->regular) ||
                         (expected == NO_FIFO && S_ISFIFO(status.st_mode));
    return !refused || input_fail_with(file, NOT_REGULAR);
}

static void close_decompressor(InputFile *file) {
    if (file->decompressor) {
        decompressor_close(file->decompressor);
        free(file->decompressor);
        file->decompressor = NULL;
    }
}

void input_close(InputFile *file) {
    close_decompressor(file);
    descriptor_free(&file->descriptor);
    if (file->mapping) {
        mapping_close(file->mapping);
    }
    if (file->fd >= 0 && !is_standard_input(file)) {
        close(file->fd);
    }
}

/* A descriptor that has failed with no error number has seen its file change. Returns false. */
static bool fail_as_descriptor_did(InputFile *file) {
    file->error_number = file->descriptor.error_number;
    file->untrusted |= file->error_number == 0;
    file->failure = (Failure){.path = file->path, .fault = file->descriptor.fault};
    return false;
}

static bool is_intact(InputFile *file) {
    if (!descriptor_is_intact(&file->descriptor)) {
        return fail_as_descriptor_did(file);
    }
    const bool lost_pages = file->mapping && file->mapping->lost_pages;
    file->untrusted |= lost_pages;
    return !lost_pages || fail(file, "read", EIO);
}

/* ---- Reading ---- */

static ptrdiff_t read_decompressed(InputFile *file, void *buffer, size_t capacity, bool may_wait) {
    if ((file->run_stopped && *file->run_stopped) || (file->results && file->results->error)) {
        file->failure.fault.status = TETRO_CANCELLED;
        return TETRO_READ_ERROR;
    }
    const ptrdiff_t size = decompressor_read(file->decompressor, buffer, capacity, may_wait);
    const off_t position = lseek(file->fd, 0, SEEK_CUR);
    file->bytes_read = (uint64_t)MAX(position, 0);
    return size;
}

ptrdiff_t input_read(void *context, void *buffer, size_t capacity, int may_wait) {
    enum { BUSY_PIPE_BYTES = 1 << 20 };
    InputFile *const file = context;
    if (file->decompressor) {
        return read_decompressed(file, buffer, capacity, may_wait);
    }
    const bool answers_wait = file->pending && file->pending->size > 0;
    ptrdiff_t size =
        descriptor_read(&file->descriptor, buffer, capacity, may_wait && !answers_wait);
    if (size == TETRO_READ_AGAIN && may_wait) {
        if (!output_flush(file->pending)) {
            file->failure.fault.status = TETRO_CANCELLED;
            return TETRO_READ_ERROR;
        }
        size = descriptor_read(&file->descriptor, buffer, capacity, true);
    }
    if (size == TETRO_READ_ERROR) {
        fail_as_descriptor_did(file);
    }
    const bool was_busy = file->bytes_read >= BUSY_PIPE_BYTES;
    file->bytes_read += (uint64_t)MAX(size, 0);
    if (!was_busy && file->bytes_read >= BUSY_PIPE_BYTES) {
        descriptor_enlarge_pipe(&file->descriptor);
    }
    return size;
}

/* Asking for a byte more than the file has shows its end in the same read. */
static tetro_input read_whole(InputFile *file, SmallFileRoom *room) {
    size_t size = 0;
    ptrdiff_t got = 1;
    while (got > 0 && size < file->size) {
        got = input_read(file, room->bytes + size, (size_t)file->size + 1 - size, true);
        size += (size_t)MAX(got, 0);
    }
    if (got > 0 && is_intact(file) && size > file->size) {
        input_fail_with(file, "the file is longer than its size says");
    }
    return (tetro_input){.data = room->bytes, .size = size};
}

tetro_input input_contents(InputFile *file, SmallFileRoom *room, uint64_t largest_mapping) {
    if (file->size > 0 && file->size < sizeof room->bytes) {
        return read_whole(file, room);
    }
    if (file->size <= largest_mapping) {
        file->mapping = mapping_open(file->fd, file->size, file->other_threads_busy);
    }
    if (!file->mapping) {
        return input_stream(file);
    }
    lseek(file->fd, 0, SEEK_END); /* as reading would leave standard input */
    return (tetro_input){.data = file->mapping->bytes, .size = (size_t)file->size};
}

/* ---- Compressed files ---- */

/* Null if the file is to be read as it is. Standard input always is, so that a judge's sandbox
 * never sees a child process. */
static const char *decompressor_for(const InputFile *file, const uint8_t *start, size_t size) {
    bool undecided = false;
    const Signature *const signature = find_signature(start, size, &undecided);
    return signature && !is_standard_input(file) ? signature->program : NULL;
}

static const char *look_for_decompressor(const InputFile *file) {
    uint8_t start[LONGEST_SIGNATURE];
    const size_t size = (size_t)MIN(file->size, sizeof start);
    return descriptor_read_at(&file->descriptor, 0, start, size)
               ? decompressor_for(file, start, size)
               : NULL;
}

bool input_is_compressed(const InputFile *file) {
    return look_for_decompressor(file);
}

static tetro_input start_decompressor(InputFile *file, const char *program) {
    file->decompressor = malloc(sizeof *file->decompressor);
    if (!file->decompressor) {
        fail(file, "read", ENOMEM);
    } else if (!decompressor_open(file->decompressor, program, &file->descriptor)) {
        file->failure = (Failure){.path = file->path, .fault = file->decompressor->fault};
        close_decompressor(file);
    }
    return input_stream(file);
}

/* A small file is read whole first, which spares it a separate look at its signature. */
tetro_input input_decompressed(InputFile *file, SmallFileRoom *room, uint64_t largest_mapping) {
    const bool is_small = file->size < sizeof room->bytes;
    const char *program = is_small ? NULL : look_for_decompressor(file);
    if (program) {
        return start_decompressor(file, program);
    }
    const tetro_input input = input_contents(file, room, largest_mapping);
    if (is_small && !has_failed(&file->failure)) {
        program = decompressor_for(file, input.data, input.size);
    }
    return program ? start_decompressor(file, program) : input;
}

/* Bad text may only be the effect of damage, which the program reports where it finds a checksum.
 * That may be hours away, so the program gets a second to reach it. */
static void finish_decompressing(InputFile *file) {
    const Decompressor *const decompressor = file->decompressor;
    const double deadline = seconds_now() + 1;
    char passed[16 << 10];
    while (decompressor->pid > 0 && (file->needs_checksum || seconds_now() < deadline) &&
           read_decompressed(file, passed, sizeof passed, true) != TETRO_READ_ERROR) {
    }
    const Fault fault = decompressor->fault;
    file->untrusted |= decompressor->pid > 0 || fault.status != TETRO_OK;
    close_decompressor(file);
    if (is_intact(file) && fault.status != TETRO_OK) {
        file->failure = (Failure){.path = file->path, .fault = fault};
    }
}

void input_confirm(InputFile *file, tetro_status status) {
    if (file->decompressor) {
        finish_decompressing(file);
    } else if (file->mapping || status == TETRO_BAD_DATA) {
        is_intact(file);
    }
}

/* ---- Solving ---- */

typedef struct {
    InputFile *file;
    tetro_event_fn *on_event;
    void *context;
} Listener;

static int pass_on_with_compressed_offset(void *context, const tetro_event *event) {
    const Listener *const listener = context;
    if (event->kind != TETRO_EVENT_PROGRESS) {
        return listener->on_event(listener->context, event);
    }
    tetro_event progress = *event;
    progress.offset = listener->file->bytes_read;
    return listener->on_event(listener->context, &progress);
}

/* A mapping cannot tell that its file has changed: a cut inside a page zeroes the rest of that
 * page, with no signal. So the file is asked before each chunk's events are passed on. */
typedef struct {
    Listener listener;
    bool checked; /* since the last progress event, so after this chunk was read */
} Guard;

NEVER_INLINE static int check_and_pass_on(Guard *guard, const tetro_event *event) {
    guard->checked = event->kind != TETRO_EVENT_PROGRESS;
    if (guard->checked && !is_intact(guard->listener.file)) {
        return 1;
    }
    return guard->listener.on_event(guard->listener.context, event);
}

static int pass_on_if_intact(void *context, const tetro_event *event) {
    Guard *const guard = context;
    return guard->checked && event->kind != TETRO_EVENT_PROGRESS
               ? guard->listener.on_event(guard->listener.context, event)
               : check_and_pass_on(guard, event);
}

static void release_pages(void *context, size_t offset, size_t size) {
    const Guard *const guard = context;
    mapping_release(guard->listener.file->mapping, offset, size);
}

static tetro_status solve_mapped(tetro_solver *solver, Listener listener, tetro_input input) {
    Guard guard = {listener, false};
    const tetro_status status = tetro_solve_mapping(solver, input.data, input.size, release_pages,
                                                    pass_on_if_intact, &guard);
    is_intact(listener.file);
    return status;
}

static tetro_status solve_by_offset(tetro_solver *solver, Listener listener) {
    InputFile *const file = listener.file;
    const tetro_status status =
        tetro_solve_fd(solver, file->fd, listener.on_event, listener.context);
    if (status == TETRO_READ_FAILED) {
        file->error_number = errno;
        file->untrusted |= file->error_number == 0;
        file->failure = failure_from_error(file->path, status, tetro_solver_error(solver));
    } else if (status == TETRO_CANCELLED) {
        is_intact(file); /* The library looks only at the end of the file, and at bad data. */
    }
    return status;
}

static tetro_status solve_contents(tetro_solver *solver, Listener listener, tetro_input input) {
    InputFile *const file = listener.file;
    if (has_failed(&file->failure)) {
        return file->failure.fault.status;
    }
    if (file->decompressor) {
        const tetro_status status =
            tetro_solve_stream(solver, input_read, file, pass_on_with_compressed_offset, &listener);
        finish_decompressing(file);
        return status;
    }
    if (file->mapping) {
        return solve_mapped(solver, listener, input);
    }
    if (!input.read) {
        return tetro_solve_buffer(solver, input.data, input.size, listener.on_event,
                                  listener.context);
    }
    return file->regular
               ? solve_by_offset(solver, listener)
               : tetro_solve_stream(solver, input_read, file, listener.on_event, listener.context);
}

Failure input_solve(InputFile *file, tetro_solver *solver, tetro_event_fn *on_event,
                    void *context) {
    SmallFileRoom *const room = malloc(sizeof *room);
    if (!room) {
        fail(file, "read", ENOMEM);
        return file->failure;
    }
    const tetro_status status = solve_contents(solver, (Listener){file, on_event, context},
                                               input_decompressed(file, room, UINT64_MAX));
    free(room);
    return has_failed(&file->failure)
               ? file->failure
               : failure_from_error(file->path, status, tetro_solver_error(solver));
}
