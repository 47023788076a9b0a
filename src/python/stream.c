#include "python/stream.h"

#include "lib/core/clock.h"
#include "lib/core/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Results wait no longer than about this for others to join them. */
static const double LONGEST_TURN_SECONDS = 0.02;

static void pass_turn(Stream *stream, bool to_thread) {
    pthread_mutex_lock(&stream->lock);
    stream->threads_turn = to_thread;
    pthread_mutex_unlock(&stream->lock);
    pthread_cond_signal(&stream->turn_changed);
}

/* ---- On the stream's thread ---- */

/* Returns false if the stream was closed. */
static bool yield_turn(Stream *stream) {
    pass_turn(stream, false);
    pthread_mutex_lock(&stream->lock);
    while (!stream->threads_turn && !stream->cancelled) {
        pthread_cond_wait(&stream->turn_changed, &stream->lock);
    }
    pthread_mutex_unlock(&stream->lock);
    stream->turn_began = seconds_now();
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
        if (!yield_turn(stream)) {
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

static void keep(Stream *stream, const tetro_event *event) {
    KeptEvent *const kept = &stream->events[stream->event_count++];
    kept->event = *event;
    kept->event.error = NULL;
    if (event->kind != TETRO_EVENT_RESULT) {
        fault_at(&kept->fault, event->error->line, event->error->column, "%s",
                 event->error->message);
    }
}

static int on_event(void *context, const tetro_event *event) {
    Stream *const stream = context;
    bool turn_is_over = false;
    switch (event->kind) {
    case TETRO_EVENT_RESULT:
    case TETRO_EVENT_ERROR:
    case TETRO_EVENT_NOTE:
    case TETRO_EVENT_WARNING:
        keep(stream, event);
        turn_is_over = stream->event_count == EVENTS_A_TURN;
        break;
    case TETRO_EVENT_PROGRESS:
        turn_is_over =
            stream->event_count > 0 && seconds_now() - stream->turn_began > LONGEST_TURN_SECONDS;
        break;
    default: break;
    }
    return turn_is_over ? !yield_turn(stream) : stream->cancelled;
}

static void *run(void *context) {
    Stream *const stream = context;
    const StreamInput *const input = &stream->input;
    stream->turn_began = seconds_now();
    if (input->is_private) {
        stream->status = tetro_solve_fd(stream->solver, input->descriptor, on_event, stream);
        stream->read_error = stream->status == TETRO_READ_FAILED ? errno : 0;
    } else {
        tetro_read_fn *const read_some = input->descriptor >= 0 ? read_shared_file : read_supplied;
        stream->status = tetro_solve_stream(stream->solver, read_some, stream, on_event, stream);
    }
    stream->finished = true;
    pass_turn(stream, false);
    return NULL;
}

/* ---- On the owner's thread ---- */

tetro_status stream_open(Stream *stream, const tetro_options *options, StreamInput input) {
    *stream = (Stream){.input = input, .opened_in = getpid()};
    return tetro_solver_new(options, &stream->solver);
}

static int start(Stream *stream) {
    stream->input.is_private &= stream->input.descriptor >= 0 && stream->opened_in == getpid();
    stream->events = stream->events ? stream->events : malloc(EVENTS_A_TURN * sizeof(KeptEvent));
    if (!stream->events) {
        return ENOMEM;
    }
    stream->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    stream->turn_changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    stream->threads_turn = true;

    /* The thread takes no signal: a Ctrl-C there would not wake a blocked read. */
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
    pass_turn(stream, true);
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
    for (int error = 0; stream->threads_turn && !error;) {
        error = pthread_cond_timedwait(&stream->turn_changed, &stream->lock, &deadline);
    }
    const bool over = !stream->threads_turn;
    pthread_mutex_unlock(&stream->lock);
    return over;
}

bool stream_is_orphaned(const Stream *stream) {
    return stream->process && stream->process != getpid();
}

/* Only an event can cancel tetro_solve_fd, and an array in Fortran order has none until all of it
 * has been read. Putting what cannot be read in the file's place ends that too. */
static void spoil_descriptor(int descriptor) {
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
            spoil_descriptor(stream->input.descriptor);
        }
        pass_turn(stream, true);
        pthread_join(stream->thread, NULL);
        pthread_cond_destroy(&stream->turn_changed);
        pthread_mutex_destroy(&stream->lock);
    }
    tetro_solver_free(stream->solver);
    free(stream->events);
    *stream = (Stream){.finished = true};
}
