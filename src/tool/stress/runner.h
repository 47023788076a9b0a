/* Runs the program under test on a series of grids, several at once. The runs are returned in the
 * order of the series, so what is found does not depend on how many ran at once. */
#ifndef TOOL_STRESS_RUNNER_H
#define TOOL_STRESS_RUNNER_H

#include "tool/cli/options.h"
#include "tool/gen/test_files.h"
#include "tool/io/words.h"
#include "tool/stress/evidence.h"

/* The grids with indices from `first` up to, but not including, `end`. */
typedef struct {
    /* Makes a grid in the runner's board, or returns false to skip that index. If all the grids
     * have one shape, the caller may set it beforehand. A grid is made again after its run, and
     * must come out the same. */
    bool (*make)(const void *context, uint64_t index, Board *board);
    const void *context;
    uint64_t first;
    uint64_t end;
} Series;

/* What may still be spent. Runs that were started but never returned do not count. */
typedef struct {
    uint64_t runs;
    uint64_t timeouts;
    double seconds;
} RunBudget;

#define UNLIMITED_BUDGET ((RunBudget){UINT64_MAX, UINT64_MAX, 1e18})

typedef struct RunSlot RunSlot;

typedef struct {
    TestMaker maker;
    Limits limits; /* the suite's */
    Board *board;  /* the maker's; between series, the caller may build a grid in it */
    char *const *command;
    double time_limit;
    int signal_pipe[2]; /* gets a byte for each signal, to wake up poll */

    /* The caller may change these between series. */
    Words activity; /* for the progress line */
    RunBudget budget;
    bool adds_count; /* a line "1" comes before each grid, and the runs do not count as evidence */

    Series series;  /* the grids that are still to be started */
    RunSlot *slots; /* a ring, which holds each run until it is returned */
    size_t slot_count;
    uint64_t started;  /* how many runs, in all series */
    uint64_t returned; /* how many of those were returned, or dropped by runner_stop */
    Evidence evidence;
    ExitCode exit_code; /* of an error that has been reported, and that ends every series */
} Runner;

/* Sets `exit_code` if that fails. Close the runner either way. */
void runner_open(Runner *runner, const Options *options);
void runner_close(Runner *runner);

/* To go through a series, start it, call runner_next until it returns null or you have seen enough,
 * and stop it. A run stays valid until another is asked for. Stopping kills any child that is left,
 * and then ends the tool if Ctrl-C or the like came meanwhile. */
void runner_start(Runner *runner, Series series);
const ProgramRun *runner_next(Runner *runner);
void runner_stop(Runner *runner);

/* A set of verdicts has a bit for each RunVerdict. */
#define ANY_FAILURE (~(1U << VERDICT_OK))

/* Goes through a series until a run has one of the verdicts. Returns that run, and leaves its grid
 * in the runner's board. Returns null if there is none. */
const ProgramRun *runner_find(Runner *runner, Series series, uint32_t verdicts);

/* Runs the program once, on the runner's board as it is. Returns null if the runner is spent. */
const ProgramRun *runner_run(Runner *runner);

/* Whether an error or the budget prevents further runs. If so, the last series may have been cut
 * short, so it proves nothing by having found nothing. */
bool runner_is_spent(const Runner *runner);

#endif
