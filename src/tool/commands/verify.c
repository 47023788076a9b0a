#include "tool/commands/commands.h"
#include "tool/commands/update.h"
#include "tool/jobs/records.h"
#include "tool/jobs/run.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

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
static const char *open_answer_file(const Job *job, char found[PATH_CAPACITY], InputFile *answers) {
    static const char *const extensions[] = {".ans", ".out"};
    const char *const path = job->file.path;
    for (size_t i = 0; i < COUNT_OF(extensions) && strcmp(path, "-") != 0; i++) {
        struct stat status;
        if (name_sibling(found, path, extensions[i]) && strcmp(found, path) != 0 &&
            (input_open(answers, found, job->entry->named ? ANY_FILE : NO_FIFO, NULL) ||
             answers->error_number != ENOENT || lstat(found, &status) == 0)) {
            return found;
        }
    }
    *answers = (InputFile){.fd = -1};
    return NULL;
}

static void verify_file(Job *job) {
    if (job->file.failure.fault.status != TETRO_OK) {
        print_file_record(job, "error", &job->file.failure);
        return;
    }
    char found[PATH_CAPACITY];
    SmallFileRoom room;
    Comparer comparer = {.job = job, .status = "error"};
    InputFile *const answers = &comparer.answers_file;
    comparer.answers_path = open_answer_file(job, found, answers);
    const tetro_input contents = input_contents(answers, &room, 0);
    if (answers->failure.fault.status != TETRO_OK) {
        comparer.failure = answers->failure;
    } else if (comparer.answers_path &&
               tetro_answers_new(&contents, &comparer.answers) != TETRO_OK) {
        comparer.failure = failure_of_no_memory(job->file.path);
    } else {
        comparer.status = "ok";
        compare_all(&comparer, &job->file);
    }
    print_file_record(job, comparer.status, &comparer.failure);
    tetro_answers_free(comparer.answers);
    input_close(answers);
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
    const Task task = {verify_file, .answers = READS_ANSWERS, .passed = "ok"};
    return run_files(options, options->update ? &update_task : &task);
}
