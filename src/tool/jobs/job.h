/* One file's work, with all of its state. */
#ifndef TOOL_JOBS_JOB_H
#define TOOL_JOBS_JOB_H

#include "tool/cli/options.h"
#include "tool/folders/inputs.h"
#include "tool/io/input_file.h"
#include "tool/jobs/order.h"

typedef struct {
    const Options *options;
    tetro_solver *solver;
    InputFile file; /* with a failure, if it could not be opened */
    const Entry *entry;
    Output *output;
    Ticket *ticket;
    Totals totals;
    Staged *staged; /* a file that the job has written, whose record waits until it is committed */
    bool said_file_failure;
    /* How each of the file's records starts, with its name escaped. Empty until the first. */
    size_t record_start_size;
    char record_start[512];
} Job;

/* Reading that was cancelled because the output failed is no failure of the file's. */
ALWAYS_INLINE bool job_file_has_failed(const Job *job) {
    const tetro_status status = job->file.failure.fault.status;
    return status != TETRO_OK && status != TETRO_CANCELLED;
}

/* Says the message, after the results so far. */
void job_say(Job *job, const char *message);

/* Says the failure, after the results so far, and counts it towards the exit code. */
void job_complain(Job *job, const Failure *failure);

/* Takes the bytes of the file that have been read, and sends the finished records on their way. If
 * an earlier file has stopped the run, the job's output fails, which ends the job. */
void job_show_progress(Job *job, uint64_t bytes);

void job_observe_rare(Job *job, const tetro_event *event);

/* Every event goes here: results are counted, and notes and progress shown. */
ALWAYS_INLINE void job_observe(Job *job, const tetro_event *event) {
    if (LIKELY(event->kind == TETRO_EVENT_RESULT)) {
        job->totals.grids++;
        job->totals.cells += event->rows * event->cols;
    } else {
        job_observe_rare(job, event);
    }
}

#endif
