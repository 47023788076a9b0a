/* `tetro stress`: runs a solution on many grids until it fails, then shrinks and explains that. */
#include "tool/commands/commands.h"
#include "tool/stress/finding.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_FAILURE_FOUND = 1 };

static Output output; /* too large for a small stack */

/* ---- Looking for a failure ---- */

static size_t test_size(const SuiteTest *test) {
    return (size_t)test->recipe.rows * test->recipe.cols;
}

static int compare_tests(const void *a, const void *b) {
    const SuiteTest *const first = a;
    const SuiteTest *const second = b;
    if (test_size(first) != test_size(second)) {
        return test_size(first) < test_size(second) ? -1 : 1;
    }
    const int by_name = strcmp(first->name, second->name);
    /* Tight limits can give two tests one name. */
    return by_name ? by_name : (int)first->variant - (int)second->variant;
}

static bool make_test(const void *context, uint64_t index, Board *board) {
    const Suite *const suite = context;
    suite_test_board(&suite->tests[index], board);
    return true;
}

static bool make_random(const void *context, uint64_t index, Board *board) {
    enum { EXTRA_SIDE = 4 }; /* small grids are quick to run, and need little shrinking */
    const Suite *const suite = context;
    const Bounds sides = suite->limits.sides;
    const int64_t longest = small_side(suite->limits) + EXTRA_SIDE;
    Random random = {suite->seed ^ (suite->count + index) << 32};
    const int64_t rows = random_between(&random, sides.least, longest);
    board_set_shape(board, sides, rows, random_between(&random, sides.least, longest));
    fill_at_random(board, suite->limits.cells, suite->seed, index);
    return true;
}

/* Whether the failure happens every time. The runs are made one at a time, in case it came from
 * runs that got in each other's way. The budget lets a run that times out be repeated just once. */
static bool is_repeatable(Runner *runner, const Finding *finding) {
    enum { REPEATS = 8 }; /* a program that fails half of the time passes as steady once in 256 */
    runner->budget = UNLIMITED_BUDGET;
    runner->budget.seconds = runner->time_limit * 0.9;
    board_copy(runner->board, &finding->board);
    const ProgramRun *run = NULL;
    for (size_t i = 0; i < REPEATS && (run = runner_run(runner)); i++) {
        if (run->verdict != finding->run.verdict) {
            return false;
        }
    }
    return true;
}

static void shrink_unless_flaky(Runner *runner, Finding *finding) {
    runner->activity = words_of("shrinking a failure");
    finding->flaky = !is_repeatable(runner, finding);
    if (finding->flaky) {
        return;
    }
    const ProgramRun original_run = finding->run;
    /* The budget trades a smaller grid against the user's wait. With it, finding a hang, repeating
     * it and shrinking it take about ten time limits in all. */
    const double seconds = original_run.out_of_time ? 7 * runner->time_limit : 120;
    runner->budget = (RunBudget){.runs = 6000, .timeouts = 6, .seconds = seconds};
    shrink(runner, finding);
    /* A program that fails often may have repeated its failure by chance. */
    finding->flaky = !finding->run.out_of_time && !is_repeatable(runner, finding);
    if (finding->flaky) {
        finding->run = original_run;
        board_copy(&finding->board, &finding->original);
    }
}

/* Whether the grid has more cells than a square whose side is `extra_side` above the small one. */
static bool is_larger_than(const Runner *runner, const Board *board, size_t extra_side) {
    const size_t side = small_side(runner->limits) + extra_side;
    return board_size(board) > side * side;
}

/* The suite's tests run in order of size, so a timeout on one that is not small follows hundreds
 * of right answers. Shrinking would spend many time limits to learn only where the program gets
 * slow. One time limit goes to the random grids instead, since it may be wrong as well. */
static bool find_failure(Runner *runner, uint64_t rounds, Finding *finding) {
    enum { SMALL = 6, MODEST = 16 }; /* extra sides, which by default make 10x10 and 20x20 */
    Suite *const suite = &runner->maker.suite;
    qsort(suite->tests, suite->count, sizeof *suite->tests, compare_tests);
    const Series tests = {make_test, suite, .end = suite->count};
    const Series random_grids = {make_random, suite, .end = rounds};
    if (!find_in_series(runner, finding, tests, ANY_FAILURE)) {
        return find_in_series(runner, finding, random_grids, ANY_FAILURE);
    }
    if (finding->run.verdict != VERDICT_TIMEOUT ||
        !is_larger_than(runner, &finding->board, SMALL)) {
        return true;
    }
    /* On a modest grid, a busy machine is as likely a cause as a slow program. */
    if (!is_larger_than(runner, &finding->board, MODEST) && !is_repeatable(runner, finding)) {
        finding->flaky = true;
        return true;
    }
    runner->budget = UNLIMITED_BUDGET;
    runner->budget.seconds = runner->time_limit;
    finding->only_slow = !find_in_series(runner, finding, random_grids, ANY_FAILURE);
    return true;
}

