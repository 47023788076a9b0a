/* Looks for ways in which a program adds up more than any placement: it wraps a piece round an
 * edge, takes cells that are not joined, or counts a cell twice.
 *
 * Any four cells that add up to its answer are a candidate. To confirm one, those cells are
 * "marked": they get four different high values, and all other cells the least value. The program
 * must then give their sum again. */
#include "tool/stress/finding.h"

#include "tool/io/drawing.h"

#include <inttypes.h>

/* Each candidate costs a run, so the list is cut off here. */
enum { MOST_CANDIDATES = 150 };

typedef struct {
    Quad quad;
    Site site;     /* of a wrapped piece; all zero for cells that are not joined */
    bool row_ends; /* as wrapped_site_cells takes it */
} Candidate;

typedef struct {
    const Finding *finding;
    Bounds cells;
    Candidate items[MOST_CANDIDATES];
    size_t count;
} Candidates;

static Words list_quad(const Board *board, const Quad *quad) {
    tetro_cell cells[4];
    for (size_t i = 0; i < 4; i++) {
        cells[i] = (tetro_cell){(uint32_t)(quad->at[i] / board->cols),
                                (uint32_t)(quad->at[i] % board->cols)};
    }
    return list_cells(cells);
}

/* Marked cells are this far below the greatest value, so that counting one twice changes the sum.
 * With MARK_VALUES values to choose from, they all stay well above the least. */
static const int32_t mark_drops[4] = {0, 1, 3, 7};
enum { MARK_DROPS_SUM = 11, MARK_VALUES = 16 };

static void mark(Board *board, const Quad *quad, Bounds cells) {
    board_fill(board, cells.least);
    for (size_t i = 0; i < 4; i++) {
        board->cells[quad->at[i]] = cells.greatest - mark_drops[i];
    }
}

static bool gives_marked_sum(const ProgramRun *run, Bounds cells) {
    return run && run->verdict == VERDICT_WRONG && run->answered &&
           run->answer == 4 * (int64_t)cells.greatest - MARK_DROPS_SUM;
}

/* Marks the cells on the runner's board, and returns whether the program gives their sum. */
static bool adds_up(Runner *runner, const Quad *quad) {
    mark(runner->board, quad, runner->limits.cells);
    return gives_marked_sum(runner_run(runner), runner->limits.cells);
}

static void consider(Candidates *list, Candidate candidate) {
    if (list->count < MOST_CANDIDATES &&
        quad_sum(&list->finding->board, &candidate.quad) == list->finding->run.answer) {
        list->items[list->count++] = candidate;
    }
}

static bool mark_candidate(const void *context, uint64_t index, Board *board) {
    const Candidates *const list = context;
    board_copy(board, &list->finding->board);
    mark(board, &list->items[index].quad, list->cells);
    return true;
}

/* Returns the first candidate from index `first` on that is confirmed, or null. */
static const Candidate *confirm(Runner *runner, const Candidates *list, size_t first) {
    runner_start(runner, (Series){mark_candidate, list, first, list->count});
    const ProgramRun *run = runner_next(runner);
    while (run && !gives_marked_sum(run, list->cells)) {
        run = runner_next(runner);
    }
    runner_stop(runner);
    return run ? &list->items[run->index] : NULL;
}

/* ---- A piece that wraps round an edge ---- */

static void list_wrapped(Candidates *list, bool row_ends) {
    const Board *const board = &list->finding->board;
    for (size_t index = 0; index < ORIENTATION_COUNT; index++) {
        const Orientation *const piece = named_orientation(index);
        for (int64_t top = 1 - (int64_t)box_height(piece); top < board->rows; top++) {
            const int64_t end = top < 0 ? board->cols : 0;
            for (int64_t left = 1 - (int64_t)box_width(piece); left < end; left++) {
                Candidate next = {.site = {piece, top, left}, .row_ends = row_ends && top >= 0};
                if (wrapped_site_cells(board, next.site, next.row_ends, &next.quad)) {
                    consider(list, next);
                }
            }
        }
    }
}

/* The same four cells are often one piece if the left and right edges are joined, and another if
 * each row runs on into the next. To tell which the program does, this counts the pieces that it
 * adds up when they are wrapped in one of those ways. On a 5x6 grid, any piece fits below row 0. */
static size_t count_wrapped(Runner *runner, bool row_ends) {
    size_t count = 0;
    board_set_shape(runner->board, runner->limits.sides, 5, 6);
    for (size_t index = 0; index < ORIENTATION_COUNT; index++) {
        const Orientation *const piece = &orientations[index];
        for (int64_t left = 1 - (int64_t)box_width(piece); left < 0; left++) {
            Quad quad;
            count += wrapped_site_cells(runner->board, (Site){piece, 1, left}, row_ends, &quad) &&
                     adds_up(runner, &quad);
        }
    }
    return count;
}

/* On a small grid, cells at opposite edges are also near each other. So the program must add them
 * up on a larger grid too, and must not once the far ones are moved in from their edge. */
