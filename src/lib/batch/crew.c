#include "lib/batch/crew.h"

#include <signal.h>

/* Default stacks of 8 MiB would soon use up a sandbox's address space. */
enum { STACK_BYTES = 256 << 10 };

static void *run_worker(void *argument) {
    const Worker *const worker = argument;
    worker->work(worker->context, worker->index);
    return NULL;
}

uint32_t crew_start(tetro_solver *solver, void (*work)(void *context, uint32_t worker),
                    void *context) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return 0;
    }
    (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);

    /* Helpers inherit a mask that leaves the program's signals to its own threads. A fault goes to
     * the thread that caused it, and would be fatal if blocked. */
    static const int faults[] = {SIGBUS, SIGSEGV, SIGFPE, SIGILL, SIGSYS};
    sigset_t blocked;
    sigset_t callers;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        sigdelset(&blocked, faults[i]);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, &callers);

    uint32_t helpers = 0;
    for (; helpers + 1 < solver->threads; helpers++) {
        Worker *const worker = &solver->workers[helpers + 1];
        worker->work = work;
        worker->context = context;
        worker->index = helpers + 1;
        if (pthread_create(&worker->thread, &attributes, run_worker, worker) != 0) {
            break;
        }
    }
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
    return helpers;
}

void crew_join(tetro_solver *solver, uint32_t helpers) {
    for (uint32_t i = 1; i <= helpers; i++) {
        pthread_join(solver->workers[i].thread, NULL);
    }
}
