/* Each move is a series of simpler grids, boldest first. The first that still fails is kept. */
#include "tool/stress/finding.h"

#include <stdlib.h>

typedef struct {
    Runner *runner;
    Finding *finding;
    const Board *from; /* the finding's */
    Limits limits;
    uint64_t seed;
    int32_t plain;  /* the simplest value: 0, or the nearest to it */
    uint64_t first; /* where in its move the series starts */
    uint64_t found;
    bool (*move)(const void *shrinker, uint64_t index, Board *board);
} Shrinker;

static uint64_t distance_from_plain(const Shrinker *shrinker, const Board *board) {
    uint64_t distance = 0;
    for (size_t i = 0; i < board_size(board); i++) {
        distance += (uint64_t)llabs((int64_t)board->cells[i] - shrinker->plain);
    }
    return distance;
}

/* Every step goes down this order, so shrinking ends. */
static bool make_simpler(const void *context, uint64_t index, Board *board) {
    const Shrinker *const shrinker = context;
    const Board *const from = shrinker->from;
    if (!shrinker->move(shrinker, shrinker->first + index, board)) {
        return false;
    }
    if (board_size(board) != board_size(from)) {
        return board_size(board) < board_size(from);
    }
    return distance_from_plain(shrinker, board) < distance_from_plain(shrinker, from);
}

static bool fails_alike(void *context, uint64_t index, const ProgramRun *run) {
    Shrinker *const shrinker = context;
    shrinker->found = shrinker->first + index;
    return run->verdict == shrinker->finding->run.verdict;
}

typedef bool Move(const void *shrinker, uint64_t index, Board *board);

static bool try_from(Shrinker *shrinker, Move *move, uint64_t first, uint64_t count) {
    shrinker->move = move;
    shrinker->first = first;
    const Series series = {count - MIN(first, count), make_simpler, fails_alike, shrinker};
    return runner_find(shrinker->runner, &series, &shrinker->finding->run,
                       &shrinker->finding->board);
}

/* Goes once through a move. After a success it tries the same step again, and then goes on. */
static bool try_all(Shrinker *shrinker, Move *move, uint64_t count) {
    bool changed = false;
    for (uint64_t first = 0; try_from(shrinker, move, first, count); first = shrinker->found) {
        changed = true;
    }
    return changed;
}

/* Numbers the halves of a length, then its quarters, and so on down to single steps. */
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

/* An upper bound on the sections that pick_section numbers. */
static uint64_t section_count(size_t length) {
    return 3 * (uint64_t)length + 32;
}

/* ---- Fewer cells ---- */

/* A program that always fails needs only this one run, which matters if it always hangs. */
static bool make_plainest(const void *context, uint64_t index, Board *board) {
    const Shrinker *const shrinker = context;
    (void)index;
    board_set_shape(board, shrinker->limits.sides, 1, 1);
    board_fill(board, shrinker->plain);
    return true;
}

/* The smallest windows that hold the winner, with it in each corner and on each edge. */
static bool crop_round_winner(const void *context, uint64_t index, Board *board) {
    const Shrinker *const shrinker = context;
    const Board *const from = shrinker->from;
    const tetro_result *const best = &shrinker->finding->run.best;
    const Orientation *const piece = named_orientation((size_t)tetro_orientation_of(best));
    board_set_shape(board, shrinker->limits.sides, box_height(piece), box_width(piece));
    if (board->rows > from->rows || board->cols > from->cols) {
        return false;
    }
    const int64_t above = (int64_t)(index / 3) * (board->rows - box_height(piece)) / 2;
    const int64_t before = (int64_t)(index % 3) * (board->cols - box_width(piece)) / 2;
    const size_t top = (size_t)nearest_within((Range){0, (int32_t)(from->rows - board->rows)},
                                              best->cells[0].row - above);
    const size_t left =
        (size_t)nearest_within((Range){0, (int32_t)(from->cols - board->cols)},
                               (int64_t)best->cells[0].col + piece->leftmost - before);
    for (size_t i = 0; i < board_size(board); i++) {
        board->cells[i] =
            from->cells[(top + i / board->cols) * from->cols + left + i % board->cols];
    }
    return true;
}

