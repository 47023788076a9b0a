/* The input is solved once. Its answers are compared with the old answer file as they come, and
 * also buffered for a new one. That is created only when the buffer fills, or the old file has
 * proved wrong. */
#include "tool/verify/verify.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* This holds thousands of answers for each write, and still fits a small stack. */
enum { BUFFER_BYTES = 16 << 10 };

typedef struct {
    Job *job;
    Comparer *old; /* has the answer file's path, and the old file if there is one */
    char *buffer;
    size_t buffered;
    Digest digest;   /* of the new answers */
    Failure writing; /* why they cannot be written, which matters only if the old file fails */
    AtomicFile new_file;
    bool is_open;          /* whether `new_file` is */
    bool replaces_answers; /* whether the old file holds any */
} Updater;

/* ---- Writing ---- */

/* For a partner such as 2/out/1.txt, where 2/in is all that exists. */
static int make_directories_for(char *path) {
    int error = 0;
    for (char *slash = strchr(path + 1, '/'); slash && !error; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) == 0) {
            error = sync_directory_of(path);
        } else if (errno != EEXIST) {
            error = errno;
        }
        *slash = '/';
    }
    return error;
}

static Failure failure_to_write(const Updater *updater, int error) {
    return error ? failure_from_errno(updater->old->path, "write", error) : (Failure){0};
}

static Failure open_new_file(Updater *updater) {
    const InputFile *const input = &updater->job->file;
    char *const path = updater->old->path;
    const Failure failure = path[0] ? check_replaceable(input, path, &updater->replaces_answers)
                                    : failure_from_errno(input->path, "write", ENAMETOOLONG);
    if (has_failed(&failure)) {
        return failure;
    }
    int error = atomic_file_open(&updater->new_file, path, true);
    if (error == ENOENT && needs_partner(updater->job->entry)) {
        error = make_directories_for(path);
        error = error ? error : atomic_file_open(&updater->new_file, path, true);
    }
    updater->is_open = !error;
    return failure_to_write(updater, error);
}

static void write_buffer(Updater *updater) {
    if (!updater->is_open && !has_failed(&updater->writing)) {
        updater->writing = open_new_file(updater);
    }
    if (!has_failed(&updater->writing)) {
        const int error = write_all(updater->new_file.fd, updater->buffer, updater->buffered);
        updater->writing = failure_to_write(updater, error);
    }
    updater->buffered = 0;
}

static void add_answer(Updater *updater, int64_t sum) {
    if (updater->buffered + INTEGER_TEXT_MAX >= BUFFER_BYTES) {
        write_buffer(updater);
    }
    char *const end = format_integer(updater->buffer + updater->buffered, sum);
    *end = '\n';
    updater->buffered = (size_t)(end + 1 - updater->buffer);
    digest_add(&updater->digest, sum);
}

/* ---- Solving ---- */

static bool old_file_passes(const Updater *updater) {
    return updater->old->candidate && !has_failed(&updater->old->failure);
}

static int update_event(void *context, const tetro_event *event) {
    Updater *const updater = context;
    job_observe(updater->job, event);
    if (event->kind == TETRO_EVENT_RESULT) {
        add_answer(updater, event->result.sum);
    }
    if (updater->old->answers) {
        compare_event(updater->old, event);
    }
    return has_failed(&updater->writing) && !old_file_passes(updater);
}

static Failure solve_and_compare(Updater *updater) {
    InputFile *const input = &updater->job->file;
    Comparer *const old = updater->old;
    const Failure solving = input_solve(input, updater->job->solver, update_event, updater);
    if (has_failed(&solving)) {
        return solving.fault.status == TETRO_CANCELLED ? updater->writing : solving;
    }
    if (old->answers) {
        finish_comparing(old, &solving);
    }
    /* An old file that could not be compared is not known to be wrong. */
    if (exit_code_of(&old->failure) == EXIT_SYSTEM && old->file.regular) {
        return old->failure;
    }
    /* The answers are those of the file as it was read. They are wrong if it has changed since, or
     * if another file has taken its name, as an editor's new version does. */
    if ((old_file_passes(updater) || input_is_intact(input)) && input->regular &&
        !same_file(input->id, id_of_input(input->path))) {
        input_fail_with(input, "the file was replaced or removed while it was read");
    }
    return input->failure;
}

/* ---- Warnings. If inlined, their buffers would fill a small stack during solving. ---- */

NEVER_INLINE static void warn_of_replacement(const Updater *updater) {
    const Failure *const first_change = &updater->old->failure;
    Failure warning = {.path = updater->old->path};
    fault_at(&warning.fault, 0, 0, "warning: replacing wrong answers: ");
    if (first_change->grid) {
        fault_append(&warning.fault, "grid %" PRIu64 ": ", first_change->grid);
    }
    fault_append(&warning.fault, "%s", first_change->fault.message);
    job_say(updater->job, describe_failure(&warning).text);
}

/* Whether a second answer file of the input is left with other answers. */
static bool disagrees(const Updater *updater, InputFile *second) {
    /* If one is a symbolic link to the other, both get the new answers. */
    return second->regular && !holds_answers(second, updater->digest) &&
           !same_file(second->id, updater->job->file.id) &&
           !same_file(id_of_name(second->path), id_of_name(updater->old->path));
}

/* verify reads only the first answer file that it finds, but a judge may read another. */
NEVER_INLINE static void warn_of_disagreements(const Updater *updater) {
    const Entry *const input = updater->job->entry;
    char path[PATH_CAPACITY];
    InputFile file;
    Candidate next = updater->old->candidate;
    while (next && (next = open_answer_file(input, next, ONLY_REGULAR, path, &file))) {
        if (disagrees(updater, &file)) {
            Failure warning = {.path = path};
            fault_at(&warning.fault, 0, 0,
                     "warning: this file disagrees with %s, and is not updated",
                     describe_path(updater->old->path).text);
            job_say(updater->job, describe_failure(&warning).text);
        }
        input_close(&file);
    }
}

/* ---- One input ---- */

static Failure stage_new_file(Updater *updater) {
    write_buffer(updater);
    if (has_failed(&updater->writing)) {
        return updater->writing;
    }
    updater->is_open = false;
    const int error = atomic_file_stage(&updater->new_file, &updater->job->staged);
    if (!error && updater->replaces_answers) {
        warn_of_replacement(updater);
    }
    return failure_to_write(updater, error);
}

void update_file(Job *job) {
    char buffer[BUFFER_BYTES];
    Comparer old;
    comparer_open(&old, job, ONLY_REGULAR);
    Updater updater = {job, &old, .buffer = buffer};
    Failure failure = solve_and_compare(&updater);
    if (!has_failed(&failure) && !old_file_passes(&updater)) {
        failure = stage_new_file(&updater);
    }
    if (updater.is_open) {
        atomic_file_close(&updater.new_file, false);
    }
    if (!has_failed(&failure)) {
        warn_of_disagreements(&updater);
    }
    if (!job->staged) {
        print_file_record(job, has_failed(&failure) ? "error" : "updated", &failure);
    }
    comparer_close(&old);
}
