#include "tool/commands/commands.h"
#include "tool/io/identity.h"
#include "tool/io/paths.h"
#include "tool/io/progress.h"
#include "tool/stress/finding.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { EXIT_FAILURE_FOUND = 1 };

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

static bool make_round(const void *context, uint64_t index, Board *board) {
    enum { LONGER_SIDES = 4 };
    const Suite *const suite = context;
    const Range sides = suite->limits.sides;
    const int64_t longest = MAX(sides.least, 4) + LONGER_SIDES;
    Random random = {suite->seed ^ (suite->count + index) << 32};
    const int64_t rows = random_between(&random, sides.least, longest);
    board_set_shape(board, sides, rows, random_between(&random, sides.least, longest));
    fill_at_random(board, suite->limits.cells, suite->seed, index);
    return true;
}

/* One run at a time, so that runs which only get in each other's way do not repeat. A run that
 * takes the whole time limit is repeated just once. */
static bool repeats(Runner *runner, const Finding *finding) {
    enum { REPEATS = 8 };
    runner->budget = NO_BUDGET;
    runner->budget.seconds = runner->time_limit * 0.9;
    ProgramRun run;
    for (size_t i = 0; i < REPEATS && runner_run(runner, &finding->board, &run); i++) {
        if (run.verdict != finding->run.verdict) {
            return false;
        }
    }
    return true;
}

/* Finding a hang, repeating it and shrinking it take about ten time limits in all. */
static RunBudget shrinking_budget(const Runner *runner, const ProgramRun *run) {
    return (RunBudget){
        .runs = 6000, .timeouts = 6, .seconds = run->out_of_time ? 7 * runner->time_limit : 120};
}

static void shrink_unless_flaky(Runner *runner, Finding *finding, Board *spare) {
    runner->activity = "shrinking a failure";
    finding->flaky = !repeats(runner, finding);
    if (finding->flaky) {
        return;
    }
    const ProgramRun first_run = finding->run;
    board_copy(spare, &finding->board);
    runner->budget = shrinking_budget(runner, &first_run);
    shrink(runner, finding);
    /* A program that fails often may have repeated by chance. */
    finding->flaky = !finding->run.out_of_time && !repeats(runner, finding);
    if (finding->flaky) {
        finding->run = first_run;
        board_copy(&finding->board, spare);
    }
}

/* Whether the grid has more cells than a square that is so much above the least side. */
static bool is_larger_than(const Runner *runner, const Board *board, int64_t extra_side) {
    const int64_t side = MAX(runner->maker->suite.limits.sides.least, 4) + extra_side;
    return (int64_t)board_size(board) > side * side;
}

/* The suite's tests come in order of size, so a timeout on one that is not small follows hundreds
 * of right answers. Shrinking would spend many time limits to learn only where the program gets
 * slow. One time limit goes to the random rounds instead, since it may be wrong as well. */
static bool find_failure(Runner *runner, uint64_t rounds, Finding *finding) {
    enum { SMALL = 6, MODEST = 16 }; /* by default, 10x10 and 20x20 */
    Suite *const suite = &runner->maker->suite;
    qsort(suite->tests, suite->count, sizeof *suite->tests, compare_tests);
    const Series tests = {suite->count, make_test, NULL, suite};
    const Series random_rounds = {rounds, make_round, NULL, suite};
    if (!runner_find(runner, &tests, &finding->run, &finding->board)) {
        return runner_find(runner, &random_rounds, &finding->run, &finding->board);
    }
    if (finding->run.verdict != VERDICT_TIMEOUT ||
        !is_larger_than(runner, &finding->board, SMALL)) {
        return true;
    }
    /* On a modest grid, a busy machine is as likely a cause as a slow program. */
    if (!is_larger_than(runner, &finding->board, MODEST) && !repeats(runner, finding)) {
        finding->flaky = true;
        return true;
    }
    runner->budget = NO_BUDGET;
    runner->budget.seconds = runner->time_limit;
    finding->only_slow = !runner_find(runner, &random_rounds, &finding->run, &finding->board);
    return true;
}

static void find_counter_example(Runner *runner, uint64_t rounds, Finding *finding, Board *spare) {
    enum { SHOWN_OUTPUT = 200 };
    char activity[48];
    snprintf(activity, sizeof activity, "testing on %" PRIu64 " grids",
             runner->maker->suite.count + rounds);
    runner->activity = activity;
    if (find_failure(runner, rounds, finding)) {
        finding->before_shrinking = (BoardShape){finding->board.rows, finding->board.cols};
        if (!finding->only_slow && !finding->flaky) {
            shrink_unless_flaky(runner, finding, spare);
        }
        printed_trim(&finding->run.output, SHOWN_OUTPUT);
        printed_trim(&finding->run.errors, SIZE_MAX);
        describe_failing_run(runner, finding);
    }
    runner->activity = "";
    progress_hide();
}

