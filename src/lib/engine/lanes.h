/* Solves several grids at once, one in each lane of the vectors. */
#ifndef LIB_ENGINE_LANES_H
#define LIB_ENGINE_LANES_H

#include "lib/engine/tiles.h"

/* Two arrays with one entry for each grid. `spots` is used only if `find_place` is set. */
typedef struct {
    int64_t *sums;
    Spot *spots;
} Results;

ALWAYS_INLINE Results results_from(Results results, size_t index) {
    return (Results){results.sums + index, results.spots ? results.spots + index : NULL};
}

/* Solves grids from the start of the stack for as long as lanes are faster and nothing fails.
 * Returns how many it solved. The caller solves the rest one by one, which reports any error. */
size_t solve_stack_in_lanes(const Engine *engine, Buffer *scratch, const Stack *stack,
                            Results results);

/* Whether memory holds one cell of every grid, then another cell of each, as in Fortran order. */
bool is_interleaved(const Stack *stack);

/* Small grids of one cell format, to be solved together. Setting `count` to 0 empties it. */
typedef struct {
    size_t count;
    bool shapes_differ; /* allowed only for dense grids, which have no gaps in memory */
    Grid first;
    const void *data[MOST_LANES];
    Lanes lanes; /* its shape is the largest height by the largest width */
} Group;

/* An empty group for grids that differ from this one only in their `data`. */
Group group_like(const Grid *grid);

/* Returns false if the group has no room for this dense grid. */
ALWAYS_INLINE bool group_add(Group *group, const Grid *grid, size_t lane_count) {
    Lanes *const lanes = &group->lanes;
    if (group->count == 0) {
        group->shapes_differ = false;
        group->first = *grid;
        lanes->rows = lanes->cols = 0;
    }
    const uint64_t rows = MAX(grid->rows, lanes->rows);
    const uint64_t cols = MAX(grid->cols, lanes->cols);
    if (group->count == lane_count || rows * cols > MOST_LANE_CELLS ||
        grid->format.type != group->first.format.type) {
        return false;
    }
    group->shapes_differ |= (grid->rows != group->first.rows) | (grid->cols != group->first.cols);
    lanes->rows = (size_t)rows;
    lanes->cols = (size_t)cols;
    lanes->heights[group->count] = (uint16_t)grid->rows;
    lanes->widths[group->count] = (uint16_t)grid->cols;
    group->data[group->count++] = grid->data;
    return true;
}

/* Returns false, with nothing solved, if tiles would be faster or something fails. */
bool solve_group(const Engine *engine, Buffer *scratch, Group *group, Results results);

/* Finds the best `*sum` of a tall, thin grid, by solving overlapping parts of it, one in each lane.
 * It sets `*rows` to a few rows that contain the best placement, and `*first_row` to where they
 * start. Returns false if tiles would be faster or something fails. */
bool find_best_rows(const Engine *engine, Buffer *scratch, const Grid *grid, int64_t *sum,
                    Grid *rows, uint64_t *first_row);

#endif
