#include "tool/verify/updater.h"

#include "tool/folders/answer_file.h"
#include "tool/jobs/records.h"
#include "tool/verify/comparer.h"
#include "tool/verify/old_answers.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The input is solved once. Its answers are compared with the old file as they come, and buffered
 * for a new one, which is created only when the buffer fills or the old file proves wrong. */
typedef struct {
    Job *job;
    char path[PATH_CAPACITY]; /* of the answer file */
    Place place;              /* of the old file; NO_PLACE if there is none */
    InputFile old_file;
    SmallFileRoom room;
    Comparer comparer;
    bool replaces_answers; /* whether the old file holds any */

    Digest digest;   /* of the new answers */
    Failure writing; /* why they cannot be written, which matters only if they are needed */
    bool opened;     /* whether `new_file` is */
    AtomicFile new_file;
    size_t buffered;
    char buffer[16 << 10];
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
    return error ? failure_from_errno(updater->path, "write", error) : (Failure){0};
}

static Failure open_new_file(Updater *updater) {
    Failure failure = check_link(updater->job->file.path, updater->path);
    if (!has_failed(&failure)) {
        failure = check_replaceable(updater->path, &updater->replaces_answers);
    }
    if (has_failed(&failure)) {
        return failure;
    }
    int error = atomic_file_open(&updater->new_file, updater->path, true);
    if (error == ENOENT && needs_partner(updater->job->entry)) {
        error = make_directories_for(updater->path);
        error = error ? error : atomic_file_open(&updater->new_file, updater->path, true);
    }
    updater->opened = !error;
    return failure_to_write(updater, error);
}

static void write_buffer(Updater *updater) {
    if (!updater->opened && !has_failed(&updater->writing)) {
        updater->writing = open_new_file(updater);
    }
    if (!has_failed(&updater->writing)) {
        const int error = write_all(updater->new_file.fd, updater->buffer, updater->buffered);
        updater->writing = failure_to_write(updater, error);
    }
    updater->buffered = 0;
}

static void add_answer(Updater *updater, int64_t sum) {
    if (updater->buffered + INTEGER_TEXT_MAX >= sizeof updater->buffer) {
        write_buffer(updater);
    }
    char *const end = format_integer(updater->buffer + updater->buffered, sum);
    *end = '\n';
    updater->buffered = (size_t)(end + 1 - updater->buffer);
    digest_add(&updater->digest, sum);
}

/* ---- Solving ---- */

static bool old_file_passes(const Updater *updater) {
    return updater->place && !has_failed(&updater->comparer.failure);
}

static int update_event(void *context, const tetro_event *event) {
    Updater *const updater = context;
    job_observe(updater->job, event);
    if (event->kind == TETRO_EVENT_RESULT) {
        add_answer(updater, event->result.sum);
    }
    if (updater->comparer.answers) {
        compare_event(&updater->comparer, event);
    }
    return has_failed(&updater->writing) && !old_file_passes(updater);
}

/* The answers are those of the file that was opened. They are wrong for any file that has since
 * taken its name, as an editor's new version does. */
static void check_input_is_current(InputFile *file, bool will_write) {
    if (will_write && !descriptor_is_intact(&file->descriptor)) {
        file->failure = (Failure){.path = file->path, .fault = file->descriptor.fault};
    } else if (file->regular && !same_file(file->id, id_of_input(file->path))) {
        input_fail_with(file, "the file was replaced or removed while it was read");
    }
}

static Failure solve_and_compare(Updater *updater) {
    InputFile *const input = &updater->job->file;
    Comparer *const comparer = &updater->comparer;
    if (updater->place) {
        compare_with_file(comparer, &updater->old_file,
                          input_contents(&updater->old_file, &updater->room, 0));
    }
    const Failure solving = input_solve(input, updater->job->solver, update_event, updater);
    if (comparer->answers) {
        finish_comparing(comparer, &solving);
        tetro_answers_free(comparer->answers);
    }
    if (has_failed(&solving)) {
        return solving.fault.status == TETRO_CANCELLED ? updater->writing : solving;
    }
    /* An old file that could not be compared is not known to be wrong. */
    if (exit_code_of(&comparer->failure) == EXIT_SYSTEM && updater->old_file.regular) {
        return comparer->failure;
    }
    check_input_is_current(input, !old_file_passes(updater));
    return input->failure;
}