static bool really_wraps(Runner *runner, const Board *failing, const Candidate *candidate) {
    enum { LONG_SIDE = 9 }; /* the parts of a wrapped piece are then too far apart for any window */
    const Site site = candidate->site;
    Board *const board = runner->board;
    board_set_shape(board, runner->limits.sides,
                    site.top < 0 ? MAX(failing->rows, LONG_SIDE) : failing->rows,
                    site.left < 0 ? MAX(failing->cols, LONG_SIDE) : failing->cols);
    Quad quad;
    if (board_size(board) > runner->maker.suite.most_cells ||
        !wrapped_site_cells(board, site, candidate->row_ends, &quad) || !adds_up(runner, &quad)) {
        return false;
    }
    const uint32_t side = site.top < 0 ? board->rows : board->cols;
    const uint32_t length = site.top < 0 ? box_height(site.piece) : box_width(site.piece);
    if (side <= length + 1) {
        return false;
    }
    for (size_t i = 0; i < 4; i++) {
        if (site.top + site.piece->rows[i] < 0) {
            quad.at[i] -= board->cols;
        } else if (site.top >= 0 && site.left + site.piece->cols[i] < site.piece->leftmost) {
            quad.at[i]--;
        }
    }
    return !adds_up(runner, &quad) && !runner_is_spent(runner);
}

static const char *describe_wrapping(const Candidate *candidate) {
    if (candidate->row_ends) {
        return "from the end of one row to the start of the next";
    }
    if (candidate->site.top < 0 && candidate->site.left < 0) {
        return "round the corner, as if opposite edges were joined";
    }
    return candidate->site.top < 0 ? "round the top edge and the bottom, as if they were joined"
                                   : "round the left edge and the right, as if they were joined";
}

static bool explain_wrapping(Runner *runner, Finding *finding, Candidates *list) {
    /* The same cells may be several pieces, each wrapped another way, so a few are tried. */
    enum { MOST_TRIED = 8 };
    const size_t by_edges = count_wrapped(runner, false);
    list_wrapped(list, count_wrapped(runner, true) > by_edges);
    const Candidate *found = NULL;
    for (size_t tried = 0, first = 0; tried < MOST_TRIED && (found = confirm(runner, list, first));
         tried++) {
        if (really_wraps(runner, &finding->board, found)) {
            add_sentence(finding, "It equals piece %s wrapped %s: %s.", found->site.piece->name,
                         describe_wrapping(found), list_quad(&finding->board, &found->quad).text);
            return true;
        }
        first = (size_t)(found - list->items) + 1;
    }
    return false;
}

/* ---- Cells that are not joined ---- */

static void explain_loose_cells(Runner *runner, Finding *finding, Candidates *list) {
    /* Every choice of four cells is summed, and this many cells have 635,376 choices. */
    enum { MOST_CELLS = 64 };
    const size_t size = board_size(&finding->board);
    list->count = 0;
    for (size_t a = 0; a < size && size <= MOST_CELLS; a++) {
        for (size_t b = a + 1; b < size; b++) {
            for (size_t c = b + 1; c < size; c++) {
                for (size_t d = c + 1; d < size; d++) {
                    consider(list, (Candidate){.quad = {{a, b, c, d}}});
                }
            }
        }
    }
    const Candidate *const found = confirm(runner, list, 0);
    if (found) {
        add_sentence(finding, "It adds up four cells that are not joined into a piece: %s.",
                     list_quad(&finding->board, &found->quad).text);
    }
}

/* ---- A cell that counts more than once ---- */

/* Makes one cell of the runner's board high, and all others low. Returns how many times the answer
 * counts the high cell among its four, if that is 2 or more, and otherwise 0. */
static int64_t times_counted(Runner *runner, size_t at, Bounds values) {
    board_fill(runner->board, values.least);
    runner->board->cells[at] = values.greatest;
    const ProgramRun *const run = runner_run(runner);
    for (int64_t times = 2; run && run->answered && times <= 4; times++) {
        if (run->answer == times * values.greatest + (4 - times) * values.least) {
            return times;
        }
    }
    return 0;
}

/* Believes the count only if a second grid with other values agrees. */
static bool explain_repeated_cell(Runner *runner, Finding *finding, size_t at, const char *where) {
    const Bounds cells = runner->limits.cells;
    const int64_t times = times_counted(runner, at, cells);
    const Bounds others = {cells.least + 2, cells.greatest - 5};
    if (times == 0 || times_counted(runner, at, others) != times) {
        return false;
    }
    add_sentence(finding, "With one high cell%s, it counts that cell %" PRId64 " times.", where,
                 times);
    return true;
}

bool explain_high_sums(Runner *runner, Finding *finding) {
    Board *const board = runner->board;
    if (bounds_span(runner->limits.cells) + 1 < MARK_VALUES) {
        return false;
    }
    if (!is_too_low(&finding->run)) {
        board_copy(board, &finding->board);
        size_t peak = 0;
        for (size_t i = 0; i < board_size(board); i++) {
            peak = board->cells[i] > board->cells[peak] ? i : peak;
        }
        const Words where = words_of(", at (%zu,%zu)", peak / board->cols, peak % board->cols);
        if (explain_repeated_cell(runner, finding, peak, where.text)) {
            return true;
        }
        Candidates list = {finding, .cells = runner->limits.cells};
        if (!explain_wrapping(runner, finding, &list)) {
            explain_loose_cells(runner, finding, &list);
        }
    }
    /* Any cell of any orientation can lie on the middle cell of a 7x7 grid. */
    board_set_shape(board, runner->limits.sides, 7, 7);
    const size_t middle = (size_t)(board->rows / 2) * board->cols + board->cols / 2;
    const Words where =
        words_of(" in the middle of a %" PRIu32 "x%" PRIu32 " grid", board->rows, board->cols);
    return explain_repeated_cell(runner, finding, middle, where.text);
}
