/* On a shrunk grid many stories fit the numbers, so each sentence here reports runs made for it. */
#include "tool/stress/finding.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* ---- One piece, planted as the only winner ---- */

/* Along a side, a piece is tried at up to so many places: the first, the last and the middle ones.
 */
enum { STOPS = 5, PLACES = STOPS * STOPS };

/* The piece's values. A bad bound can lose a piece with some and not others, and then the
 * orientation is not missing. Each of the four cells has a turn as the weak one. */
typedef enum { HIGH_ON_LOW, JUST_ABOVE, UNEQUAL, ONE_WEAK, STYLE_COUNT = ONE_WEAK + 4 } Style;

enum { FIRST_ROW = 1, LAST_ROW = 2, FIRST_COLUMN = 4, LAST_COLUMN = 8, EDGE_SETS = 16 };

typedef struct {
    Limits limits;
    const Orientation *piece;
    bool stops_when_found;
    uint32_t right;
    uint32_t too_low;
    uint32_t too_high;
    uint32_t right_at[EDGE_SETS]; /* by the edges that the piece touches */
    uint32_t missed_at[EDGE_SETS];
} Sweep;

/* -1 past the last stop. */
static int64_t stop_along(uint32_t side, uint32_t length, uint64_t stop) {
    const int64_t room = (int64_t)side - length;
    if (room < STOPS) {
        return (int64_t)stop <= room ? (int64_t)stop : -1;
    }
    return room * (int64_t)stop / (STOPS - 1);
}

/* The first PLACES are on a square where even a bar can keep off the edges. The rest are on the
 * smallest square, in each style. Squares keep swapped sides out of it. */
enum { SWEEP_ALL = (1 + STYLE_COUNT) * PLACES };

static bool locate(const Sweep *sweep, uint64_t index, Board *board, Site *site) {
    const int64_t side = index < PLACES ? 6 : 4;
    board_set_shape(board, sweep->limits.sides, side, side);
    *site = (Site){sweep->piece,
                   stop_along(board->rows, box_height(sweep->piece), index % PLACES / STOPS),
                   stop_along(board->cols, box_width(sweep->piece), index % STOPS)};
    return site->top >= 0 && site->left >= 0;
}

static bool plant_alone(const void *context, uint64_t index, Board *board) {
    const Sweep *const sweep = context;
    const Range cells = sweep->limits.cells;
    const Style style = (Style)(index / PLACES % STYLE_COUNT);
    Site site;
    Quad quad;
    const int32_t rise = style == UNEQUAL ? 4 : 1;
    if (!locate(sweep, index, board, &site) || !site_cells(board, site, &quad) ||
        range_span(cells) < rise) {
        return false;
    }
    const bool is_steep = style == HIGH_ON_LOW || style >= ONE_WEAK;
    const int32_t low =
        is_steep ? cells.least : nearest_within((Range){cells.least, cells.greatest - rise}, 1);
    board_fill(board, low);
    quad_fill(board, &quad, is_steep ? cells.greatest : low + 1);
    for (size_t i = 0; style == UNEQUAL && i < 4; i++) {
        board->cells[quad.at[i]] += (int32_t)((i + index) % 4);
    }
    if (style >= ONE_WEAK) {
        board->cells[quad.at[style - ONE_WEAK]] = low + 1;
    }
    return true;
}

static bool tally_place(void *context, uint64_t index, const Run *run) {
    Sweep *const sweep = context;
    Board shape;
    Site site;
    locate(sweep, index, &shape, &site);
    const uint32_t edges = (site.top == 0 ? FIRST_ROW : 0U) | (site.left == 0 ? FIRST_COLUMN : 0U) |
                           (site.top + box_height(site.piece) == shape.rows ? LAST_ROW : 0U) |
                           (site.left + box_width(site.piece) == shape.cols ? LAST_COLUMN : 0U);
    const bool right = run->verdict == VERDICT_OK;
    const bool too_low = run->answered && run->answer < run->best.sum;
    sweep->right += right;
    sweep->too_low += too_low;
    sweep->too_high += run->answered && run->answer > run->best.sum;
    sweep->right_at[edges] += right;
    sweep->missed_at[edges] += !right;
    return right && sweep->stops_when_found;
}

static Sweep run_sweep(Runner *runner, size_t orientation, uint64_t count, bool stops_when_found) {
    Sweep sweep = {.limits = runner->maker->suite.limits,
                   .piece = named_orientation(orientation),
                   .stops_when_found = stops_when_found};
    runner_find(runner, &(Series){count, plant_alone, tally_place, &sweep}, NULL, NULL);
    return sweep;
}

