/* Why a number is wrong. On a shrunk grid many stories fit the numbers, so each sentence here
 * reports runs that were made for it, and is held to the evidence of all the others. */
#include "tool/stress/finding.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void add_to_list(char *list, size_t capacity, const char *joint, const char *item) {
    const size_t length = strlen(list);
    snprintf(list + length, capacity - length, "%s%s", length ? joint : "", item);
}

/* ---- One piece, planted as the only winner ---- */

/* Along a side, a piece is tried at the first three places and the last three. */
enum { STOPS = 6, PLACES = STOPS * STOPS };

/* The piece's values. A bad bound can lose a piece with some values and not with others, and then
 * the orientation is not missing. Each of the four cells has a turn as the weak one. */
typedef enum { HIGH_ON_LOW, JUST_ABOVE, UNEQUAL, ONE_WEAK, STYLE_COUNT = ONE_WEAK + 4 } PieceStyle;

/* On the roomy square even a bar can keep off the edges. */
#define ROOMY_SQUARE ((BoardShape){6, 6})
#define SMALL_SQUARE ((BoardShape){4, 4})
#define LARGE_SQUARE ((BoardShape){12, 12})

/* Runs with one orientation, on one shape, at each of some places in each of some styles. */
typedef struct {
    size_t orientation;
    BoardShape shape;
    uint32_t places;
    PieceStyle first_style;
    uint32_t styles;
    const OrientationSet *found; /* the sweep ends once this has the orientation; may be null */
    bool spreads;                /* the places lie evenly over the grid, and not near its edges */
} SweepPlan;

typedef struct {
    uint32_t runs;
    uint32_t right;
    uint32_t too_low;
    PieceStyle low_style;    /* of a run that was too low */
    RegionSet right_regions; /* each of these holds a place where it was right */
} SweepTally;

typedef struct {
    Limits limits;
    SweepPlan plan;
    SweepTally *tally;
} Sweep;

/* Returns -1 for a stop that the side has no room for. */
static int64_t stop_along(const SweepPlan *plan, uint32_t side, uint32_t length, int64_t stop) {
    const int64_t last = (int64_t)side - length;
    if (stop > last) {
        return -1;
    }
    if (plan->spreads) {
        return stop * last / (STOPS - 1);
    }
    return stop < STOPS / 2 ? stop : MAX(stop, last - (STOPS - 1 - stop));
}

static PieceStyle style_at(const SweepPlan *plan, uint64_t index) {
    return (PieceStyle)(plan->first_style + index / plan->places);
}

static Site site_at(const SweepPlan *plan, uint64_t index, uint32_t rows, uint32_t cols) {
    const Orientation *const piece = named_orientation(plan->orientation);
    const int64_t place = (int64_t)(index % plan->places);
    return (Site){piece, stop_along(plan, rows, box_height(piece), place / STOPS),
                  stop_along(plan, cols, box_width(piece), place % STOPS)};
}

static bool plant_alone(const void *context, uint64_t index, Board *board) {
    /* With these drops, no way of counting a cell twice gives the piece's sum. */
    static const int32_t drops[4] = {0, 1, 4, 13};
    enum { SPAN_FOR_DROPS = 32 };
    const Sweep *const sweep = context;
    const Range cells = sweep->limits.cells;
    const PieceStyle style = style_at(&sweep->plan, index);
    const int32_t rise = style == UNEQUAL ? 4 : 1;
    board_set_shape(board, sweep->limits.sides, sweep->plan.shape.rows, sweep->plan.shape.cols);
    Quad quad;
    if (!site_cells(board, site_at(&sweep->plan, index, board->rows, board->cols), &quad) ||
        range_span(cells) < rise) {
        return false;
    }
    const bool is_steep = style == HIGH_ON_LOW || style >= ONE_WEAK;
    const int32_t low =
        is_steep ? cells.least : nearest_within((Range){cells.least, cells.greatest - rise}, 1);
    board_fill(board, low);
    quad_fill(board, &quad, is_steep ? cells.greatest : low + 1);
    for (size_t i = 0; i < 4; i++) {
        if (style == UNEQUAL) {
            board->cells[quad.at[i]] += (int32_t)((i + index) % 4);
        } else if (style == ONE_WEAK + i) {
            board->cells[quad.at[i]] = low + 1;
        } else if (style >= ONE_WEAK && range_span(cells) >= SPAN_FOR_DROPS) {
            board->cells[quad.at[i]] -= drops[i];
        }
    }
    return true;
}

