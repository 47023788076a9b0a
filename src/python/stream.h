/* Lets a Python iterator pull events from tetro_solve_fd or tetro_solve_stream, which push them.
 *
 * The library's call runs on a thread of its own, the stream's thread, which never touches Python.
 * Only one of that thread and the iterator's owner works at any time. The owner resumes the thread
 * and waits. The thread pauses to hand over events, or to get bytes from a file object. */
#ifndef PYTHON_STREAM_H
#define PYTHON_STREAM_H

#include "lib/core/fault.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/types.h>

/* Keeping more events would mean fewer hand-offs, but more memory. */
enum { MOST_KEPT_EVENTS = 1024 };

/* An event that outlives its callback. */
typedef struct {
    tetro_event event; /* its pointers are no longer valid */
    Fault fault;       /* unless it is a result */
} KeptEvent;

/* The stream's thread reads only regular files. A read of anything else may wait for ever, so the
 * owner does it, where Ctrl-C can interrupt it. */
typedef struct {
    int descriptor;  /* or -1 if the owner supplies the bytes */
    bool is_private; /* it was opened for this stream, and nothing else will use it */
    uint64_t offset; /* of the next byte to read from a descriptor that is not private */
    bool may_block;  /* the owner may have to wait for the bytes that it supplies */
} StreamInput;

/* The owner sets `solver`, `input` and `opened_in`, and zeroes the rest. While the thread is
 * paused, the owner may use all the fields down to `status`. */
typedef struct {
    tetro_solver *solver;
    StreamInput input;

    /* If the thread wants bytes, the owner sets these, and keeps them valid until it asks again.
     * Setting no bytes ends the input. */
    bool wants_bytes;
    const char *bytes;
    size_t bytes_left;

    KeptEvent *events; /* since the thread was last resumed */
    size_t event_count;

    bool finished;
    int read_error; /* an errno, or 0 if no read failed */
    tetro_status status;

    pid_t opened_in; /* in any other process, a fork has made the descriptor shared */
    pid_t process;   /* where the thread runs, or 0 before it starts */
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t running_changed;
    bool is_running; /* false while the thread is paused */
    double resumed_at;
    _Atomic bool cancelled;
} Stream;

/* Forgets the kept events, and starts or resumes the thread. Returns 0 or an errno value. */
int stream_resume(Stream *stream);

/* Waits for the thread to pause or finish. Returns false if it does neither within that time. */
bool stream_wait(Stream *stream, long milliseconds);

/* Whether this is the child of a fork, where the thread does not exist. */
bool stream_is_orphaned(const Stream *stream);

/* Ends the thread, even if it is running, and frees what the stream holds. It may be repeated. */
void stream_close(Stream *stream);

#endif
