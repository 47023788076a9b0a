/* Causes that lie outside the search for the best piece: how the program reads and prints, and how
 * large its arrays are. */
#include "tool/stress/finding.h"

#include <inttypes.h>

/* ---- Reading and printing ---- */

enum { SURVEYED_GRIDS = 16 };

/* Runs on small random grids of several shapes. */
typedef struct {
    Limits limits;
    uint32_t right;
    uint32_t first_word_right;
    uint32_t last_word_right;
} Survey;

static bool ends_in_the_sum(const ProgramRun *run) {
    return (run->verdict == VERDICT_OK || run->verdict == VERDICT_WRONG) && !run->endless &&
           word_ends_in_sum(&run->output.last_word, run->best.sum);
}

static const char *last_thing(const ProgramRun *run) {
    return word_is_sum(&run->output.last_word, run->best.sum) ? "word" : "number";
}

static bool draw_surveyed(const void *context, uint64_t index, Board *board) {
    const Survey *const survey = context;
    const int64_t side = MAX(survey->limits.sides.least, 4);
    board_set_shape(board, survey->limits.sides, side + (int64_t)index % 3,
                    side + (int64_t)index / 3 % 3);
    board_generate(board, FAMILY_UNIFORM, survey->limits.cells, &(Random){~index}, 0);
    return true;
}

static bool tally_surveyed(void *context, uint64_t index, const ProgramRun *run) {
    Survey *const survey = context;
    (void)index;
    survey->right += run->verdict == VERDICT_OK;
    survey->first_word_right += word_is_sum(&run->output.first_word, run->best.sum);
    survey->last_word_right += ends_in_the_sum(run);
    return run->out_of_time;
}

static Survey run_survey(Runner *runner) {
    Survey survey = {.limits = runner->maker->suite.limits};
    runner_find(runner, &(Series){SURVEYED_GRIDS, draw_surveyed, tally_surveyed, &survey}, NULL,
                NULL);
    return survey;
}

static bool blame_extra_words(Finding *finding, const Survey *survey) {
    const ProgramRun *const run = &finding->run;
    if (run->verdict != VERDICT_WRONG || !ends_in_the_sum(run) ||
        survey->last_word_right < SURVEYED_GRIDS / 2) {
        return false;
    }
    add_sentence(finding,
                 "The last %s is right, here and on %" PRIu32
                 " of %d random grids: the rest may be debug output or a label.",
                 last_thing(run), survey->last_word_right, SURVEYED_GRIDS);
    return true;
}

/* Programs of this habit often print a label too, so only their last word is judged. */
static bool blame_count(Runner *runner, Finding *finding) {
    ProgramRun run;
    Survey survey = {0};
    runner->adds_count = true;
    if (runner_run(runner, &finding->board, &run) && ends_in_the_sum(&run)) {
        survey = run_survey(runner);
    }
    runner->adds_count = false;
    if (survey.last_word_right < SURVEYED_GRIDS / 2) {
        return false;
    }
    const bool is_right = run.verdict == VERDICT_OK;
    add_sentence(finding,
                 "Once a line \"1\" comes first, %s%s is right here and on %" PRIu32
                 " of %d random grids: it reads a count of tests, which this problem has not.",
                 is_right ? "it" : "its last ", is_right ? "" : last_thing(&run),
                 survey.last_word_right, SURVEYED_GRIDS);
    return true;
}

static bool blame_fixed_output(const Evidence *evidence, Finding *finding) {
    const ProgramRun *const run = &finding->run;
    if (evidence->output_varies || !evidence->sum_varies) {
        return false;
    }
    if (!evidence->read_input) {
        add_sentence(finding,
                     "%s may not read standard input, as after freopen or with a file that it "
                     "opens by name.",
                     run->verdict == VERDICT_CRASH
                         ? "It fails in the same way whatever the input: it may fail to start, or"
                         : "Its output is the same whatever the input: it");
    } else if (run->verdict == VERDICT_WRONG) {
        add_sentence(finding,
                     "Its output is the same whatever the input, though it reads from "
                     "standard input%s.",
                     run->output.words == 0 ? ": it may write to a file, as after freopen" : "");
    }
    return true;
}

bool diagnose_habits(Runner *runner, Finding *finding) {
    const ProgramRun *const run = &finding->run;
    /* Each further run of a program that hangs would cost a whole time limit. */
    if (run->out_of_time) {
        return runner->evidence.right_runs == 0 && blame_count(runner, finding);
    }
    const Survey survey = run_survey(runner);
    if (runner->exit_code != EXIT_OK) {
        return false;
    }
    if (blame_extra_words(finding, &survey) ||
        (survey.right < SURVEYED_GRIDS / 4 && blame_count(runner, finding))) {
        return true;
    }
    if (run->verdict == VERDICT_WRONG && run->output.words > 1 &&
        word_is_sum(&run->output.first_word, run->best.sum) &&
        survey.first_word_right >= SURVEYED_GRIDS / 2) {
        add_sentence(finding, "It printed the right sum, and then more.");
        return true;
    }
    return blame_fixed_output(&runner->evidence, finding);
}

/* ---- Arrays that are too small ---- */

