/* Chooses how to read an input: in one call, through a mapping, by offset, as a stream, or through
 * a decompressor. Whichever it is, a file that changes while it is read is reported. */
#include "tool/io/input_file.h"

#include "lib/core/clock.h"
#include "lib/core/signature.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A smaller file is copied in one read, which takes the fewest system calls. A larger one gains
 * more from being read in pieces that stay in the CPU's cache. */
enum { SMALL_FILE_BYTES = 32 << 10 };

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

/* lib/core/descriptor.c reports a file that has changed as a fault with no errno value. */
static bool fail_as_descriptor_did(InputFile *file) {
    file->error_number = file->descriptor.error_number;
    file->untrusted |= file->error_number == 0;
    file->failure.fault = file->descriptor.fault;
    return false;
}

bool input_open(InputFile *file, const char *path, Expected expected) {
    *file = (InputFile){.path = path, .failure.path = path};
    const int flags = O_RDONLY | O_CLOEXEC | O_NOCTTY | (expected == ANY_FILE ? 0 : O_NONBLOCK);
    do {
        file->fd = is_standard_input(file) ? STDIN_FILENO : open(path, flags);
    } while (file->fd < 0 && errno == EINTR);
    if (file->fd < 0 || !descriptor_start(&file->descriptor, file->fd)) {
        return fail(file, "open", file->fd < 0 ? errno : file->descriptor.error_number);
    }
    const struct stat *const status = &file->descriptor.status;
    file->regular = S_ISREG(status->st_mode);
    file->size = file->regular ? (uint64_t)status->st_size : 0;
    file->id = id_of_status(status);
    const bool refused = (expected == ONLY_REGULAR && !file->regular) ||
                         (expected == NO_FIFO && S_ISFIFO(status->st_mode));
    return !refused || input_fail_with(file, NOT_REGULAR);
}

void input_close(InputFile *file) {
    free(file->small_copy);
    if (file->mapping) {
        mapping_close(file->mapping);
    }
    if (file->decompressor) {
        decompressor_close(file->decompressor);
    }
    descriptor_free(&file->descriptor);
    if (file->fd >= 0 && !is_standard_input(file)) {
        close(file->fd);
    }
}

bool input_is_intact(InputFile *file) {
    if (!descriptor_is_intact(&file->descriptor)) {
        return fail_as_descriptor_did(file);
    }
    const bool lost_pages = file->mapping && file->mapping->lost_pages;
    file->untrusted |= lost_pages;
    return !lost_pages || fail(file, "read", EIO);
}

/* ---- Reading ---- */

static ptrdiff_t read_decompressed(InputFile *file, void *buffer, size_t capacity, bool may_wait) {
    if (file->results && (file->results->error || *file->run_stopped)) {
        file->failure.fault.status = TETRO_CANCELLED;
        return TETRO_READ_ERROR;
    }
    const ptrdiff_t size = decompressor_read(file->decompressor, buffer, capacity, may_wait);
    const off_t position = lseek(file->fd, 0, SEEK_CUR);
    file->bytes_read = (uint64_t)MAX(position, 0);
    return size;
}

ptrdiff_t input_read(void *context, void *buffer, size_t capacity, int may_wait) {
    /* A pipe that has carried this much is worth the two system calls that enlarge it. */
    enum { BUSY_PIPE_BYTES = 1 << 20 };
    InputFile *const file = context;
    if (file->decompressor) {
        return read_decompressed(file, buffer, capacity, may_wait);
    }
    const ptrdiff_t size = descriptor_read(&file->descriptor, buffer, capacity, may_wait);
    if (size == TETRO_READ_ERROR) {
        fail_as_descriptor_did(file);
    }
    const bool was_busy = file->bytes_read >= BUSY_PIPE_BYTES;
    file->bytes_read += (uint64_t)MAX(size, 0);
    if (!file->regular && !was_busy && file->bytes_read >= BUSY_PIPE_BYTES) {
        system_enlarge_pipe(file->fd, INPUT_PIPE_BYTES);
    }
    return size;
}

/* Asking for one byte more than the file has saves a second read to find the end. */
static tetro_input read_small_file(InputFile *file) {
    const size_t capacity = (size_t)file->size + 1;
    file->small_copy = malloc(capacity);
    if (!file->small_copy) {
        fail(file, "read", ENOMEM);
        return input_stream(file);
    }
    size_t size = 0;
    ptrdiff_t got = 1;
    while (got > 0 && size < file->size) {
        got = input_read(file, file->small_copy + size, capacity - size, true);
        size += (size_t)MAX(got, 0);
    }
    if (got > 0 && input_is_intact(file) && size > file->size) {
        input_fail_with(file, "the file is longer than its size says");
    }
    return (tetro_input){.data = file->small_copy, .size = size};
}

tetro_input input_contents(InputFile *file, uint64_t largest_mapping) {
    if (file->size > 0 && file->size < SMALL_FILE_BYTES) {
        return read_small_file(file);
    }
    if (file->size <= largest_mapping) {
        file->mapping = mapping_open(file->fd, file->size, file->other_threads_busy);
    }
    if (!file->mapping) {
        return input_stream(file);
    }
    lseek(file->fd, 0, SEEK_END); /* Standard input must be left at its end, as after reading. */
    return (tetro_input){.data = file->mapping->bytes, .size = (size_t)file->size};
}

