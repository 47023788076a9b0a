/* Runs a program on a series of grids, several at once, and hands back the runs in order. So what
 * is found does not depend on how many ran at once. */
#ifndef TOOL_STRESS_RUNNER_H
#define TOOL_STRESS_RUNNER_H

#include "tool/gen/test_files.h"
#include "tool/options.h"
#include "tool/stress/evidence.h"

typedef struct {
    uint64_t count;
    /* Sets the board, or returns false to leave this one out. It is called ahead of the runs and
     * again after them, so it may depend on nothing that `is_wanted` changes. */
    bool (*make)(const void *context, uint64_t index, Board *board);
    /* Returns true to end the series. If this is null, any failure ends it. */
    bool (*is_wanted)(void *context, uint64_t index, const ProgramRun *run);
    void *context;
} Series;

/* What may still be spent. Only runs that are handed back count. */
typedef struct {
    uint64_t runs;
    uint64_t timeouts;
    double seconds;
} RunBudget;

#define NO_BUDGET ((RunBudget){UINT64_MAX, UINT64_MAX, 1e18})

typedef struct RunSlot RunSlot;

typedef struct {
    TestMaker *maker; /* whose board is the one that a series sets */
    char **command;
    double time_limit;
    uint32_t jobs;
    RunSlot *slots;
    size_t slot_count;
    int bell; /* can be read after a signal */

    /* The caller may change these between series. */
    const char *activity; /* for the progress line */
    RunBudget budget;
    bool adds_count; /* a line "1" comes before each grid, and the runs are no evidence */

    uint64_t runs;
    Evidence evidence;
    ExitCode exit_code; /* a failure has been told of, and ends every series */
} Runner;

/* Returns false, with `exit_code` set, if that failed. Close it either way. */
bool runner_open(Runner *runner, TestMaker *maker, const Options *options);
void runner_close(Runner *runner);

/* Returns true at the first run that is wanted. That is then in `run` and its grid in `board`,
 * unless they are null. No child outlives the call. After Ctrl-C or the like, it ends the tool. */
bool runner_find(Runner *runner, const Series *series, ProgramRun *run, Board *board);

/* Returns false if the run could not be made. */
bool runner_run(Runner *runner, const Board *board, ProgramRun *run);

/* If so, the last series may have been cut short, and shows nothing by finding nothing. */
bool runner_is_spent(const Runner *runner);

#endif