/* Grids of one breadth and any length, whose best piece is a bar at the far end. Those are
 * the cells that an array loses first, and a search that is merely careless still finds them. */
typedef struct {
    Range cells;
    bool along_rows; /* the length is the number of rows, and not of columns */
    uint32_t breadth;
    uint32_t length;
} FarEnd;

static BoardShape shape_of(const FarEnd *far_end) {
    if (far_end->along_rows) {
        return (BoardShape){far_end->length, far_end->breadth};
    }
    return (BoardShape){far_end->breadth, far_end->length};
}

/* Each probe has longer lines than the last, which may overfill a buffer. */
enum { FLAT_ON_LEAST, UPRIGHT_ON_MIDDLING, FLAT_ON_NEARLY_AS_HIGH, ALL_HIGH, PROBE_COUNT };

static bool plant_at_far_end(const void *context, uint64_t index, Board *board) {
    const FarEnd *const far_end = context;
    const Range cells = far_end->cells;
    const Orientation *const bar = named_orientation(index == UPRIGHT_ON_MIDDLING);
    board->rows = shape_of(far_end).rows;
    board->cols = shape_of(far_end).cols;
    Site site = {bar, 0, 0};
    if (far_end->along_rows) {
        site.top = (int64_t)board->rows - box_height(bar);
    } else {
        site.left = (int64_t)board->cols - box_width(bar);
    }
    Quad quad;
    if (!site_cells(board, site, &quad)) {
        return false;
    }
    board_fill(board, nearest_within(cells, cells.least + range_span(cells) * (int64_t)index / 2));
    /* High cells in threes, with a lower one after them and a lower row between. */
    for (size_t i = 0; index == FLAT_ON_NEARLY_AS_HIGH && i < board_size(board); i++) {
        const bool is_lower = i / board->cols % 2 == 1 || i % board->cols % 4 == 3;
        board->cells[i] = nearest_within(cells, (int64_t)cells.greatest - is_lower);
    }
    quad_fill(board, &quad, cells.greatest);
    return true;
}

static bool fails_at(Runner *runner, FarEnd far_end, uint32_t length) {
    far_end.length = length;
    return runner_find(runner, &(Series){PROBE_COUNT, plant_at_far_end, NULL, &far_end}, NULL,
                       NULL);
}

static uint32_t greatest_length(const Suite *suite, uint32_t breadth) {
    const size_t side = MIN((size_t)suite->limits.sides.greatest, TETRO_MAX_COLS);
    return (uint32_t)MIN(side, suite->most_cells / breadth);
}

/* Sets the length to the greatest that is right, below `failing`. Returns false if the failures do
 * not start at one length and then go on. */
static bool find_limit(Runner *runner, FarEnd *far_end, uint32_t failing) {
    enum { LARGEST_SQUARE = 32 };
    const Suite *const suite = &runner->maker->suite;
    uint32_t right = (uint32_t)MAX(suite->limits.sides.least, 4);
    if (failing <= right || !fails_at(runner, *far_end, failing) ||
        fails_at(runner, *far_end, right)) {
        return false;
    }
    while (failing - right > 1) {
        const uint32_t middle = right + (failing - right) / 2;
        if (fails_at(runner, *far_end, middle)) {
            failing = middle;
        } else {
            right = middle;
        }
    }
    far_end->length = right;
    if (failing < greatest_length(suite, far_end->breadth) &&
        !fails_at(runner, *far_end, failing + 1)) {
        return false;
    }
    /* A program that mixes up rows and columns has a limit too, but none on squares. */
    FarEnd square = *far_end;
    square.breadth = failing;
    return failing > MIN(LARGEST_SQUARE, greatest_length(suite, failing)) ||
           fails_at(runner, square, failing);
}

static bool blame_limit(const Runner *runner, Finding *finding, const FarEnd *far_end) {
    if (runner_is_spent(runner) || has_failed_within(&runner->evidence, shape_of(far_end))) {
        return false;
    }
    add_sentence(finding,
                 "On grids of %" PRIu32 " %s%s it is right up to %" PRIu32
                 " %s, and fails at %" PRIu32 ": its arrays may be too small.",
                 far_end->breadth, far_end->along_rows ? "column" : "row", plural(far_end->breadth),
                 far_end->length, far_end->along_rows ? "rows" : "columns", far_end->length + 1);
    return true;
}

/* The counter-example's longer side must show a limit. The other side may then have one too. */
bool diagnose_size_limit(Runner *runner, Finding *finding) {
    const Suite *const suite = &runner->maker->suite;
    const Board *const board = &finding->board;
    FarEnd longer = {suite->limits.cells, board->rows > board->cols,
                     .breadth = MIN(board->rows, board->cols)};
    if (!find_limit(runner, &longer, MAX(board->rows, board->cols))) {
        return false;
    }
    FarEnd other = {suite->limits.cells, !longer.along_rows,
                    .breadth = (uint32_t)MAX(suite->limits.sides.least, 4)};
    const bool has_both = find_limit(runner, &other, greatest_length(suite, other.breadth));
    if (!blame_limit(runner, finding, &longer)) {
        return false;
    }
    if (has_both) {
        blame_limit(runner, finding, &other);
    }
    return true;
}
