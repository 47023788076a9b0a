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

/* What a solver gets wrong. With every field zero it is right. Each solver reads only some. */
typedef struct {
    uint32_t spared;        /* a bit for each orientation that the next four fields leave alone */
    uint32_t dropped_at;    /* a piece that touches these edges is not tried */
    uint32_t wraps_at;      /* one step over these edges leads to the opposite one */
    bool rows_wrap;         /* the end of one row leads to the start of the next */
    bool rereads;           /* the third cell is read in place of the fourth */
    bool inner_starts_only; /* a piece that lies wholly on the border is not tried */
    bool starts_at_zero;    /* the best sum starts at 0, so it is never negative */
    int64_t array_side;     /* if not 0, rows and columns from this index on are lost */
    int64_t radius;      /* a piece must start within this distance of one of the largest cells */
    size_t peaks;        /* how many of the largest cells are tried, besides the very largest */
    bool clockwise;      /* the direction in which the board is rotated */
    bool greedy;         /* only the best cell next to the piece is added */
    bool revisits;       /* a cell may be added twice */
    bool only_paths;     /* the piece grows only from its latest cell */
    bool diagonals;      /* cells that touch at a corner count as joined */
    int64_t bound_slack; /* the upper bound used for pruning is too low by this much */
    int64_t cell_slack;  /* and by this much more for each cell still to be added */
    uint32_t window;     /* 0 to leave out any two cells of six, or 1 + 6a + b for only a and b */
    bool upright;        /* the window of six cells is 3 by 2, and not 2 by 3 */
} Faults;

typedef int64_t Solver(Puzzle puzzle, const Faults *faults);

Solver solve_by_table, solve_by_growing, solve_by_windows;

typedef struct {
    const char *name;
    const char *test; /* part of the names of the suite's tests that are meant to catch it */
    Solver *solve;
    Faults faults;
} Mistake;

/* The last entry has a null name. */
extern const Mistake mistakes[];

/* ---- In mistakes_at_random.c ---- */

Solver solve_from_inner_ends, solve_at_the_left_edge;

int64_t solve_at_random(Puzzle puzzle, uint64_t seed);

/* Reads a report of `tetro stress` on that seed's solver, and prints the kind of each claim that it
 * makes about orientations and places. Returns false if a claim is wrong, or if the report omits an
 * orientation that the solver never tries. */
bool audit_report(uint64_t seed, FILE *report);

#endif
