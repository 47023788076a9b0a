#ifndef LIB_CORE_CLOCK_H
#define LIB_CORE_CLOCK_H

#include <time.h>

/* From an arbitrary start. It never goes back. */
static inline double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
