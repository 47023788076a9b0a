/* The stream's thread, and the hand-offs between it and the iterator's owner. */
#include "python/stream.h"

#include "lib/core/clock.h"
#include "lib/core/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Results are handed over after about this long, however few. Less would mean more hand-offs. */
static const double LONGEST_DELAY_SECONDS = 0.02;

static void set_running(Stream *stream, bool is_running) {
    pthread_mutex_lock(&stream->lock);
    stream->is_running = is_running;
    pthread_mutex_unlock(&stream->lock);
    pthread_cond_signal(&stream->running_changed);
}

/* ---- On the stream's thread ---- */

/* Waits until the owner resumes the thread. Returns false if it closed the stream instead. */
static bool pause_thread(Stream *stream) {
    set_running(stream, false);
    pthread_mutex_lock(&stream->lock);
    while (!stream->is_running && !stream->cancelled) {
        pthread_cond_wait(&stream->running_changed, &stream->lock);
    }
    pthread_mutex_unlock(&stream->lock);
    stream->resumed_at = seconds_now();
    return !stream->cancelled;
}

/* Unlike tetro_solve_fd, this leaves the descriptor's position to whoever shares it. */
static ptrdiff_t read_shared_file(void *context, void *buffer, size_t capacity, int may_wait) {
    (void)may_wait;
    Stream *const stream = context;
    while (!stream->cancelled) {
        const ssize_t size =
            pread(stream->input.descriptor, buffer, capacity, (off_t)stream->input.offset);
        if (size >= 0) {
            stream->input.offset += (uint64_t)size;
            return size;
        }
        if (errno != EINTR) {
            stream->read_error = errno;
            break;
        }
    }
    return TETRO_READ_ERROR;
}

static ptrdiff_t read_supplied(void *context, void *buffer, size_t capacity, int may_wait) {
    Stream *const stream = context;
    if (stream->bytes_left == 0) {
        if (stream->input.may_block && !may_wait) {
            return TETRO_READ_AGAIN;
        }
        stream->wants_bytes = true;
        if (!pause_thread(stream)) {
            return TETRO_READ_ERROR;
        }
    }
    const size_t size = MIN(capacity, stream->bytes_left);
    if (size > 0) {
        memcpy(buffer, stream->bytes, size);
        stream->bytes += size;
        stream->bytes_left -= size;
    }
    return (ptrdiff_t)size;
}

static int on_event(void *context, const tetro_event *event) {
    Stream *const stream = context;
    const int32_t kind = event->kind;
    const bool has_message =
        kind == TETRO_EVENT_ERROR || kind == TETRO_EVENT_NOTE || kind == TETRO_EVENT_WARNING;
    if (has_message) {
        fault_at(&stream->events[stream->event_count].fault, event->error->line,
                 event->error->column, "%s", event->error->message);
    }
    if (has_message || kind == TETRO_EVENT_RESULT) {
        stream->events[stream->event_count++].event = *event;
    }
    const bool is_overdue = kind == TETRO_EVENT_PROGRESS && stream->event_count > 0 &&
                            seconds_now() - stream->resumed_at > LONGEST_DELAY_SECONDS;
    return is_overdue || stream->event_count == MOST_KEPT_EVENTS ? !pause_thread(stream)
                                                                 : stream->cancelled;
}

static void *run(void *context) {
    Stream *const stream = context;
    const StreamInput *const input = &stream->input;
    stream->resumed_at = seconds_now();
    if (input->is_private) {
        stream->status = tetro_solve_fd(stream->solver, input->descriptor, on_event, stream);
        stream->read_error = stream->status == TETRO_READ_FAILED ? errno : 0;
    } else {
        tetro_read_fn *const read_some = input->descriptor >= 0 ? read_shared_file : read_supplied;
        stream->status = tetro_solve_stream(stream->solver, read_some, stream, on_event, stream);
    }
    stream->finished = true;
    set_running(stream, false);
    return NULL;
}

/* ---- On the owner's thread ---- */

static int start(Stream *stream) {
    stream->input.is_private &= stream->input.descriptor >= 0 && stream->opened_in == getpid();
    stream->events = stream->events ? stream->events : malloc(MOST_KEPT_EVENTS * sizeof(KeptEvent));
    if (!stream->events) {
        return ENOMEM;
    }
    stream->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    stream->running_changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    stream->is_running = true;

    /* The new thread blocks signals, so that Ctrl-C reaches the owner and interrupts its reads. */
    if (!thread_start(&stream->thread, run, stream)) {
        return EAGAIN;
    }
    stream->process = getpid();
    return 0;
}

int stream_resume(Stream *stream) {
    stream->event_count = 0;
    stream->wants_bytes = false;
    if (!stream->process) {
        return start(stream);
    }
    set_running(stream, true);
    return 0;
}

bool stream_wait(Stream *stream, long milliseconds) {
    enum { BILLION = 1000000000 };
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += milliseconds * 1000000;
    deadline.tv_sec += deadline.tv_nsec / BILLION;
    deadline.tv_nsec %= BILLION;

    pthread_mutex_lock(&stream->lock);
    for (int error = 0; stream->is_running && !error;) {
        error = pthread_cond_timedwait(&stream->running_changed, &stream->lock, &deadline);
    }
    const bool is_paused = !stream->is_running;
    pthread_mutex_unlock(&stream->lock);
    return is_paused;
}

bool stream_is_orphaned(const Stream *stream) {
    return stream->process && stream->process != getpid();
}

/* Only the event callback can cancel tetro_solve_fd, and an array in Fortran order has no event
 * until all of it has been read. To cancel that too, this makes the next read fail. */
static void make_unreadable(int descriptor) {
    const int unreadable = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (unreadable >= 0) {
        (void)dup2(unreadable, descriptor);
        close(unreadable);
    }
}

void stream_close(Stream *stream) {
    /* The fork may have caught the lock and the solver in use, so they are left as they are. */
    if (stream_is_orphaned(stream)) {
        return;
    }
    if (stream->process) {
        stream->cancelled = true;
        if (stream->input.is_private && !stream_wait(stream, 0)) {
            make_unreadable(stream->input.descriptor);
        }
        set_running(stream, true);
        pthread_join(stream->thread, NULL);
        pthread_cond_destroy(&stream->running_changed);
        pthread_mutex_destroy(&stream->lock);
    }
    tetro_solver_free(stream->solver);
    free(stream->events);
    *stream = (Stream){.finished = true};
}
