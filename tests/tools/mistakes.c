/* The wrong solvers that `tetro gen --suite` is built to catch, and the list of their mistakes. */
#include "mistakes.h"

#include <stdlib.h>

#define NOTHING INT64_MIN

static int32_t cell(Puzzle puzzle, int64_t row, int64_t col) {
    return puzzle.cells[row * puzzle.cols + col];
}

static bool inside(Puzzle puzzle, int64_t row, int64_t col) {
    return row >= 0 && col >= 0 && row < puzzle.rows && col < puzzle.cols;
}

static int64_t largest_cell(Puzzle puzzle) {
    int64_t largest = NOTHING;
    for (int64_t i = 0; i < puzzle.rows * puzzle.cols; i++) {
        largest = MAX(largest, puzzle.cells[i]);
    }
    return largest;
}

/* ---- Trying the 19 orientations ---- */

static int64_t wrap(int64_t at, int64_t side, bool at_start, bool at_end) {
    if (at == -1 && at_start) {
        return side - 1;
    }
    return at == side && at_end ? 0 : at;
}

static int64_t try_piece(Puzzle puzzle, const Faults *faults, size_t index, int64_t row,
                         int64_t col) {
    const Orientation *const piece = &orientations[index];
    const bool faulty = !(faults->spared >> index & 1);
    const uint32_t wraps = faulty ? faults->wraps_at : 0;
    uint32_t touched = EVERYWHERE;
    bool has_inner_cell = false;
    int64_t values[4];
    for (size_t i = 0; i < 4; i++) {
        const int64_t r = wrap(row + piece->rows[i], puzzle.rows, wraps & TOP, wraps & BOTTOM);
        const int64_t c = wrap(col + piece->cols[i], puzzle.cols, wraps & LEFT, wraps & RIGHT);
        const int64_t flat = r * puzzle.cols + c;
        const bool in_memory = flat >= 0 && flat < puzzle.rows * puzzle.cols;
        if (!(faulty && faults->rows_wrap ? in_memory : inside(puzzle, r, c)) ||
            (faults->array_side && MAX(r, c) >= faults->array_side)) {
            return NOTHING;
        }
        const uint32_t edges = edges_at(puzzle, r, c);
        touched |= edges;
        has_inner_cell |= !edges;
        values[i] = cell(puzzle, r, c);
    }
    if ((faulty && touched & faults->dropped_at) ||
        (faults->inner_starts_only && !has_inner_cell)) {
        return NOTHING;
    }
    return values[0] + values[1] + values[2] + values[faulty && faults->rereads ? 2 : 3];
}

static int64_t try_place(Puzzle puzzle, const Faults *faults, int64_t row, int64_t col) {
    int64_t best = NOTHING;
    for (size_t index = 0; index < ORIENTATION_COUNT; index++) {
        const int64_t sum = try_piece(puzzle, faults, index, row, col);
        best = MAX(best, sum);
    }
    return best;
}

int64_t solve_by_table(Puzzle puzzle, const Faults *faults) {
    const int64_t first = faults->wraps_at ? -1 : 0;
    int64_t best = faults->starts_at_zero ? 0 : NOTHING;
    for (int64_t row = first; row < puzzle.rows; row++) {
        for (int64_t col = first; col < puzzle.cols - first; col++) {
            const int64_t sum = try_place(puzzle, faults, row, col);
            best = MAX(best, sum);
        }
    }
    return best;
}

static int64_t swap_sides(Puzzle puzzle, const Faults *faults) {
    return solve_by_table((Puzzle){puzzle.cols, puzzle.rows, puzzle.cells}, faults);
}

static int64_t stop_at_the_shorter_side(Puzzle puzzle, const Faults *faults) {
    (void)faults;
    return solve_by_table(puzzle, &(Faults){.array_side = MIN(puzzle.rows, puzzle.cols)});
}

/* Rotates the board within one square array, without clearing the cells that it used to cover. */
static int64_t keep_leftovers(Puzzle puzzle, const Faults *faults) {
    const int64_t side = MAX(puzzle.rows, puzzle.cols);
    int32_t *const board = calloc((size_t)(side * side), sizeof *board);
    if (!board) {
        abort();
    }
    for (size_t pass = 0; pass < 2; pass++) {
        for (int64_t i = 0; i < puzzle.rows * puzzle.cols; i++) {
            const int64_t row = i / puzzle.cols;
            const int64_t col = i % puzzle.cols;
            const int64_t rotated = faults->clockwise ? col * side + (puzzle.rows - 1 - row)
                                                      : (puzzle.cols - 1 - col) * side + row;
            board[pass ? rotated : row * side + col] = puzzle.cells[i];
        }
    }
    const int64_t best = solve_by_table((Puzzle){side, side, board}, faults);
    free(board);
    return best;
}

