#include "tool/commands/update.h"

#include "tool/io/identity.h"
#include "tool/jobs/records.h"

#include <errno.h>
#include <string.h>

typedef struct {
    Job *job;
    char path[PATH_CAPACITY];
    bool opened; /* only once there is something to write */
    AtomicFile file;
    Output answers;
} Updater;

static int write_answers(void *context, const char *bytes, size_t size) {
    Updater *const updater = context;
    if (!updater->opened) {
        const int error = atomic_file_open(&updater->file, updater->path, true);
        if (error) {
            return error;
        }
        updater->opened = true;
    }
    return write_all(updater->file.fd, bytes, size);
}

static int take_event(void *context, const tetro_event *event) {
    Updater *const updater = context;
    job_observe(updater->job, event);
    if (event->kind == TETRO_EVENT_RESULT) {
        output_sum(&updater->answers, event->result.sum);
    }
    return updater->answers.error;
}

/* Reads the old answers, if they are few, and fails if they must not be written. Opening a FIFO
 * that nobody named might wait for ever. */
static Failure look_at_old_file(const Updater *updater, SmallFileRoom *room, tetro_input *old) {
    const InputFile *const input = &updater->job->file;
    Failure failure = {.path = input->path};
    struct stat status;
    if (updater->job->entry->named && stat(updater->path, &status) == 0 &&
        !S_ISREG(status.st_mode)) {
        return failure;
    }
    InputFile file;
    if (!input_open(&file, updater->path, NO_FIFO, NULL) && file.fd >= 0) {
        failure = file.failure;
    } else if (same_file(file.id, input->id)) {
        fault_at(&failure.fault, 0, 0, "its answers would replace it");
    } else if (file.regular) {
        const tetro_input contents = input_contents(&file, room, 0);
        if (!contents.read && file.failure.fault.status == TETRO_OK) {
            *old = contents;
        }
    }
    input_close(&file);
    return failure;
}

static Failure update(Updater *updater) {
    Job *const job = updater->job;
    Output *const answers = &updater->answers;
    if (!name_sibling(updater->path, job->file.path, ".ans")) {
        return failure_from_errno(job->file.path, "write", ENAMETOOLONG);
    }
    SmallFileRoom room;
    tetro_input old = {0};
    Failure failure = look_at_old_file(updater, &room, &old);
    if (failure.fault.status != TETRO_OK) {
        return failure;
    }
    output_open_sink(answers, write_answers, updater);
    failure = input_solve(&job->file, job->solver, take_event, updater);
    const bool already_right = old.data && answers->drained == 0 && old.size == answers->size &&
                               memcmp(old.data, answers->bytes, old.size) == 0;
    if (failure.fault.status == TETRO_OK && !already_right && output_flush(answers)) {
        answers->error = atomic_file_stage(&updater->file, &job->staged);
    } else if (updater->opened) {
        atomic_file_close(&updater->file, false);
    }
    return answers->error ? failure_from_errno(updater->path, "write", answers->error) : failure;
}

static void report(Job *job, const Failure *failure) {
    print_file_record(job, failure->fault.status == TETRO_OK ? "updated" : "error", failure);
}

static void update_file(Job *job) {
    Updater updater; /* not zeroed: most of it is buffers that are never touched */
    updater.job = job;
    updater.opened = false;
    const Failure failure =
        job->file.failure.fault.status == TETRO_OK ? update(&updater) : job->file.failure;
    if (!job->staged) {
        report(job, &failure);
    }
}

const Task update_task = {update_file, .answers = WRITES_ANSWERS, .passed = "updated",
                          .report_staged = report};
