/* Explains why a program printed a wrong number. On a shrunk grid, many mistakes would give the
 * same number. So each sentence here reports an experiment that was made to test it, and is left
 * out if any other run contradicts it. */
#include "tool/stress/finding.h"

#include <inttypes.h>

/* ---- Sweeps: one orientation, planted as the only winner at one place after another ---- */

/* Loop bounds go wrong near the edges, so along each side a piece is tried at the first three
 * offsets and the last three. */
enum { OFFSETS = 6, PLACES = OFFSETS * OFFSETS };

/* The values of the piece and of the cells round it. Bad pruning can lose a piece in one style and
 * not in another, and then the orientation is not missing. */
typedef enum {
    HIGH_ON_LOW, /* the greatest value among the least */
    JUST_ABOVE,  /* one more than the other cells */
    UNEQUAL,     /* from one to four more */
    ONE_WEAK,    /* four styles like the first, each with another cell of the piece nearly as low */
    STYLE_COUNT = ONE_WEAK + 4
} PieceStyle;

typedef struct {
    size_t orientation;
    uint32_t places; /* PLACES, or 1 for only the top left corner */
    PieceStyle first_style;
    uint32_t styles;
    const OrientationSet *found; /* the sweep ends once this has the orientation; may be null */
    bool spreads;                /* the places lie evenly over the grid, and not near its edges */
    Bounds cells;                /* set by run_sweep */

    /* The results, added up over every shape that was swept. */
    uint32_t runs;
    uint32_t right;
    uint32_t too_low;
    PieceStyle low_style;    /* of a run that was too low */
    RegionSet right_regions; /* each of these holds a place where the program was right */
} Sweep;

/* Where the nth place along a side starts, or -1 if the side has no room for it. */
static int64_t offset_along(const Sweep *sweep, uint32_t side, uint32_t length, int64_t nth) {
    const int64_t last = (int64_t)side - length;
    if (nth > last) {
        return -1;
    }
    if (sweep->spreads) {
        return nth * last / (OFFSETS - 1);
    }
    return nth < OFFSETS / 2 ? nth : MAX(nth, last - (OFFSETS - 1 - nth));
}

static PieceStyle style_at(const Sweep *sweep, uint64_t index) {
    return (PieceStyle)(sweep->first_style + index / sweep->places);
}

static Site site_at(const Sweep *sweep, uint64_t index, const Board *board) {
    const Orientation *const piece = named_orientation(sweep->orientation);
    const int64_t place = (int64_t)(index % sweep->places);
    return (Site){piece, offset_along(sweep, board->rows, box_height(piece), place / OFFSETS),
                  offset_along(sweep, board->cols, box_width(piece), place % OFFSETS)};
}

static bool plant_alone(const void *context, uint64_t index, Board *board) {
    /* With the high cells this far below the greatest value, no way of counting a cell twice gives
     * the piece's sum. In a span of 32 they stay well above the low cells. */
    static const int32_t drops[4] = {0, 1, 4, 13};
    enum { SPAN_FOR_DROPS = 32 };
    const Sweep *const sweep = context;
    const Bounds cells = sweep->cells;
    const PieceStyle style = style_at(sweep, index);
    const int32_t rise = style == UNEQUAL ? 4 : 1;
    Quad quad;
    if (!site_cells(board, site_at(sweep, index, board), &quad) || bounds_span(cells) < rise) {
        return false;
    }
    const bool is_steep = style == HIGH_ON_LOW || style >= ONE_WEAK;
    const int32_t low =
        is_steep ? cells.least : nearest_within((Bounds){cells.least, cells.greatest - rise}, 1);
    board_fill(board, low);
    quad_fill(board, &quad, is_steep ? cells.greatest : low + 1);
    for (size_t i = 0; i < 4; i++) {
        if (style == UNEQUAL) {
            board->cells[quad.at[i]] += (int32_t)((i + index) % 4);
        } else if (style == ONE_WEAK + i) {
            board->cells[quad.at[i]] = low + 1;
        } else if (style >= ONE_WEAK && bounds_span(cells) >= SPAN_FOR_DROPS) {
            board->cells[quad.at[i]] -= drops[i];
        }
    }
    return true;
}

static bool is_found(const Sweep *sweep) {
    return sweep->found && *sweep->found >> sweep->orientation & 1;
}

/* Sweeps the nearest shape to this that the limits allow. Most sweeps start on a 6x6 grid, the
 * smallest on which a bar can keep off the edges. */
static void run_sweep(Runner *runner, Sweep *sweep, uint32_t rows, uint32_t cols) {
    sweep->cells = runner->limits.cells;
    board_set_shape(runner->board, runner->limits.sides, rows, cols);
    runner_start(runner, (Series){plant_alone, sweep, 0, (uint64_t)sweep->places * sweep->styles});
    for (const ProgramRun *run = NULL; !is_found(sweep) && (run = runner_next(runner));) {
        sweep->runs++;
        if (run->verdict == VERDICT_OK) {
            const Site site = site_at(sweep, run->index, runner->board);
            sweep->right++;
            sweep->right_regions |= regions_holding(site, run->rows, run->cols);
        } else if (is_too_low(run)) {
            sweep->too_low++;
            sweep->low_style = style_at(sweep, run->index);
        }
    }
    runner_stop(runner);
}

