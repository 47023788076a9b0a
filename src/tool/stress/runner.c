#include "tool/stress/runner.h"

#include "lib/core/clock.h"
#include "tool/io/progress.h"
#include "tool/stress/children.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* With more slots than jobs, runs go on starting while an earlier one is slow. */
enum { MOST_JOBS = 64, SLOTS_PER_JOB = 4, READ_BYTES = 64 << 10 };

#define PROGRESS_INTERVAL 0.1

struct RunSlot {
    Child child;
    uint64_t index;
    double start_time;
    double output_time; /* when it last printed */
    ProgramRun run;
};

static void fail(Runner *runner, const char *path, const char *action, int error_number) {
    const Failure failure = failure_from_errno(path, action, error_number);
    runner->exit_code = complain(&failure);
}

/* ---- One run ---- */

static void start(Runner *runner, RunSlot *slot, uint64_t index) {
    const Board *const board = &runner->maker->board;
    *slot = (RunSlot){.index = index, .run = {.rows = board->rows, .cols = board->cols}};
    runner->exit_code = solve_board(runner->maker->solver, board, &slot->run.best);
    if (runner->exit_code != EXIT_OK) {
        return;
    }
    const char *const preface = runner->adds_count ? "1\n" : "";
    const int error = child_start(&slot->child, runner->command, preface, board);
    if (error) {
        const char *const advice = advice_on_starting(runner->command[0], error);
        fail(runner, runner->command[0], "start it", error);
        if (advice) {
            say("%s", advice);
        }
    }
    slot->start_time = seconds_now();
    runner->runs++;
}

/* Returns false if there was nothing to read. */
static bool read_stream(RunSlot *slot, size_t stream) {
    char bytes[READ_BYTES];
    const int fd = slot->child.streams[stream];
    const ssize_t size = fd < 0 ? 0 : read(fd, bytes, sizeof bytes);
    if (size > 0 && stream == CHILD_OUTPUT) {
        printed_take(&slot->run.output, bytes, (size_t)size);
        slot->output_time = seconds_now();
    } else if (size > 0) {
        printed_take(&slot->run.errors, bytes, (size_t)size);
    } else if (size == 0 || (errno != EAGAIN && errno != EINTR)) {
        child_close_stream(&slot->child, stream);
    }
    return size > 0;
}

/* A process that has left the group may hold a pipe open and go on writing, so this takes only as
 * much as a pipe can hold, and does not wait for its end. */
static void finish(RunSlot *slot) {
    enum { LARGEST_PIPE = 1 << 20 };
    const int status = child_stop(&slot->child);
    for (size_t stream = 0; stream < CHILD_STREAMS; stream++) {
        size_t reads = 0;
        while (reads < LARGEST_PIPE / READ_BYTES && read_stream(slot, stream)) {
            reads++;
        }
        child_close_stream(&slot->child, stream);
    }
    slot->run.seconds = seconds_now() - slot->start_time;
    slot->run.read_input = child_close_input(&slot->child);
    judge_run(&slot->run, status);
}

/* ---- All runs ---- */

static void finish_the_ended(Runner *runner) {
    for (pid_t pid = 0; (pid = ended_child()) > 0;) {
        size_t at = 0;
        while (at < runner->slot_count && runner->slots[at].child.pid != pid) {
            at++;
        }
        if (at < runner->slot_count) {
            finish(&runner->slots[at]);
        } else {
            reap_stray(pid);
        }
    }
}

static void stop_if_unruly(const Runner *runner, RunSlot *slot, double now) {
    ProgramRun *const run = &slot->run;
    run->out_of_time = now - slot->start_time >= runner->time_limit;
    /* One that is still printing at the limit, with more than an answer out, is endless too. */
    run->endless = run->out_of_time && printed_is_more_than_a_sum(&run->output) &&
                   now - slot->output_time < runner->time_limit / 4;
    if (run->out_of_time || printed_is_endless(&run->output)) {
        finish(slot);
    }
}

/* Waits until something happens, and deals with it. */
static void attend(Runner *runner) {
    struct pollfd polled[1 + MOST_JOBS * CHILD_STREAMS] = {{.fd = runner->bell, .events = POLLIN}};
    RunSlot *running[MOST_JOBS];
    size_t count = 0;
    const double before = seconds_now();
    double wait = PROGRESS_INTERVAL;
    progress_printf("%s: %" PRIu64 " run%s", runner->activity, runner->runs, plural(runner->runs));
    for (RunSlot *slot = runner->slots; slot < runner->slots + runner->slot_count; slot++) {
        if (slot->child.pid) {
            for (size_t stream = 0; stream < CHILD_STREAMS; stream++) {
                polled[1 + count * CHILD_STREAMS + stream] =
                    (struct pollfd){.fd = slot->child.streams[stream], .events = POLLIN};
            }
            running[count++] = slot;
            wait = MIN(wait, slot->start_time + runner->time_limit - before);
        }
    }
    (void)poll(polled, (nfds_t)(1 + count * CHILD_STREAMS), (int)(MAX(wait, 0) * 1000) + 1);
    for (size_t i = 0; i < count * CHILD_STREAMS; i++) {
        if (polled[1 + i].revents) {
            read_stream(running[i / CHILD_STREAMS], i % CHILD_STREAMS);
        }
    }
    const double now = seconds_now();
    const SignalNews news = watch_news();
    if (news.ending) {
        runner->exit_code = EXIT_SYSTEM;
    }
    finish_the_ended(runner);
    for (size_t i = 0; i < count; i++) {
        /* While the tool was stopped, a program may have been waiting for it to read. */
        if (news.resumed) {
            running[i]->start_time = now;
        }
        if (running[i]->child.pid) {
            stop_if_unruly(runner, running[i], now);
        }
    }
}

