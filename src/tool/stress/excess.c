/* Why an answer is too high. Four cells whose sum is that answer are only a suspect, until a grid
 * with just those cells high, and all different, gets their sum too. */
#include "tool/stress/finding.h"

#include "tool/io/drawing.h"

#include <inttypes.h>

enum { MOST_SUSPECTS = 150, MARK_VALUES = 16 };

typedef struct {
    Quad quad;
    Site site; /* with no piece, unless the cells are one that is wrapped */
    bool row_ends;
} Suspect;

typedef struct {
    const Board *board;
    int64_t answer;
    Range cells;
    Suspect suspects[MOST_SUSPECTS];
    size_t count;
    size_t found;
} Lineup;

static CellList list_quad(const Board *board, const Quad *quad) {
    tetro_cell cells[4];
    for (size_t i = 0; i < 4; i++) {
        cells[i] = (tetro_cell){(uint32_t)(quad->at[i] / board->cols),
                                (uint32_t)(quad->at[i] % board->cols)};
    }
    return list_cells(cells);
}

/* The values differ, so that a cell which counts twice does not give their sum. */
static void mark(Board *board, const Quad *quad, Range cells) {
    static const int32_t drops[4] = {0, 1, 3, 7};
    board_fill(board, cells.least);
    for (size_t i = 0; i < 4; i++) {
        board->cells[quad->at[i]] = cells.greatest - drops[i];
    }
}

static bool gives_marked_sum(const ProgramRun *run, Range cells) {
    return run->verdict == VERDICT_WRONG && run->answered &&
           run->answer == 4 * (int64_t)cells.greatest - 11;
}

static void consider(Lineup *lineup, Suspect suspect) {
    if (lineup->count < MOST_SUSPECTS && quad_sum(lineup->board, &suspect.quad) == lineup->answer) {
        lineup->suspects[lineup->count++] = suspect;
    }
}

static bool mark_suspect(const void *context, uint64_t index, Board *board) {
    const Lineup *const lineup = context;
    board->rows = lineup->board->rows;
    board->cols = lineup->board->cols;
    mark(board, &lineup->suspects[index].quad, lineup->cells);
    return true;
}

static bool is_culprit(void *context, uint64_t index, const ProgramRun *run) {
    Lineup *const lineup = context;
    lineup->found = (size_t)index;
    return gives_marked_sum(run, lineup->cells);
}

static const Suspect *find_culprit(Runner *runner, Lineup *lineup) {
    const Series series = {lineup->count, mark_suspect, is_culprit, lineup};
    return runner_find(runner, &series, NULL, NULL) ? &lineup->suspects[lineup->found] : NULL;
}

/* ---- A piece that wraps round ---- */

static void line_up_wrapped(Lineup *lineup, bool row_ends) {
    const Board *const board = lineup->board;
    for (size_t index = 0; index < ORIENTATION_COUNT; index++) {
        const Orientation *const piece = named_orientation(index);
        for (int64_t top = 1 - (int64_t)box_height(piece); top < board->rows; top++) {
            const int64_t end = top < 0 ? board->cols : 0;
            for (int64_t left = 1 - (int64_t)box_width(piece); left < end; left++) {
                Suspect suspect = {.site = {piece, top, left}, .row_ends = row_ends && top >= 0};
                if (wrapped_site_cells(board, suspect.site, suspect.row_ends, &suspect.quad)) {
                    consider(lineup, suspect);
                }
            }
        }
    }
}

static bool adds_up(Runner *runner, Board *board, const Quad *quad, Range cells) {
    ProgramRun run;
    mark(board, quad, cells);
    return runner_run(runner, board, &run) && gives_marked_sum(&run, cells);
}

/* Cells at both ends of rows are often one piece if the sides are joined, and another if each row
 * runs into the next. So this counts the pieces that the program adds up in one of those ways. */
static size_t count_wrapped(Runner *runner, bool row_ends, Board *spare) {
    const Limits limits = runner->maker->suite.limits;
    size_t count = 0;
    board_set_shape(spare, limits.sides, 5, 6);
    for (size_t index = 0; index < ORIENTATION_COUNT; index++) {
        const Orientation *const piece = &orientations[index];
        for (int64_t left = 1 - (int64_t)box_width(piece); left < 0; left++) {
            Quad quad;
            count += wrapped_site_cells(spare, (Site){piece, 1, left}, row_ends, &quad) &&
                     adds_up(runner, spare, &quad, limits.cells);
        }
    }
    return count;
}

/* On a small board, cells at opposite edges are also near each other. So the program must add them
 * on a larger board too, and must not once the far ones are moved in from their edge. */
static bool wraps(Runner *runner, const Lineup *lineup, const Suspect *suspect, Board *spare) {
    enum { ROOMY = 9 };
    const Site site = suspect->site;
    const Board *const board = lineup->board;
    board_set_shape(spare, runner->maker->suite.limits.sides,
                    site.top < 0 ? MAX(board->rows, ROOMY) : board->rows,
                    site.left < 0 ? MAX(board->cols, ROOMY) : board->cols);
    Quad quad;
    if (board_size(spare) > runner->maker->suite.most_cells ||
        !wrapped_site_cells(spare, site, suspect->row_ends, &quad) ||
        !adds_up(runner, spare, &quad, lineup->cells)) {
        return false;
    }
    const uint32_t side = site.top < 0 ? spare->rows : spare->cols;
    const uint32_t length = site.top < 0 ? box_height(site.piece) : box_width(site.piece);
    if (side <= length + 1) {
        return false;
    }
    for (size_t i = 0; i < 4; i++) {
        if (site.top + site.piece->rows[i] < 0) {
            quad.at[i] -= spare->cols;
        } else if (site.top >= 0 && site.left + site.piece->cols[i] < site.piece->leftmost) {
            quad.at[i]--;
        }
    }
    return !adds_up(runner, spare, &quad, lineup->cells) && !runner_is_spent(runner);
}

