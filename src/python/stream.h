/* tetro_solve_fd and tetro_solve_stream, turned inside out for an iterator.
 *
 * The library calls back, but an iterator must return. So the call runs on a thread of its own,
 * which takes turns with the iterator's owner: only one of the two works at any time. That thread
 * never touches Python. For more bytes from a file object, it ends its turn and asks.
 */
#ifndef PYTHON_STREAM_H
#define PYTHON_STREAM_H

#include "lib/core/fault.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/types.h>

enum { EVENTS_A_TURN = 1024 };

/* An event that outlives its callback. */
typedef struct {
    tetro_event event; /* with no pointers */
    Fault fault;       /* unless it is a result */
} KeptEvent;

/* Only a regular file is read here. A read of anything else may wait for ever, so the owner makes
 * it, where Ctrl-C can end it. */
typedef struct {
    int descriptor;  /* or -1 if the owner supplies the bytes */
    bool is_private; /* it was opened for this stream, and nothing else will use it */
    uint64_t offset; /* of the next byte to read from a descriptor that is not private */
    bool may_block;  /* the owner may have to wait for the bytes that it supplies */
} StreamInput;

/* Between turns, the owner may use all the fields down to `status`. */
typedef struct {
    tetro_solver *solver;
    StreamInput input;

    bool wants_bytes; /* then set `bytes`, which must last until it asks again; none is the end */
    const char *bytes;
    size_t bytes_left;

    KeptEvent *events; /* of the last turn */
    size_t event_count;

    bool finished;
    int read_error; /* an errno, or 0 if no read failed */
    tetro_status status;

    pid_t opened_in; /* a child of that process shares its descriptors */
    pid_t process;   /* where the thread runs, or 0 before it starts */
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t turn_changed;
    bool threads_turn;
    double turn_began;
    _Atomic bool cancelled;
} Stream;

/* Close it whether or not that succeeds. */
tetro_status stream_open(Stream *stream, const tetro_options *options, StreamInput input);

/* Forgets the last turn's events, and gives the thread its turn. Returns 0 or an errno. */
int stream_resume(Stream *stream);

/* Returns false if the turn is not over within that time. */
bool stream_wait(Stream *stream, long milliseconds);

/* Whether this is the child of a fork, where the thread does not exist. */
bool stream_is_orphaned(const Stream *stream);

/* Ends the thread, even within its turn, and frees the solver and the events. It may be repeated.
 */
void stream_close(Stream *stream);

#endif
