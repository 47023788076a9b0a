/* Fills the lanes of the vectors with several grids, or with parts of one, and runs the kernel on
 * them all at once. Alone, a small or thin grid would leave most of each vector idle. */
#include "lib/engine/lanes.h"

#include <string.h>

enum { MOST_CELLS = MOST_LANE_CELLS * MOST_LANES };

typedef struct {
    uint64_t rebased[MOST_CELLS];
    int32_t cells32[MOST_CELLS];
    uint16_t padded[MOST_CELLS + MOST_LANES * MOST_LANES];
} LaneMemory;

/* Whether `count` grids are solved faster in lanes than one by one in tiles. Both take about as
 * long for a vector of cells, but setting up a tile costs as much as ten more rows. */
static bool lanes_pay(const Routines *routines, size_t count, uint64_t rows, uint64_t cols) {
    const uint64_t strips = (cols - 1) / MAX(routines->lane_count, 1) + 1;
    return count > 1 && count * (rows + 10) * strips >= rows * cols;
}

/* ---- Filling the lanes ---- */

/* The result of filling the lanes: which kernel to run, and what to add back to each cell. */
typedef struct {
    const Kernel *kernel; /* null if a value is not a valid cell */
    int32_t bias;         /* subtracted from each */
} Filling;

static Filling rebase_lanes(const Routines *routines, LaneMemory *memory, Bounds bounds,
                            Lanes *lanes) {
    const Kernel *const kernel = kernel_for(routines, bounds);
    kernel->rebase(memory->cells32, lanes->rows * lanes->cols * routines->lane_count, bounds.least,
                   memory->rebased);
    return (Filling){kernel, bounds.least};
}

/* The fast path, for narrow cells in dense grids. Returns false if the cells are of another kind.
 * Spare lanes repeat the first grid. */
static bool transpose_group(const Routines *routines, LaneMemory *memory, Group *group) {
    const Grid *const first = &group->first;
    const Lanes *const lanes = &group->lanes;
    const size_t cells = lanes->rows * lanes->cols;
    const bool unpadded = !group->shapes_differ && cells >= CELLS_PER_128_BITS;
    if (!routines->interleave || !has_native_16_bit_rows(first) ||
        first->row_stride != (int64_t)(first->cols * sizeof(uint16_t)) ||
        !(unpadded || first->format.narrow)) {
        return false;
    }
    const void *padded[MOST_LANES];
    const void **const grids = unpadded ? group->data : padded;
    for (size_t lane = 0; !unpadded && lane < group->count; lane++) {
        uint16_t *const copy = memory->padded + lane * (cells + MOST_LANES);
        routines->pad_grid(group->data[lane], lanes->heights[lane], lanes->widths[lane], lanes,
                           copy);
        padded[lane] = copy;
    }
    for (size_t lane = group->count; lane < routines->lane_count; lane++) {
        grids[lane] = grids[0];
    }
    const uint32_t largest =
        routines->interleave(grids, MAX(cells, CELLS_PER_128_BITS), (uint16_t *)memory->rebased);
    return first->format.narrow || largest <= NARROW_MAX;
}

/* The general path, cell by cell. Padding is INT32_MIN, which `rebase` then turns into 0. */
static Filling gather_group(const Routines *routines, LaneMemory *memory, Group *group) {
    Lanes *const lanes = &group->lanes;
    const size_t lane_count = routines->lane_count;
    for (size_t i = 0; group->shapes_differ && i < lanes->rows * lanes->cols * lane_count; i++) {
        memory->cells32[i] = INT32_MIN;
    }
    Bounds bounds = NO_CELLS;
    Grid grid = group->first;
    for (size_t lane = 0; lane < group->count; lane++) {
        if (group->shapes_differ) {
            grid = dense_grid(NULL, grid.format, lanes->heights[lane], lanes->widths[lane]);
        }
        grid.data = group->data[lane];
        const Pitched to = {memory->cells32 + lane, lanes->cols * lane_count, lane_count};
        if (!routines->read_cells(&grid, to, &bounds)) {
            return (Filling){0};
        }
    }
    return rebase_lanes(routines, memory, bounds, lanes);
}