static const char *name_seam(const Suspect *suspect) {
    if (suspect->row_ends) {
        return "from the end of one row to the start of the next";
    }
    if (suspect->site.top < 0 && suspect->site.left < 0) {
        return "round the corner, as if opposite edges were joined";
    }
    return suspect->site.top < 0 ? "round the top edge and the bottom, as if they were joined"
                                 : "round the left edge and the right, as if they were joined";
}

static bool blame_wrapping(Runner *runner, Finding *finding, Lineup *lineup, Board *spare) {
    enum { MOST_TRIED = 8 };
    const size_t by_sides = count_wrapped(runner, false, spare);
    line_up_wrapped(lineup, count_wrapped(runner, true, spare) > by_sides);
    for (size_t tried = 0; tried < MOST_TRIED; tried++) {
        const Suspect *const culprit = find_culprit(runner, lineup);
        if (!culprit) {
            break;
        }
        if (wraps(runner, lineup, culprit, spare)) {
            add_sentence(finding, "It equals piece %s wrapped %s: %s.", culprit->site.piece->name,
                         name_seam(culprit), list_quad(lineup->board, &culprit->quad).text);
            return true;
        }
        /* The same cells may be another piece, wrapped another way. */
        const size_t cleared = lineup->found + 1;
        lineup->count -= cleared;
        for (size_t i = 0; i < lineup->count; i++) {
            lineup->suspects[i] = lineup->suspects[cleared + i];
        }
    }
    return false;
}

/* ---- Cells that are not joined ---- */

static void blame_loose_cells(Runner *runner, Finding *finding, Lineup *lineup) {
    enum { MOST_CELLS = 64 };
    const size_t size = board_size(lineup->board) <= MOST_CELLS ? board_size(lineup->board) : 0;
    lineup->count = 0;
    for (size_t a = 0; a < size; a++) {
        for (size_t b = a + 1; b < size; b++) {
            for (size_t c = b + 1; c < size; c++) {
                for (size_t d = c + 1; d < size; d++) {
                    consider(lineup, (Suspect){.quad = {{a, b, c, d}}});
                }
            }
        }
    }
    const Suspect *const culprit = find_culprit(runner, lineup);
    if (culprit) {
        add_sentence(finding, "It adds up four cells that are not joined into a piece: %s.",
                     list_quad(lineup->board, &culprit->quad).text);
    }
}

/* ---- A cell that counts more than once ---- */

/* How many times the answer holds the one high cell, if the rest of four are low ones; else 0. */
static int64_t times_counted(Runner *runner, Board *board, size_t at, Range values) {
    ProgramRun run;
    board_fill(board, values.least);
    board->cells[at] = values.greatest;
    const bool answered = runner_run(runner, board, &run) && run.answered;
    for (int64_t times = 2; answered && times <= 4; times++) {
        if (run.answer == times * values.greatest + (4 - times) * values.least) {
            return times;
        }
    }
    return 0;
}

/* The same, if a second grid with other values agrees. */
static int64_t times_surely_counted(Runner *runner, Board *board, size_t at) {
    const Range cells = runner->maker->suite.limits.cells;
    const int64_t times = times_counted(runner, board, at, cells);
    const Range others = {cells.least + 2, cells.greatest - 5};
    return times > 0 && times_counted(runner, board, at, others) == times ? times : 0;
}

static bool blame_recounting_here(Runner *runner, Finding *finding, Board *spare) {
    const Board *const board = &finding->board;
    size_t peak = 0;
    for (size_t i = 0; i < board_size(board); i++) {
        peak = board->cells[i] > board->cells[peak] ? i : peak;
    }
    board_copy(spare, board);
    const int64_t times = times_surely_counted(runner, spare, peak);
    if (times > 0) {
        add_sentence(finding,
                     "With one high cell, at (%zu,%zu), it counts that cell %" PRId64 " times.",
                     peak / board->cols, peak % board->cols, times);
    }
    return times > 0;
}

/* In the middle of this grid, any cell of any orientation can lie on the high one. */
static bool blame_recounting_elsewhere(Runner *runner, Finding *finding, Board *spare) {
    board_set_shape(spare, runner->maker->suite.limits.sides, 7, 7);
    const size_t middle = (size_t)(spare->rows / 2) * spare->cols + spare->cols / 2;
    const int64_t times = times_surely_counted(runner, spare, middle);
    if (times > 0) {
        add_sentence(finding,
                     "With one high cell in the middle of a %" PRIu32 "x%" PRIu32
                     " grid, it counts that cell %" PRId64 " times.",
                     spare->rows, spare->cols, times);
    }
    return times > 0;
}

bool diagnose_excess(Runner *runner, Finding *finding, Board *spare) {
    Lineup lineup = {.board = &finding->board,
                     .answer = finding->run.answer,
                     .cells = runner->maker->suite.limits.cells};
    if (range_span(lineup.cells) + 1 < MARK_VALUES) {
        return false;
    }
    if (!is_too_low(&finding->run)) {
        if (blame_recounting_here(runner, finding, spare)) {
            return true;
        }
        if (!blame_wrapping(runner, finding, &lineup, spare)) {
            blame_loose_cells(runner, finding, &lineup);
        }
    }
    return blame_recounting_elsewhere(runner, finding, spare);
}
