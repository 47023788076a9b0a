/* Reads an answer for each result, and words the first difference between them. */
#include "tool/verify/verify.h"

#include <inttypes.h>
#include <string.h>

tetro_answers *start_answers(InputFile *file, tetro_input contents) {
    tetro_answers *answers = NULL;
    if (!has_failed(&file->failure) && tetro_answers_new(&contents, &answers) != TETRO_OK) {
        file->failure = failure_of_no_memory(file->path);
    }
    return answers;
}

const tetro_answer *read_answer(InputFile *file, tetro_answers *answers) {
    const tetro_answer *answer = NULL;
    const tetro_status status = answers ? tetro_answers_next(answers, &answer) : TETRO_OK;
    if (status != TETRO_OK && !has_failed(&file->failure)) {
        file->failure = failure_from_error(file->path, status, tetro_answers_error(answers));
    }
    return answer;
}

static void fail_with_error(Comparer *comparer, const Failure *failure) {
    comparer->status = "error";
    comparer->failure = *failure;
}

void comparer_open(Comparer *comparer, Job *job, Expected expected) {
    memset(comparer, 0, offsetof(Comparer, path)); /* Zeroing the path would slow small tests. */
    comparer->job = job;
    comparer->file.fd = -1;
    comparer->status = "ok";
    if (has_failed(&job->file.failure)) {
        fail_with_error(comparer, &job->file.failure);
        return;
    }
    InputFile *const file = &comparer->file;
    comparer->candidate =
        open_answer_file(job->entry, NO_CANDIDATE, expected, comparer->path, file);
    if (!comparer->candidate) {
        *file = (InputFile){.fd = -1};
        name_new_answer_file(job->entry, comparer->path);
        return;
    }
    comparer->answers = start_answers(file, input_contents(file, 0));
    if (!comparer->answers) {
        fail_with_error(comparer, &file->failure);
    }
}

void comparer_close(Comparer *comparer) {
    tetro_answers_free(comparer->answers);
    input_close(&comparer->file);
}

/* Starts a failure at the latest grid's header. The caller appends the rest of the message. */
static Fault *fail_at_grid(Comparer *comparer, const char *status) {
    const tetro_event *const latest = &comparer->latest_result;
    comparer->status = status;
    comparer->failure = (Failure){.path = comparer->job->file.path, .grid = latest->grid};
    fault_at(&comparer->failure.fault, latest->line, latest->line ? 1 : 0, "the sum is %" PRId64,
             latest->result.sum);
    return &comparer->failure.fault;
}

/* Starts a mismatch at that answer's position in the answer file, with an empty message. */
static Fault *fail_at_answer(Comparer *comparer, const tetro_answer *answer) {
    comparer->status = "mismatch";
    comparer->failure = (Failure){.path = comparer->path};
    fault_at(&comparer->failure.fault, answer->line, answer->column, "%s", "");
    return &comparer->failure.fault;
}

static void compare(Comparer *comparer, int64_t expected) {
    comparer->awaits_answer = false;
    if (expected != comparer->latest_result.result.sum) {
        comparer->mismatches++;
        if (!has_failed(&comparer->failure)) {
            fault_append(fail_at_grid(comparer, "mismatch"), ", but the %s says %" PRId64,
                         comparer->answers ? "answer file" : "recorded answer", expected);
        }
    }
}

static void note_if_missing(Comparer *comparer) {
    if (!comparer->awaits_answer || has_failed(&comparer->failure)) {
        return;
    }
    Fault *const fault = fail_at_grid(comparer, "missing");
    fault_append(fault, ", but the answer is missing: ");
    if (comparer->answers) {
        fault_append(fault, "the answer file ends too soon");
    } else if (needs_partner(comparer->job->entry)) {
        fault_append(fault, "there is no file %s", describe_path(comparer->path).text);
    } else {
        fault_append(fault, "there is no .ans, .out or .sol file of answers, and none is recorded");
    }
}

void compare_event(Comparer *comparer, const tetro_event *event) {
    if (event->kind == TETRO_EVENT_RESULT) {
        note_if_missing(comparer);
        comparer->latest_result = *event;
        comparer->awaits_answer = true;
        const tetro_answer *const answer = read_answer(&comparer->file, comparer->answers);
        if (answer && answer->label >= 0 && (uint64_t)answer->label != event->grid &&
            !has_failed(&comparer->failure)) {
            fault_append(fail_at_answer(comparer, answer),
                         "the answer for grid %" PRIu64 " has the label %" PRId64, event->grid,
                         answer->label);
        }
        if (answer) {
            compare(comparer, answer->value);
        }
    } else if (event->kind == TETRO_EVENT_ANSWER && !comparer->answers &&
               !needs_partner(comparer->job->entry)) {
        /* A judge reads the partner, so a recorded answer is no substitute for one. */
        compare(comparer, event->answer);
    }
}

void finish_comparing(Comparer *comparer, const Failure *solving) {
    InputFile *const file = &comparer->file;
    const tetro_answer *const surplus =
        has_failed(solving) ? NULL : read_answer(file, comparer->answers);
    if (has_failed(&file->failure) && !has_failed(&comparer->job->file.failure)) {
        fail_with_error(comparer, &file->failure);
        return;
    }
    if (has_failed(solving)) {
        fail_with_error(comparer, solving);
        return;
    }
    note_if_missing(comparer);
    if (surplus && !has_failed(&comparer->failure)) {
        const uint64_t grids = comparer->latest_result.grid;
        fault_append(fail_at_answer(comparer, surplus),
                     "there are more answers than the input's %" PRIu64
                     " grid%s, starting with %" PRId64,
                     grids, plural(grids), surplus->value);
    } else if (comparer->mismatches > 1) {
        fault_append(&comparer->failure.fault, "; %" PRIu64 " answers differ in all",
                     comparer->mismatches);
    }
}
