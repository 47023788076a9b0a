#include "tool/io/input_file.h"

#include "tool/io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_input(const InputFile *file) {
    return strcmp(file->path, "-") == 0;
}

static bool fail(InputFile *file, const char *action, int error_number) {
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
    file->modified = system_modified(&status);
    const bool refused =
        expected == ONLY_REGULAR ? !file->regular : expected == NO_FIFO && S_ISFIFO(status.st_mode);
    return !refused || input_fail_with(file, NOT_REGULAR);
}

/* ---- Mapping ---- */

static const uint8_t *_Atomic guarded_mapping;
static _Atomic size_t guarded_size;
static _Atomic bool guard_sprang;

/* Touching a page that the file has lost raises SIGBUS. Zeros let the reader go on to a place
 * where it can stop in order. */
static void on_bus_error(int signal_number, siginfo_t *info, void *context) {
    (void)context;
    guard_sprang = true;
    const bool ours = (uintptr_t)info->si_addr - (uintptr_t)guarded_mapping < guarded_size;
    if (!ours || !system_zero_pages(guarded_mapping, guarded_size)) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
}

/* Under a cap on address space, a mapping would take what the buffers need. */
static bool address_space_is_free(uint64_t size) {
    struct rlimit limit;
    return size <= SIZE_MAX / 8 && getrlimit(RLIMIT_AS, &limit) == 0 &&
           (limit.rlim_cur == RLIM_INFINITY || size < limit.rlim_cur / 16);
}

bool input_map(InputFile *file) {
    enum { SMALLEST_MAPPING = 256 << 10 };
    const struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO};
    if (file->size < SMALLEST_MAPPING || !address_space_is_free(file->size) ||
        lseek(file->fd, 0, SEEK_CUR) != 0 || sigaction(SIGBUS, &action, NULL) != 0) {
        return false;
    }
    const void *const mapping = mmap(NULL, (size_t)file->size, PROT_READ, MAP_SHARED, file->fd, 0);
    if (mapping == MAP_FAILED) {
        return false;
    }
    guarded_mapping = file->mapping = mapping;
    guarded_size = (size_t)file->size;
    guard_sprang = false;
    lseek(file->fd, 0, SEEK_END); /* as reading would leave standard input */
    return true;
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

/* The guard alone would not do: a cut inside a page zeroes the rest of it, with no signal. */
bool input_is_intact(InputFile *file) {
    struct stat status;
    const char *const change =
        file->regular && fstat(file->fd, &status) == 0 ? change_in(file, &status) : NULL;
    if (change) {
        input_fail_with(file, "the file changed while it was read");
        fault_append(&file->failure.fault, " (it %s), so answers printed for it cannot be trusted",
                     change);
        return false;
    }
    return !(file->mapping && guard_sprang) || fail(file, "read", EIO);
}

/* Keeps the resident set small. Each call interrupts the other threads, so calls are few. */
static void release_before(InputFile *file, uint64_t offset) {
    enum { STEP = 8 << 20 };
    const size_t end = (size_t)(offset - offset % STEP);
    if (end > file->released) {
        system_release_pages(file->mapping + file->released, end - file->released);
        file->released = end;
    }
}

void input_close(InputFile *file) {
    if (file->mapping) {
        guarded_size = 0;
        munmap((void *)file->mapping, (size_t)file->size);
    }
    if (file->fd >= 0 && !is_standard_input(file)) {
        close(file->fd);
    }
}

/* ---- Reading ---- */

static bool is_ready(const InputFile *file, int timeout) {
    return poll(&(struct pollfd){.fd = file->fd, .events = POLLIN}, 1, timeout) > 0;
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
        const ssize_t size = read(file->fd, buffer, capacity);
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

typedef struct {
    InputFile *file;
    tetro_event_fn *on_event;
    void *context;
    bool checked; /* since the last progress event, so after this chunk was read */
} Guard;

NEVER_INLINE static int check_and_pass_on(Guard *guard, const tetro_event *event) {
    guard->checked = event->kind != TETRO_EVENT_PROGRESS;
    if (!guard->checked) {
        release_before(guard->file, event->offset);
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
    tetro_status status = TETRO_OK;
    if (input_map(file)) {
        Guard guard = {file, on_event, context, false};
        status = tetro_solve_buffer(solver, file->mapping, (size_t)file->size, pass_on_if_intact,
                                    &guard);
    } else {
        status = tetro_solve_stream(solver, input_read, file, on_event, context);
    }
    /* A stream that was read to its end was checked there. */
    if (file->mapping || status == TETRO_BAD_DATA) {
        input_is_intact(file);
    }
    return file->failure.fault.status != TETRO_OK
               ? file->failure
               : failure_from_error(file->path, status, tetro_solver_error(solver));
}
