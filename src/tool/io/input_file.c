#include "tool/io/input_file.h"

#include "tool/io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct timespec system_modified(const struct stat *status) {
#ifdef __APPLE__
    return status->st_mtimespec;
#else
    return status->st_mtim;
#endif
}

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
    if (file->fd < 0 || fstat(file->fd, &status) != 0) {
        return fail(file, "open", errno);
    }
    file->regular = S_ISREG(status.st_mode);
    file->size = file->regular ? (uint64_t)status.st_size : 0;
    file->id = id_of_status(&status);
    file->modified = system_modified(&status);
    file->is_pipe = S_ISFIFO(status.st_mode);
    const bool refused =
        expected == ONLY_REGULAR ? !file->regular : expected == NO_FIFO && file->is_pipe;
    return !refused || input_fail_with(file, NOT_REGULAR);
}

static const char *change_in(const InputFile *file, const struct stat *status) {
    const struct timespec modified = system_modified(status);
    if ((uint64_t)status->st_size != file->size) {
        return (uint64_t)status->st_size < file->size ? "shrank" : "grew";
    }
    const bool same =
        modified.tv_sec == file->modified.tv_sec && modified.tv_nsec == file->modified.tv_nsec;
    return same ? NULL : "was written to";
}

/* The mapping alone cannot tell: a cut inside a page zeroes the rest of it, with no signal. */
static bool input_is_intact(InputFile *file) {
    struct stat status;
    const char *const change =
        file->regular && fstat(file->fd, &status) == 0 ? change_in(file, &status) : NULL;
    if (change) {
        input_fail_with(file, "the file changed while it was read");
        fault_append(&file->failure.fault, " (it %s), so answers printed for it cannot be trusted",
                     change);
        return false;
    }
    return !(file->mapping && file->mapping->lost_pages) || fail(file, "read", EIO);
}

void input_confirm(InputFile *file, tetro_status status) {
    if (file->mapping || status == TETRO_BAD_DATA) {
        input_is_intact(file);
    }
}

void input_close(InputFile *file) {
    relay_close(&file->relay);
    if (file->mapping) {
        mapping_close(file->mapping);
    }
    if (file->fd >= 0 && !is_standard_input(file)) {
        close(file->fd);
    }
}

/* ---- Reading ---- */

static bool is_ready(const InputFile *file, int timeout) {
    return poll(&(struct pollfd){.fd = file->fd, .events = POLLIN}, 1, timeout) > 0;
}

/* Only a pipe that has brought much is worth the trouble. */
static ssize_t read_some(InputFile *file, void *buffer, size_t capacity) {
    enum { MUCH = 1 << 20 };
    return file->is_pipe && file->bytes_read >= MUCH
               ? relay_read(&file->relay, file->fd, buffer, capacity)
               : read(file->fd, buffer, capacity);
}

ptrdiff_t input_read(void *context, void *buffer, size_t capacity, int may_wait) {
    InputFile *const file = context;
    const bool answers_wait = !may_wait || (file->pending && file->pending->size > 0);
    if (!file->regular && answers_wait && !is_ready(file, 0)) {
        if (!may_wait) {
            return TETRO_READ_AGAIN;
        }
        if (!output_flush(file->pending)) {
            file->failure.fault.status = TETRO_CANCELLED;
            return TETRO_READ_ERROR;
        }
    }
    for (;;) {
        const ssize_t size = read_some(file, buffer, capacity);
        if (size >= 0) {
            file->bytes_read += (uint64_t)size;
            return size > 0 || input_is_intact(file) ? size : TETRO_READ_ERROR;
        }
        if (errno == EAGAIN) {
            is_ready(file, -1);
        } else if (errno != EINTR) {
            fail(file, "read", errno);
            return TETRO_READ_ERROR;
        }
    }
}

/* Asking for a byte more than the file has shows its end in the same read. */
static tetro_input read_whole(InputFile *file, SmallFileRoom *room) {
    size_t size = 0;
    ptrdiff_t got = 1;
    while (got > 0 && size < file->size) {
        got = input_read(file, room->bytes + size, (size_t)file->size + 1 - size, true);
        size += (size_t)MAX(got, 0);
    }
    if (got > 0 && input_is_intact(file) && size > file->size) {
        input_fail_with(file, "the file is longer than its size says");
    }
    return (tetro_input){.data = room->bytes, .size = size};
}

tetro_input input_contents(InputFile *file, SmallFileRoom *room, uint64_t largest_mapping) {
    enum { SMALLEST_MAPPING = 256 << 10 };
    if (file->size > 0 && file->size < sizeof room->bytes) {
        return read_whole(file, room);
    }
    if (file->size >= SMALLEST_MAPPING && file->size <= largest_mapping &&
        lseek(file->fd, 0, SEEK_CUR) == 0) {
        file->mapping = mapping_open(file->fd, file->size);
    }
    if (!file->mapping) {
        return input_stream(file);
    }
    lseek(file->fd, 0, SEEK_END); /* as reading would leave standard input */
    return (tetro_input){.data = file->mapping->bytes, .size = (size_t)file->size};
}

typedef struct {
    InputFile *file;
    tetro_event_fn *on_event;
    void *context;
    bool checked; /* since the last progress event, so after this chunk was read */
} Guard;

NEVER_INLINE static int check_and_pass_on(Guard *guard, const tetro_event *event) {
    guard->checked = event->kind != TETRO_EVENT_PROGRESS;
    if (!guard->checked) {
        mapping_release_before(guard->file->mapping, event->offset);
    } else if (!input_is_intact(guard->file)) {
        return 1;
    }
    return guard->on_event(guard->context, event);
}

static int pass_on_if_intact(void *context, const tetro_event *event) {
    Guard *const guard = context;
    return guard->checked && event->kind != TETRO_EVENT_PROGRESS
               ? guard->on_event(guard->context, event)
               : check_and_pass_on(guard, event);
}

Failure input_solve(InputFile *file, tetro_solver *solver, tetro_event_fn *on_event,
                    void *context) {
    SmallFileRoom room;
    const tetro_input input = input_contents(file, &room, UINT64_MAX);
    tetro_status status = TETRO_OK;
    if (input.read) {
        status = tetro_solve_stream(solver, input_read, file, on_event, context);
    } else if (file->mapping) {
        Guard guard = {file, on_event, context, false};
        status = tetro_solve_buffer(solver, input.data, input.size, pass_on_if_intact, &guard);
    } else if (file->failure.fault.status == TETRO_OK) {
        status = tetro_solve_buffer(solver, input.data, input.size, on_event, context);
    }
    input_confirm(file, status);
    return file->failure.fault.status != TETRO_OK
               ? file->failure
               : failure_from_error(file->path, status, tetro_solver_error(solver));
}
