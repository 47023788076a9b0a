#include "lib/batch/crew.h"

#include "lib/core/thread.h"

static void *run_worker(void *argument) {
    const Worker *const worker = argument;
    worker->work(worker->context, worker->index);
    return NULL;
}

uint32_t crew_start(tetro_solver *solver, void (*work)(void *context, uint32_t worker),
                    void *context) {
    solver->usable_threads = tetro_solver_threads(solver);
    uint32_t helpers = 0;
    for (; helpers + 1 < solver->usable_threads; helpers++) {
        Worker *const worker = &solver->workers[helpers + 1];
        worker->work = work;
        worker->context = context;
        worker->index = helpers + 1;
        if (!thread_start(&worker->thread, run_worker, worker)) {
            break;
        }
    }
    return helpers;
}

void crew_join(tetro_solver *solver, uint32_t helpers) {
    for (uint32_t i = 1; i <= helpers; i++) {
        pthread_join(solver->workers[i].thread, NULL);
    }
}
