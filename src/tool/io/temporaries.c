#include "tool/io/temporaries.h"

#include "lib/core/compiler.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

static const char *_Atomic paths[MOST_TEMPORARIES];
static _Atomic bool ending;

static void remove_all(int signal_number) {
    ending = true;
    for (size_t i = 0; i < MOST_TEMPORARIES; i++) {
        const char *const path = paths[i];
        if (path) {
            unlink(path);
        }
    }
    raise(signal_number);
}

/* A signal that is ignored, or that a command handles itself, stays so. */
static void catch_ending_signals(void) {
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    const struct sigaction action = {.sa_handler = remove_all, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction current;
        if (sigaction(endings[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL) {
            sigaction(endings[i], &action, NULL);
        }
    }
}

/* The search starts at a place that follows from the path's address, so it is short. */
static void replace(const char *path, const char *before, const char *after) {
    const size_t start = (size_t)(((uintptr_t)path * UINT64_C(0x9E3779B97F4A7C15)) >> 40);
    for (size_t i = 0; i < MOST_TEMPORARIES; i++) {
        const char *expected = before;
        if (atomic_compare_exchange_strong(&paths[(start + i) % MOST_TEMPORARIES], &expected,
                                           after)) {
            return;
        }
    }
}

/* Once the handler runs on another thread, this one must neither add a file nor free a path. */
static void halt_if_ending(const char *path) {
    if (ending) {
        unlink(path);
    }
    while (ending) {
        pause();
    }
}

void remember_temporary(const char *path) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, catch_ending_signals);
    replace(path, NULL, path);
    halt_if_ending(path);
}

void forget_temporary(const char *path) {
    replace(path, path, NULL);
    halt_if_ending(path);
}
