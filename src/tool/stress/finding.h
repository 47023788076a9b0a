/* A failure that was found, and the steps that make it useful: shrinking, explaining and printing.
 * Throughout, the "winner" of a grid is its best placement. */
#ifndef TOOL_STRESS_FINDING_H
#define TOOL_STRESS_FINDING_H

#include "tool/stress/runner.h"

/* Both boards have room for any test of the suite. */
typedef struct {
    Board board;
    Board original; /* the grid before shrinking */
    ProgramRun run;
    bool flaky;
    bool only_slow;          /* a timeout on a large grid, which is neither shrunk nor drawn */
    OrientationSet missing;  /* those that the program never finds */
    char sentences[16][256]; /* more, and longer, than all the explanations together need */
    size_t sentence_count;
} Finding;

/* Runs a series until a run has one of the verdicts, and makes that run and its grid the finding's.
 * Returns false if there is none. */
bool find_in_series(Runner *runner, Finding *finding, Series series, uint32_t verdicts);

/* Replaces the grid with the simplest that is found to get the same verdict, within the runner's
 * budget. */
void shrink(Runner *runner, Finding *finding);

/* ---- Explaining ----
 *
 * Each of these runs experiments, and adds only the sentences that their results support. */

/* How many random grids an experiment tries. More would be surer, but each costs a run. */
enum { RANDOM_GRIDS = 16 };

/* For any failure. Each returns true if it has found the cause. */
bool explain_io_mistakes(Runner *runner, Finding *finding);
bool explain_array_limits(Runner *runner, Finding *finding);

/* For a run that printed a wrong number. */
void explain_wrong_sum(Runner *runner, Finding *finding);

/* The part of that which looks for ways of adding up too much. Returns true if the program counts a
 * cell more than once. */
bool explain_high_sums(Runner *runner, Finding *finding);

PRINTF_LIKE(2) void add_sentence(Finding *finding, const char *format, ...);

/* ---- Printing ---- */

/* As in "T1, T2", with `separator` between the names. */
Words list_orientations(OrientationSet listed, const char *separator);

/* Adds the sentences that need no experiment. */
void describe_failing_run(const Runner *runner, Finding *finding);

/* Prints the grid, both answers, and the sentences that there are so far. */
void print_counter_example(Output *output, const Finding *finding);

void print_sentences(Output *output, const Finding *finding, size_t first);
void print_finding_json(Output *output, const Finding *finding, uint64_t runs);

#endif
