/* Threads that wait for counters to reach values. A change wakes only one that it concerns, so
 * sleepers cost nothing however many there are. */
#ifndef LIB_BATCH_WAITING_H
#define LIB_BATCH_WAITING_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef _Atomic uint64_t Counter;

typedef struct Sleeper Sleeper;

/* Set `lock`, and zero the rest. */
typedef struct {
    pthread_mutex_t lock;
    Sleeper *sleepers; /* the latest first, since its cache is the warmest */
    _Atomic uint32_t sleeper_count;
    _Atomic bool over;
} Waiting;

/* Returns false if the run ends first. With `soon` it looks for a while before it sleeps, which is
 * quicker if the wait is short. */
bool await(Waiting *waiting, const Counter *counter, uint64_t value, bool soon);

/* Sets the counter, and wakes at most so many of those who wait for that. */
void publish(Waiting *waiting, Counter *counter, uint64_t value, uint32_t most_woken);

void end_waiting(Waiting *waiting);

#endif
