/* `tetro package`: writes a whole problem for Kattis or DMOJ, with its statement and tests. */
#include "tool/commands/commands.h"
#include "tool/gen/test_files.h"
#include "tool/io/signals.h"
#include "tool/io/words.h"
#include "tool/package/embedded.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- Staging: files go to a temporary directory, and are moved when all are written ---- */

typedef struct {
    char target[PATH_CAPACITY];
    char path[PATH_CAPACITY + 32]; /* the temporary directory */
    bool target_exists;
} Staging;

static int is_real_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* Whether something is there, other than an empty directory. */
static bool is_occupied(const char *path) {
    struct stat status;
    DIR *const directory = opendir(path);
    if (!directory) {
        return lstat(path, &status) == 0;
    }
    const struct dirent *entry = readdir(directory);
    while (entry && !is_real_entry(entry)) {
        entry = readdir(directory);
    }
    const bool occupied = entry;
    closedir(directory);
    return occupied;
}

/* The temporary directory goes beside the target, and is renamed to it. But a target that exists
 * may be a mount point or someone's working directory, so then it goes inside the target. */
static ExitCode staging_open(Staging *staging, const char *target) {
    size_t length = strlen(target);
    while (length > 1 && target[length - 1] == '/') {
        length--;
    }
    if (length >= PATH_CAPACITY) {
        return complain_of_errno(target, "make the directory", ENAMETOOLONG);
    }
    snprintf(staging->target, sizeof staging->target, "%.*s", (int)length, target);
    staging->target_exists = access(target, F_OK) == 0;
    const int parent_length =
        staging->target_exists ? (int)length : directory_length(staging->target);
    snprintf(staging->path, sizeof staging->path, "%.*s", parent_length, target);
    const ExitCode exit_code = make_directories(staging->path);
    if (exit_code != EXIT_OK) {
        return exit_code;
    }
    snprintf(staging->path + parent_length, sizeof staging->path - (size_t)parent_length,
             "%s.tetro-%jd.tmp", staging->target_exists ? "/" : "", (intmax_t)getpid());
    return mkdir(staging->path, 0777) == 0 ? EXIT_OK
                                           : complain_of_errno(target, "make the directory", errno);
}

/* Moves every entry into the parent, or none. Returns 0 or an errno value. */
static int move_entries_up(const char *path) {
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_real_entry, alphasort);
    const int inner = open(path, O_RDONLY | O_CLOEXEC);
    const int outer = openat(inner, "..", O_RDONLY | O_CLOEXEC);
    int moved = 0;
    while (moved < count &&
           renameat(inner, entries[moved]->d_name, outer, entries[moved]->d_name) == 0) {
        moved++;
    }
    const int error = moved == count ? 0 : errno;
    for (int i = 0; i < count; i++) {
        if (error && i < moved) {
            renameat(outer, entries[i]->d_name, inner, entries[i]->d_name);
        }
        free(entries[i]);
    }
    free(entries);
    close(inner);
    close(outer);
    return error;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

static ExitCode staging_close(Staging *staging, bool keep) {
    enum { OPEN_DIRECTORIES = 8 }; /* more than a package is deep */
    int error = 0;
    if (keep && staging->target_exists) {
        error = move_entries_up(staging->path);
    } else if (keep && rename(staging->path, staging->target) != 0) {
        error = errno;
    }
    (void)nftw(staging->path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
    return error ? complain_of_errno(staging->target, "make the directory", error) : EXIT_OK;
}

/* ---- The package ---- */

enum { SAMPLE_COUNT = 2 };

#define SAMPLE_FOLDER "data/sample"
#define SECRET_FOLDER "data/secret"

typedef struct {
    TestMaker maker;
    SuiteTest samples[SAMPLE_COUNT];
    Staging staging;
    char path[PATH_CAPACITY + 128]; /* of what is being written */
    ExitCode exit_code;             /* after a failure, nothing more is written */
} Package;

/* ---- What depends on the options ---- */

/* Small grids of small numbers, which a reader can add up. */
static void plan_samples(Package *package, Limits limits, uint64_t seed) {
    const Bounds starts = {limits.cells.least, limits.cells.greatest - 8};
    const int32_t least = nearest_within(starts, limits.cells.least < 0 ? -4 : 1);
    const uint32_t side = small_side(limits);
    for (uint32_t i = 0; i < SAMPLE_COUNT; i++) {
        SuiteTest *const sample = &package->samples[i];
        *sample = (SuiteTest){.recipe = {FAMILY_UNIFORM, side, side + 1 + i, {least, least + 8}},
                              .trap = TRAP_NEAR_MISS,
                              .variant = i == 0 ? 11 : 4, /* the winners are an L and a T */
                              .random = {seed + i}};
        snprintf(sample->name, sizeof sample->name, "%" PRIu32, i + 1);
    }
}

/* The same options give the same problem, and so the same identifier. */
static Words uuid_of(const Suite *suite) {
    const int32_t bounds[] = {suite->limits.sides.least, suite->limits.sides.greatest,
                              suite->limits.cells.least, suite->limits.cells.greatest};
    Random random = {suite->seed};
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        random.state = random_next(&random) ^ (uint32_t)bounds[i];
    }
    Words uuid = {"xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx"};
    for (char *digit = uuid.text; (digit = strchr(digit, 'x'));) {
        *digit = "0123456789abcdef"[random_below(&random, 16)];
    }
    return uuid;
}

