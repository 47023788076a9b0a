/* Shrinks a failing grid. A "move" is a numbered series of simpler grids, with the largest changes
 * first. The first of them that fails in the same way replaces the grid, until no move helps. */
#include "tool/stress/finding.h"

#include <stdlib.h>

typedef struct Shrinker Shrinker;

/* Makes the grid with that index in `board`. Returns false if there is none. */
typedef bool Move(const Shrinker *shrinker, uint64_t index, Board *board);

struct Shrinker {
    Runner *runner;
    Finding *finding;
    const Board *from; /* the finding's grid */
    Limits limits;
    int32_t plain; /* the simplest value: 0, or the nearest to it that the limits allow */
    Move *move;    /* the one that is being tried */
};

static uint64_t distance_from_plain(const Shrinker *shrinker, const Board *board) {
    uint64_t distance = 0;
    for (size_t i = 0; i < board_size(board); i++) {
        distance += (uint64_t)llabs((int64_t)board->cells[i] - shrinker->plain);
    }
    return distance;
}

/* A grid is simpler if it has fewer cells, or as many that are nearer to the plain value. Only
 * simpler grids are tried, so shrinking must end. */
static bool make_simpler(const void *context, uint64_t index, Board *board) {
    const Shrinker *const shrinker = context;
    const Board *const from = shrinker->from;
    if (!shrinker->move(shrinker, index, board)) {
        return false;
    }
    if (board_size(board) != board_size(from)) {
        return board_size(board) < board_size(from);
    }
    return distance_from_plain(shrinker, board) < distance_from_plain(shrinker, from);
}

/* Tries the grids from index `first` up to `end`. Returns true if one of them fails too. */
static bool try_from(Shrinker *shrinker, Move *move, uint64_t first, uint64_t end) {
    shrinker->move = move;
    Finding *const finding = shrinker->finding;
    const Series series = {make_simpler, shrinker, first, end};
    return find_in_series(shrinker->runner, finding, series, 1U << finding->run.verdict);
}

/* Goes once through a move. After a success it goes on from the same index, on the new grid. */
static bool try_all(Shrinker *shrinker, Move *move, uint64_t count) {
    bool changed = false;
    while (try_from(shrinker, move, changed ? shrinker->finding->run.index : 0, count)) {
        changed = true;
    }
    return changed;
}

/* Sections are the halves of a length, then its quarters, and so on down to single items. This
 * finds the section with that index, or returns false if there are fewer. */
static bool pick_section(size_t length, uint64_t index, size_t *start, size_t *end) {
    for (size_t step = (length + 1) / 2;; step = (step + 1) / 2) {
        const size_t count = (length + step - 1) / step;
        if (index < count) {
            *start = (size_t)index * step;
            *end = MIN(*start + step, length);
            return true;
        }
        if (step == 1) {
            return false;
        }
        index -= count;
    }
}

/* An upper limit on the number of sections that a length has. */
static uint64_t section_count(size_t length) {
    return 3 * (uint64_t)length + 32;
}

/* ---- Fewer cells ---- */

/* A program that always fails needs only this one run, which matters if it always hangs. */
static bool make_plainest(const Shrinker *shrinker, uint64_t index, Board *board) {
    (void)index;
    board_set_shape(board, shrinker->limits.sides, 1, 1);
    board_fill(board, shrinker->plain);
    return true;
}

/* Crops to the smallest shape that holds the winner. The index says where in it the winner lies. */
static bool crop_round_winner(const Shrinker *shrinker, uint64_t index, Board *board) {
    const Board *const from = shrinker->from;
    const tetro_result *const best = &shrinker->finding->run.best;
    const Orientation *const piece = named_orientation((size_t)tetro_orientation_of(best));
    board_set_shape(board, shrinker->limits.sides, box_height(piece), box_width(piece));
    if (board->rows > from->rows || board->cols > from->cols) {
        return false;
    }
    const int64_t above = (int64_t)(index / 3) * (board->rows - box_height(piece)) / 2;
    const int64_t before = (int64_t)(index % 3) * (board->cols - box_width(piece)) / 2;
    const size_t top = (size_t)nearest_within((Bounds){0, (int32_t)(from->rows - board->rows)},
                                              best->cells[0].row - above);
    const size_t left =
        (size_t)nearest_within((Bounds){0, (int32_t)(from->cols - board->cols)},
                               (int64_t)best->cells[0].col + piece->leftmost - before);
    for (size_t i = 0; i < board_size(board); i++) {
        board->cells[i] =
            from->cells[(top + i / board->cols) * from->cols + left + i % board->cols];
    }
    return true;
}