/* ---- Warnings ---- */

static void warn_of_replacement(const Updater *updater) {
    const Failure *const first_change = &updater->comparer.failure;
    Failure warning = {.path = updater->path};
    fault_at(&warning.fault, 0, 0, "warning: replacing wrong answers: ");
    if (first_change->grid) {
        fault_append(&warning.fault, "grid %" PRIu64 ": ", first_change->grid);
    }
    fault_append(&warning.fault, "%s", first_change->fault.message);
    job_say(updater->job, describe_failure(&warning).text);
}

/* Whether a second answer file of the input is left with other answers. */
static bool disagrees(const Updater *updater, Place place, InputFile *second) {
    /* By name, the partner of edge-in.in is edge-out.out, but that belongs to edge-out.in. */
    char path[PATH_CAPACITY];
    if (place == WORD_PARTNER && find_in_file(updater->job->entry->listing, second->path, path)) {
        return false;
    }
    /* If one is a symbolic link to the other, both get the new answers. */
    return second->regular && !holds_answers(second, updater->digest) &&
           !same_file(second->id, updater->job->file.id) &&
           !same_file(id_of_name(second->path), id_of_name(updater->path));
}

/* verify reads only the first answer file that it finds, but a judge may read another. */
static void warn_of_disagreements(const Updater *updater) {
    const Entry *const input = updater->job->entry;
    char path[PATH_CAPACITY];
    InputFile file;
    Place place = updater->place;
    while (place && (place = open_answer_file(input, place, ONLY_REGULAR, path, &file))) {
        if (disagrees(updater, place, &file)) {
            Failure warning = {.path = path};
            fault_at(&warning.fault, 0, 0,
                     "warning: this file disagrees with %s, and is not updated",
                     describe_path(updater->path).text);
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
    updater->opened = false;
    const int error = atomic_file_stage(&updater->new_file, &updater->job->staged);
    if (!error && updater->replaces_answers) {
        warn_of_replacement(updater);
    }
    return failure_to_write(updater, error);
}

static Failure update(Updater *updater) {
    const Job *const job = updater->job;
    Failure failure = {.path = job->file.path};
    updater->place =
        open_answer_file(job->entry, NO_PLACE, ONLY_REGULAR, updater->path, &updater->old_file);
    if (!updater->place) {
        name_new_answer_file(job->entry, updater->path);
    }
    if (updater->path[0] == '\0') {
        failure = failure_from_errno(job->file.path, "write", ENAMETOOLONG);
    } else if (updater->place ? same_file(updater->old_file.id, job->file.id)
                              : strcmp(updater->path, job->file.path) == 0) {
        fault_at(&failure.fault, 0, 0, "its answers would replace it");
    } else {
        failure = solve_and_compare(updater);
    }
    if (updater->place) {
        input_close(&updater->old_file);
    }
    if (!has_failed(&failure) && !old_file_passes(updater)) {
        failure = stage_new_file(updater);
    }
    if (updater->opened) {
        atomic_file_close(&updater->new_file, false);
    }
    if (!has_failed(&failure)) {
        warn_of_disagreements(updater);
    }
    return failure;
}

void report_update(Job *job, const Failure *failure) {
    print_file_record(job, has_failed(failure) ? "error" : "updated", failure);
}

void update_file(Job *job) {
    /* It is too large for a small stack. Most of it is buffers, which are not worth zeroing. */
    Updater *const updater = malloc(sizeof *updater);
    Failure failure = updater ? job->file.failure : failure_of_no_memory(job->file.path);
    if (updater && !has_failed(&failure)) {
        updater->job = job;
        updater->comparer = comparer_for(job);
        updater->digest = (Digest){0};
        updater->writing = (Failure){0};
        updater->opened = false;
        updater->buffered = 0;
        failure = update(updater);
    }
    if (!job->staged) {
        report_update(job, &failure);
    }
    free(updater);
}
