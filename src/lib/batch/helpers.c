/* Starts and joins the helper threads, and puts threads to sleep and wakes them. */
#include "lib/batch/helpers.h"

#include "lib/core/thread.h"

static void *run_helper(void *argument) {
    const ThreadState *const state = argument;
    state->solver->work(state->solver->work_context, state->index);
    return NULL;
}

void helpers_start(tetro_solver *solver, HelperWork *work, void *context) {
    solver->usable_threads = tetro_solver_threads(solver);
    solver->work = work;
    solver->work_context = context;
    for (; solver->helpers + 1 < solver->usable_threads; solver->helpers++) {
        ThreadState *const state = &solver->thread_states[solver->helpers + 1];
        state->solver = solver;
        state->index = solver->helpers + 1;
        if (!thread_start(&state->thread, run_helper, state)) {
            break;
        }
    }
}

void helpers_join(tetro_solver *solver) {
    for (; solver->helpers > 0; solver->helpers--) {
        pthread_join(solver->thread_states[solver->helpers].thread, NULL);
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

/* Wakes up to `most` of the sleepers whose value the counter has reached, or any if it is null. */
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

/* No wake-up can be missed. This raises `sleeper_count` and then reads the counter, while publish
 * sets the counter and then reads `sleeper_count`. So at least one sees what the other wrote. */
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
    /* Spinning for longer avoids more sleeps, but takes CPU time from threads that have work. */
    enum { SPINS = 2000 };
    for (uint32_t spin = 0; soon && spin < SPINS && *counter < value && !waiting->over; spin++) {
        spin_pause();
    }
    if (*counter < value) {
        sleep_until(waiting, counter, value);
    }
    return !waiting->over;
}
