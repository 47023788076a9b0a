/* The kernels, which find the best sum and its place, in a tile or in each of many small grids.
 * This template takes the same parameters as walk_template.h, and undefines them at its end. */
#include "lib/simd/walk_template.h"

#ifndef LIB_SIMD_KERNEL_TEMPLATE_H
#define LIB_SIMD_KERNEL_TEMPLATE_H

/* The row loop is unrolled so that the compiler need not copy the Walk between registers after
 * every row. A larger factor leaves more rows for the slower loop after it. A full tile has 30 rows
 * after its first, so five leaves none. */
enum { ROW_UNROLL = 5 };

enum { PAGE_BYTES = 4096, PAGES_AT_ONCE = PREFETCH_BLOCK / PAGE_BYTES };

/* The best sums in a tile so far, and the progress of prefetching. */
typedef struct {
    Vec best;
    Vec cell_bits;        /* every cell, ORed */
    uintptr_t prefetched; /* the address reached */
    uintptr_t due;        /* the address that should have been reached by now */
    size_t due_per_iteration;
    /* These two are known at compile time, so the code that they disable is left out. */
    bool checks_cells;
    bool prefetches;
} Search;

ALWAYS_INLINE Search plain_search(bool checks_cells) {
    return (Search){vec_zero(), vec_zero(), .checks_cells = checks_cells};
}

/* Spreads the prefetches evenly over the row loop's iterations. A burst would stall the kernel. */
ALWAYS_INLINE Search prefetching_search(const Tile *tile, size_t strips, bool checks_cells) {
    const uint32_t iterations = (uint32_t)MAX(strips * ((tile->row_count - 1) / ROW_UNROLL), 1);
    Search search = plain_search(checks_cells);
    search.prefetches = true;
    search.prefetched = search.due = tile->prefetch_from;
    search.due_per_iteration = (tile->prefetch_size + iterations - 1) / iterations;
    return search;
}

/* Prefetches from all the pages of a block in rotation. The CPU's own prefetcher reads ahead within
 * each page, so this keeps more loads in flight. The data goes to the second-level cache. */
ALWAYS_INLINE void prefetch_what_is_due(Search *search) {
    search->due += search->due_per_iteration;
    for (; search->prefetched < search->due;
         search->prefetched += (size_t)PAGES_AT_ONCE * CACHE_LINE) {
        const uintptr_t within = search->prefetched % PREFETCH_BLOCK;
        const uintptr_t line = search->prefetched - within + within / PAGES_AT_ONCE;
        UNROLL for (size_t page = 0; page < PAGES_AT_ONCE; page++) {
            prefetch_for_later(line + page * PAGE_BYTES);
        }
    }
}

/* A cursor down one column of the grids in a Lanes. A column outside the grids reads as zeros. */
typedef struct {
    const uint8_t *at;
    size_t step;
} Column;

ALWAYS_INLINE Column column_at(const Lanes *lanes, size_t col, size_t first_lane,
                               size_t cell_size) {
    static const uint64_t zeros[BLOCK_BYTES / sizeof(uint64_t)];
    const size_t cell_pitch = U16_LANES * cell_size;
    if (col >= lanes->cols) {
        return (Column){(const uint8_t *)zeros, 0};
    }
    return (Column){(const uint8_t *)lanes->cells + col * cell_pitch + first_lane * cell_size,
                    lanes->cols * cell_pitch};
}

#endif

/* The 16-bit kernel may read a caller's array directly, so it must check that cells are narrow. */
#define MAY_BE_UNCHECKED (sizeof(Cell) == sizeof(uint16_t))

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

/* ---- The best sum in a tile ---- */

ALWAYS_INLINE Vec NAME(take_row)(Walk *walk, const void *row, Strip strip, Search *search,
                                 Vec best) {
    const Neighbours cells = NAME(load)(row, strip);
    if (search->checks_cells) {
        search->cell_bits = vec_or(search->cell_bits, cells.centre);
    }
    return NAME(step)(walk, cells, best);
}

/* Walks down one strip of columns, which keeps the earlier rows in registers. */
ALWAYS_INLINE void NAME(walk_strip)(const Tile *tile, Strip strip, Search *search) {
    Walk walk = {0};
    Vec best = search->best;
    /* The first row's result is ignored: it is at most one cell, which later sums include. */
    NAME(take_row)(&walk, tile->rows[0], strip, search, best);
    size_t row = 1;
    for (; row + ROW_UNROLL <= tile->row_count; row += ROW_UNROLL) {
        if (search->prefetches) {
            prefetch_what_is_due(search);
        }
        UNROLL for (size_t i = 0; i < ROW_UNROLL; i++) {
            best = NAME(take_row)(&walk, tile->rows[row + i], strip, search, best);
        }
    }
    for (; row < tile->row_count; row++) {
        best = NAME(take_row)(&walk, tile->rows[row], strip, search, best);
    }
    search->best = NAME(step_into_padding)(&walk, best);
}

