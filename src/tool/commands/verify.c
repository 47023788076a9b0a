/* verify compares each input's answers with those in a file, and verify --update writes that file.
 */
#include "tool/commands/commands.h"
#include "tool/jobs/records.h"
#include "tool/jobs/run.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* Whether opening found nothing at all. A link that leads nowhere is something, so that it fails.
 */
static bool is_absent(const InputFile *file) {
    struct stat status;
    return file->error_number == ENOENT && lstat(file->path, &status) != 0;
}

/* ---- Comparing results with answers ---- */

typedef struct {
    Job *job;
    InputFile *file;        /* of answers; null if there is none */
    tetro_answers *answers; /* the reader of that file */
    tetro_status reading;

    tetro_event latest_result;
    bool awaits_answer;
    uint64_t mismatches;
    const char *status; /* for the input's record */
    Failure failure;    /* the first */
} Comparer;

static void fail_with_error(Comparer *comparer, const Failure *failure) {
    comparer->status = "error";
    comparer->failure = *failure;
}

/* The answers are then those recorded in the input, unless a file is given. */
static Comparer comparer_for(Job *job) {
    return (Comparer){job, .status = "ok"};
}

/* The file may have failed already. The caller frees `answers`. */
static void compare_with_file(Comparer *comparer, InputFile *file, tetro_input contents) {
    comparer->file = file;
    if (has_failed(&file->failure)) {
        fail_with_error(comparer, &file->failure);
    } else if (tetro_answers_new(&contents, &comparer->answers) != TETRO_OK) {
        const Failure failure = failure_of_no_memory(comparer->job->file.path);
        fail_with_error(comparer, &failure);
    }
}

/* Returns the fault to fill in, at the latest grid's header. */
static Fault *fail_at_grid(Comparer *comparer, const char *status) {
    const tetro_event *const latest = &comparer->latest_result;
    comparer->status = status;
    comparer->failure = (Failure){.path = comparer->job->file.path, .grid = latest->grid};
    fault_at(&comparer->failure.fault, latest->line, latest->line ? 1 : 0, "the sum is %" PRId64,
             latest->result.sum);
    return &comparer->failure.fault;
}

/* Returns the fault to fill in, at that answer. */
static Fault *fail_at_answer(Comparer *comparer, const tetro_answer *answer) {
    comparer->status = "mismatch";
    comparer->failure = (Failure){.path = comparer->file->path};
    fault_at(&comparer->failure.fault, answer->line, answer->column, "%s", "");
    return &comparer->failure.fault;
}

static void compare(Comparer *comparer, int64_t expected) {
    comparer->awaits_answer = false;
    if (expected != comparer->latest_result.result.sum) {
        comparer->mismatches++;
        if (!has_failed(&comparer->failure)) {
            fault_append(fail_at_grid(comparer, "mismatch"), ", but the %s says %" PRId64,
                         comparer->file ? "answer file" : "recorded answer", expected);
        }
    }
}

static void note_if_missing(Comparer *comparer) {
    if (!comparer->awaits_answer || has_failed(&comparer->failure)) {
        return;
    }
    const Entry *const input = comparer->job->entry;
    Fault *const fault = fail_at_grid(comparer, "missing");
    fault_append(fault, ", but the answer is missing: ");
    if (comparer->file) {
        fault_append(fault, "the answer file ends too soon");
    } else if (input->has_partner) {
        fault_append(fault, "there is no file %s", describe_path(partner_of(input)).text);
    } else {
        fault_append(fault, "there is no .ans or .out file, and none is recorded");
    }
}

/* Null at the end, or on failure. */
static const tetro_answer *next_answer(Comparer *comparer) {
    const tetro_answer *answer = NULL;
    if (comparer->file) {
        comparer->reading = tetro_answers_next(comparer->answers, &answer);
    }
    return answer;
}

static void compare_event(Comparer *comparer, const tetro_event *event) {
    if (event->kind == TETRO_EVENT_RESULT) {
        note_if_missing(comparer);
        comparer->latest_result = *event;
        comparer->awaits_answer = true;
        const tetro_answer *const answer = next_answer(comparer);
        if (answer && answer->label >= 0 && (uint64_t)answer->label != event->grid &&
            !has_failed(&comparer->failure)) {
            fault_append(fail_at_answer(comparer, answer),
                         "the answer for grid %" PRIu64 " has the label %" PRId64, event->grid,
                         answer->label);
        }
        if (answer) {
            compare(comparer, answer->value);
        }
    } else if (event->kind == TETRO_EVENT_ANSWER && !comparer->file &&
               !comparer->job->entry->has_partner) {
        /* A judge reads the partner, so a recorded answer is no substitute for one. */
        compare(comparer, event->answer);
    }
}