/* A program that reads what is not there often fails by chance, so a flaky one has habits too. */
static void explain(Runner *runner, Finding *finding, Board *spare) {
    runner->activity = "explaining a failure";
    runner->budget = NO_BUDGET;
    runner->budget.timeouts = 2;
    const bool is_done = diagnose_habits(runner, finding) || finding->flaky ||
                         finding->run.out_of_time || diagnose_size_limit(runner, finding);
    if (!is_done && finding->run.answered) {
        diagnose_answer(runner, finding, spare);
    }
    progress_hide();
}

/* ---- Saving ---- */

/* A device or a pipe has nothing beside it. */
static bool has_room_beside(const char *path) {
    struct stat status;
    return !names_a_descriptor(path) && strncmp(path, "/dev/std", 8) != 0 &&
           (stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

static bool is_in_use(const Options *options, const char *path) {
    const FileId file = id_of_output(path);
    bool used = same_file(file, id_of_output(NULL));
    for (size_t i = 0; i < options->path_count; i++) {
        used |= same_file(file, id_of_input(options->paths[i]));
    }
    return used;
}

/* Finds out now, and not after the search, if the files cannot be written. Leaves `answer_path`
 * empty if there is to be none. */
static ExitCode prepare_to_save(const Options *options, char answer_path[PATH_CAPACITY]) {
    if (!options->save || !has_room_beside(options->save)) {
        return EXIT_OK;
    }
    if (!name_sibling(answer_path, options->save, ".ans") ||
        same_file(id_of_output(options->save), id_of_output(answer_path))) {
        return usage_error(options, "--save needs a name that leaves room for its .ans beside it");
    }
    if (is_in_use(options, options->save) || is_in_use(options, answer_path)) {
        return usage_error(options, "--save would replace a file of the command, or the report");
    }
    Output output;
    output_open(&output, options->save);
    return output_close(&output, false);
}

static ExitCode save(const Options *options, const Finding *finding, const char *answer_path) {
    const ExitCode saving =
        options->save ? write_board_file(options->save, &finding->board) : EXIT_OK;
    return saving == EXIT_OK && answer_path[0]
               ? write_answer_file(answer_path, finding->run.best.sum)
               : saving;
}

/* ---- The command ---- */

/* Explaining takes hundreds of runs, so the counter-example is saved and printed before that. */
static ExitCode report(const Options *options, Runner *runner, Finding *finding, Board *spare,
                       const char *answer_path) {
    const bool failed = finding->run.verdict != VERDICT_OK;
    const bool is_plain = options->format != FORMAT_JSONL;
    const ExitCode saving = failed ? save(options, finding, answer_path) : EXIT_OK;
    Output output;
    output_open(&output, NULL);
    if (is_plain && failed) {
        print_counter_example(&output, finding);
    } else if (is_plain) {
        output_printf(&output, "ok: no failure in %" PRIu64 " runs\n", runner->runs);
    }
    const size_t printed = strlen(finding->sentences);
    if (output_flush(&output) && failed && !finding->only_slow) {
        explain(runner, finding, spare);
    }
    if (is_plain) {
        output_text(&output, finding->sentences + printed);
    } else {
        print_finding_json(&output, finding, runner->runs);
    }
    const ExitCode printing = output_close(&output, true);
    const ExitCode trouble = MAX(MAX(saving, printing), runner->exit_code);
    return trouble == EXIT_OK && failed ? EXIT_FAILURE_FOUND : trouble;
}

static ExitCode stress(const Options *options, TestMaker *maker, const char *answer_path) {
    const size_t board_bytes = maker->suite.most_cells * sizeof(int32_t);
    Finding finding = {.board.cells = malloc(board_bytes)};
    Board spare = {.cells = malloc(board_bytes)};
    Runner runner;
    if (runner_open(&runner, maker, options)) {
        if (finding.board.cells && spare.cells) {
            find_counter_example(&runner, (uint64_t)options->rounds, &finding, &spare);
        } else {
            runner.exit_code = complain_of_status(TETRO_NO_MEMORY);
        }
    }
    const ExitCode exit_code = runner.exit_code == EXIT_OK
                                   ? report(options, &runner, &finding, &spare, answer_path)
                                   : runner.exit_code;
    runner_close(&runner);
    free(spare.cells);
    free(finding.board.cells);
    return exit_code;
}

int stress_command(const Options *options) {
    const Limits limits = {options->sides, options->cells};
    Fault fault;
    if (options->path_count == 0) {
        return usage_error(options, "stress needs a command to run, after --");
    }
    if (!limits_allow_tests(limits, &fault)) {
        return usage_error(options, fault.message);
    }
    char answer_path[PATH_CAPACITY] = "";
    ExitCode exit_code = prepare_to_save(options, answer_path);
    if (exit_code != EXIT_OK) {
        return exit_code;
    }
    tetro_options solver_options = options->solver;
    solver_options.flags |= TETRO_FIND_PLACE;
    TestMaker maker;
    exit_code = test_maker_open(&maker, limits, options->seed, &solver_options);
    if (exit_code == EXIT_OK) {
        exit_code = stress(options, &maker, answer_path);
    }
    test_maker_close(&maker);
    return exit_code;
}
