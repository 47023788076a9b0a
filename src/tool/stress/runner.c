/* The event loop that starts the runs of a series, reads their output and enforces their limits. */
#include "tool/stress/runner.h"

#include "lib/core/clock.h"
#include "tool/io/signals.h"
#include "tool/stress/children.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* A child takes three descriptors, so 64 at once stay under macOS's default limit of 256. With more
 * slots than children, later runs can go on starting while an earlier one is slow. */
enum { MOST_CHILDREN = 64, SLOTS_PER_CHILD = 4, READ_BYTES = 64 << 10 };

struct RunSlot {
    Child child;
    double start_time;
    double output_time; /* when the child last wrote to its standard output */
    ProgramRun run;
};

/* ---- One run ---- */

static void start_run(Runner *runner, uint64_t index) {
    const Board *const board = runner->board;
    RunSlot *const slot = &runner->slots[runner->started++ % runner->slot_count];
    *slot = (RunSlot){.run = {.index = index, .rows = board->rows, .cols = board->cols}};
    runner->exit_code = solve_board(&runner->maker, &slot->run.best);
    if (runner->exit_code != EXIT_OK) {
        return;
    }
    const char *const prefix = runner->adds_count ? "1\n" : "";
    const int error = child_start(&slot->child, runner->command, prefix, board);
    if (error) {
        const char *const advice = advice_on_starting(runner->command[0], error);
        runner->exit_code = complain_of_errno(runner->command[0], "start it", error);
        if (advice) {
            say("%s", advice);
        }
    }
    slot->start_time = seconds_now();
}

/* Closes the pipe at its end. Returns false if there was nothing to read. */
static bool read_pipe(int *fd, Printed *printed) {
    static char bytes[READ_BYTES];
    const ssize_t size = *fd < 0 ? 0 : read(*fd, bytes, sizeof bytes);
    if (size > 0) {
        printed_append(printed, bytes, (size_t)size);
    } else if (size == 0 || (errno != EAGAIN && errno != EINTR)) {
        close_once(fd);
    }
    return size > 0;
}

/* A process that has left the group may keep a pipe open and go on writing. So this reads only as
 * much as a pipe can hold, and does not wait for the end. */
static void drain_pipe(int *fd, Printed *printed) {
    enum { LARGEST_PIPE = 1 << 20 };
    size_t reads = 0;
    while (reads < LARGEST_PIPE / READ_BYTES && read_pipe(fd, printed)) {
        reads++;
    }
}

static void finish_run(RunSlot *slot) {
    const int status = child_stop(&slot->child);
    drain_pipe(&slot->child.output, &slot->run.output);
    drain_pipe(&slot->child.errors, &slot->run.errors);
    slot->run.seconds = seconds_now() - slot->start_time;
    slot->run.read_input = child_has_read_input(&slot->child);
    child_close(&slot->child);
    judge_run(&slot->run, status);
}

static void enforce_limits(const Runner *runner, RunSlot *slot, double now) {
    ProgramRun *const run = &slot->run;
    run->out_of_time = now - slot->start_time >= runner->time_limit;
    /* If it has printed more than an answer, and was still printing in the last quarter of its
     * time, then it is a slow endless printer rather than a slow solver. */
    run->endless = run->out_of_time && printed_is_more_than_a_sum(&run->output) &&
                   now - slot->output_time < runner->time_limit / 4;
    if (run->out_of_time || printed_is_endless(&run->output)) {
        finish_run(slot);
    }
}

/* ---- The event loop ---- */

/* WNOWAIT leaves a child a zombie, so that its number is not reused before its group is killed. */
static void finish_exited_runs(Runner *runner) {
    for (;;) {
        siginfo_t exited = {0};
        if (waitid(P_ALL, 0, &exited, WEXITED | WNOHANG | WNOWAIT) != 0 || exited.si_pid == 0) {
            return;
        }
        size_t at = 0;
        while (at < runner->slot_count && runner->slots[at].child.pid != exited.si_pid) {
            at++;
        }
        if (at < runner->slot_count) {
            finish_run(&runner->slots[at]);
        } else {
            /* It is an orphan that we inherited from a run. */
            (void)waitpid(exited.si_pid, NULL, WNOHANG);
        }
    }
}

/* Returns how many runs are under way. */
static size_t list_running(const Runner *runner, RunSlot *running[MOST_CHILDREN]) {
    size_t count = 0;
    for (size_t i = 0; i < runner->slot_count; i++) {
        if (runner->slots[i].child.pid) {
            running[count++] = &runner->slots[i];
        }
    }
    return count;
}