static bool is_found(const SweepPlan *plan) {
    return plan->found && *plan->found >> plan->orientation & 1;
}

static bool tally_place(void *context, uint64_t index, const ProgramRun *run) {
    const Sweep *const sweep = context;
    SweepTally *const tally = sweep->tally;
    tally->runs++;
    if (run->verdict == VERDICT_OK) {
        const Site site = site_at(&sweep->plan, index, run->rows, run->cols);
        tally->right++;
        tally->right_regions |= regions_holding(site, run->rows, run->cols);
    } else if (is_too_low(run)) {
        tally->too_low++;
        tally->low_style = style_at(&sweep->plan, index);
    }
    return is_found(&sweep->plan);
}

static void run_sweep(Runner *runner, SweepPlan plan, SweepTally *tally) {
    Sweep sweep = {runner->maker->suite.limits, plan, tally};
    const uint64_t count = is_found(&plan) ? 0 : (uint64_t)plan.places * plan.styles;
    runner_find(runner, &(Series){count, plant_alone, tally_place, &sweep}, NULL, NULL);
}

/* ---- Orientations that are never found ---- */

/* A sum that is too high may hide whether the piece was tried, but one that is too low proves that
 * it was not. So an orientation is missing if one style is too low at every place, and no run finds
 * it. Sides that are odd, even and unequal give a loop with a wrong step or bound its chance. */
static bool is_missing(Runner *runner, size_t orientation, PieceStyle low_style,
                       const OrientationSet *found) {
    static const BoardShape other_shapes[] = {{5, 5}, {4, 7}, {7, 4}};
    SweepPlan plan = {orientation, ROOMY_SQUARE, PLACES, low_style, 1, found, false};
    SweepTally tally = {0};
    run_sweep(runner, plan, &tally);
    if (tally.runs == 0 || tally.too_low < tally.runs) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(other_shapes); i++) {
        plan.shape = other_shapes[i];
        run_sweep(runner, plan, &tally);
    }
    plan = (SweepPlan){orientation, LARGE_SQUARE, PLACES, low_style, 1, found, true};
    run_sweep(runner, plan, &tally);
    plan = (SweepPlan){orientation, SMALL_SQUARE, PLACES, HIGH_ON_LOW, STYLE_COUNT, found, false};
    run_sweep(runner, plan, &tally);
    return !is_found(&plan);
}

/* The caller takes away those that later runs find. */
static OrientationSet find_missing(Runner *runner, Finding *finding, const OrientationSet *found) {
    SweepTally in_corner[ORIENTATION_COUNT] = {{0}};
    uint32_t corner_runs = 0;
    for (size_t i = 0; i < ORIENTATION_COUNT; i++) {
        run_sweep(runner, (SweepPlan){i, ROOMY_SQUARE, 1, HIGH_ON_LOW, STYLE_COUNT, found, false},
                  &in_corner[i]);
        corner_runs += in_corner[i].runs;
    }
    /* A program that finds nothing at all has some other fault than a missing orientation. */
    if (!runner->evidence.found) {
        if (corner_runs > 0) {
            add_sentence(finding,
                         "It is also wrong on all %" PRIu32 " plain grids with one high piece.",
                         corner_runs);
        }
        return 0;
    }
    OrientationSet missing = 0;
    for (size_t i = 0; i < ORIENTATION_COUNT; i++) {
        if (in_corner[i].too_low > 0 && is_missing(runner, i, in_corner[i].low_style, found)) {
            missing |= 1U << i;
        }
    }
    return missing & ~*found;
}