/* A program that finds nothing at all has some other fault than a missing orientation. */
static void find_missing(Runner *runner, Finding *finding) {
    uint32_t found = 0;
    uint32_t missing = 0;
    uint32_t tried = 0;
    for (size_t i = 0; i < ORIENTATION_COUNT; i++) {
        const Sweep sweep = run_sweep(runner, i, PLACES, true);
        found |= (uint32_t)(sweep.right > 0) << i;
        tried += sweep.too_low + sweep.too_high;
    }
    char names[ORIENTATION_COUNT * sizeof ", T1"] = "";
    for (size_t i = 0; found && i < ORIENTATION_COUNT; i++) {
        const Sweep sweep = run_sweep(runner, i, found >> i & 1 ? 0 : SWEEP_ALL, true);
        if (sweep.right == 0 && sweep.too_high == 0 && sweep.too_low > 0) {
            const size_t length = strlen(names);
            snprintf(names + length, sizeof names - length, "%s%s", missing ? ", " : "",
                     sweep.piece->name);
            missing |= 1U << i;
        }
    }
    if (runner_is_spent(runner)) {
        return;
    }
    finding->missing = missing;
    if (missing) {
        add_reason(finding,
                   "It never finds %s: wherever one was the only winner, it did not get the sum.",
                   names);
    } else if (!found && tried > 0) {
        add_reason(finding, "It is also wrong on all %" PRIu32 " plain grids with one high piece.",
                   tried);
    }
}

/* Whether the places missed are just those that touch any of these edges, or else all of them. */
static bool explains(const Sweep *sweep, uint32_t edges, bool all_at_once) {
    for (uint32_t touched = 0; touched < EDGE_SETS; touched++) {
        const bool blamed = all_at_once ? (touched & edges) == edges : (touched & edges) != 0;
        if (blamed ? sweep->right_at[touched] : sweep->missed_at[touched]) {
            return false;
        }
    }
    return true;
}

static bool blame_edges(Finding *finding, const Sweep *sweep, uint32_t edges, bool all_at_once) {
    static const char *const names[] = {"the first row", "the last row", "the first column",
                                        "the last column"};
    if (!explains(sweep, edges, all_at_once)) {
        return false;
    }
    char list[96] = "";
    const char *const joint = all_at_once ? " and " : " or ";
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const size_t length = strlen(list);
        if (edges >> i & 1) {
            snprintf(list + length, sizeof list - length, "%s%s", length ? joint : "", names[i]);
        }
    }
    add_reason(finding,
               "Of %" PRIu32 " places where %s stood alone, it misses this piece only at %s.",
               sweep->right + sweep->too_low, sweep->piece->name, list);
    return true;
}

/* Returns false if the place makes no difference. */
static bool diagnose_place(Runner *runner, Finding *finding, size_t orientation) {
    const Sweep sweep = run_sweep(runner, orientation, PLACES, false);
    uint32_t missed = 0;
    for (size_t edges = 0; edges < EDGE_SETS; edges++) {
        missed += sweep.missed_at[edges];
    }
    if (runner_is_spent(runner) || !sweep.right || !missed || missed != sweep.too_low) {
        return false;
    }
    for (uint32_t edges = 1; edges < EDGE_SETS; edges++) {
        if (blame_edges(finding, &sweep, edges, false) ||
            blame_edges(finding, &sweep, edges, true)) {
            return true;
        }
    }
    add_reason(finding, "Of %" PRIu32 " places where %s stood alone, it misses %" PRIu32 ".",
               sweep.right + missed, sweep.piece->name, missed);
    return true;
}

/* ---- The cells round the winner ---- */

static bool is_right_on(Runner *runner, const Board *board) {
    Run run;
    return runner_run(runner, board, &run) && run.verdict == VERDICT_OK;
}