/* Rows and columns take turns. */
static bool cut_lines(const void *context, uint64_t index, Board *board) {
    const Shrinker *const shrinker = context;
    const Board *const from = shrinker->from;
    const bool cuts_rows = index % 2 == 0;
    const size_t side = cuts_rows ? from->rows : from->cols;
    size_t start = 0;
    size_t end = 0;
    if (!pick_section(side, index / 2, &start, &end)) {
        return false;
    }
    const uint32_t left = (uint32_t)(side - (end - start));
    board->rows = cuts_rows ? left : from->rows;
    board->cols = cuts_rows ? from->cols : left;
    if (left < (uint32_t)shrinker->limits.sides.least || board_size(board) < 4) {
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

static Range values_of(const Board *board) {
    Range values = {board->cells[0], board->cells[0]};
    for (size_t i = 0; i < board_size(board); i++) {
        values.least = MIN(values.least, board->cells[i]);
        values.greatest = MAX(values.greatest, board->cells[i]);
    }
    return values;
}

enum { RESCALINGS = 64, EASING_STEPS = 31 };

/* Spreads the values over 2, 3, 5, 9... levels, in their order, just above the plain value or just
 * below it. */
static bool rescale(const void *context, uint64_t index, Board *board) {
    const Shrinker *const shrinker = context;
    const Range values = values_of(shrinker->from);
    const int64_t span = MAX(range_span(values), 1);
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
static bool ease_together(const void *context, uint64_t index, Board *board) {
    const Shrinker *const shrinker = context;
    const int64_t step = INT64_C(1) << (EASING_STEPS - 1 - index);
    board_copy(board, shrinker->from);
    for (size_t i = 0; i < board_size(board); i++) {
        const int64_t distance = (int64_t)board->cells[i] - shrinker->plain;
        if (llabs(distance) > step) {
            board->cells[i] = (int32_t)(board->cells[i] - (distance > 0 ? step : -step));
        }
    }
    return true;
}

static bool flatten(const void *context, uint64_t index, Board *board) {
    const Shrinker *const shrinker = context;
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

/* One cell goes next to the plain value, or half of the way there. */
static bool ease_cell(const void *context, uint64_t index, Board *board) {
    const Shrinker *const shrinker = context;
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

/* ---- A fresh start, where no part of the grid fails alone ---- */

/* Three shapes: the smallest square, and that with one more column or row. */
enum { FRESH_SHAPES = 3, FRESH_SIDE = 5, FRESH_RANDOM_GRIDS = 900 };
enum { FRESH_SITES = FRESH_SHAPES * ORIENTATION_COUNT * FRESH_SIDE * FRESH_SIDE };

static bool set_fresh_shape(const Shrinker *shrinker, uint64_t shape, Board *board) {
    const int64_t side = MAX(shrinker->limits.sides.least, 4);
    board_set_shape(board, shrinker->limits.sides, side + (shape == 2), side + (shape == 1));
    return board_size(board) < board_size(shrinker->from);
}

/* Each placement in turn is the winner, with one larger cell in the farthest corner. */
static bool plant_fresh(const void *context, uint64_t index, Board *board) {
    const Shrinker *const shrinker = context;
    const Range cells = shrinker->limits.cells;
    const uint64_t place = index / ORIENTATION_COUNT % ((uint64_t)FRESH_SIDE * FRESH_SIDE);
    const Site site = {&orientations[index % ORIENTATION_COUNT], (int64_t)(place / FRESH_SIDE),
                       (int64_t)(place % FRESH_SIDE)};
    Quad winner;
    if (!set_fresh_shape(shrinker, index / (FRESH_SITES / FRESH_SHAPES), board) ||
        !site_cells(board, site, &winner)) {
        return false;
    }
    const bool is_high = 2 * site.top + box_height(site.piece) < board->rows;
    const bool is_left = 2 * site.left + box_width(site.piece) < board->cols;
    board_fill(board, cells.least);
    const size_t far_row = is_high ? board->rows - 1 : 0;
    const size_t far_col = is_left ? board->cols - 1 : 0;
    board->cells[far_row * board->cols + far_col] = cells.greatest;
    quad_fill(board, &winner, nearest_within(cells, cells.least + range_span(cells) * 3 / 4));
    return true;
}

static bool draw_fresh(const void *context, uint64_t index, Board *board) {
    const Shrinker *const shrinker = context;
    const uint64_t shape = random_below(&(Random){index}, FRESH_SHAPES);
    if (!set_fresh_shape(shrinker, shape, board)) {
        return false;
    }
    fill_at_random(board, shrinker->limits.cells, ~shrinker->seed, index);
    return true;
}

/* ---- The order of the moves ---- */

static void shrink_in_place(Shrinker *shrinker) {
    /* Above this, trying every cell would use up the budget, and nobody would read the grid. */
    enum { READABLE_CELLS = 400, LARGE_SECTIONS = 14 };
    const Board *const board = shrinker->from;
    for (bool changed = true; changed;) {
        changed = try_from(shrinker, crop_round_winner, 0, SPOT_COUNT);
        changed |= try_all(shrinker, cut_lines, 2 * LARGE_SECTIONS);
        if (changed) {
            continue;
        }
        const size_t side = MIN(MAX(board->rows, board->cols), 32);
        changed |= try_all(shrinker, cut_lines, 2 * section_count(side));
        changed |= try_from(shrinker, rescale, 0, RESCALINGS);
        const bool readable = board_size(board) <= READABLE_CELLS;
        changed |= try_all(shrinker, flatten,
                           readable ? section_count(board_size(board)) : LARGE_SECTIONS);
        if (!changed && readable) {
            changed = try_all(shrinker, ease_together, EASING_STEPS);
            changed |= try_all(shrinker, ease_cell, 2 * board_size(board));
        }
    }
}

void shrink(Runner *runner, Finding *finding) {
    const Suite *const suite = &runner->maker->suite;
    Shrinker shrinker = {.runner = runner,
                         .finding = finding,
                         .from = &finding->board,
                         .limits = suite->limits,
                         .seed = suite->seed,
                         .plain = nearest_within(suite->limits.cells, 0)};
    try_from(&shrinker, make_plainest, 0, 1);
    /* Half of the runs are kept back for the fresh start. */
    const uint64_t kept_runs = runner->budget.runs / 2;
    runner->budget.runs -= kept_runs;
    shrink_in_place(&shrinker);
    runner->budget.runs += kept_runs;
    Board roomiest;
    if (set_fresh_shape(&shrinker, 1, &roomiest) &&
        (try_from(&shrinker, plant_fresh, 0, FRESH_SITES) ||
         try_from(&shrinker, draw_fresh, 0, FRESH_RANDOM_GRIDS))) {
        shrink_in_place(&shrinker);
    }
}