static void find_counter_example(Runner *runner, uint64_t rounds, Finding *finding) {
    enum { SHOWN_OUTPUT_BYTES = 200 }; /* enough to recognise, in about three lines */
    runner->activity = words_of("testing on %" PRIu64 " grids", runner->maker.suite.count + rounds);
    if (find_failure(runner, rounds, finding)) {
        board_copy(&finding->original, &finding->board);
        if (!finding->only_slow && !finding->flaky) {
            shrink_unless_flaky(runner, finding);
        }
        printed_trim(&finding->run.output, SHOWN_OUTPUT_BYTES);
        printed_trim(&finding->run.errors, SIZE_MAX);
        describe_failing_run(runner, finding);
    }
    progress_hide();
}

/* A program that reads past the end of its input often fails at random, so even a flaky one is
 * checked for mistakes in reading. Each timeout is a long wait, so the second ends the search. */
static void explain(Runner *runner, Finding *finding) {
    runner->activity = words_of("explaining a failure");
    runner->budget = UNLIMITED_BUDGET;
    runner->budget.timeouts = 2;
    const bool is_done = explain_io_mistakes(runner, finding) || finding->flaky ||
                         finding->run.out_of_time || explain_array_limits(runner, finding);
    if (!is_done && finding->run.answered) {
        explain_wrong_sum(runner, finding);
    }
    progress_hide();
}

/* ---- Saving ---- */

/* Whether a .ans file belongs beside this path. None does beside a device or a pipe. */
static bool can_have_answer_file(const char *path) {
    struct stat status;
    return !names_a_descriptor(path) && strncmp(path, "/dev/std", 8) != 0 &&
           (stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

/* Whether the path is where the report goes, or one of the command's arguments. */
static bool is_in_use(const Options *options, const char *path) {
    const FileId file = id_of_output(path);
    bool used = same_file(file, id_of_output(NULL));
    for (size_t i = 0; i < options->path_count; i++) {
        used |= same_file(file, id_of_input(options->paths[i]));
    }
    return used;
}

/* Checks before the search that the files can be written. Leaves `answer_path` empty if there is to
 * be no answer file. */
static ExitCode prepare_to_save(const Options *options, char answer_path[PATH_CAPACITY]) {
    if (!options->save || !can_have_answer_file(options->save)) {
        return EXIT_OK;
    }
    if (!name_sibling(answer_path, options->save, ".ans") ||
        same_file(id_of_output(options->save), id_of_output(answer_path))) {
        return usage_error(options, "--save needs a name that leaves room for its .ans beside it");
    }
    if (is_in_use(options, options->save) || is_in_use(options, answer_path)) {
        return usage_error(options, "--save would replace a file of the command, or the report");
    }
    output_open(&output, options->save);
    return output_close(&output, false);
}

/* ---- The command ---- */

/* Explaining takes hundreds of runs, so the counter-example is saved and printed before that. */
static ExitCode report(const Options *options, Runner *runner, Finding *finding,
                       const char *answer_path) {
    const bool failed = finding->run.verdict != VERDICT_OK;
    const bool is_plain = options->format != FORMAT_JSONL;
    const ExitCode saving =
        failed && options->save
            ? write_test_files(options->save, &finding->board, answer_path, finding->run.best.sum)
            : EXIT_OK;
    output_open(&output, NULL);
    if (is_plain && failed) {
        print_counter_example(&output, finding);
    } else if (is_plain) {
        output_printf(&output, "ok: no failure in %" PRIu64 " runs\n", runner->started);
    }
    const size_t printed = finding->sentence_count;
    if (output_flush(&output) && failed && !finding->only_slow) {
        explain(runner, finding);
    }
    if (is_plain) {
        print_sentences(&output, finding, printed);
    } else {
        print_finding_json(&output, finding, runner->started);
    }
    const ExitCode printing = output_close(&output, true);
    const ExitCode trouble = MAX(MAX(saving, printing), runner->exit_code);
    return trouble == EXIT_OK && failed ? EXIT_FAILURE_FOUND : trouble;
}

int stress_command(const Options *options) {
    Fault fault;
    if (options->path_count == 0) {
        return usage_error(options, "stress needs a command to run, after --");
    }
    if (!limits_allow_tests(options->limits, &fault)) {
        return usage_error(options, fault.message);
    }
    char answer_path[PATH_CAPACITY] = "";
    ExitCode exit_code = prepare_to_save(options, answer_path);
    if (exit_code != EXIT_OK) {
        return exit_code;
    }
    static Runner runner; /* too large for a small stack */
    runner_open(&runner, options);
    const size_t most_cells = runner.maker.suite.most_cells;
    int32_t *const cells = malloc(2 * most_cells * sizeof *cells);
    exit_code = cells ? runner.exit_code : complain_of_status(TETRO_NO_MEMORY);
    if (cells && exit_code == EXIT_OK) {
        Finding finding = {.board.cells = cells, .original.cells = cells + most_cells};
        find_counter_example(&runner, (uint64_t)options->rounds, &finding);
        exit_code = runner.exit_code == EXIT_OK ? report(options, &runner, &finding, answer_path)
                                                : runner.exit_code;
    }
    free(cells);
    runner_close(&runner);
    return exit_code;
}
