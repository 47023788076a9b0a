#include "cli/commands.h"
#include "cli/records.h"
#include "judge/answers.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Of the path without its last extension. */
static size_t stem_length(const char *path) {
    const char *const slash = strrchr(path, '/');
    const char *const dot = strrchr(slash ? slash : path, '.');
    return dot ? (size_t)(dot - path) : strlen(path);
}

/* The input's path with another extension. Null if memory ran out. */
static char *sibling_path(const char *path, const char *extension) {
    return join_text(path, stem_length(path), extension, "");
}

/* With -o on an answer file, the report would take its place when the run ends. */
static void protect_answers(Run *run, const char *answers_path) {
    const char *const report = run->options->output;
    if (report && answers_path && is_same_file(report, answers_path)) {
        say("%s: the report would replace an answer file", describe_path(report).text);
        run_stop(run, EXIT_USAGE);
    }
}

/* ---- Comparing ---- */

typedef struct {
    Run *run;
    const char *answers_path; /* null if the answers are those recorded in the input */
    InputFile answers_file;
    Answers answers;

    tetro_event latest; /* result */
    bool awaits_answer;
    const char *status;
    Failure failure; /* the first */
    uint64_t mismatches;
} Comparer;

static bool has_failed(const Comparer *comparer) {
    return comparer->failure.fault.status != TETRO_OK;
}

/* Returns the fault to fill in, at the latest grid's header. */
static Fault *fail_at_grid(Comparer *comparer, const char *status) {
    const tetro_event *const latest = &comparer->latest;
    comparer->status = status;
    comparer->failure = (Failure){.path = comparer->run->path, .grid = latest->grid};
    fault_at(&comparer->failure.fault, latest->line, latest->line ? 1 : 0, "the sum is %" PRId64,
             latest->result.sum);
    return &comparer->failure.fault;
}

static void compare(Comparer *comparer, int64_t expected) {
    comparer->awaits_answer = false;
    if (expected != comparer->latest.result.sum) {
        comparer->mismatches++;
        if (!has_failed(comparer)) {
            fault_append(fail_at_grid(comparer, "mismatch"), ", but the %s says %" PRId64,
                         comparer->answers_path ? "answer file" : "recorded answer", expected);
        }
    }
}

static void note_if_missing(Comparer *comparer) {
    if (comparer->awaits_answer && !has_failed(comparer)) {
        fault_append(fail_at_grid(comparer, "missing"), ", but the answer is missing: %s",
                     comparer->answers_path
                         ? "the answer file ends too soon"
                         : "there is no .ans or .out file, and none is recorded");
    }
}

static int compare_event(void *context, const tetro_event *event) {
    Comparer *const comparer = context;
    run_observe(comparer->run, event);
    if (event->kind == TETRO_EVENT_RESULT) {
        note_if_missing(comparer);
        comparer->latest = *event;
        comparer->awaits_answer = true;
        int64_t expected = 0;
        if (comparer->answers_path && answers_next(&comparer->answers, &expected)) {
            compare(comparer, expected);
        }
    } else if (event->kind == TETRO_EVENT_ANSWER && !comparer->answers_path) {
        compare(comparer, event->answer);
    }
    return comparer->answers.fault.status != TETRO_OK;
}

static void compare_all(Comparer *comparer, InputFile *file) {
    Failure failure = input_solve(file, comparer->run->solver, compare_event, comparer);
    int64_t surplus = 0;
    const bool has_surplus = failure.fault.status == TETRO_OK && comparer->answers_path &&
                             answers_next(&comparer->answers, &surplus);
    if (comparer->answers_file.failure.fault.status != TETRO_OK) {
        failure = comparer->answers_file.failure;
    } else if (comparer->answers.fault.status != TETRO_OK) {
        failure = (Failure){.path = comparer->answers_path, .fault = comparer->answers.fault};
    }
    if (failure.fault.status != TETRO_OK) {
        comparer->status = "error";
        comparer->failure = failure;
        return;
    }
    note_if_missing(comparer);
    if (has_surplus && !has_failed(comparer)) {
        comparer->status = "mismatch";
        comparer->failure.path = comparer->answers_path;
        fault_at(&comparer->failure.fault, comparer->answers.line,
                 lexer_column(&comparer->answers.lexer),
                 "there are more answers than the input's %" PRIu64 " grid%s",
                 comparer->latest.grid, plural(comparer->latest.grid));
    } else if (comparer->mismatches > 1) {
        fault_append(&comparer->failure.fault, "; %" PRIu64 " answers differ in all",
                     comparer->mismatches);
    }
}