static Failure failure_of_answers(const InputFile *file, const tetro_answers *answers,
                                  tetro_status reading) {
    return has_failed(&file->failure)
               ? file->failure
               : failure_from_error(file->path, reading, tetro_answers_error(answers));
}

/* Takes what input_solve returned. Errors outrank mismatches, which they may have caused. First
 * comes a failure to read or decompress the input, after which nothing in it can be believed. */
static void finish_comparing(Comparer *comparer, const Failure *solving) {
    const tetro_answer *const surplus = has_failed(solving) ? NULL : next_answer(comparer);
    if (comparer->file && !has_failed(&comparer->job->file.failure)) {
        const Failure failure =
            failure_of_answers(comparer->file, comparer->answers, comparer->reading);
        if (has_failed(&failure)) {
            fail_with_error(comparer, &failure);
            return;
        }
    }
    if (has_failed(solving)) {
        fail_with_error(comparer, solving);
        return;
    }
    note_if_missing(comparer);
    if (surplus && !has_failed(&comparer->failure)) {
        const uint64_t grids = comparer->latest_result.grid;
        fault_append(fail_at_answer(comparer, surplus),
                     "there are more answers than the input's %" PRIu64 " grid%s", grids,
                     plural(grids));
    } else if (comparer->mismatches > 1) {
        fault_append(&comparer->failure.fault, "; %" PRIu64 " answers differ in all",
                     comparer->mismatches);
    }
}

/* ---- verify ---- */

/* Returns false if there is none. Otherwise `file` is open or has failed, and must be closed. */
static bool open_answer_file(const Entry *input, char sibling[PATH_CAPACITY], InputFile *file) {
    static const char *const extensions[] = {".ans", ".out"};
    if (input->has_partner) {
        return input_open(file, partner_of(input), ONLY_REGULAR, NULL) || !is_absent(file);
    }
    for (size_t i = 0; i < COUNT_OF(extensions) && strcmp(input->path, "-") != 0; i++) {
        if (name_sibling(sibling, input->path, extensions[i]) &&
            strcmp(sibling, input->path) != 0 &&
            (input_open(file, sibling, input->named ? ANY_FILE : NO_FIFO, NULL) ||
             !is_absent(file))) {
            return true;
        }
    }
    return false;
}

static int verify_event(void *context, const tetro_event *event) {
    Comparer *const comparer = context;
    job_observe(comparer->job, event);
    compare_event(comparer, event);
    return comparer->reading != TETRO_OK;
}

static void verify_file(Job *job) {
    if (has_failed(&job->file.failure)) {
        print_file_record(job, "error", &job->file.failure);
        return;
    }
    char sibling[PATH_CAPACITY];
    InputFile answer_file;
    SmallFileRoom room;
    Comparer comparer = comparer_for(job);
    if (open_answer_file(job->entry, sibling, &answer_file)) {
        compare_with_file(&comparer, &answer_file, input_contents(&answer_file, &room, 0));
    }
    if (!has_failed(&comparer.failure)) {
        const Failure solving = input_solve(&job->file, job->solver, verify_event, &comparer);
        finish_comparing(&comparer, &solving);
    }
    print_file_record(job, comparer.status, &comparer.failure);
    tetro_answers_free(comparer.answers);
    if (comparer.file) {
        input_close(comparer.file);
    }
}

/* ---- Which partners may be replaced ---- */

typedef struct {
    InputFile *file;
    bool after_hash;
    bool has_comment;
} CommentFinder;

/* The reader of answers passes over comments without a word, so they are sought on the way to it. A
 * # starts one unless it starts a label. Zero bytes are the upper halves of UTF-16. */
static ptrdiff_t read_and_find_comments(void *context, void *buffer, size_t capacity,
                                        int may_wait) {
    CommentFinder *const finder = context;
    const ptrdiff_t size = input_read(finder->file, buffer, capacity, may_wait);
    for (ptrdiff_t i = 0; i < size; i++) {
        const char byte = ((const char *)buffer)[i];
        if (byte != '\0') {
            finder->has_comment |= finder->after_hash && (byte < '0' || byte > '9');
            finder->after_hash = byte == '#';
        }
    }
    return size;
}