/* ---- Compressed files ---- */

const char *input_decompressor(const InputFile *file) {
    uint8_t start[LONGEST_SIGNATURE];
    const size_t size = (size_t)MIN(file->size, sizeof start);
    if (is_standard_input(file) ||
        (!file->small_copy && !descriptor_read_at(&file->descriptor, 0, start, size))) {
        return NULL;
    }
    bool undecided = false;
    const Signature *const signature =
        find_signature(file->small_copy ? file->small_copy : start, size, &undecided);
    return signature ? signature->program : NULL;
}

/* A small file is copied first, which saves a separate read of its signature. */
tetro_input input_decompressed(InputFile *file, uint64_t largest_mapping) {
    const bool is_small = file->size < SMALL_FILE_BYTES;
    const tetro_input small = is_small ? input_contents(file, 0) : input_stream(file);
    const char *const program = has_failed(&file->failure) ? NULL : input_decompressor(file);
    if (program) {
        file->decompressor = decompressor_open(program, &file->descriptor, &file->failure.fault);
        return input_stream(file);
    }
    return is_small ? small : input_contents(file, largest_mapping);
}

/* If the library stopped at bad text, the real cause may be a damaged file, which the decompressor
 * finds only at the next checksum. That could be hours away, so it gets one second to reach it. */
static void finish_decompressing(InputFile *file) {
    const double deadline = seconds_now() + 1;
    char discarded[16 << 10];
    bool confirmed = false;
    do {
        confirmed = !has_failed(&file->failure) &&
                    read_decompressed(file, discarded, sizeof discarded, true) == 0;
    } while (!confirmed && !has_failed(&file->failure) &&
             (file->needs_checksum || seconds_now() < deadline));
    file->untrusted |= !confirmed;
}

void input_confirm(InputFile *file, tetro_status status) {
    if (file->decompressor) {
        finish_decompressing(file);
    }
    /* In the other cases, input_read made this check when it came to the end of the file. */
    if (file->decompressor || file->mapping || status == TETRO_BAD_DATA) {
        input_is_intact(file);
    }
}

/* ---- Solving ---- */

/* Reading through a mapping does not always show that the file has changed: if it is cut inside a
 * page, the rest of that page reads as zeros, with no signal. So a guard stands between the library
 * and the caller's callback, and checks the file before the first event of each chunk. */
typedef struct {
    InputFile *file;
    tetro_event_fn *on_event;
    void *context;
    bool checked; /* since the last progress event, which ends a chunk */
} Guard;

NEVER_INLINE static int check_and_pass_on(Guard *guard, const tetro_event *event) {
    guard->checked = event->kind != TETRO_EVENT_PROGRESS;
    return (guard->checked && !input_is_intact(guard->file)) ||
           guard->on_event(guard->context, event);
}

static int pass_on_if_intact(void *context, const tetro_event *event) {
    Guard *const guard = context;
    return guard->checked && event->kind != TETRO_EVENT_PROGRESS
               ? guard->on_event(guard->context, event)
               : check_and_pass_on(guard, event);
}

static void release_pages(void *context, size_t offset, size_t size) {
    const Guard *const guard = context;
    mapping_release(guard->file->mapping, offset, size);
}

static tetro_status solve_by_offset(InputFile *file, tetro_solver *solver, tetro_event_fn *on_event,
                                    void *context) {
    const tetro_status status = tetro_solve_fd(solver, file->fd, on_event, context);
    if (status == TETRO_READ_FAILED) {
        file->untrusted |= errno == 0; /* The library's way of saying that the file changed. */
        file->failure = failure_from_error(file->path, status, tetro_solver_error(solver));
    } else if (status == TETRO_CANCELLED) {
        input_is_intact(file); /* The library checks only at the end of the file and at bad data. */
    }
    return status;
}

Failure input_solve(InputFile *file, tetro_solver *solver, tetro_event_fn *on_event,
                    void *context) {
    const tetro_input input =
        has_failed(&file->failure) ? input_stream(file) : input_decompressed(file, UINT64_MAX);
    if (has_failed(&file->failure)) {
        return file->failure;
    }
    tetro_status status = TETRO_OK;
    if (file->mapping) {
        status = tetro_solve_mapping(solver, input.data, input.size, release_pages,
                                     pass_on_if_intact, &(Guard){file, on_event, context, false});
        input_confirm(file, status);
    } else if (!input.read) {
        status = tetro_solve_buffer(solver, input.data, input.size, on_event, context);
    } else if (file->regular && !file->decompressor) {
        status = solve_by_offset(file, solver, on_event, context);
    } else {
        status = tetro_solve_stream(solver, input_read, file, on_event, context);
        input_confirm(file, status);
    }
    return has_failed(&file->failure)
               ? file->failure
               : failure_from_error(file->path, status, tetro_solver_error(solver));
}
