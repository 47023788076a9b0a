#include "tool/commands/commands.h"
#include "tool/io/identity.h"
#include "tool/io/paths.h"
#include "tool/stress/finding.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool make_test_or_round(const void *context, uint64_t index, Board *board) {
    enum { LONGER_SIDES = 4 };
    const Suite *const suite = context;
    if (index < suite->count) {
        suite_test_board(&suite->tests[index], board);
        return true;
    }
    const Range sides = suite->limits.sides;
    const int64_t longest = MAX(sides.least, 4) + LONGER_SIDES;
    Random random = {suite->seed ^ index << 32};
    const int64_t rows = random_between(&random, sides.least, longest);
    board_set_shape(board, sides, rows, random_between(&random, sides.least, longest));
    fill_at_random(board, suite->limits.cells, suite->seed, index - suite->count);
    return true;
}

/* One run at a time, so that runs which only get in each other's way do not repeat. A run that
 * takes the whole time limit is repeated just once. */
static bool repeats(Runner *runner, const Finding *finding) {
    enum { REPEATS = 8 };
    runner->budget = NO_BUDGET;
    runner->budget.seconds = runner->time_limit * 0.9;
    Run run;
    for (size_t i = 0; i < REPEATS && runner_run(runner, &finding->board, &run); i++) {
        if (run.verdict != finding->run.verdict) {
            return false;
        }
    }
    return true;
}

/* Finding a hang, repeating it and shrinking it take about ten time limits in all. */
static Budget shrinking_budget(const Runner *runner, const Run *run) {
    return (Budget){
        .runs = 6000, .timeouts = 6, .seconds = run->out_of_time ? 7 * runner->time_limit : 120};
}

static void investigate(Runner *runner, Finding *finding, Board *spare) {
    runner->activity = "shrinking a failure";
    finding->first_rows = finding->board.rows;
    finding->first_cols = finding->board.cols;
    finding->flaky = !repeats(runner, finding);
    if (finding->flaky) {
        return;
    }
    const Run first_run = finding->run;
    board_copy(spare, &finding->board);
    runner->budget = shrinking_budget(runner, &first_run);
    shrink(runner, finding);
    /* A program that fails often may have repeated by chance. */
    finding->flaky = !finding->run.out_of_time && !repeats(runner, finding);
    if (finding->flaky) {
        finding->run = first_run;
        board_copy(&finding->board, spare);
    } else if (finding->run.answered) {
        runner->activity = "explaining a failure";
        runner->budget = NO_BUDGET;
        runner->budget.timeouts = 2;
        diagnose(runner, finding, spare);
    }
}

static void hunt(Runner *runner, uint64_t rounds, Finding *finding, Board *spare) {
    Suite *const suite = &runner->maker->suite;
    qsort(suite->tests, suite->count, sizeof *suite->tests, compare_tests);
    const Series series = {suite->count + rounds, make_test_or_round, NULL, suite};
    char activity[48];
    snprintf(activity, sizeof activity, "testing on %" PRIu64 " grids", series.count);
    runner->activity = activity;
    if (runner_find(runner, &series, &finding->run, &finding->board)) {
        investigate(runner, finding, spare);
    }
    runner->activity = "";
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

static ExitCode report(const Options *options, const Runner *runner, Finding *finding,
                       const char *answer_path) {
    enum { SHOWN_OUTPUT = 200 };
    const bool failed = finding->run.verdict != VERDICT_OK;
    ExitCode saving = EXIT_OK;
    if (failed && options->save) {
        saving = write_board_file(options->save, &finding->board);
    }
    if (failed && answer_path[0] && saving == EXIT_OK) {
        saving = write_answer_file(answer_path, finding->run.best.sum);
    }
    printed_trim(&finding->run.output, SHOWN_OUTPUT);
    printed_trim(&finding->run.errors, SIZE_MAX);
    Output output;
    output_open(&output, NULL);
    (options->format == FORMAT_JSONL ? print_finding_json : print_finding)(&output, finding,
                                                                           runner);
    const ExitCode printing = output_close(&output, true);
    const ExitCode trouble = MAX(saving, printing);
    return trouble == EXIT_OK && failed ? EXIT_FAILURE_FOUND : trouble;
}

/* ---- The command ---- */

static ExitCode stress(const Options *options, TestMaker *maker, const char *answer_path) {
    const size_t board_bytes = maker->suite.most_cells * sizeof(int32_t);
    Finding finding = {.board.cells = malloc(board_bytes)};
    Board spare = {.cells = malloc(board_bytes)};
    char **const command = calloc(options->path_count + 1, sizeof *command);
    Runner runner = {.maker = maker,
                     .command = command,
                     .time_limit = options->time_limit,
                     .jobs = tetro_solver_threads(maker->solver),
                     .shows_progress = !options->quiet && isatty(STDERR_FILENO),
                     .budget = NO_BUDGET};
    if (!finding.board.cells || !spare.cells || !command) {
        runner.exit_code = complain_of_status(TETRO_NO_MEMORY);
    } else if (runner_open(&runner)) {
        memcpy(command, options->paths, options->path_count * sizeof *command);
        hunt(&runner, (uint64_t)options->rounds, &finding, &spare);
        runner_close(&runner);
    }
    const ExitCode exit_code = runner.exit_code == EXIT_OK
                                   ? report(options, &runner, &finding, answer_path)
                                   : runner.exit_code;
    free(command);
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