/* A partner is known only by its name, so it may be any file of the user's. Fails unless it holds
 * nothing but answers, one a line. */
static Failure check_holds_only_answers(InputFile *file) {
    CommentFinder finder = {.file = file};
    const tetro_input input = {.read = read_and_find_comments, .context = &finder};
    tetro_answers *answers = NULL;
    if (tetro_answers_new(&input, &answers) != TETRO_OK) {
        return failure_of_no_memory(file->path);
    }
    const tetro_answer *answer = NULL;
    tetro_status reading = tetro_answers_next(answers, &answer);
    for (uint64_t last_line = 0; answer && answer->line > last_line;) {
        last_line = answer->line;
        reading = tetro_answers_next(answers, &answer);
    }
    Failure failure = failure_of_answers(file, answers, reading);
    if (answer) {
        fault_at(&failure.fault, answer->line, answer->column, "the line has several numbers");
    } else if (finder.has_comment && !has_failed(&failure)) {
        fault_at(&failure.fault, 0, 0, "the file has a comment");
    }
    if (failure.fault.status == TETRO_BAD_DATA) {
        fault_append(&failure.fault, "; only a file of answers, one a line, is replaced");
    }
    tetro_answers_free(answers);
    return failure;
}

/* ---- verify --update ---- */

typedef struct {
    Job *job;
    const char *path; /* of the answer file */
    bool opened;      /* only once there is something to write */
    AtomicFile file;
    Output answers;
    Comparer comparer; /* with the partner or NAME.out, if there is one */
} Updater;

/* For a partner such as 2/out/1.txt, where 2/in is all that exists. */
static int make_directories_for(const char *path) {
    char directory[PATH_CAPACITY];
    if (snprintf(directory, sizeof directory, "%s", path) >= PATH_CAPACITY) {
        return ENAMETOOLONG;
    }
    int error = 0;
    for (char *slash = strchr(directory + 1, '/'); slash && !error;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(directory, 0777) == 0) {
            error = sync_directory_of(directory);
        } else if (errno != EEXIST) {
            error = errno;
        }
        *slash = '/';
    }
    return error;
}

static int write_answers(void *context, const char *bytes, size_t size) {
    Updater *const updater = context;
    if (!updater->opened) {
        int error = atomic_file_open(&updater->file, updater->path, true);
        if (error == ENOENT && updater->job->entry->has_partner) {
            error = make_directories_for(updater->path);
            error = error ? error : atomic_file_open(&updater->file, updater->path, true);
        }
        if (error) {
            return error;
        }
        updater->opened = true;
    }
    return write_all(updater->file.fd, bytes, size);
}

static int update_event(void *context, const tetro_event *event) {
    Updater *const updater = context;
    job_observe(updater->job, event);
    if (event->kind == TETRO_EVENT_RESULT) {
        output_sum(&updater->answers, event->result.sum);
    }
    if (updater->comparer.answers) {
        compare_event(&updater->comparer, event);
    }
    return updater->answers.error;
}

/* Fails if the old answer file must not be replaced. Gives the bytes of a short NAME.ans. Opening a
 * FIFO that nobody named might wait for ever. */
