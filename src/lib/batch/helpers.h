/* The threads that help the calling one, for the length of one call. */
#ifndef LIB_BATCH_HELPERS_H
#define LIB_BATCH_HELPERS_H

#include "lib/batch/solver.h"

#include <stdatomic.h>

/* Runs `work` on threads 1 and up. Returns how many started: the rest are done without. */
uint32_t helpers_start(tetro_solver *solver, void (*work)(void *context, uint32_t thread),
                       void *context);

void helpers_join(tetro_solver *solver, uint32_t helpers);

/* ---- Waiting ---- */

typedef _Atomic uint64_t Counter;

typedef struct Sleeper Sleeper;

/* Threads that wait for counters to reach values. A change wakes only one that it concerns, so
 * sleepers cost nothing however many there are. */
typedef struct {
    pthread_mutex_t lock;
    Sleeper *sleepers; /* the latest first, since its cache is the warmest */
    _Atomic uint32_t sleeper_count;
    _Atomic bool over;
} Waiting;

#define WAITING_INITIALIZER                                                                        \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

/* Returns false if the run ends first. With `soon` it looks for a while before it sleeps, which is
 * quicker if the wait is short. */
bool await(Waiting *waiting, const Counter *counter, uint64_t value, bool soon);

/* Sets the counter, and wakes at most so many of those who wait for that. */
void publish(Waiting *waiting, Counter *counter, uint64_t value, uint32_t most_woken);

void end_waiting(Waiting *waiting);

#endif
