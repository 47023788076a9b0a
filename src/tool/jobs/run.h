/* Runs a command's task on each of its files. Usually each thread takes a file of its own. A stream
 * gets all the threads, and so does a large file if there are too few others to keep them busy. */
#ifndef TOOL_JOBS_RUN_H
#define TOOL_JOBS_RUN_H

#include "tool/folders/clashes.h"
#include "tool/jobs/job.h"

/* What a command does with each file. */
typedef struct {
    void (*work)(Job *job); /* must report the file's `failure`, which may be set from the start */
    uint32_t solver_flags;
    AnswerUse answers;
    const char *heading; /* printed before the first record; or null */
    const char *passed;  /* the summary's word for files that did not fail; null for no summary */
    bool serial;         /* each job starts only when the one before has ended */
} Task;

ExitCode run_files(const Options *options, const Task *task);

#endif
