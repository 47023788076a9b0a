/* Two simple engines against which the kernel is checked. They share no code or data with it. */
#ifndef LIB_ENGINE_REFERENCE_H
#define LIB_ENGINE_REFERENCE_H

#include "tetro.h"

#include <stdbool.h>

typedef struct {
    const int32_t *cells; /* row-major */
    int64_t rows;
    int64_t cols;
} PlainGrid;

typedef struct {
    int64_t row;
    int64_t col;
} Point;

typedef struct {
    Point points[4];
} Shape;

typedef struct {
    int64_t sum;         /* INT64_MIN until a piece has fitted */
    tetro_cell cells[4]; /* in row-major order */
} Candidate;

/* Keeps the larger sum, and of equal sums the smaller list of cells. */
void keep_better(Candidate *best, int64_t sum, Shape covered);

enum { SHAPE_COUNT = 19 };

/* The distinct orientations, each sorted and with its first point at (0, 0). Returns how many. */
size_t transform_shapes(Shape shapes[SHAPE_COUNT]);
Candidate transform_solve_shape(const PlainGrid *grid, const Shape *shape, Candidate best);
Candidate transform_solve(const PlainGrid *grid);

Candidate dfs_solve(const PlainGrid *grid);

#endif
