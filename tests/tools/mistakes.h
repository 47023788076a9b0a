/* Solvers that are wrong on purpose, each in one way. */
#ifndef TESTS_MISTAKES_H
#define TESTS_MISTAKES_H

#include "lib/core/placement.h"

#include <stdio.h>

typedef struct {
    int64_t rows;
    int64_t cols;
    const int32_t *cells;
} Puzzle;

enum { TOP = 1, BOTTOM = 2, LEFT = 4, RIGHT = 8, EVERYWHERE = 16 };

static inline uint32_t edges_at(Puzzle puzzle, int64_t row, int64_t col) {
    return (row == 0 ? TOP : 0U) | (row == puzzle.rows - 1 ? BOTTOM : 0U) | (col == 0 ? LEFT : 0U) |
           (col == puzzle.cols - 1 ? RIGHT : 0U);
}

/* What a solver gets wrong. All zero is a right solver, and each reads only some of the fields. */
typedef struct {
    uint32_t spared;     /* a bit for each orientation that the next four fields leave alone */
    uint32_t dropped_at; /* a piece that touches these edges is not tried */
    uint32_t wraps_at;   /* one step over these edges leads to the opposite one */
    bool rows_wrap;      /* the end of one row leads to the start of the next */
    bool rereads;        /* the third cell is read in place of the fourth */
    bool inner_starts_only;
    bool starts_at_zero;
    int64_t array_side; /* if not 0, cells beyond it are lost */
    int64_t radius;     /* if not 0, a piece must start so near one of the largest cells */
    size_t peaks;       /* how many of them, besides the largest */
    bool clockwise;
    bool greedy; /* takes only the best cell next to the piece */
    bool revisits;
    bool only_paths; /* grows only from the latest cell */
    bool diagonals;
    int64_t bound_slack; /* how much too low its estimate for pruning is, in all */
    int64_t cell_slack;  /* and for each cell still to come */
    uint32_t window;     /* 0 to leave out any two cells of six, or 1 + 6a + b for only a and b */
    bool upright;
} Faults;

typedef int64_t Solver(Puzzle puzzle, const Faults *faults);

Solver solve_by_table, solve_by_growing, solve_by_windows;

typedef struct {
    const char *name;
    const char *test; /* part of the name of the tests that are built for it */
    Solver *solve;
    Faults faults;
} Mistake;

/* The last entry has a null name. */
extern const Mistake mistakes[];

/* ---- In mistakes_at_random.c ---- */

Solver solve_from_inner_ends, solve_at_the_left_edge;

int64_t solve_at_random(Puzzle puzzle, uint64_t seed);

/* Prints the kind of each claim about orientations and places in a report on that seed's solver.
 * Returns false if one is false, or if an orientation that is never tried is not listed. */
bool audit_report(uint64_t seed, FILE *report);

#endif
