#include "tool/verify/updater.h"

#include "tool/jobs/records.h"
#include "tool/verify/comparer.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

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

/* ---- Writing the answers ---- */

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

void report_update(Job *job, const Failure *failure) {
    print_file_record(job, has_failed(failure) ? "error" : "updated", failure);
}

void update_file(Job *job) {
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
