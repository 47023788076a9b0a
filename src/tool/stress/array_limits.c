/* Finds out whether a program fails only beyond some number of rows or columns, as it does if its
 * arrays are too small. */
#include "tool/stress/finding.h"

#include <inttypes.h>

/* Grids of one breadth and a varying length, whose winner is a bar at the far end. An array that is
 * too small loses those cells first, while a search with other mistakes still finds a bar. */
typedef struct {
    Bounds cells;
    bool along_rows; /* the length is the number of rows, and not of columns */
    uint32_t breadth;
    uint32_t length;
} Probe;

static BoardShape shape_of(const Probe *probe) {
    return probe->along_rows ? (BoardShape){probe->length, probe->breadth}
                             : (BoardShape){probe->breadth, probe->length};
}

/* A probe runs one grid of each kind, named here by its bar and its other cells. Higher cells make
 * longer lines of text, which may overflow a line buffer. */
enum { FLAT_ON_LEAST, UPRIGHT_ON_MIDDLING, FLAT_ON_NEARLY_AS_HIGH, ALL_HIGH, PROBE_KINDS };

static bool plant_at_far_end(const void *context, uint64_t kind, Board *board) {
    const Probe *const probe = context;
    const Bounds cells = probe->cells;
    const Orientation *const bar = named_orientation(kind == UPRIGHT_ON_MIDDLING);
    board->rows = shape_of(probe).rows;
    board->cols = shape_of(probe).cols;
    const Site site = {bar, probe->along_rows ? (int64_t)board->rows - box_height(bar) : 0,
                       probe->along_rows ? 0 : (int64_t)board->cols - box_width(bar)};
    Quad quad;
    if (!site_cells(board, site, &quad)) {
        return false;
    }
    board_fill(board, nearest_within(cells, cells.least + bounds_span(cells) * (int64_t)kind / 2));
    /* Every second row and every fourth column is one lower, so no other piece is all high. */
    for (size_t i = 0; kind == FLAT_ON_NEARLY_AS_HIGH && i < board_size(board); i++) {
        const bool is_lower = i / board->cols % 2 == 1 || i % board->cols % 4 == 3;
        board->cells[i] = nearest_within(cells, (int64_t)cells.greatest - is_lower);
    }
    quad_fill(board, &quad, cells.greatest);
    return true;
}

static bool fails_at(Runner *runner, Probe probe, uint32_t length) {
    probe.length = length;
    return runner_find(runner, (Series){plant_at_far_end, &probe, .end = PROBE_KINDS}, ANY_FAILURE);
}

static uint32_t greatest_length(const Runner *runner, uint32_t breadth) {
    const size_t side = MIN((size_t)runner->limits.sides.greatest, TETRO_MAX_COLS);
    return (uint32_t)MIN(side, runner->maker.suite.most_cells / breadth);
}

/* Bisects for the greatest length below `failing` at which the program is right, and leaves that in
 * the probe. Returns false unless the failures start at one length and go on beyond it. */
static bool find_limit(Runner *runner, Probe *probe, uint32_t failing) {
    /* Up to this side, a limit is checked on a square too. Arrays are seldom made so small. */
    enum { LARGEST_SQUARE = 32 };
    probe->length = small_side(runner->limits);
    if (failing <= probe->length || !fails_at(runner, *probe, failing) ||
        fails_at(runner, *probe, probe->length)) {
        return false;
    }
    while (failing - probe->length > 1) {
        const uint32_t middle = probe->length + (failing - probe->length) / 2;
        if (fails_at(runner, *probe, middle)) {
            failing = middle;
        } else {
            probe->length = middle;
        }
    }
    if (failing < greatest_length(runner, probe->breadth) &&
        !fails_at(runner, *probe, failing + 1)) {
        return false;
    }
    /* A program that mixes up rows and columns seems to have a limit too, but not on squares. */
    Probe square = *probe;
    square.breadth = failing;
    return failing > MIN(LARGEST_SQUARE, greatest_length(runner, failing)) ||
           fails_at(runner, square, failing);
}

static bool state_limit(const Runner *runner, Finding *finding, const Probe *probe) {
    if (runner_is_spent(runner) || has_failed_within(&runner->evidence, shape_of(probe))) {
        return false;
    }
    add_sentence(finding,
                 "On grids of %" PRIu32 " %s%s it is right up to %" PRIu32
                 " %s, and fails at %" PRIu32 ": its arrays may be too small.",
                 probe->breadth, probe->along_rows ? "column" : "row", plural(probe->breadth),
                 probe->length, probe->along_rows ? "rows" : "columns", probe->length + 1);
    return true;
}

/* The counter-example's longer side must show a limit. The other side may then have one too. */
bool explain_array_limits(Runner *runner, Finding *finding) {
    const Board *const board = &finding->board;
    Probe longer = {runner->limits.cells, board->rows > board->cols,
                    .breadth = MIN(board->rows, board->cols)};
    if (!find_limit(runner, &longer, MAX(board->rows, board->cols))) {
        return false;
    }
    Probe other = {longer.cells, !longer.along_rows, .breadth = small_side(runner->limits)};
    const bool has_both = find_limit(runner, &other, greatest_length(runner, other.breadth));
    const bool is_stated = state_limit(runner, finding, &longer);
    if (is_stated && has_both) {
        state_limit(runner, finding, &other);
    }
    return is_stated;
}
