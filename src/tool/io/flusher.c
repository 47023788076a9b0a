/* A short run writes its records as soon as they are offered, and so needs no thread. A longer run
 * would pay too much for all those small writes, so it starts a thread that writes them a few times
 * a second. Where no thread can start, the run goes on as a short one does. */
#include "tool/io/flusher.h"

#include "lib/core/thread.h"
#include "tool/io/signals.h"

#include <time.h>

/* So many small writes cost about as much as starting and joining a thread. */
enum { WRITES_BEFORE_THREAD = 32 };

/* Answers are promised within a second, and this leaves a busy machine most of that to spare. */
enum { PERIOD_NANOSECONDS = 200000000, NANOSECONDS_PER_SECOND = 1000000000 };

static struct {
    Output *output; /* null if nobody reads it before the end */
    bool at_once;
    uint64_t writes;
    bool has_thread;
    pthread_t thread;

    pthread_mutex_t lock;
    pthread_cond_t detaching;
    bool detached;
} flusher = {.lock = PTHREAD_MUTEX_INITIALIZER, .detaching = PTHREAD_COND_INITIALIZER};

static void *write_periodically(void *output) {
    pthread_mutex_lock(&flusher.lock);
    while (!flusher.detached) {
        output_write_finished(output);
        struct timespec due;
        clock_gettime(CLOCK_REALTIME, &due);
        due.tv_nsec += PERIOD_NANOSECONDS;
        due.tv_sec += due.tv_nsec / NANOSECONDS_PER_SECOND;
        due.tv_nsec %= NANOSECONDS_PER_SECOND;
        pthread_cond_timedwait(&flusher.detaching, &flusher.lock, &due);
    }
    pthread_mutex_unlock(&flusher.lock);
    return NULL;
}

void flusher_attach(Output *output, bool at_once) {
    if (output_is_seen_at_once(output)) {
        flusher.output = output;
        flusher.at_once = at_once;
        signals_write_last(output->fd, output_write_last, output);
    }
}

void flusher_offer(void) {
    Output *const output = flusher.output;
    if (!output || flusher.has_thread || output->finished == output->written) {
        return;
    }
    output_write_finished(output);
    if (++flusher.writes == WRITES_BEFORE_THREAD && !flusher.at_once) {
        flusher.has_thread = thread_start(&flusher.thread, write_periodically, output);
    }
}

void flusher_detach(void) {
    if (flusher.has_thread) {
        pthread_mutex_lock(&flusher.lock);
        flusher.detached = true;
        pthread_cond_signal(&flusher.detaching);
        pthread_mutex_unlock(&flusher.lock);
        pthread_join(flusher.thread, NULL);
    }
    if (flusher.output) {
        output_flush(flusher.output);
        signals_write_last(-1, NULL, NULL);
    }
}
