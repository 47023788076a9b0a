/* A job is the work that a command does on one file. Jobs share nothing but their Order. */
#ifndef TOOL_JOBS_JOB_H
#define TOOL_JOBS_JOB_H

#include "tool/cli/options.h"
#include "tool/folders/inputs.h"
#include "tool/io/input_file.h"
#include "tool/jobs/order.h"

typedef struct Job Job;
typedef void PrintResult(Job *job, const tetro_event *event);

struct Job {
    const Options *options;
    PrintResult *print_result; /* the Task's */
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
};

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

/* ---- Records: one for each grid, or one for each file ---- */

/* Solves the job's file, and prints a record for each grid. */
void print_grid_records(Job *job);

#define CSV_HEADING                                                                                \
    "file,grid,line,rows,cols,sum,piece,row1,col1,row2,col2,row3,col3,row4,col4,error\n"

PrintResult print_json_result;
PrintResult print_csv_result;

/* Prints a JSON key, which comes with its comma, quotes and colon, and then the position. Positions
 * count from 1. For 0, which means that none applies, nothing is printed. */
void print_position(Output *output, const char *key, uint64_t position);

/* A result's JSON keys from "grid" to "cells", with no braces or commas round them. */
void print_result_fields(Output *output, const tetro_event *event);

/* Prints the record for a whole file, as in "a.in: ok". `failure` is all zero if there was none. */
void print_file_record(Job *job, const char *status, const Failure *failure);

/* ---- Runs ---- */

/* What a command does with each file. */
typedef struct {
    void (*work)(Job *job); /* must report the file's `failure`, which may be set from the start */
    PrintResult *print_result; /* for print_grid_records; null prints bare sums */
    uint32_t solver_flags;
    AnswerUse answers;
    const char *heading; /* printed before the first record; or null */
    const char *passed;  /* the summary's word for files that did not fail; null for no summary */
    bool serial;         /* each job starts only when the one before has ended */
} Task;

/* Runs the task on each of the command's files. Usually each thread takes a file of its own. A
 * stream gets all the threads, and so does a large file if too few others would keep them busy. */
ExitCode run_files(const Options *options, const Task *task);

#endif