ALWAYS_INLINE uint64_t NAME(outcome)(const Search *search) {
    if (search->checks_cells && LANE(largest)(search->cell_bits) > NARROW_MAX) {
        return OVERFLOWED;
    }
    return LANE(largest)(search->best);
}

ALWAYS_INLINE uint64_t NAME(walk_inner_strips)(const Tile *tile, size_t end, Search search) {
    for (size_t col = LANES; col < end; col += LANES) {
        NAME(walk_strip)(tile, (Strip){.col = col, .loading = FOUR_LOADS}, &search);
    }
    return NAME(outcome)(&search);
}

/* The inner strips need no masks. A separate function keeps the border's masks out of registers. */
NEVER_INLINE static uint64_t NAME(walk_strips)(const Tile *tile, size_t end) {
    return NAME(walk_inner_strips)(tile, end, plain_search(false));
}

NEVER_INLINE static uint64_t NAME(walk_array_strips)(const Tile *tile, size_t end) {
    return NAME(walk_inner_strips)(tile, end,
                                   prefetching_search(tile, end / LANES - 1, MAY_BE_UNCHECKED));
}

#ifdef SHIFT
/* With one load a row, a strip cannot see the cells beside it, so strips must overlap as tiles do.
 * The last one is moved left to end at the tile's edge, so none needs a mask. */
NEVER_INLINE static uint64_t NAME(walk_shifted_strips)(const Tile *tile) {
    const size_t spacing = LANES - OVERLAP;
    const size_t last_col = tile->cols - LANES;
    const size_t strips = (last_col + spacing - 1) / spacing + 1;
    Search search = prefetching_search(tile, strips, true);
    for (size_t strip = 0; strip < strips; strip++) {
        const size_t col = MIN(strip * spacing, last_col);
        NAME(walk_strip)(tile, (Strip){.col = col, .loading = ONE_LOAD}, &search);
    }
    return NAME(outcome)(&search);
}
#endif

static uint64_t NAME(best_sum)(const Tile *tile) {
#ifdef SHIFT
    /* Cells that were just written are in the first-level cache, where four loads are cheaper. */
    if (tile->may_overflow && tile->cols >= LANES) {
        return NAME(walk_shifted_strips)(tile);
    }
#endif
    const size_t inner_end = (MAX(tile->cols, LANES + 2) - 2) / LANES * LANES;
    uint64_t inner = 0;
    if (inner_end > LANES) {
        const bool of_array = tile->may_overflow || tile->prefetch_size > 0;
        inner = of_array ? NAME(walk_array_strips)(tile, inner_end)
                         : NAME(walk_strips)(tile, inner_end);
    }
    Search border = plain_search(MAY_BE_UNCHECKED);
    for (size_t col = 0; col < tile->cols; col = MAX(col + LANES, inner_end)) {
        NAME(walk_strip)(tile, NAME(masked_strip)(tile, col), &border);
    }
    const uint64_t outer = NAME(outcome)(&border);
    return MAX(inner, outer);
}

/* ---- The position of the best sum ---- */

/* Walks the strip at `col` as far as row `last`. Returns where `sum` first appears, or SIZE_MAX. */
static size_t NAME(step_reaching)(const Tile *tile, size_t col, size_t last, Vec sum) {
    const Strip strip = NAME(masked_strip)(tile, col);
    Walk walk = {0};
    for (size_t row = 0; row <= last; row++) {
        const Vec best = row < tile->row_count
                             ? NAME(step)(&walk, NAME(load)(tile->rows[row], strip), vec_zero())
                             : NAME(step_into_padding)(&walk, vec_zero());
        if (LANE(first_set)(LANE(equal)(best, sum)) < LANES) {
            return row;
        }
    }
    return SIZE_MAX;
}

/* Tries every piece whose first cell is in `row`, in the LANES columns from `col` on. If any has
 * the sum `winner->sum`, it stores the earliest in `*winner` and returns true. */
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

/* Finds the first placement with `best_sum`. It walks the tile again to see which strips reach that
 * sum, and then tries whole pieces there. A piece's sum appears one to three rows below its top
 * row. So if the sum first appears at row s, the winner starts between rows s - 3 and s, and
 * appears by row s + 3. That holds even if the sum at row s came from a piece that hangs over the
 * edge. */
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

/* ---- Small grids, one in each lane ----
 * A cell's neighbours are in other vectors, so this needs no shifts, masks or half-empty strips. */

ALWAYS_INLINE Vec NAME(take_cell)(Column *column) {
    const Vec cell = LANE(load)(column->at);
    column->at += column->step;
    return cell;
}

