/* A failure, and the steps that make it useful: shrinking, explaining and printing. */
#ifndef TOOL_STRESS_FINDING_H
#define TOOL_STRESS_FINDING_H

#include "tool/stress/runner.h"

typedef struct {
    Board board; /* with room for any test of the suite */
    ProgramRun run;
    BoardShape before_shrinking;
    bool flaky;
    bool only_slow; /* a timeout on a large grid, which is neither shrunk nor drawn */
    OrientationSet missing;
    char sentences[4096]; /* one a line */
} Finding;

/* Replaces the grid with the simplest that is found to get the same verdict, within the runner's
 * budget. */
void shrink(Runner *runner, Finding *finding);

/* ---- Explaining ----
 *
 * These make experiments, and add only the sentences that those bear out. `spare` is a board to
 * work on, as roomy as the finding's. */

/* For any failure. Each returns true if it has found the cause. */
bool diagnose_habits(Runner *runner, Finding *finding);
bool diagnose_size_limit(Runner *runner, Finding *finding);

/* For a wrong number. */
void diagnose_answer(Runner *runner, Finding *finding, Board *spare);

/* The part of that which looks for sums that are too high. Returns true if the program counts a
 * cell more than once. */
bool diagnose_excess(Runner *runner, Finding *finding, Board *spare);

PRINTF_LIKE(2) void add_sentence(Finding *finding, const char *format, ...);

/* ---- Printing ---- */

/* Adds the sentences that the failing run gives by itself. */
void describe_failing_run(const Runner *runner, Finding *finding);

/* With the sentences that there are so far. */
void print_counter_example(Output *output, const Finding *finding);

void print_finding_json(Output *output, const Finding *finding, uint64_t runs);

#endif