static void diagnose_surroundings(Runner *runner, Finding *finding, Board *spare) {
    const Board *const board = &finding->board;
    const Range cells = runner->maker->suite.limits.cells;
    const Quad winner = result_cells(board, &finding->run.best);
    int32_t lowest = cells.greatest;
    int32_t largest_in_winner = cells.least;
    bool has_larger = false;
    for (size_t i = 0; i < 4; i++) {
        largest_in_winner = MAX(largest_in_winner, board->cells[winner.at[i]]);
    }
    for (size_t i = 0; i < board_size(board); i++) {
        lowest = MIN(lowest, board->cells[i]);
        has_larger |= board->cells[i] > largest_in_winner;
    }
    board_copy(spare, board);
    for (size_t i = 0; i < board_size(board); i++) {
        spare->cells[i] = board->cells[i] > largest_in_winner ? lowest : board->cells[i];
    }
    if (has_larger && is_right_on(runner, spare)) {
        add_reason(finding, "The winner does not hold the largest cell. With the larger cells "
                            "lowered, the answer is right.");
        return;
    }
    for (size_t i = 0; i < board_size(board); i++) {
        spare->cells[i] = quad_has(&winner, i) ? board->cells[i] : lowest;
    }
    if (is_right_on(runner, spare)) {
        add_reason(finding, "With the cells outside the winner lowered, the answer is right.");
        return;
    }
    board_fill(spare, cells.least);
    quad_fill(spare, &winner, cells.greatest);
    Run run;
    if (range_span(cells) == 0 || !runner_run(runner, spare, &run) || !run.answered) {
        return;
    }
    add_reason(finding, "With the winner's cells equal and all others the least, the answer is %s.",
               run.verdict == VERDICT_OK ? "right" : "still wrong");
}

/* ---- Random grids ---- */

enum { POLLED_GRIDS = 16 };

typedef struct {
    Range cells;
    uint32_t rows;
    uint32_t cols;
    int64_t answer;
    uint32_t right;
    uint32_t same_answer;
} Poll;

static bool draw_polled(const void *context, uint64_t index, Board *board) {
    const Poll *const poll = context;
    board->rows = poll->rows;
    board->cols = poll->cols;
    board_generate(board, FAMILY_UNIFORM, poll->cells, &(Random){index}, 0);
    return true;
}

static bool tally_polled(void *context, uint64_t index, const Run *run) {
    Poll *const poll = context;
    (void)index;
    poll->right += run->verdict == VERDICT_OK;
    poll->same_answer += run->answered && run->answer == poll->answer;
    return false;
}

static Poll run_poll(Runner *runner, const Finding *finding, uint32_t rows, uint32_t cols) {
    Poll poll = {runner->maker->suite.limits.cells, rows, cols, .answer = finding->run.answer};
    runner_find(runner, &(Series){POLLED_GRIDS, draw_polled, tally_polled, &poll}, NULL, NULL);
    return poll;
}

/* Returns true if the answer does not seem to depend on the cells at all. */
static bool diagnose_shape(Runner *runner, Finding *finding) {
    const Board *const board = &finding->board;
    const uint32_t side = MAX(MIN(board->rows, board->cols), 2);
    const Poll alike = run_poll(runner, finding, board->rows, board->cols);
    if (alike.same_answer == POLLED_GRIDS && alike.right < POLLED_GRIDS / 2) {
        add_reason(finding, "It gives this same answer for %d random grids of this shape.",
                   POLLED_GRIDS);
        return true;
    }
    if (board->rows != board->cols && alike.right <= POLLED_GRIDS * 3 / 4 &&
        run_poll(runner, finding, side, side).right == POLLED_GRIDS) {
        add_reason(finding,
                   "Of %d random grids it gets all right at %" PRIu32 "x%" PRIu32 ", but %" PRIu32
                   " at %" PRIu32 "x%" PRIu32 ".",
                   POLLED_GRIDS, side, side, alike.right, board->rows, board->cols);
    }
    return false;
}

void diagnose(Runner *runner, Finding *finding, Board *spare) {
    const Run *const run = &finding->run;
    const bool too_high = run->answer > run->best.sum;
    const size_t orientation = (size_t)tetro_orientation_of(&run->best);
    add_reason(finding, too_high ? "Its answer is higher than any placement."
                                 : "Its answer is lower than the best placement.");
    if ((uint32_t)run->answer == (uint32_t)run->best.sum) {
        add_reason(finding, "It equals the right sum cut to 32 bits.");
    }
    if (run->answer == 0 && too_high) {
        add_reason(finding, "It is 0, and every placement here is below 0.");
    }
    if (diagnose_shape(runner, finding)) {
        return;
    }
    find_missing(runner, finding);
    if (too_high) {
        diagnose_excess(runner, finding, spare);
    } else if (!(finding->missing >> orientation & 1) &&
               !diagnose_place(runner, finding, orientation)) {
        diagnose_surroundings(runner, finding, spare);
    }
}
