/* Runs a program on a series of grids, several at once, and hands back the runs in order. So what
 * is found does not depend on how many ran at once. */
#ifndef TOOL_STRESS_RUNNER_H
#define TOOL_STRESS_RUNNER_H

#include "tool/gen/test_files.h"
#include "tool/stress/printed.h"

typedef enum { VERDICT_OK, VERDICT_WRONG, VERDICT_CRASH, VERDICT_TIMEOUT } Verdict;

typedef struct {
    Verdict verdict;
    tetro_result best;
    bool answered; /* it ended well and printed one integer, which is `answer` */
    int64_t answer;
    bool endless;     /* it was stopped for printing without end */
    bool out_of_time; /* it was stopped at the time limit, endless or not */
    double seconds;
    int exit_code; /* of a crash with no signal */
    int signal;
    Printed output;
    Printed errors;
} Run;

typedef struct {
    uint64_t count;
    /* Sets the board, or returns false to leave this one out. It is called ahead of the runs, so
     * it may depend on nothing that `is_wanted` changes. */
    bool (*make)(const void *context, uint64_t index, Board *board);
    /* True ends the series. Null wants any failure. */
    bool (*is_wanted)(void *context, uint64_t index, const Run *run);
    void *context;
} Series;

/* What may still be spent. Only runs that are handed back count. */
typedef struct {
    uint64_t runs;
    uint64_t timeouts;
    double seconds;
} Budget;

#define NO_BUDGET ((Budget){UINT64_MAX, UINT64_MAX, 1e18})

typedef struct Slot Slot;

typedef struct {
    TestMaker *maker; /* whose board is the one that a series sets */
    char *const *command;
    double time_limit;
    uint32_t jobs;
    bool shows_progress;
    const char *activity; /* for the progress line */
    Budget budget;

    uint64_t runs;
    ExitCode exit_code; /* a failure has been told of, and ends every series */
    Slot *slots;
    size_t slot_count;
    int bell;
    double next_progress;
    int progress_width;
} Runner;

/* Fill in the first group of fields. Close it unless it returns false, with `exit_code` set. */
bool runner_open(Runner *runner);

/* After Ctrl-C or the like, this ends the process. */
void runner_close(Runner *runner);

/* Returns true at the first run that is wanted. That is then in `run` and its grid in `board`,
 * unless they are null. */
bool runner_find(Runner *runner, const Series *series, Run *run, Board *board);

/* Returns false if the run could not be made. */
bool runner_run(Runner *runner, const Board *board, Run *run);

/* If so, the last series may have been cut short, and shows nothing by finding nothing. */
bool runner_is_spent(const Runner *runner);

#endif
