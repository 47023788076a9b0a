/* Helper threads, which share the work of one call with the calling thread, and the counters by
 * which all of these threads wait for each other. */
#ifndef LIB_BATCH_HELPERS_H
#define LIB_BATCH_HELPERS_H

#include "lib/batch/solver.h"

#include <stdatomic.h>

/* Runs `work` on a new thread for each index from 1 up. If the system refuses a thread, the call
 * goes on with those that it has. */
void helpers_start(tetro_solver *solver, HelperWork *work, void *context);
void helpers_join(tetro_solver *solver);

/* ---- Waiting ---- */

typedef _Atomic uint64_t Counter;

typedef struct Sleeper Sleeper;

/* The threads that are asleep until a counter reaches some value. Each has its own condition
 * variable, so that a change wakes only the threads that can now go on. */
typedef struct {
    pthread_mutex_t lock;
    Sleeper *sleepers; /* the last to fall asleep comes first, as its cache is the warmest */
    _Atomic uint32_t sleeper_count;
    _Atomic bool over; /* the run has ended, so nobody waits any more */
} Waiting;

#define WAITING_INITIALIZER                                                                        \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

/* Waits until the counter is at least `value`. Returns false if the run ends first. With `soon` it
 * spins for a while before it sleeps, which is quicker if the wait is short. */
bool await(Waiting *waiting, const Counter *counter, uint64_t value, bool soon);

/* Sets the counter, and wakes up to `most_woken` of the threads whose wait that ends. */
void publish(Waiting *waiting, Counter *counter, uint64_t value, uint32_t most_woken);

/* Ends the run, and wakes every thread. */
void end_waiting(Waiting *waiting);

#endif