/* Cuts out a section of the rows for an even index, and of the columns for an odd one. */
static bool cut_lines(const Shrinker *shrinker, uint64_t index, Board *board) {
    const Board *const from = shrinker->from;
    const bool cuts_rows = index % 2 == 0;
    const size_t side = cuts_rows ? from->rows : from->cols;
    size_t start = 0;
    size_t end = 0;
    if (!pick_section(side, index / 2, &start, &end)) {
        return false;
    }
    const uint32_t kept = (uint32_t)(side - (end - start));
    board->rows = cuts_rows ? kept : from->rows;
    board->cols = cuts_rows ? from->cols : kept;
    if (kept < (uint32_t)shrinker->limits.sides.least || board_size(board) < 4) {
        return false;
    }
    int32_t *cell = board->cells;
    for (size_t i = 0; i < board_size(from); i++) {
        const size_t line = cuts_rows ? i / from->cols : i % from->cols;
        if (line < start || line >= end) {
            *cell++ = from->cells[i];
        }
    }
    return true;
}

/* ---- Plainer cells ---- */

/* These reach every power of two within 32 bits. There are two rescalings for each. */
enum { RESCALINGS = 64, STEP_SIZES = 31 };

/* Maps the values in order onto 2, 3, 5, 9... consecutive ones. An even index puts those just above
 * the plain value, and an odd one just below it. */
static bool rescale(const Shrinker *shrinker, uint64_t index, Board *board) {
    const Bounds values = board_bounds(shrinker->from);
    const int64_t span = MAX(bounds_span(values), 1);
    const int64_t steps = INT64_C(1) << (index / 2);
    if (steps / 2 >= span) {
        return false;
    }
    const int64_t new_span = MIN(steps, span);
    const int64_t least = index % 2 == 0 ? shrinker->plain : MIN(shrinker->plain, -1) - new_span;
    if (least < shrinker->limits.cells.least ||
        least + new_span > shrinker->limits.cells.greatest) {
        return false;
    }
    board_copy(board, shrinker->from);
    for (size_t i = 0; i < board_size(board); i++) {
        const uint64_t height = (uint64_t)((int64_t)board->cells[i] - values.least);
        const uint64_t level = (height * (uint64_t)new_span + (uint64_t)span / 2) / (uint64_t)span;
        board->cells[i] = (int32_t)(least + (int64_t)level);
    }
    return true;
}

/* Cells far from the plain value all take one step towards it, which keeps their differences. */
static bool step_all_cells(const Shrinker *shrinker, uint64_t index, Board *board) {
    const int64_t step = INT64_C(1) << (STEP_SIZES - 1 - index);
    board_copy(board, shrinker->from);
    for (size_t i = 0; i < board_size(board); i++) {
        const int64_t distance = (int64_t)board->cells[i] - shrinker->plain;
        if (llabs(distance) > step) {
            board->cells[i] = (int32_t)(board->cells[i] - (distance > 0 ? step : -step));
        }
    }
    return true;
}

/* Gives the plain value to one section of the cells. */
static bool flatten(const Shrinker *shrinker, uint64_t index, Board *board) {
    size_t start = 0;
    size_t end = 0;
    if (!pick_section(board_size(shrinker->from), index, &start, &end)) {
        return false;
    }
    board_copy(board, shrinker->from);
    for (size_t i = start; i < end; i++) {
        board->cells[i] = shrinker->plain;
    }
    return true;
}

/* Moves one cell to within 1 of the plain value for an even index, and halfway for an odd one. */
static bool step_one_cell(const Shrinker *shrinker, uint64_t index, Board *board) {
    const size_t at = (size_t)(index / 2);
    const int64_t distance = (int64_t)shrinker->from->cells[at] - shrinker->plain;
    const bool goes_next_to_plain = index % 2 == 0;
    const int64_t least_distance = goes_next_to_plain ? 2 : 4;
    if (llabs(distance) < least_distance) {
        return false;
    }
    board_copy(board, shrinker->from);
    board->cells[at] =
        (int32_t)(shrinker->plain + distance / (goes_next_to_plain ? llabs(distance) : 2));
    return true;
}

/* ---- A fresh start on a small shape, for when no part of the grid fails alone ---- */

/* The shapes are the smallest square, and that with one more column or row. Pieces start in the
 * first five rows and columns. Together with the random grids, that makes fewer runs than
 * shrink keeps back for this. */