NEVER_INLINE static Vec NAME(walk_lanes)(const Lanes *lanes, size_t first_lane) {
    Vec best = vec_zero();
    for (size_t col = 0; col < lanes->cols; col++) {
        Column left = column_at(lanes, col - 1, first_lane, sizeof(Cell));
        Column centre = column_at(lanes, col, first_lane, sizeof(Cell));
        Column right = column_at(lanes, col + 1, first_lane, sizeof(Cell));
        Column far = column_at(lanes, col + 2, first_lane, sizeof(Cell));
        Walk walk = {0};
        for (size_t row = lanes->rows; row > 0; row--) {
            const Neighbours cells = {NAME(take_cell)(&left), NAME(take_cell)(&centre),
                                      NAME(take_cell)(&right), NAME(take_cell)(&far)};
            best = NAME(step)(&walk, cells, best);
        }
        best = NAME(step_into_padding)(&walk, best);
    }
    return best;
}

static void NAME(lane_sums)(const Lanes *lanes, int64_t sums[MOST_LANES]) {
    Number found[U16_LANES];
    for (size_t lane = 0; lane < U16_LANES; lane += LANES) {
        LANE(store)(found + lane, NAME(walk_lanes)(lanes, lane));
    }
    for (size_t lane = 0; lane < U16_LANES; lane++) {
        sums[lane] = (int64_t)found[lane];
    }
}

/* A mask of the lanes in which `sides`, a grid's height or width, is at least `length`. */
ALWAYS_INLINE Vec NAME(reaches)(Vec sides, size_t length) {
    return LANE(equal)(LANE(max)(sides, LANE(splat)(length)), sides);
}

/* Returns, in each lane, the rank of the first placement that has that lane's sum. Ranks count down
 * from HIGHEST_RANK, by cell and then by orientation, so a maximum picks the first. */
NEVER_INLINE static Vec NAME(rank_lanes)(const Lanes *lanes, size_t first_lane, Vec sums,
                                         Vec heights, Vec widths) {
    const ptrdiff_t cols = (ptrdiff_t)lanes->cols;
    const Vec rank_step = LANE(splat)(ORIENTATION_COUNT * lanes->cols);
    Vec best = vec_zero();
    for (size_t index = 0; index < ORIENTATION_COUNT; index++) {
        const Orientation *const piece = &orientations[index];
        const size_t height = (size_t)piece->rows[3] + 1;
        ptrdiff_t offsets[4];
        for (size_t i = 0; i < 4; i++) {
            offsets[i] = (piece->rows[i] * cols + piece->cols[i]) * U16_LANES;
        }
        for (ptrdiff_t col = -piece->leftmost;
             col + piece->rightmost < cols && height <= lanes->rows; col++) {
            const Vec has_columns = NAME(reaches)(widths, (size_t)(col + piece->rightmost) + 1);
            size_t cell = (lanes->rows - height) * lanes->cols + (size_t)col;
            Vec rank = LANE(splat)(HIGHEST_RANK - (cell * ORIENTATION_COUNT + index));
            Vec bottom = LANE(splat)(lanes->rows);
            for (size_t row = lanes->rows - height + 1; row > 0; row--, cell -= lanes->cols) {
                const Cell *const at = (const Cell *)lanes->cells + cell * U16_LANES + first_lane;
                const Vec sum =
                    LANE(add)(LANE(add)(LANE(load)(at), LANE(load)(at + offsets[1])),
                              LANE(add)(LANE(load)(at + offsets[2]), LANE(load)(at + offsets[3])));
                const Vec fits =
                    vec_and(has_columns, LANE(equal)(LANE(max)(heights, bottom), heights));
                best = LANE(max)(best, vec_and(vec_and(LANE(equal)(sum, sums), fits), rank));
                rank = LANE(add)(rank, rank_step);
                bottom = LANE(subtract)(bottom, LANE(splat)(1));
            }
        }
    }
    return best;
}

static void NAME(lane_places)(const Lanes *lanes, const int64_t sums[MOST_LANES],
                              Spot spots[MOST_LANES]) {
    Number numbers[4][U16_LANES];
    for (size_t lane = 0; lane < U16_LANES; lane++) {
        numbers[0][lane] = (Number)sums[lane];
        numbers[1][lane] = lanes->heights[lane];
        numbers[2][lane] = lanes->widths[lane];
    }
    for (size_t lane = 0; lane < U16_LANES; lane += LANES) {
        LANE(store)
        (numbers[3] + lane,
         NAME(rank_lanes)(lanes, lane, LANE(load)(numbers[0] + lane), LANE(load)(numbers[1] + lane),
                          LANE(load)(numbers[2] + lane)));
    }
    const uint32_t cols = (uint32_t)lanes->cols;
    for (size_t lane = 0; lane < U16_LANES; lane++) {
        const uint32_t order = HIGHEST_RANK - (uint32_t)numbers[3][lane];
        const uint32_t cell = order / ORIENTATION_COUNT;
        spots[lane] = (Spot){cell / cols, cell % cols, order % ORIENTATION_COUNT};
    }
}

#undef MAY_BE_UNCHECKED
#undef Cell
#undef Number
#undef LANES
#undef LANE
#undef NAME
#undef SHIFT
