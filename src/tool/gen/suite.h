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

/* Both return false with a fault that says what is needed. The first checks that every test can be
 * valid, and the second also that every trap can catch its mistake. */
bool limits_allow_tests(Limits limits, Fault *fault);
bool limits_allow_traps(Limits limits, Fault *fault);

/* Lists the tests, without making their cells. The limits must pass limits_allow_tests. */
void suite_plan(Suite *suite, Limits limits, uint64_t seed);

void suite_test_board(const SuiteTest *test, Board *board);

/* Fills a board, whose shape is set, with one of an endless series of grids. The series goes
 * through every family and trap, both with all the values that are allowed and with only a few. */
void fill_at_random(Board *board, Bounds cells, uint64_t seed, uint64_t index);

#endif