static size_t count_running(const Runner *runner) {
    size_t count = 0;
    for (size_t i = 0; i < runner->slot_count; i++) {
        count += runner->slots[i].child.pid != 0;
    }
    return count;
}

/* Later runs have used the board since, so the grid is made again. */
static void add_to_evidence(Runner *runner, const Series *series, const RunSlot *slot) {
    Board *board = NULL;
    if ((uint64_t)slot->run.rows * slot->run.cols <= MOST_EXAMINED_CELLS) {
        board = &runner->maker->board;
        series->make(series->context, slot->index, board);
    }
    evidence_add(&runner->evidence, &slot->run, board);
}

static bool hand_back(Runner *runner, const Series *series, const RunSlot *slot) {
    if (!runner->adds_count) {
        add_to_evidence(runner, series, slot);
    }
    runner->budget.runs--;
    runner->budget.timeouts -= slot->run.out_of_time;
    runner->budget.seconds -= slot->run.seconds;
    return series->is_wanted ? series->is_wanted(series->context, slot->index, &slot->run)
                             : slot->run.verdict != VERDICT_OK;
}

bool runner_find(Runner *runner, const Series *series, ProgramRun *run, Board *board) {
    Board *const scratch = &runner->maker->board;
    const RunSlot *found = NULL;
    uint64_t next = 0;
    uint64_t started = 0;
    uint64_t handed = 0;
    watch_start();
    while (!found && !runner_is_spent(runner) && (handed < started || next < series->count)) {
        const RunSlot *const oldest = &runner->slots[handed % runner->slot_count];
        if (handed < started && !oldest->child.pid) {
            handed++;
            found = hand_back(runner, series, oldest) ? oldest : NULL;
        } else if (next < series->count && started - handed < runner->slot_count &&
                   count_running(runner) < runner->jobs) {
            if (series->make(series->context, next, scratch)) {
                start(runner, &runner->slots[started++ % runner->slot_count], next);
            }
            next++;
        } else {
            attend(runner);
        }
    }
    for (size_t i = 0; i < runner->slot_count; i++) {
        if (runner->slots[i].child.pid) {
            finish(&runner->slots[i]);
        }
    }
    if (runner->exit_code != EXIT_OK) {
        progress_hide();
    }
    watch_end();
    if (found && board) {
        series->make(series->context, found->index, scratch);
        board_copy(board, scratch);
    }
    /* Only now, since making the grid again may read what this replaces. */
    if (found && run) {
        *run = found->run;
    }
    return found;
}

static bool copy_board(const void *context, uint64_t index, Board *board) {
    (void)index;
    board_copy(board, context);
    return true;
}

static bool wants_any(void *context, uint64_t index, const ProgramRun *run) {
    (void)context, (void)index, (void)run;
    return true;
}

bool runner_run(Runner *runner, const Board *board, ProgramRun *run) {
    Board given = *board;
    return runner_find(runner, &(Series){1, copy_board, wants_any, &given}, run, NULL);
}

bool runner_is_spent(const Runner *runner) {
    const RunBudget *const budget = &runner->budget;
    return runner->exit_code != EXIT_OK || budget->runs == 0 || budget->timeouts == 0 ||
           budget->seconds <= 0;
}

bool runner_open(Runner *runner, TestMaker *maker, const Options *options) {
    const uint32_t jobs = MIN(tetro_solver_threads(maker->solver), MOST_JOBS);
    const size_t slot_count = (size_t)jobs * SLOTS_PER_JOB;
    *runner = (Runner){.maker = maker,
                       .command = calloc(options->path_count + 1, sizeof(char *)),
                       .time_limit = options->time_limit,
                       .jobs = jobs,
                       .slots = calloc(slot_count, sizeof(RunSlot)),
                       .slot_count = slot_count,
                       .activity = "",
                       .budget = NO_BUDGET};
    if (!runner->command || !runner->slots) {
        runner->exit_code = complain_of_status(TETRO_NO_MEMORY);
        return false;
    }
    memcpy(runner->command, options->paths, options->path_count * sizeof(char *));
    if (!options->quiet) {
        /* The line is hidden before anything is printed, so results may share its terminal. */
        progress_start(-1, 0);
    }
    runner->bell = children_prepare();
    if (runner->bell < 0) {
        fail(runner, NULL, "make a pipe", errno);
    }
    return runner->bell >= 0;
}

void runner_close(Runner *runner) {
    free(runner->slots);
    free(runner->command);
}