/* Fills in the blanks of an embedded file. embed.sh makes blanks of the validator's limits. */
static void output_filled_in(Output *output, const Suite *suite, const char *text) {
    const struct {
        const char *name;
        Words value;
    } blanks[] = {{"@MIN_SIDE@", words_of("%" PRId32, suite->limits.sides.least)},
                  {"@MAX_SIDE@", words_of("%" PRId32, suite->limits.sides.greatest)},
                  {"@MIN_CELL@", words_of("%" PRId32, suite->limits.cells.least)},
                  {"@MAX_CELL@", words_of("%" PRId32, suite->limits.cells.greatest)},
                  {"@UUID@", uuid_of(suite)}};
    while (*text) {
        for (size_t i = 0; i < COUNT_OF(blanks); i++) {
            if (strncmp(text, blanks[i].name, strlen(blanks[i].name)) == 0) {
                output_text(output, blanks[i].value.text);
                text += strlen(blanks[i].name);
            }
        }
        output_bytes(output, text++, 1); /* every file ends in a newline, and not in a blank */
    }
}

/* ---- Files ---- */

static bool may_continue(const Package *package) {
    return package->exit_code == EXIT_OK && !watch_saw_ending();
}

/* Makes a folder within the package, and leaves its path in `package->path`. */
static bool make_folder(Package *package, const char *folder) {
    if (may_continue(package)) {
        snprintf(package->path, sizeof package->path, "%s/%s", package->staging.path, folder);
        package->exit_code = make_directories(package->path);
    }
    return may_continue(package);
}

typedef void Appendix(Package *package, Output *output);

/* Writes the embedded file of that name, and then whatever `append` adds, unless that is null. */
static void write_file(Package *package, const char *folder, const char *name, Appendix *append) {
    if (!make_folder(package, folder)) {
        return;
    }
    snprintf(package->path, sizeof package->path, "%s/%s/%s", package->staging.path, folder, name);
    static Output output; /* too large for a small stack */
    output_open(&output, package->path);
    for (const EmbeddedFile *file = embedded_files; file->name; file++) {
        if (strcmp(file->name, name) == 0) {
            output_filled_in(&output, &package->maker.suite, file->text);
        }
    }
    if (append) {
        append(package, &output);
    }
    const ExitCode closing = output_close(&output, true);
    package->exit_code = MAX(package->exit_code, closing);
}

static void write_tests(Package *package, const char *folder, const SuiteTest *tests,
                        size_t count) {
    make_folder(package, folder);
    for (size_t i = 0; i < count && may_continue(package); i++) {
        package->exit_code = write_test(&package->maker, package->path, &tests[i]);
    }
}

/* ---- The judges ---- */

/* DMOJ does not show the sample files, so they are part of the statement. */
static void quote_samples(Package *package, Output *output) {
    TestMaker *const maker = &package->maker;
    for (size_t i = 0; i < SAMPLE_COUNT && package->exit_code == EXIT_OK; i++) {
        tetro_result result = {0};
        suite_test_board(&package->samples[i], &maker->board);
        package->exit_code = solve_board(maker, &result);
        output_printf(output, "\n## Sample Input %zu\n\n```\n", i + 1);
        output_board(output, &maker->board);
        output_printf(output, "```\n\n## Sample Output %zu\n\n```\n%" PRId64 "\n```\n", i + 1,
                      result.sum);
    }
}