/* ---- Orientations that are never found ---- */

/* A sum that is too high may hide whether the piece was tried, but one that is too low proves that
 * it was not. So an orientation is missing if one style is too low at every place, and no run finds
 * it. Odd, even and unequal sides let a loop with a wrong step or end find the piece after all. */
static bool is_missing(Runner *runner, const Sweep *in_corner) {
    Sweep sweep = {in_corner->orientation, PLACES, in_corner->low_style, 1,
                   .found = in_corner->found};
    run_sweep(runner, &sweep, 6, 6);
    if (sweep.runs == 0 || sweep.too_low < sweep.runs) {
        return false;
    }
    run_sweep(runner, &sweep, 5, 5);
    run_sweep(runner, &sweep, 4, 7);
    run_sweep(runner, &sweep, 7, 4);
    sweep.spreads = true;
    run_sweep(runner, &sweep, 12, 12);
    sweep = (Sweep){sweep.orientation, PLACES, HIGH_ON_LOW, STYLE_COUNT, .found = sweep.found};
    run_sweep(runner, &sweep, 4, 4);
    return !is_found(&sweep);
}

/* Later runs may yet find some of the orientations that this returns. */
static OrientationSet find_missing(Runner *runner, Finding *finding, const OrientationSet *found) {
    Sweep in_corner[ORIENTATION_COUNT];
    uint32_t corner_runs = 0;
    for (size_t i = 0; i < ORIENTATION_COUNT; i++) {
        in_corner[i] = (Sweep){i, 1, HIGH_ON_LOW, STYLE_COUNT, .found = found};
        run_sweep(runner, &in_corner[i], 6, 6);
        corner_runs += in_corner[i].runs;
    }
    /* A program that finds nothing at all has some other mistake than a missing orientation. */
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
        if (in_corner[i].too_low > 0 && is_missing(runner, &in_corner[i])) {
            missing |= 1U << i;
        }
    }
    return missing & ~*found;
}

/* ---- Places where the winner's orientation is missed ---- */

/* Sides of 4 are included, because only there can a piece touch two opposite edges. The limits may
 * make two shapes the same, and then the second is skipped. */
static void sweep_places(Runner *runner, const Board *failing, Sweep *sweep) {
    BoardShape shapes[] = {{6, 6}, {4, 4}, {4, 7}, {7, 4}, {failing->rows, failing->cols}};
    const size_t count = COUNT_OF(shapes) - (board_size(failing) > MOST_EXAMINED_CELLS);
    for (size_t i = 0; i < count; i++) {
        board_set_shape(runner->board, runner->limits.sides, shapes[i].rows, shapes[i].cols);
        shapes[i] = (BoardShape){runner->board->rows, runner->board->cols};
        bool is_repeat = false;
        for (size_t j = 0; j < i; j++) {
            is_repeat |= shapes[j].rows == shapes[i].rows && shapes[j].cols == shapes[i].cols;
        }
        if (!is_repeat) {
            run_sweep(runner, sweep, shapes[i].rows, shapes[i].cols);
        }
    }
}

/* Returns false if the place makes no difference. */
static bool explain_places(const Runner *runner, Finding *finding, const Sweep *sweep) {
    static const char *const edge_names[] = {"the first row", "the last row", "the first column",
                                             "the last column"};
    if (runner_is_spent(runner) || !sweep->right || !sweep->too_low ||
        sweep->right + sweep->too_low != sweep->runs) {
        return false;
    }
    /* Look for a region with every miss and no hit, or else a simple one with every hit. */
    const Evidence *const evidence = &runner->evidence;
    const RegionSet missed_only_in =
        ALL_REGIONS & ~evidence->missed_outside[sweep->orientation] & ~sweep->right_regions;
    const RegionSet found_only_in = SIMPLE_REGIONS & ~evidence->found_outside[sweep->orientation];
    const RegionSet regions = missed_only_in ? missed_only_in : found_only_in;
    const char *const name = named_orientation(sweep->orientation)->name;
    if (!regions) {
        add_sentence(finding, "Of %" PRIu32 " places where %s stood alone, it misses %" PRIu32 ".",
                     sweep->runs, name, sweep->too_low);
        return true;
    }
    const Region region = region_at((size_t)__builtin_ctz(regions));
    Words edges = {""};
    for (size_t i = 0; i < COUNT_OF(edge_names); i++) {
        if (region.edges >> i & 1) {
            add_to_list(&edges, region.is_corner ? " and " : " or ", edge_names[i]);
        }
    }
    add_sentence(finding,
                 "Of %" PRIu32 " places where %s stood alone, it %s this piece only at %s.",
                 sweep->runs, name, missed_only_in ? "misses" : "finds", edges.text);
    return true;
}

/* ---- The cells round the winner ---- */

static bool is_right(const ProgramRun *run) {
    return run && run->verdict == VERDICT_OK;
}