enum { FRESH_SHAPES = 3, FRESH_SIDE = 5, FRESH_RANDOM_GRIDS = 900 };
enum { FRESH_SITES = FRESH_SHAPES * ORIENTATION_COUNT * FRESH_SIDE * FRESH_SIDE };

static bool set_fresh_shape(const Shrinker *shrinker, uint64_t shape, Board *board) {
    const int64_t side = small_side(shrinker->limits);
    board_set_shape(board, shrinker->limits.sides, side + (shape == 2), side + (shape == 1));
    return board_size(board) < board_size(shrinker->from);
}

/* Makes each placement the winner, with one larger cell in the corner farthest from it. */
static bool plant_fresh(const Shrinker *shrinker, uint64_t index, Board *board) {
    const Bounds cells = shrinker->limits.cells;
    const uint64_t place = index / ORIENTATION_COUNT % ((uint64_t)FRESH_SIDE * FRESH_SIDE);
    const Site site = {&orientations[index % ORIENTATION_COUNT], (int64_t)(place / FRESH_SIDE),
                       (int64_t)(place % FRESH_SIDE)};
    Quad winner;
    if (!set_fresh_shape(shrinker, index / (FRESH_SITES / FRESH_SHAPES), board) ||
        !site_cells(board, site, &winner)) {
        return false;
    }
    const bool is_in_top_half = 2 * site.top + box_height(site.piece) < board->rows;
    const bool is_in_left_half = 2 * site.left + box_width(site.piece) < board->cols;
    board_fill(board, cells.least);
    const size_t far_row = is_in_top_half ? board->rows - 1 : 0;
    const size_t far_col = is_in_left_half ? board->cols - 1 : 0;
    board->cells[far_row * board->cols + far_col] = cells.greatest;
    quad_fill(board, &winner, nearest_within(cells, cells.least + bounds_span(cells) * 3 / 4));
    return true;
}

static bool randomise_fresh(const Shrinker *shrinker, uint64_t index, Board *board) {
    const uint64_t shape = random_below(&(Random){index}, FRESH_SHAPES);
    if (!set_fresh_shape(shrinker, shape, board)) {
        return false;
    }
    fill_at_random(board, shrinker->limits.cells, ~shrinker->runner->maker.suite.seed, index);
    return true;
}

/* ---- The order of the moves ---- */

static void shrink_in_place(Shrinker *shrinker) {
    /* On a larger grid, trying every cell would use up the budget, and nobody would read the
     * result. So there only the halves, quarters and eighths are tried, which are 14 sections. */
    enum { READABLE_CELLS = 400, LARGE_SECTIONS = 14 };
    const Board *const board = shrinker->from;
    for (bool changed = true; changed;) {
        changed = try_from(shrinker, crop_round_winner, 0, GRID_POSITIONS);
        changed |= try_all(shrinker, cut_lines, 2 * LARGE_SECTIONS);
        if (changed) {
            continue;
        }
        /* Along a longer side, single lines are too many to try. */
        const size_t side = MIN(MAX(board->rows, board->cols), 32);
        changed |= try_all(shrinker, cut_lines, 2 * section_count(side));
        changed |= try_from(shrinker, rescale, 0, RESCALINGS);
        const bool readable = board_size(board) <= READABLE_CELLS;
        changed |= try_all(shrinker, flatten,
                           readable ? section_count(board_size(board)) : LARGE_SECTIONS);
        if (!changed && readable) {
            changed = try_all(shrinker, step_all_cells, STEP_SIZES);
            changed |= try_all(shrinker, step_one_cell, 2 * board_size(board));
        }
    }
}

void shrink(Runner *runner, Finding *finding) {
    Shrinker shrinker = {runner, finding, &finding->board, runner->limits,
                         .plain = nearest_within(runner->limits.cells, 0)};
    try_from(&shrinker, make_plainest, 0, 1);
    /* Half of the runs are kept back for the fresh start. */
    const uint64_t kept_runs = runner->budget.runs / 2;
    runner->budget.runs -= kept_runs;
    shrink_in_place(&shrinker);
    runner->budget.runs += kept_runs;
    /* A grid that is no larger than every fresh shape is small enough. */
    if (set_fresh_shape(&shrinker, 1, runner->board) &&
        (try_from(&shrinker, plant_fresh, 0, FRESH_SITES) ||
         try_from(&shrinker, randomise_fresh, 0, FRESH_RANDOM_GRIDS))) {
        shrink_in_place(&shrinker);
    }
}