static Failure look_at_old_file(const Updater *updater, SmallFileRoom *room, tetro_input *old) {
    const Entry *const input = updater->job->entry;
    Failure failure = {.path = updater->job->file.path};
    struct stat status;
    if (input->named && stat(updater->path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return failure;
    }
    InputFile file;
    if (!input_open(&file, updater->path, input->has_partner ? ONLY_REGULAR : NO_FIFO, NULL)) {
        /* A partner that cannot be read may hold anything, but a NAME.ans need only be writable. */
        if (file.fd >= 0 || (input->has_partner && file.error_number != ENOENT)) {
            failure = file.failure;
        }
    } else if (same_file(file.id, updater->job->file.id)) {
        fault_at(&failure.fault, 0, 0, "its answers would replace it");
    } else if (input->has_partner) {
        failure = check_holds_only_answers(&file);
    } else if (file.regular) {
        const tetro_input contents = input_contents(&file, room, 0);
        if (!contents.read && !has_failed(&file.failure)) {
            *old = contents;
        }
    }
    input_close(&file);
    return failure;
}

typedef enum { NOT_COMPARED, AGREES, DISAGREES } Agreement;

/* Solves the input into `answers`, and compares those with any regular file at `path`. */
static Failure solve_and_compare(Updater *updater, const char *path, Agreement *agreement) {
    Job *const job = updater->job;
    Comparer *const comparer = &updater->comparer;
    *comparer = comparer_for(job);
    InputFile file;
    if (input_open(&file, path, ONLY_REGULAR, NULL) && !same_file(file.id, job->file.id)) {
        compare_with_file(comparer, &file, input_stream(&file));
    }
    output_open_sink(&updater->answers, write_answers, updater);
    const Failure failure = input_solve(&job->file, job->solver, update_event, updater);
    *agreement = NOT_COMPARED;
    if (comparer->answers) {
        finish_comparing(comparer, &failure);
        *agreement = has_failed(&comparer->failure) ? DISAGREES : AGREES;
        tetro_answers_free(comparer->answers);
    }
    input_close(&file);
    comparer->file = NULL;
    return failure;
}

/* From now on verify reads NAME.ans and passes, while a judge may go on reading NAME.out. */
static void warn_of_disagreement(const Updater *updater, const char *out_path) {
    if (same_file(id_of_name(out_path), id_of_name(updater->path))) {
        return; /* One is a link to the other, so both get the new answers. */
    }
    char message[2 * sizeof(Description) + 100];
    snprintf(message, sizeof message,
             "%s: warning: this file disagrees with %s, and is not updated",
             describe_path(out_path).text, describe_path(updater->path).text);
    ticket_say(updater->job->ticket, message);
}

/* `other_path` is the file that a judge may read: the partner itself, or NAME.out. */
static Failure update(Updater *updater, const char *other_path) {
    Job *const job = updater->job;
    Output *const answers = &updater->answers;
    SmallFileRoom room;
    tetro_input old = {0};
    Failure failure = look_at_old_file(updater, &room, &old);
    if (has_failed(&failure)) {
        return failure;
    }
    Agreement agreement;
    failure = solve_and_compare(updater, other_path, &agreement);
    /* A partner with the right answers keeps its spelling, such as the labels that its judge wants.
     */
    const bool already_right =
        job->entry->has_partner ? agreement == AGREES
                                : old.data && answers->drained == 0 && old.size == answers->size &&
                                      memcmp(old.data, answers->bytes, old.size) == 0;
    if (!has_failed(&failure) && !already_right && output_flush(answers)) {
        answers->error = atomic_file_stage(&updater->file, &job->staged);
    } else if (updater->opened) {
        atomic_file_close(&updater->file, false);
    }
    if (answers->error) {
        return failure_from_errno(updater->path, "write", answers->error);
    }
    if (!has_failed(&failure) && !job->entry->has_partner && agreement == DISAGREES) {
        warn_of_disagreement(updater, other_path);
    }
    return failure;
}

static void report_update(Job *job, const Failure *failure) {
    print_file_record(job, has_failed(failure) ? "error" : "updated", failure);
}

static void update_file(Job *job) {
    const Entry *const input = job->entry;
    char ans_path[PATH_CAPACITY];
    char out_path[PATH_CAPACITY];
    Updater updater; /* not zeroed: most of it is buffers that are never touched */
    updater.job = job;
    updater.path = input->has_partner ? partner_of(input) : ans_path;
    updater.opened = false;
    Failure failure;
    if (has_failed(&job->file.failure)) {
        failure = job->file.failure;
    } else if (input->has_partner) {
        failure = update(&updater, partner_of(input));
    } else if (name_sibling(ans_path, input->path, ".ans") &&
               name_sibling(out_path, input->path, ".out")) {
        failure = update(&updater, out_path);
    } else {
        failure = failure_from_errno(job->file.path, "write", ENAMETOOLONG);
    }
    if (!job->staged) {
        report_update(job, &failure);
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
    /* One bad grid fails its file, so neither task lets the solver go on. */
    static const Task verifying = {.work = verify_file, .answers = READS_ANSWERS, .passed = "ok"};
    static const Task updating = {.work = update_file,
                                  .answers = WRITES_ANSWERS,
                                  .passed = "updated",
                                  .report_staged = report_update};
    return run_files(options, options->update ? &updating : &verifying);
}
