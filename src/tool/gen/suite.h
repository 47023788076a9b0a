/* A judge's test set: mostly small grids, each of which catches a known mistake. */
#ifndef TOOL_GEN_SUITE_H
#define TOOL_GEN_SUITE_H

#include "tool/gen/board.h"

/* ---- Traps ----
 *
 * A trap is a grid that is built so that one kind of mistake changes the answer. Unlike a family,
 * it needs the whole grid in memory. As with families, the order and the number of random draws
 * must never change. */

/* Each comment says what the grid has, and then what the variant chooses. A "decoy" is four high
 * cells that are not a piece. */
typedef enum {
    TRAP_NONE,
    TRAP_NEAR_MISS,  /* pieces that lose by 1; the winner's orientation */
    TRAP_LONE_PEAK,  /* the largest cell far from the winner; its orientation and corner */
    TRAP_MANY_PEAKS, /* the same, with many large cells */
    TRAP_TOP_BOTTOM, /* decoys that wrap round those edges; which part of them */
    TRAP_LEFT_RIGHT, /* the same */
    TRAP_ROW_ENDS,   /* the same, from the end of one row to the start of the next */
    TRAP_WINDOWS,    /* decoys within 2x3 windows; 3x2 if it is odd */
    TRAP_CLUMPS,     /* many groups of up to three high cells */
    TRAP_COUNT
} Trap;

/* The wrapped decoys are too many for one small grid, so they come in parts. Each part needs
 * WRAP_LENGTH cells along the edge, and WRAP_DEPTH between the two edges. */
enum { WRAP_PARTS = 5, WRAP_LENGTH = 20, WRAP_DEPTH = 7 };

/* With fewer values than this, a trap may catch nothing. */
enum { TRAP_VALUES = 50 };

/* The side on which a piece `length` long has room for a near miss before it and after it. */
ALWAYS_INLINE uint32_t near_miss_side(uint32_t length) {
    return 3 * length + 2;
}

/* Any shape and bounds give a valid grid, with as much of the trap as fits. */
void lay_trap(Board *board, Trap trap, Bounds cells, Random *random, uint64_t variant);

/* ---- The suite ---- */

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