static int64_t search_near_peaks(Puzzle puzzle, const Faults *faults) {
    const int64_t width = 2 * faults->radius + 1;
    int64_t best = NOTHING;
    for (int64_t at = 0; at < puzzle.rows * puzzle.cols; at++) {
        size_t larger = 0;
        for (int64_t i = 0; i < puzzle.rows * puzzle.cols && larger <= faults->peaks; i++) {
            larger += puzzle.cells[i] > puzzle.cells[at];
        }
        for (int64_t i = 0; larger <= faults->peaks && i < width * width; i++) {
            const int64_t sum =
                try_place(puzzle, faults, at / puzzle.cols + i / width - faults->radius,
                          at % puzzle.cols + i % width - faults->radius);
            best = MAX(best, sum);
        }
    }
    return best;
}

/* ---- Growing a piece cell by cell ---- */

typedef struct {
    Puzzle puzzle;
    const Faults *faults;
    int64_t largest;
    int64_t best;
    int64_t piece[4][2];
} Growth;

static bool may_add(const Growth *growth, size_t size, int64_t row, int64_t col) {
    bool taken = false;
    for (size_t i = 0; i < size; i++) {
        taken |= growth->piece[i][0] == row && growth->piece[i][1] == col;
    }
    return inside(growth->puzzle, row, col) && (!taken || growth->faults->revisits);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void grow(Growth *growth, size_t size, int64_t row, int64_t col, int64_t sum) {
    static const int64_t steps[8][2] = {{0, 1}, {1, 0},  {0, -1}, {-1, 0},
                                        {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
    const Faults *const faults = growth->faults;
    growth->piece[size][0] = row;
    growth->piece[size++][1] = col;
    sum += cell(growth->puzzle, row, col);
    if (size == 4) {
        growth->best = MAX(growth->best, sum);
        return;
    }
    const int64_t to_come = (int64_t)(4 - size) * (growth->largest - faults->cell_slack);
    if (sum + to_come - faults->bound_slack <= growth->best) {
        return;
    }
    const size_t ways = faults->diagonals ? 8 : 4;
    int64_t pick[2] = {-1, -1};
    for (size_t i = faults->only_paths ? (size - 1) * ways : 0; i < size * ways; i++) {
        const int64_t r = growth->piece[i / ways][0] + steps[i % ways][0];
        const int64_t c = growth->piece[i / ways][1] + steps[i % ways][1];
        if (!may_add(growth, size, r, c)) {
            continue;
        }
        if (!faults->greedy) {
            grow(growth, size, r, c, sum);
        } else if (pick[0] < 0 ||
                   cell(growth->puzzle, r, c) > cell(growth->puzzle, pick[0], pick[1])) {
            pick[0] = r;
            pick[1] = c;
        }
    }
    if (pick[0] >= 0) {
        grow(growth, size, pick[0], pick[1], sum);
    }
}

int64_t solve_by_growing(Puzzle puzzle, const Faults *faults) {
    Growth growth = {puzzle, faults, largest_cell(puzzle), .best = NOTHING};
    for (int64_t i = 0; i < puzzle.rows * puzzle.cols; i++) {
        grow(&growth, 0, i / puzzle.cols, i % puzzle.cols, 0);
    }
    return growth.best;
}

/* ---- Leaving out two cells of a window ---- */

int64_t solve_by_windows(Puzzle puzzle, const Faults *faults) {
    const int64_t height = faults->upright ? 3 : 2;
    int64_t best = solve_by_table(puzzle, faults);
    for (int64_t at = 0; at < puzzle.rows * puzzle.cols * 36; at++) {
        const int64_t top = at / 36 / puzzle.cols;
        const int64_t left = at / 36 % puzzle.cols;
        const int64_t pair = at % 36;
        if (!inside(puzzle, top + height - 1, left + 6 / height - 1) || pair / 6 >= pair % 6 ||
            (faults->window && faults->window != pair + 1)) {
            continue;
        }
        int64_t sum = 0;
        for (int64_t i = 0; i < 6; i++) {
            if (i != pair / 6 && i != pair % 6) {
                sum += faults->upright ? cell(puzzle, top + i % 3, left + i / 3)
                                       : cell(puzzle, top + i / 3, left + i % 3);
            }
        }
        best = MAX(best, sum);
    }
    return best;
}

/* Gives up on a piece if neither its first cell nor its last is above a quarter of the best. */
static int64_t bound_by_the_ends(Puzzle puzzle, const Faults *faults) {
    int64_t best = NOTHING;
    for (int64_t i = 0; i < puzzle.rows * puzzle.cols * ORIENTATION_COUNT; i++) {
        const size_t index = (size_t)(i % ORIENTATION_COUNT);
        const int64_t row = i / ORIENTATION_COUNT / puzzle.cols;
        const int64_t col = i / ORIENTATION_COUNT % puzzle.cols;
        const int64_t sum = try_piece(puzzle, faults, index, row, col);
        const Orientation *const piece = &orientations[index];
        if (sum > best &&
            (4 * (int64_t)cell(puzzle, row, col) > best ||
             4 * (int64_t)cell(puzzle, row + piece->rows[3], col + piece->cols[3]) > best)) {
            best = sum;
        }
    }
    return best;
}

static int64_t assume_four_largest(Puzzle puzzle, const Faults *faults) {
    (void)faults;
    return 4 * largest_cell(puzzle);
}

/* Each bit stands for the entry of `orientations` with that index. */
#define ALL_BUT_T (~(1U << 2 | 1U << 10 | 1U << 12 | 1U << 14))
#define ALL_BUT_L3 (~(1U << 9))

const Mistake mistakes[] = {
    {"no-t", "missing-T", solve_by_table, {ALL_BUT_T, .dropped_at = EVERYWHERE}},
    {"no-l3", "missing-L3", solve_by_table, {ALL_BUT_L3, .dropped_at = EVERYWHERE}},
    {"no-last-column", "-right", solve_by_table, {.dropped_at = RIGHT}},
    {"no-l3-at-top", "missing-L3-top", solve_by_table, {ALL_BUT_L3, .dropped_at = TOP}},
    {"inner-starts", "missing-I", solve_by_table, {.inner_starts_only = true}},
    {"swapped-sides", "swapped-sides", swap_sides, {0}},
    {"shorter-side", "swapped-sides", stop_at_the_shorter_side, {0}},
    {"leftovers", "leftover-cells", keep_leftovers, {0}},
    {"leftovers-clockwise", "leftover-cells", keep_leftovers, {.clockwise = true}},
    {"greedy", "greedy", solve_by_growing, {.greedy = true}},
    {"revisits", "cell-counted-twice", solve_by_growing, {.revisits = true}},
    {"diagonals", "disconnected", solve_by_growing, {.diagonals = true}},
    {"wraps-rows", "wrapped-rows", solve_by_table, {.rows_wrap = true}},
    {"wraps-top", "wrapped-top-bottom", solve_by_table, {.wraps_at = TOP}},
    {"wraps-left", "wrapped-left-right", solve_by_table, {.wraps_at = LEFT}},
    {"wraps-t", "wrapped-", solve_by_table, {ALL_BUT_T, .wraps_at = TOP | LEFT}},
    {"wraps-l3-at-top", "wrapped-top-bottom", solve_by_table, {ALL_BUT_L3, .wraps_at = TOP}},
    {"window", "window", solve_by_windows, {0}},
    {"window-upright", "window", solve_by_windows, {.upright = true}},
    {"near-largest", "far-from-largest", search_near_peaks, {.radius = 3}},
    {"near-ten-largest", "far-from-largest", search_near_peaks, {.radius = 2, .peaks = 9}},
    {"bound-one-short", "tight-bound", solve_by_growing, {.bound_slack = 1}},
    {"bound-of-lesser-cells", "tight-bound", solve_by_growing, {.cell_slack = 1}},
    {"bound-by-ends", "near-miss", bound_by_the_ends, {0}},
    {"rereads-l3", "near-miss-L3", solve_by_table, {ALL_BUT_L3, .rereads = true}},
    {"four-largest", "near-miss", assume_four_largest, {0}},
    {0},
};
