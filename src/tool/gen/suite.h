/* A judge's test set: mostly small grids, each of which catches a known mistake. */
#ifndef TOOL_GEN_SUITE_H
#define TOOL_GEN_SUITE_H

#include "tool/gen/traps.h"

/* No test has more cells than a square of this side. */
enum { SUITE_LARGEST_SIDE = 5000, SUITE_MOST_TESTS = 264 };

typedef struct {
    char name[48];
    Recipe recipe;
    Trap trap; /* in place of the recipe's family, unless it is TRAP_NONE */
    uint64_t variant;
    Random random; /* from the seed and the name, so that adding a test changes no other */
} SuiteTest;

typedef struct {
    Limits limits;
    uint64_t seed;
    SuiteTest tests[SUITE_MOST_TESTS];
    size_t count;
    size_t most_cells; /* of any test */
} Suite;

/* Both return false, and say what is needed. The first is enough for valid tests, and the second
 * for every trap to work. */
bool limits_allow_tests(Limits limits, Fault *fault);
bool limits_allow_traps(Limits limits, Fault *fault);

/* The limits must allow tests. */
void suite_plan(Suite *suite, Limits limits, uint64_t seed);

void suite_test_board(const SuiteTest *test, Board *board);

/* Fills a board of any shape with one of an endless series of grids: every family and trap, in the
 * whole range and with only a few values. */
void fill_at_random(Board *board, Range cells, uint64_t seed, uint64_t index);

#endif