static void list_batch(Output *output, int points, const char *folder, const SuiteTest *tests,
                       size_t count) {
    output_printf(output, "- points: %d\n  batched:\n", points);
    for (size_t i = 0; i < count; i++) {
        output_printf(output, "  - {in: %s/%s.in, out: %s/%s.ans}\n", folder, tests[i].name, folder,
                      tests[i].name);
    }
}

static void list_cases(Package *package, Output *output) {
    const Suite *const suite = &package->maker.suite;
    list_batch(output, 0, SAMPLE_FOLDER, package->samples, SAMPLE_COUNT);
    list_batch(output, 100, SECRET_FOLDER, suite->tests, suite->count);
}

static void write_contents(Package *package, int32_t judge) {
    const Suite *const suite = &package->maker.suite;
    write_tests(package, SAMPLE_FOLDER, package->samples, SAMPLE_COUNT);
    write_tests(package, SECRET_FOLDER, suite->tests, suite->count);
    if (judge == JUDGE_KATTIS) {
        write_file(package, "problem_statement", "problem.en.tex", NULL);
        write_file(package, "input_validators/validate", "validate.c", NULL);
        write_file(package, "submissions/accepted", "all_orientations.c", NULL);
        write_file(package, "submissions/wrong_answer", "paths_only.c", NULL);
        write_file(package, "submissions/wrong_answer", "best_of_window.c", NULL);
        write_file(package, "submissions/wrong_answer", "greedy.c", NULL);
        write_file(package, ".", "problem.yaml", NULL);
    } else {
        write_file(package, ".", "statement.md", quote_samples);
        write_file(package, ".", "init.yml", list_cases);
    }
}

/* Kattis takes the folder's name for the problem's. */
static void warn_of_name(const char *path) {
    const char *const name = path + directory_length(path);
    if (name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789")] && strcmp(name, ".") != 0) {
        say("warning: Kattis wants only a-z and 0-9 in the folder's name; rename %s",
            describe_path(name).text);
    }
}

static ExitCode write_package(Package *package, const Options *options) {
    const char *const target = options->paths[0];
    /* A signal must wait until the temporary directory has been moved or removed. */
    watch_start(-1);
    package->exit_code = staging_open(&package->staging, target);
    if (package->exit_code == EXIT_OK) {
        write_contents(package, options->judge);
        const ExitCode closing = staging_close(&package->staging, may_continue(package));
        package->exit_code = MAX(package->exit_code, closing);
    }
    watch_end();
    const ExitCode exit_code = watch_saw_ending() ? EXIT_SYSTEM : package->exit_code;
    if (exit_code == EXIT_OK && !options->quiet) {
        say("wrote a problem with %zu tests to %s", package->maker.suite.count + SAMPLE_COUNT,
            describe_path(target).text);
    }
    if (exit_code == EXIT_OK && options->judge == JUDGE_KATTIS) {
        warn_of_name(package->staging.target);
    }
    return exit_code;
}

int package_command(const Options *options) {
    Fault fault;
    if (!was_given(options, "judge")) {
        return usage_error(options, "package needs --judge kattis or --judge dmoj");
    }
    if (options->path_count != 1 || !options->paths[0][0]) {
        return usage_error(options, "package needs one folder to write");
    }
    if (!limits_allow_traps(options->limits, &fault)) {
        return usage_error(options, fault.message);
    }
    if (is_occupied(options->paths[0])) {
        say("%s: this exists, and is not an empty folder", describe_path(options->paths[0]).text);
        return EXIT_USAGE;
    }
    static Package package; /* too large for a small stack */
    plan_samples(&package, options->limits, options->seed);
    ExitCode exit_code =
        test_maker_open(&package.maker, options->limits, options->seed, &options->solver);
    if (exit_code == EXIT_OK) {
        exit_code = write_package(&package, options);
    }
    test_maker_close(&package.maker);
    return exit_code;
}
