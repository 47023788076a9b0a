/* The best sum in a tile, and then its place. A template, with the parameters of walk_template.h.
 */
#include "lib/simd/walk_template.h"

#include "lib/simd/lanes_template.h"

static void NAME(rebase)(const int32_t *restrict cells, size_t count, int32_t least,
                         void *rebased) {
    Number *restrict const numbers = rebased;
    for (size_t i = 0; i < (count + MOST_LANES - 1) / MOST_LANES * MOST_LANES; i++) {
        const int32_t cell = MAX(cells[i], least);
        /* x86 converts only signed integers to floats quickly. */
        numbers[i] =
            (Number)(sizeof(Number) > sizeof cell ? (Number)cell - (Number)least
                                                  : (Number)((uint32_t)cell - (uint32_t)least));
    }
}

/* With `counts_cells`, the cells themselves count too, so that one whose sums wrap round still
 * shows. */
ALWAYS_INLINE Vec NAME(take_row)(Walk *walk, Neighbours row, bool counts_cells, Vec best) {
    return NAME(step)(walk, row, counts_cells ? LANE(max)(best, row.centre) : best);
}

/* Walks down one strip of columns, which keeps the earlier rows in registers. */
ALWAYS_INLINE Vec NAME(walk_strip)(const Tile *tile, size_t col, const Neighbours *padding,
                                   bool counts_cells, Vec best) {
    Walk walk = {0};
    /* What ends in the first row is at most one cell, which a later step finds again. */
    NAME(step)(&walk, NAME(load)(tile->rows[0], col, padding), best);
    best = counts_cells ? LANE(max)(best, walk.centre) : best;
    /* Several rows a turn let the state change registers, where one row would copy it. */
    size_t row = 1;
    for (; row + ROWS_A_TURN <= tile->row_count; row += ROWS_A_TURN) {
        UNROLL for (size_t i = 0; i < ROWS_A_TURN; i++) {
            best = NAME(take_row)(&walk, NAME(load)(tile->rows[row + i], col, padding),
                                  counts_cells, best);
        }
    }
    for (; row < tile->row_count; row++) {
        best = NAME(take_row)(&walk, NAME(load)(tile->rows[row], col, padding), counts_cells, best);
    }
    return NAME(step_into_padding)(&walk, best);
}

ALWAYS_INLINE Vec NAME(walk_inner_strips)(const Tile *tile, size_t end, bool counts_cells) {
    const size_t fetched_each_strip = tile->upcoming_size / (end / LANES - 1);
    size_t fetched = 0;
    Vec best = vec_zero();
    for (size_t col = LANES, due = 0; col < end; col += LANES) {
        for (due += fetched_each_strip; fetched < due; fetched += CACHE_LINE) {
            prefetch_ahead(tile->upcoming, fetched);
        }
        best = NAME(walk_strip)(tile, col, NULL, counts_cells, best);
    }
    return best;
}

/* Apart from the border's strips, so that their masks do not compete for registers. */
NEVER_INLINE static Vec NAME(walk_strips)(const Tile *tile, size_t end) {
    return NAME(walk_inner_strips)(tile, end, false);
}

NEVER_INLINE static Vec NAME(walk_strips_and_cells)(const Tile *tile, size_t end) {
    return NAME(walk_inner_strips)(tile, end, true);
}

static uint64_t NAME(best_sum)(const Tile *tile) {
    const size_t inner_end = (MAX(tile->cols, LANES + 2) - 2) / LANES * LANES;
    Vec best = inner_end <= LANES   ? vec_zero()
               : tile->may_overflow ? NAME(walk_strips_and_cells)(tile, inner_end)
                                    : NAME(walk_strips)(tile, inner_end);
    for (size_t col = 0; col < tile->cols; col = MAX(col + LANES, inner_end)) {
        const Neighbours padding = NAME(padding)(tile, col);
        best = NAME(walk_strip)(tile, col, &padding, true, best);
    }
    return LANE(largest)(best);
}

/* The first step, up to `last`, at which the strip at `col` reaches `sum`; else SIZE_MAX. */
static size_t NAME(step_reaching)(const Tile *tile, size_t col, size_t last, Vec sum) {
    const Neighbours padding = NAME(padding)(tile, col);
    Walk walk = {0};
    for (size_t row = 0; row <= last; row++) {
        const Vec best =
            row < tile->row_count
                ? NAME(step)(&walk, NAME(load)(tile->rows[row], col, &padding), vec_zero())
                : NAME(step_into_padding)(&walk, vec_zero());
        if (LANE(first_set)(LANE(equal)(best, sum)) < LANES) {
            return row;
        }
    }
    return SIZE_MAX;
}

/* Tries each orientation with its first cell at each of LANES columns. Keeps the winner, if any
 * has the sum. */
static bool NAME(try_first_cells)(const Tile *tile, size_t row, size_t col, Placement *winner) {
    size_t first_lane = LANES;
    for (uint32_t index = 0; index < ORIENTATION_COUNT; index++) {
        const Orientation *const piece = &orientations[index];
        if (row + (size_t)piece->rows[3] >= tile->row_count) {
            continue;
        }
        Vec sums = vec_zero();
        UNROLL for (size_t i = 0; i < 4; i++) {
            const Cell *const cells = tile->rows[row + (size_t)piece->rows[i]];
            sums = LANE(add)(sums, LANE(load)(cells + col + piece->cols[i]));
        }
        const Vec fits = vec_and(NAME(not_before)((ptrdiff_t)col + piece->leftmost),
                                 LANE(load)(NAME(row_of_masks)(tile, col) + piece->rightmost));
        const Vec reaches = LANE(equal)(sums, LANE(splat)((uint64_t)winner->sum));
        const size_t lane = LANE(first_set)(vec_and(fits, reaches));
        if (lane < first_lane) {
            first_lane = lane;
            *winner = (Placement){winner->sum, (uint32_t)row, (uint32_t)(col + lane), index};
        }
    }
    return first_lane < LANES;
}

/* A second walk narrows the search to a few rows of some strips; then whole pieces are tried.
 * A piece shows one to three steps after its top row, and a clipped piece at step s implies a
 * whole one that starts by row s. So the winner starts within three rows of the first step that
 * reaches the sum, and shows at most three steps after it. */
static Placement NAME(locate)(const Tile *tile, uint64_t best_sum) {
    size_t first_step = tile->row_count;
    size_t left = tile->cols;
    size_t right = 0;
    for (size_t col = 0; col < tile->cols; col += LANES) {
        const size_t last = MIN(first_step + 3, tile->row_count);
        const size_t step = NAME(step_reaching)(tile, col, last, LANE(splat)(best_sum));
        if (step != SIZE_MAX) {
            first_step = MIN(first_step, step);
            /* A piece's first cell is within one column of the lane that found it. */
            left = MIN(left, MAX(col, 1) - 1);
            right = MIN(col + LANES + 1, tile->cols);
        }
    }
    Placement winner = {.sum = (int64_t)best_sum};
    for (size_t row = MAX(first_step, 3) - 3; row < tile->row_count; row++) {
        for (size_t col = left; col < right; col += LANES) {
            if (NAME(try_first_cells)(tile, row, col, &winner)) {
                return winner;
            }
        }
    }
    return winner;
}

#undef Cell
#undef Number
#undef LANES
#undef LANE
#undef NAME