/* An interleaved stack is already in lane order, so each cell is read for all grids at once. */
static Filling read_across(const Routines *routines, LaneMemory *memory, const Stack *stack,
                           Lanes *lanes) {
    const Grid *const first = &stack->first;
    Grid across = {NULL,          lanes->cols,  stack->count, first->col_stride,
                   stack->stride, first->format};
    Bounds bounds = NO_CELLS;
    for (size_t row = 0; row < lanes->rows; row++) {
        across.data = cell_address(first, row, 0);
        const Pitched to = {memory->cells32 + row * lanes->cols * routines->lane_count,
                            routines->lane_count, 1};
        if (!routines->read_cells(&across, to, &bounds)) {
            return (Filling){0};
        }
    }
    return rebase_lanes(routines, memory, bounds, lanes);
}

/* ---- Groups ---- */

static void give_one_shape(Lanes *lanes, uint64_t rows, uint64_t cols) {
    lanes->rows = (size_t)rows;
    lanes->cols = (size_t)cols;
    for (size_t lane = 0; lane < MOST_LANES; lane++) {
        lanes->heights[lane] = (uint16_t)rows;
        lanes->widths[lane] = (uint16_t)cols;
    }
}

bool solve_group(const Engine *engine, Buffer *scratch, Group *group, Results results) {
    const Routines *const routines = engine->routines;
    Lanes *const lanes = &group->lanes;
    if (!lanes_pay(routines, group->count, lanes->rows, lanes->cols)) {
        return false;
    }
    LaneMemory *const memory = aligned_scratch(scratch, sizeof *memory);
    if (!memory) {
        return false;
    }
    lanes->cells = memory->rebased;
    const Filling filling = transpose_group(routines, memory, group)
                                ? (Filling){routines->kernels, 0}
                                : gather_group(routines, memory, group);
    if (!filling.kernel) {
        return false;
    }
    int64_t sums[MOST_LANES];
    filling.kernel->lane_sums(lanes, sums);
    for (size_t lane = 0; lane < group->count; lane++) {
        results.sums[lane] = sums[lane] + 4 * (int64_t)filling.bias;
    }
    if (engine->find_place) {
        Spot spots[MOST_LANES];
        for (size_t lane = group->count; lane < routines->lane_count; lane++) {
            lanes->heights[lane] = lanes->widths[lane] = 0;
        }
        filling.kernel->lane_places(lanes, sums, spots);
        memcpy(results.spots, spots, group->count * sizeof *spots);
    }
    return true;
}

Group group_like(const Grid *grid) {
    Group group = {.first = *grid};
    give_one_shape(&group.lanes, grid->rows, grid->cols);
    return group;
}

/* ---- Interleaved stacks, whose grids may be of any size ---- */

bool is_interleaved(const Stack *stack) {
    return stack->stride == (int64_t)type_size(stack->first.format.type);
}

/* A grid too large for a lane is cut into overlapping rectangles, called windows. This solves the
 * window at `corner`, where `stack` must start, in each grid, and keeps any better result. */
static bool solve_windows(const Engine *engine, LaneMemory *memory, const Stack *stack,
                          Lanes *lanes, Spot corner, Results results) {
    const Filling filling = read_across(engine->routines, memory, stack, lanes);
    if (!filling.kernel) {
        return false;
    }
    int64_t sums[MOST_LANES];
    Spot spots[MOST_LANES];
    bool located = false;
    filling.kernel->lane_sums(lanes, sums);
    for (size_t lane = 0; lane < stack->count; lane++) {
        const int64_t sum = sums[lane] + 4 * (int64_t)filling.bias;
        const int64_t best = corner.row == 0 && corner.col == 0 ? INT64_MIN : results.sums[lane];
        results.sums[lane] = MAX(sum, best);
        Spot *const spot = engine->find_place ? &results.spots[lane] : NULL;
        if (!spot || sum < best || (sum == best && corner.row > spot->row)) {
            continue;
        }
        if (!located) {
            filling.kernel->lane_places(lanes, sums, spots);
            located = true;
        }
        const Spot found = {spots[lane].row + corner.row, spots[lane].col + corner.col,
                            spots[lane].orientation};
        if (sum > best || spot_precedes(found, *spot)) {
            *spot = found;
        }
    }
    return true;
}