static void blame_missing(const Evidence *evidence, Finding *finding) {
    char names[ORIENTATION_COUNT * sizeof ", T1"] = "";
    for (int i = 0; i < ORIENTATION_COUNT; i++) {
        if (finding->missing >> i & 1) {
            add_to_list(names, sizeof names, ", ", tetro_orientation_name(i));
        }
    }
    add_sentence(finding, "It never finds %s: wherever one was the only winner, it %s.", names,
                 finding->missing & evidence->found
                     ? "got the sum only if counting a cell twice gives that too"
                     : "did not get the sum");
}

/* ---- Places where the winner's orientation is missed ---- */

/* A piece that spans a short side touches two opposite edges, which a roomy grid cannot show. */
static SweepTally sweep_places(Runner *runner, const Finding *finding, size_t orientation) {
    BoardShape shapes[] = {
        ROOMY_SQUARE, SMALL_SQUARE, {4, 7}, {7, 4}, {finding->board.rows, finding->board.cols}};
    const size_t count = COUNT_OF(shapes) - (board_size(&finding->board) > MOST_EXAMINED_CELLS);
    SweepTally tally = {0};
    for (size_t i = 0; i < count; i++) {
        Board allowed;
        board_set_shape(&allowed, runner->maker->suite.limits.sides, shapes[i].rows,
                        shapes[i].cols);
        shapes[i] = (BoardShape){allowed.rows, allowed.cols};
        bool is_repeat = false;
        for (size_t j = 0; j < i; j++) {
            is_repeat |= shapes[j].rows == allowed.rows && shapes[j].cols == allowed.cols;
        }
        if (!is_repeat) {
            run_sweep(runner,
                      (SweepPlan){orientation, shapes[i], PLACES, HIGH_ON_LOW, 1, NULL, false},
                      &tally);
        }
    }
    return tally;
}

/* Names the first of the regions. Returns false if there is none. */
static bool blame_region(Finding *finding, const SweepTally *tally, const char *verb,
                         RegionSet regions) {
    static const char *const names[] = {"the first row", "the last row", "the first column",
                                        "the last column"};
    size_t index = 0;
    while (index < REGION_COUNT && !(regions >> index & 1)) {
        index++;
    }
    if (index == REGION_COUNT) {
        return false;
    }
    const Region region = region_at(index);
    char list[96] = "";
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (region.edges >> i & 1) {
            add_to_list(list, sizeof list, region.is_corner ? " and " : " or ", names[i]);
        }
    }
    add_sentence(
        finding, "Of %" PRIu32 " places where %s stood alone, it %s this piece only at %s.",
        tally->runs, tetro_orientation_name(tetro_orientation_of(&finding->run.best)), verb, list);
    return true;
}

static RegionSet corners_and_single_edges(void) {
    RegionSet regions = 0;
    for (size_t index = 0; index < REGION_COUNT; index++) {
        const Region region = region_at(index);
        const bool is_single = (region.edges & (region.edges - 1)) == 0;
        regions |= (RegionSet)(region.is_corner || is_single) << index;
    }
    return regions;
}

/* Returns false if the place makes no difference. */
static bool blame_places(const Runner *runner, Finding *finding, const SweepTally *tally) {
    const Evidence *const evidence = &runner->evidence;
    const int orientation = tetro_orientation_of(&finding->run.best);
    if (runner_is_spent(runner) || !tally->right || !tally->too_low ||
        tally->right + tally->too_low != tally->runs) {
        return false;
    }
    const RegionSet with_all_misses = ~evidence->missed_outside[orientation];
    const RegionSet with_all_hits = ~evidence->found_outside[orientation];
    if (!blame_region(finding, tally, "misses", with_all_misses & ~tally->right_regions) &&
        !blame_region(finding, tally, "finds", with_all_hits & corners_and_single_edges())) {
        add_sentence(finding, "Of %" PRIu32 " places where %s stood alone, it misses %" PRIu32 ".",
                     tally->runs, tetro_orientation_name(orientation), tally->too_low);
    }
    return true;
}

