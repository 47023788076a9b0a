/* Starts threads that do not disturb the program that the library is part of. */
#ifndef LIB_CORE_THREAD_H
#define LIB_CORE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* The thread has a small stack, and blocks signals so that they go to the program's own threads.
 * Returns false if the system refuses. */
bool thread_start(pthread_t *thread, void *(*run)(void *argument), void *argument);

#endif