/* Makes the winner stand out more and more, until the program finds it. */
static void explain_surroundings(Runner *runner, Finding *finding) {
    Board *const board = runner->board;
    board_copy(board, &finding->board);
    const Bounds cells = runner->limits.cells;
    const Bounds values = board_bounds(board);
    const Quad winner = result_cells(board, &finding->run.best);
    int32_t largest_in_winner = cells.least;
    for (size_t i = 0; i < 4; i++) {
        largest_in_winner = MAX(largest_in_winner, board->cells[winner.at[i]]);
    }
    for (size_t i = 0; i < board_size(board); i++) {
        board->cells[i] = board->cells[i] > largest_in_winner ? values.least : board->cells[i];
    }
    if (values.greatest > largest_in_winner && is_right(runner_run(runner))) {
        add_sentence(finding, "The winner does not hold the largest cell. With the larger cells "
                              "lowered, the answer is right.");
        return;
    }
    for (size_t i = 0; i < board_size(board); i++) {
        board->cells[i] = quad_has(&winner, i) ? board->cells[i] : values.least;
    }
    if (is_right(runner_run(runner))) {
        add_sentence(finding, "With the cells outside the winner lowered, the answer is right.");
        return;
    }
    board_fill(board, cells.least);
    quad_fill(board, &winner, cells.greatest);
    const ProgramRun *const run = bounds_span(cells) > 0 ? runner_run(runner) : NULL;
    if (run && run->answered) {
        add_sentence(finding,
                     "With the winner's cells equal and all others the least, the answer is %s.",
                     is_right(run) ? "right" : "still wrong");
    }
}

/* ---- Random grids of one shape ---- */

/* On how many of RANDOM_GRIDS grids the program was right, and gave the finding's answer. */
typedef struct {
    uint32_t right;
    uint32_t same_answer;
} AnswerTally;

static bool make_uniform(const void *cells, uint64_t index, Board *board) {
    board_generate(board, FAMILY_UNIFORM, *(const Bounds *)cells, &(Random){index}, 0);
    return true;
}

static AnswerTally tally_answers(Runner *runner, const Finding *finding, uint32_t rows,
                                 uint32_t cols) {
    AnswerTally tally = {0};
    board_set_shape(runner->board, runner->limits.sides, rows, cols);
    runner_start(runner, (Series){make_uniform, &runner->limits.cells, .end = RANDOM_GRIDS});
    for (const ProgramRun *run = NULL; (run = runner_next(runner));) {
        tally.right += is_right(run);
        tally.same_answer += run->answered && run->answer == finding->run.answer;
    }
    runner_stop(runner);
    return tally;
}

/* Says if the answer ignores the cells, or is right only on squares. Returns true for the first. */
static bool explain_by_random_grids(Runner *runner, Finding *finding) {
    const uint32_t rows = finding->board.rows;
    const uint32_t cols = finding->board.cols;
    const AnswerTally alike = tally_answers(runner, finding, rows, cols);
    if (alike.same_answer == RANDOM_GRIDS && alike.right < RANDOM_GRIDS / 2) {
        add_sentence(finding, "It gives this same answer for %d random grids of this shape.",
                     RANDOM_GRIDS);
        return true;
    }
    /* With under a quarter wrong, getting all the squares right could well be chance. */
    const uint32_t side = MAX(MIN(rows, cols), 2);
    if (rows != cols && alike.right <= RANDOM_GRIDS * 3 / 4 &&
        tally_answers(runner, finding, side, side).right == RANDOM_GRIDS) {
        add_sentence(finding,
                     "Of %d random grids it gets all right at %" PRIu32 "x%" PRIu32 ", but %" PRIu32
                     " at %" PRIu32 "x%" PRIu32 ".",
                     RANDOM_GRIDS, side, side, alike.right, rows, cols);
    }
    return false;
}

/* ---- The order of the experiments ---- */

/* A sentence about all the runs is added only after the last of them. */
void explain_wrong_sum(Runner *runner, Finding *finding) {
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
    if (explain_by_random_grids(runner, finding)) {
        return;
    }
    /* If the program counts a cell twice, a right sum does not show that it found the piece. */
    const bool repeats_cells = explain_high_sums(runner, finding);
    const OrientationSet *const found = repeats_cells ? &evidence->surely_found : &evidence->found;
    Sweep places = {orientation, PLACES, HIGH_ON_LOW, .styles = 1};
    if (too_low) {
        sweep_places(runner, &finding->board, &places);
    }
    const OrientationSet missing = find_missing(runner, finding, found);
    if (too_low && !(missing >> orientation & 1) &&
        (repeats_cells || !explain_places(runner, finding, &places))) {
        explain_surroundings(runner, finding);
    }
    finding->missing = runner_is_spent(runner) ? 0 : missing & ~*found;
    if (finding->missing) {
        add_sentence(finding, "It never finds %s: wherever one was the only winner, it %s.",
                     list_orientations(finding->missing, ", ").text,
                     finding->missing & evidence->found
                         ? "got the sum only if counting a cell twice gives that too"
                         : "did not get the sum");
    }
}
