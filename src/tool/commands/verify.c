#include "tool/commands/commands.h"
#include "tool/io/identity.h"
#include "tool/io/records.h"
#include "tool/io/run.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* ---- Comparing ---- */

typedef struct {
    Job *job;
    const char *answers_path; /* null if the answers are those recorded in the input */
    InputFile answers_file;
    tetro_answers *answers;
    tetro_status reading; /* of the answers */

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
    comparer->failure = (Failure){.path = comparer->job->file.path, .grid = latest->grid};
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

/* Null at the end, or on failure. */
static const tetro_answer *next_answer(Comparer *comparer) {
    const tetro_answer *answer = NULL;
    if (comparer->answers) {
        comparer->reading = tetro_answers_next(comparer->answers, &answer);
    }
    return answer;
}

/* Returns the fault to fill in, at that answer. */
static Fault *fail_at_answer(Comparer *comparer, const tetro_answer *answer) {
    comparer->status = "mismatch";
    comparer->failure = (Failure){.path = comparer->answers_path};
    fault_at(&comparer->failure.fault, answer->line, answer->column, "%s", "");
    return &comparer->failure.fault;
}

static int compare_event(void *context, const tetro_event *event) {
    Comparer *const comparer = context;
    job_observe(comparer->job, event);
    if (event->kind == TETRO_EVENT_RESULT) {
        note_if_missing(comparer);
        comparer->latest = *event;
        comparer->awaits_answer = true;
        const tetro_answer *const answer = next_answer(comparer);
        if (answer && answer->label >= 0 && (uint64_t)answer->label != event->grid &&
            !has_failed(comparer)) {
            fault_append(fail_at_answer(comparer, answer),
                         "the answer for grid %" PRIu64 " has the label %" PRId64, event->grid,
                         answer->label);
        }
        if (answer) {
            compare(comparer, answer->value);
        }
    } else if (event->kind == TETRO_EVENT_ANSWER && !comparer->answers_path) {
        compare(comparer, event->answer);
    }
    return comparer->reading != TETRO_OK;
}

static void compare_all(Comparer *comparer, InputFile *file) {
    Failure failure = input_solve(file, comparer->job->solver, compare_event, comparer);
    const tetro_answer *const surplus =
        failure.fault.status == TETRO_OK ? next_answer(comparer) : NULL;
    if (comparer->answers_file.failure.fault.status != TETRO_OK) {
        failure = comparer->answers_file.failure;
    } else if (comparer->reading != TETRO_OK) {
        failure = failure_from_error(comparer->answers_path, comparer->reading,
                                     tetro_answers_error(comparer->answers));
    }
    if (failure.fault.status != TETRO_OK) {
        comparer->status = "error";
        comparer->failure = failure;
        return;
    }
    note_if_missing(comparer);
    if (surplus && !has_failed(comparer)) {
        fault_append(fail_at_answer(comparer, surplus),
                     "there are more answers than the input's %" PRIu64 " grid%s",
                     comparer->latest.grid, plural(comparer->latest.grid));
    } else if (comparer->mismatches > 1) {
        fault_append(&comparer->failure.fault, "; %" PRIu64 " answers differ in all",
                     comparer->mismatches);
    }
}

/* Returns `found`, or null if there is none. A link that leads nowhere is one, so that it fails. */
static const char *find_answer_file(const char *path, char found[PATH_CAPACITY]) {
    static const char *const extensions[] = {".ans", ".out"};
    for (size_t i = 0; i < COUNT_OF(extensions) && strcmp(path, "-") != 0; i++) {
        struct stat status;
        if (name_sibling(found, path, extensions[i]) && strcmp(found, path) != 0 &&
            (lstat(found, &status) == 0 || errno != ENOENT)) {
            return found;
        }
    }
    return NULL;
}

static void verify_file(Job *job, InputFile *file) {
    char found[PATH_CAPACITY];
    const char *const answers_path = find_answer_file(file->path, found);
    Comparer comparer = {.job = job, .status = "error", .answers_file = {.fd = -1}};
    const tetro_input stream = input_stream(&comparer.answers_file);
    if (answers_path && !input_open(&comparer.answers_file, answers_path,
                                    file->regular ? NO_FIFO : ANY_FILE, NULL)) {
        comparer.failure = comparer.answers_file.failure;
    } else if (answers_path && tetro_answers_new(&stream, &comparer.answers) != TETRO_OK) {
        comparer.failure = failure_of_no_memory(file->path);
    } else {
        comparer.status = "ok";
        comparer.answers_path = answers_path;
        compare_all(&comparer, file);
    }
    print_file_record(job, comparer.status, &comparer.failure);
    tetro_answers_free(comparer.answers);
    input_close(&comparer.answers_file);
}

/* ---- Updating ---- */

typedef struct {
    Job *job;
    Output answers;
} Updater;

static int write_event(void *context, const tetro_event *event) {
    Updater *const updater = context;
    job_observe(updater->job, event);
    if (event->kind == TETRO_EVENT_RESULT) {
        output_sum(&updater->answers, event->result.sum);
    }
    return updater->answers.error;
}

static Failure write_answers(Job *job, InputFile *file, const char *answers_path) {
    Failure failure = {.path = file->path};
    if (same_file(id_of_input(file->path), id_of_input(answers_path))) {
        fault_at(&failure.fault, 0, 0, "its answers would replace it");
        return failure;
    }
    struct stat status;
    if (file->regular && stat(answers_path, &status) == 0 && S_ISFIFO(status.st_mode)) {
        return failure_from_errno(answers_path, "write", ESPIPE);
    }
    Updater updater;
    updater.job = job;
    if (output_open(&updater.answers, answers_path)) {
        failure = input_solve(file, job->solver, write_event, &updater);
    }
    const Failure closing = output_finish(&updater.answers, failure.fault.status == TETRO_OK);
    return closing.fault.status != TETRO_OK ? closing : failure;
}

static void update_file(Job *job, InputFile *file) {
    char answers_path[PATH_CAPACITY];
    const Failure failure = name_sibling(answers_path, file->path, ".ans")
                                ? write_answers(job, file, answers_path)
                                : failure_from_errno(file->path, "write", ENAMETOOLONG);
    print_file_record(job, failure.fault.status == TETRO_OK ? "updated" : "error", &failure);
}

static void work_on_file(Job *job) {
    if (job->file.failure.fault.status != TETRO_OK) {
        print_file_record(job, "error", &job->file.failure);
    } else {
        (job->options->update ? update_file : verify_file)(job, &job->file);
    }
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
    /* One bad grid fails its file, so the solver never goes on. */
    const Task task = {work_on_file, 0, options->update ? WRITES_ANSWERS : READS_ANSWERS,
                       options->update ? "updated" : "ok"};
    return run_files(options, &task);
}
