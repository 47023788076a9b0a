/* A job is the work that a command does on one file. Jobs share nothing but their Order. */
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
    Staged *staged; /* an answer file that the job wrote; its record waits for the commit */
    /* The text that starts each of the file's records, once the first has been printed. */
    size_t record_start_size;
    char record_start[512];
} Job;

/* Solves the job's file, and returns the failure that is still to be reported, if any. So it
 * returns nothing for bad data that has had its error event, or if solving was cancelled. */
Failure job_solve(Job *job, tetro_solver *solver, tetro_event_fn *on_event, void *context);

/* Prints the message on standard error, after the results so far. */
void job_say(Job *job, const char *message);

/* The same for a failure, which also counts towards the exit code. */
void job_complain(Job *job, const Failure *failure);

/* Shows that this many bytes of the file have been read, and passes the finished records on. If an
 * earlier file has stopped the run, this sets an error on the job's output, which ends the job. */
void job_show_progress(Job *job, uint64_t bytes);

void job_observe_rare(Job *job, const tetro_event *event);

/* Call this for every event. It counts results, and shows notes, warnings and progress. */
ALWAYS_INLINE void job_observe(Job *job, const tetro_event *event) {
    if (LIKELY(event->kind == TETRO_EVENT_RESULT)) {
        job->totals.grids++;
        job->totals.cells += event->rows * event->cols;
    } else {
        job_observe_rare(job, event);
    }
}

#endif
