#ifndef LIB_CORE_THREAD_H
#define LIB_CORE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* Starts a thread with a small stack, which leaves the program's signals to its other threads.
 * Returns false if the system refuses. */
bool thread_start(pthread_t *thread, void *(*run)(void *argument), void *argument);

#endif
