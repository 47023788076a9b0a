/* Stand-ins for malloc, calloc, realloc and pthread_create, which can be made to fail. The file
 * that includes this says when, by defining ALLOCATION_FAILS() and THREAD_FAILS(). */
#ifndef TESTS_WRAPPERS_H
#define TESTS_WRAPPERS_H

#include "wrap.h"

#include <errno.h>
#include <pthread.h>
#include <stddef.h>

WRAP(void *, malloc, size_t size) {
    return ALLOCATION_FAILS() ? NULL : __real_malloc(size);
}

WRAP(void *, calloc, size_t count, size_t size) {
    return ALLOCATION_FAILS() ? NULL : __real_calloc(count, size);
}

WRAP(void *, realloc, void *memory, size_t size) {
    return ALLOCATION_FAILS() ? NULL : __real_realloc(memory, size);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
     void *argument) {
    return THREAD_FAILS() ? EAGAIN : __real_pthread_create(thread, attributes, run, argument);
}

#endif