/* Waits for output, a signal or a time limit, and deals with whatever has happened. */
static void handle_events(Runner *runner, RunSlot *const *running, size_t count) {
    struct pollfd polled[1 + 2 * MOST_CHILDREN] = {
        {.fd = runner->signal_pipe[0], .events = POLLIN}};
    double wait = 0.1; /* the progress line is redrawn this often, in seconds */
    const uint64_t runs = runner->started;
    progress_show(
        words_of("%s: %" PRIu64 " run%s", runner->activity.text, runs, plural(runs)).text);
    for (size_t i = 0; i < count; i++) {
        polled[1 + 2 * i] = (struct pollfd){.fd = running[i]->child.output, .events = POLLIN};
        polled[2 + 2 * i] = (struct pollfd){.fd = running[i]->child.errors, .events = POLLIN};
        const double time_left = running[i]->start_time + runner->time_limit - seconds_now();
        wait = MIN(wait, time_left);
    }
    (void)poll(polled, (nfds_t)(1 + 2 * count), (int)(MAX(wait, 0) * 1000) + 1);
    const double now = seconds_now();
    for (size_t i = 0; i < count; i++) {
        RunSlot *const slot = running[i];
        if (polled[1 + 2 * i].revents && read_pipe(&slot->child.output, &slot->run.output)) {
            slot->output_time = now;
        }
        if (polled[2 + 2 * i].revents) {
            read_pipe(&slot->child.errors, &slot->run.errors);
        }
    }
    char wake_ups[256];
    (void)!read(runner->signal_pipe[0], wake_ups, sizeof wake_ups);
    const bool resumed = watch_saw_resume();
    if (watch_saw_ending()) {
        runner->exit_code = EXIT_SYSTEM;
    }
    finish_exited_runs(runner);
    for (size_t i = 0; i < count; i++) {
        /* While the tool was suspended, a child may have been blocked on a full pipe. */
        if (resumed) {
            running[i]->start_time = now;
        }
        if (running[i]->child.pid) {
            enforce_limits(runner, running[i], now);
        }
    }
}

/* ---- A series ---- */

/* Adds a run to the evidence, and charges it to the budget. */
static void record_run(Runner *runner, const ProgramRun *run) {
    if (!runner->adds_count) {
        /* Later runs have overwritten the board, so the grid is made again. */
        const bool has_grid =
            (uint64_t)run->rows * run->cols <= MOST_EXAMINED_CELLS &&
            runner->series.make(runner->series.context, run->index, runner->board);
        evidence_add(&runner->evidence, run, has_grid ? runner->board : NULL);
    }
    runner->budget.runs--;
    runner->budget.timeouts -= run->out_of_time;
    runner->budget.seconds -= run->seconds;
}

void runner_start(Runner *runner, Series series) {
    runner->series = series;
    watch_start(runner->signal_pipe[1]);
}

const ProgramRun *runner_next(Runner *runner) {
    Series *const series = &runner->series;
    const RunSlot *const oldest = &runner->slots[runner->returned % runner->slot_count];
    while (!runner_is_spent(runner)) {
        const uint64_t slots_used = runner->started - runner->returned;
        if (slots_used > 0 && !oldest->child.pid) {
            runner->returned++;
            record_run(runner, &oldest->run);
            return &oldest->run;
        }
        RunSlot *running[MOST_CHILDREN];
        const size_t count = list_running(runner, running);
        if (series->first < series->end && slots_used < runner->slot_count &&
            count < runner->slot_count / SLOTS_PER_CHILD) {
            if (series->make(series->context, series->first, runner->board)) {
                start_run(runner, series->first);
            }
            series->first++;
        } else if (count > 0) {
            handle_events(runner, running, count);
        } else {
            break;
        }
    }
    return NULL;
}

void runner_stop(Runner *runner) {
    for (size_t i = 0; i < runner->slot_count; i++) {
        if (runner->slots[i].child.pid) {
            finish_run(&runner->slots[i]);
        }
    }
    runner->returned = runner->started;
    if (runner->exit_code != EXIT_OK) {
        progress_hide();
    }
    watch_end();
}

const ProgramRun *runner_find(Runner *runner, Series series, uint32_t verdicts) {
    runner_start(runner, series);
    const ProgramRun *run = runner_next(runner);
    while (run && !(verdicts >> run->verdict & 1)) {
        run = runner_next(runner);
    }
    runner_stop(runner);
    return run && series.make(series.context, run->index, runner->board) ? run : NULL;
}

static bool keep_board(const void *context, uint64_t index, Board *board) {
    (void)context, (void)index, (void)board;
    return true;
}

const ProgramRun *runner_run(Runner *runner) {
    return runner_find(runner, (Series){keep_board, .end = 1}, UINT32_MAX);
}

bool runner_is_spent(const Runner *runner) {
    const RunBudget *const budget = &runner->budget;
    return runner->exit_code != EXIT_OK || budget->runs == 0 || budget->timeouts == 0 ||
           budget->seconds <= 0;
}

void runner_open(Runner *runner, const Options *options) {
    *runner = (Runner){.limits = options->limits,
                       .board = &runner->maker.board,
                       .command = options->paths,
                       .time_limit = options->time_limit,
                       .budget = UNLIMITED_BUDGET};
    tetro_options solving = options->solver;
    solving.flags |= TETRO_FIND_PLACE;
    runner->exit_code = test_maker_open(&runner->maker, runner->limits, options->seed, &solving);
    if (runner->exit_code != EXIT_OK) {
        return;
    }
    const size_t children = MIN(tetro_solver_threads(runner->maker.solver), MOST_CHILDREN);
    runner->slot_count = children * SLOTS_PER_CHILD;
    runner->slots = calloc(runner->slot_count, sizeof *runner->slots);
    if (!runner->slots) {
        runner->exit_code = complain_of_status(TETRO_NO_MEMORY);
        return;
    }
    if (!options->quiet) {
        /* The line is hidden before anything is printed, so results may share its terminal. */
        progress_start(-1, 0);
    }
    children_prepare();
    if (!open_pipe(runner->signal_pipe) ||
        fcntl(runner->signal_pipe[1], F_SETFL, O_NONBLOCK) != 0) {
        runner->exit_code = complain_of_errno(NULL, "make a pipe", errno);
    }
}

void runner_close(Runner *runner) {
    free(runner->slots);
    test_maker_close(&runner->maker);
}
