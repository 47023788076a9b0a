/* The one loop over files. Threads take a file each. A large file gets them all if there are too
 * few others to go round, and so does a stream. */
#ifndef TOOL_JOBS_RUN_H
#define TOOL_JOBS_RUN_H

#include "tool/folders/clashes.h"
#include "tool/jobs/job.h"

/* What a command does with each file. */
typedef struct {
    void (*work)(Job *job);
    uint32_t solver_flags;
    AnswerUse answers;
    const char *heading; /* printed before the first record; or null */
    const char *passed;  /* for a summary: what became of the files that did not fail; or null */
    bool serial;         /* each job starts only when the one before has ended */
    /* Prints the record of a job that staged a file. `failure` may be one of nothing. */
    void (*report_staged)(Job *job, const Failure *failure);
} Task;

ExitCode run_files(const Options *options, const Task *task);

#endif
