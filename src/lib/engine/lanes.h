/* Solves several grids at once, one in each lane of the vectors. */
#ifndef LIB_ENGINE_LANES_H
#define LIB_ENGINE_LANES_H

#include "lib/engine/tiles.h"

/* Where grids' results go, side by side. `spots` is used only if the engine finds places. */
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

/* Whether the stack is as in Fortran order, with each cell of a grid beside that of the next. */
bool is_interleaved(const Stack *stack);

/* Small grids of one format. It is empty if `count` is 0, whatever the rest holds. */
typedef struct {
    size_t count;
    bool shapes_differ; /* which only dense grids may do */
    Grid first;
    const void *data[MOST_LANES];
    Lanes lanes; /* of the largest height and the largest width */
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

/* Cuts a tall, thin grid into overlapping parts, one in each lane, and finds its best `*sum`.
 * `*rows` becomes a few rows that hold the best placement; they start at row `*first_row`. Returns
 * false as solve_group does. */
bool find_best_rows(const Engine *engine, Buffer *scratch, const Grid *grid, int64_t *sum,
                    Grid *rows, uint64_t *first_row);

#endif