/* Solves one window in all the grids before the next, because the grids share cache lines. */
static bool solve_interleaved(const Engine *engine, LaneMemory *memory, const Stack *stack,
                              Results results) {
    enum { WINDOW_SIDE = 32 }; /* a square of MOST_LANE_CELLS repeats the fewest cells */
    const Grid *const grid = &stack->first;
    const size_t lane_count = engine->routines->lane_count;
    const uint64_t most_cols = MIN(grid->cols, MAX(MOST_LANE_CELLS / grid->rows, WINDOW_SIDE));
    const uint64_t most_rows = MOST_LANE_CELLS / most_cols;
    Lanes lanes = {.cells = memory->rebased};
    uint64_t col = 0;
    do {
        uint64_t row = 0;
        do {
            give_one_shape(&lanes, MIN(grid->rows - row, most_rows),
                           MIN(grid->cols - col, most_cols));
            for (size_t index = 0; index < stack->count; index += lane_count) {
                Stack few = {stack_grid(stack, index), stack->stride,
                             MIN(stack->count - index, lane_count)};
                few.first.data = cell_address(&few.first, row, col);
                if (!solve_windows(engine, memory, &few, &lanes,
                                   (Spot){(uint32_t)row, (uint32_t)col, 0},
                                   results_from(results, index))) {
                    return false;
                }
            }
        } while (advance(&row, most_rows, grid->rows));
    } while (advance(&col, most_cols, grid->cols));
    return true;
}

size_t solve_stack_in_lanes(const Engine *engine, Buffer *scratch, const Stack *stack,
                            Results results) {
    const size_t lane_count = engine->routines->lane_count;
    if (engine->kind != TETRO_ENGINE_SIMD || stack->count < 2) {
        return 0;
    }
    if (is_interleaved(stack) && stack->count >= lane_count / 2) {
        LaneMemory *const memory = aligned_scratch(scratch, sizeof *memory);
        return memory && solve_interleaved(engine, memory, stack, results) ? stack->count : 0;
    }
    if (stack->first.rows * stack->first.cols > MOST_LANE_CELLS) {
        return 0;
    }
    Group group = group_like(&stack->first);
    size_t solved = 0;
    for (; solved < stack->count; solved += group.count) {
        group.count = MIN(stack->count - solved, lane_count);
        for (size_t lane = 0; lane < group.count; lane++) {
            group.data[lane] = stack_grid(stack, solved + lane).data;
        }
        if (!solve_group(engine, scratch, &group, results_from(results, solved))) {
            break;
        }
    }
    return solved;
}

/* ---- Tall, thin grids ---- */

bool find_best_rows(const Engine *engine, Buffer *scratch, const Grid *grid, int64_t *sum,
                    Grid *rows, uint64_t *first_row) {
    /* With fewer rows in a lane, their overlap costs more than lanes save. With more cells, the
     * lanes outgrow the first-level cache. */
    enum { LEAST_ROWS_PER_LANE = 6, CACHED_CELLS = MOST_LANE_CELLS / 2 };
    const size_t lane_count = engine->routines->lane_count;
    if (grid->cols > lane_count / 2 || grid->rows < LEAST_ROWS_PER_LANE * lane_count) {
        return false;
    }
    /* The number of parts is a multiple of the lanes. The last parts are moved up so that they end
     * within the grid. */
    const uint64_t starts = grid->rows - OVERLAP;
    const uint64_t groups = (starts - 1) / ((CACHED_CELLS / grid->cols - OVERLAP) * lane_count) + 1;
    const uint64_t step = (starts - 1) / (groups * lane_count) + 1;
    *rows = *grid;
    rows->rows = step + OVERLAP;
    Group group = group_like(rows);
    group.count = lane_count;
    const Engine summing = {engine->kind, engine->routines, .find_place = false};
    *sum = INT64_MIN;
    for (uint64_t part = 0; part < groups * lane_count; part += lane_count) {
        int64_t sums[MOST_LANES] = {0};
        for (size_t lane = 0; lane < lane_count; lane++) {
            group.data[lane] = cell_address(grid, MIN((part + lane) * step, starts - step), 0);
        }
        if (!solve_group(&summing, scratch, &group, (Results){sums, NULL})) {
            return false;
        }
        for (size_t lane = 0; lane < lane_count; lane++) {
            if (sums[lane] > *sum) {
                *sum = sums[lane];
                *first_row = MIN((part + lane) * step, starts - step);
            }
        }
    }
    /* A placement that starts in this part and ends in the next may tie, and come first. */
    rows->data = cell_address(grid, *first_row, 0);
    rows->rows = MIN(rows->rows + OVERLAP, grid->rows - *first_row);
    return true;
}
