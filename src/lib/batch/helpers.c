#include "lib/batch/helpers.h"

#include "lib/core/thread.h"

static void *run_helper(void *argument) {
    const ThreadState *const state = argument;
    state->work(state->context, state->index);
    return NULL;
}

uint32_t helpers_start(tetro_solver *solver, void (*work)(void *context, uint32_t thread),
                       void *context) {
    solver->usable_threads = tetro_solver_threads(solver);
    uint32_t helpers = 0;
    for (; helpers + 1 < solver->usable_threads; helpers++) {
        ThreadState *const state = &solver->thread_states[helpers + 1];
        state->work = work;
        state->context = context;
        state->index = helpers + 1;
        if (!thread_start(&state->thread, run_helper, state)) {
            break;
        }
    }
    return helpers;
}

void helpers_join(tetro_solver *solver, uint32_t helpers) {
    for (uint32_t i = 1; i <= helpers; i++) {
        pthread_join(solver->thread_states[i].thread, NULL);
    }
}

/* ---- Waiting ---- */

struct Sleeper {
    const Counter *counter;
    uint64_t value;
    bool woken;
    pthread_cond_t wake_up;
    Sleeper *next;
};

/* A null counter wakes any sleeper. */
static void wake(Waiting *waiting, const Counter *counter, uint32_t most) {
    if (waiting->sleeper_count == 0) {
        return;
    }
    pthread_mutex_lock(&waiting->lock);
    for (Sleeper **link = &waiting->sleepers; *link && most > 0;) {
        Sleeper *const sleeper = *link;
        if (counter && (sleeper->counter != counter || sleeper->value > *counter)) {
            link = &sleeper->next;
            continue;
        }
        *link = sleeper->next;
        sleeper->woken = true;
        pthread_cond_signal(&sleeper->wake_up);
        most--;
    }
    pthread_mutex_unlock(&waiting->lock);
}

void publish(Waiting *waiting, Counter *counter, uint64_t value, uint32_t most_woken) {
    *counter = value;
    wake(waiting, counter, most_woken);
}

void end_waiting(Waiting *waiting) {
    waiting->over = true;
    wake(waiting, NULL, UINT32_MAX);
}

/* The count rises before the counter is read, and a publisher reads it after setting the counter.
 * So one of the two always sees the other. */
static void sleep_until(Waiting *waiting, const Counter *counter, uint64_t value) {
    Sleeper self = {counter, value, false, PTHREAD_COND_INITIALIZER, NULL};
    pthread_mutex_lock(&waiting->lock);
    waiting->sleeper_count++;
    if (*counter < value && !waiting->over) {
        self.next = waiting->sleepers;
        waiting->sleepers = &self;
        while (!self.woken) {
            pthread_cond_wait(&self.wake_up, &waiting->lock);
        }
    }
    waiting->sleeper_count--;
    pthread_mutex_unlock(&waiting->lock); // NOLINT(clang-analyzer-*): waking took it off the list
    pthread_cond_destroy(&self.wake_up);
}

bool await(Waiting *waiting, const Counter *counter, uint64_t value, bool soon) {
    enum { LOOKS = 2000 };
    for (uint32_t look = 0; soon && look < LOOKS && *counter < value && !waiting->over; look++) {
        spin_pause();
    }
    if (*counter < value) {
        sleep_until(waiting, counter, value);
    }
    return !waiting->over;
}