/* ---- The cells round the winner ---- */

static bool is_right_on(Runner *runner, const Board *board) {
    ProgramRun run;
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
        add_sentence(finding, "The winner does not hold the largest cell. With the larger cells "
                              "lowered, the answer is right.");
        return;
    }
    for (size_t i = 0; i < board_size(board); i++) {
        spare->cells[i] = quad_has(&winner, i) ? board->cells[i] : lowest;
    }
    if (is_right_on(runner, spare)) {
        add_sentence(finding, "With the cells outside the winner lowered, the answer is right.");
        return;
    }
    board_fill(spare, cells.least);
    quad_fill(spare, &winner, cells.greatest);
    ProgramRun run;
    if (range_span(cells) == 0 || !runner_run(runner, spare, &run) || !run.answered) {
        return;
    }
    add_sentence(finding,
                 "With the winner's cells equal and all others the least, the answer is %s.",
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

static bool tally_polled(void *context, uint64_t index, const ProgramRun *run) {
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
static bool blame_fixed_answer(Finding *finding, const Poll *alike) {
    if (alike->same_answer < POLLED_GRIDS || alike->right >= POLLED_GRIDS / 2) {
        return false;
    }
    add_sentence(finding, "It gives this same answer for %d random grids of this shape.",
                 POLLED_GRIDS);
    return true;
}

static void blame_oblong_shape(Runner *runner, Finding *finding, const Poll *alike) {
    const Board *const board = &finding->board;
    const uint32_t side = MAX(MIN(board->rows, board->cols), 2);
    if (board->rows == board->cols || alike->right > POLLED_GRIDS * 3 / 4 ||
        run_poll(runner, finding, side, side).right < POLLED_GRIDS) {
        return;
    }
    add_sentence(finding,
                 "Of %d random grids it gets all right at %" PRIu32 "x%" PRIu32 ", but %" PRIu32
                 " at %" PRIu32 "x%" PRIu32 ".",
                 POLLED_GRIDS, side, side, alike->right, board->rows, board->cols);
}

/* ---- The order of the experiments ---- */

/* A sentence about all the runs is added only after the last of them. */
void diagnose_answer(Runner *runner, Finding *finding, Board *spare) {
    const ProgramRun *const run = &finding->run;
    const Evidence *const evidence = &runner->evidence;
    const bool too_low = is_too_low(run);
    const size_t orientation = (size_t)tetro_orientation_of(&run->best);
    add_sentence(finding, too_low ? "Its answer is lower than the best placement."
                                  : "Its answer is higher than any placement.");
    if ((uint32_t)run->answer == (uint32_t)run->best.sum) {
        add_sentence(finding, "It equals the right sum cut to 32 bits.");
    }
    if (run->answer == 0 && !too_low) {
        add_sentence(finding, "It is 0, and every placement here is below 0.");
    }
    const Poll alike = run_poll(runner, finding, finding->board.rows, finding->board.cols);
    if (blame_fixed_answer(finding, &alike)) {
        return;
    }
    blame_oblong_shape(runner, finding, &alike);
    const bool recounts = diagnose_excess(runner, finding, spare);
    const OrientationSet *const found = recounts ? &evidence->surely_found : &evidence->found;
    const SweepTally places =
        too_low ? sweep_places(runner, finding, orientation) : (SweepTally){0};
    const OrientationSet missing = find_missing(runner, finding, found);
    /* Where a cell counts twice, a right sum does not show that the piece was found. */
    if (too_low && !(missing >> orientation & 1) &&
        (recounts || !blame_places(runner, finding, &places))) {
        diagnose_surroundings(runner, finding, spare);
    }
    finding->missing = runner_is_spent(runner) ? 0 : missing & ~*found;
    if (finding->missing) {
        blame_missing(evidence, finding);
    }
}