/* Sets `*found` to a new string, or to null if there is none. Returns false if memory ran out. */
static bool find_answer_file(const char *path, char **found) {
    static const char *const extensions[] = {".ans", ".out"};
    *found = NULL;
    for (size_t i = 0; i < COUNT_OF(extensions) && strcmp(path, "-") != 0; i++) {
        char *const candidate = sibling_path(path, extensions[i]);
        if (!candidate) {
            return false;
        }
        struct stat status;
        if ((lstat(candidate, &status) == 0 || errno != ENOENT) && strcmp(candidate, path) != 0) {
            *found = candidate;
            return true;
        }
        free(candidate);
    }
    return true;
}

static void verify_file(Run *run, InputFile *file) {
    char *answers_path = NULL;
    Comparer comparer = {.run = run, .status = "error", .answers_file = {.fd = -1}};
    if (!find_answer_file(file->path, &answers_path)) {
        comparer.failure = failure_of_no_memory(file->path);
    } else if (answers_path && !input_open(&comparer.answers_file, answers_path, NULL)) {
        comparer.failure = comparer.answers_file.failure;
    } else {
        comparer.status = "ok";
        comparer.answers_path = answers_path;
        answers_start(&comparer.answers,
                      (Source){.read = input_read, .context = &comparer.answers_file});
        compare_all(&comparer, file);
    }
    print_file_record(run, comparer.status, &comparer.failure);
    protect_answers(run, answers_path);
    answers_free(&comparer.answers);
    input_close(&comparer.answers_file);
    free(answers_path);
}

/* ---- Updating ---- */

typedef struct {
    Run *run;
    Output answers;
} Updater;

static int write_event(void *context, const tetro_event *event) {
    Updater *const updater = context;
    run_observe(updater->run, event);
    if (event->kind == TETRO_EVENT_RESULT) {
        output_sum(&updater->answers, event->result.sum);
    }
    return updater->answers.error;
}

static Failure write_answers(Run *run, InputFile *file, const char *answers_path) {
    Failure failure = {.path = file->path};
    if (is_same_file(file->path, answers_path)) {
        fault_at(&failure.fault, 0, 0, "its answers would replace it");
        return failure;
    }
    Updater updater;
    updater.run = run;
    if (output_open(&updater.answers, answers_path)) {
        failure = input_solve(file, run->solver, write_event, &updater);
    }
    const Failure closing = output_finish(&updater.answers, failure.fault.status == TETRO_OK);
    return closing.fault.status != TETRO_OK ? closing : failure;
}

static void update_file(Run *run, InputFile *file) {
    char *const answers_path = sibling_path(file->path, ".ans");
    const Failure failure =
        answers_path ? write_answers(run, file, answers_path) : failure_of_no_memory(file->path);
    print_file_record(run, failure.fault.status == TETRO_OK ? "updated" : "error", &failure);
    protect_answers(run, answers_path);
    free(answers_path);
}

static int compare_stems(const void *a, const void *b) {
    const char *const first = ((const Entry *)a)->path;
    const char *const second = ((const Entry *)b)->path;
    const size_t length = stem_length(first);
    const size_t other_length = stem_length(second);
    return length != other_length ? (length < other_length ? -1 : 1)
                                  : memcmp(first, second, length);
}

/* Inputs such as a.in and a.npy would both write a.ans. Returns false, having said so. */
static bool check_stems_differ(Run *run) {
    const size_t count = run->list.count;
    Entry *const sorted = malloc(count * sizeof *sorted);
    if (!sorted) {
        return run_stop(run, complain_of_status(TETRO_NO_MEMORY));
    }
    memcpy(sorted, entry_at(&run->list, 0), count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_stems);
    for (const Entry *entry = sorted + 1; entry < sorted + count && !run->stopped; entry++) {
        if (compare_stems(entry - 1, entry) == 0 && strcmp(entry[-1].path, entry->path) != 0) {
            say("%s and %s would share one .ans file", describe_path(entry[-1].path).text,
                describe_path(entry->path).text);
            run_stop(run, EXIT_USAGE);
        }
    }
    free(sorted);
    return !run->stopped;
}

int verify_command(const Options *options) {
    if (options->path_count == 0) {
        return usage_error(options, "verify needs a file or a directory");
    }
    for (size_t i = 0; options->update && i < options->path_count; i++) {
        if (strcmp(options->paths[i], "-") == 0) {
            return usage_error(options, "--update has no file name to go by for standard input");
        }
    }
    tetro_options solver = options->solver;
    solver.flags &= ~TETRO_KEEP_GOING; /* one bad grid fails its file */
    Run run;
    if (run_start(&run, options, &solver) && (!options->update || check_stems_differ(&run))) {
        for (InputFile file; run_next_file(&run, &file); input_close(&file)) {
            if (file.failure.fault.status != TETRO_OK) {
                print_file_record(&run, "error", &file.failure);
            } else {
                (options->update ? update_file : verify_file)(&run, &file);
            }
        }
        summarize_files(&run, options->update ? "updated" : "ok");
    }
    return run_finish(&run);
}
