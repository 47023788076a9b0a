/* The one loop over files. It keeps only their order, the output and the totals. */
#ifndef TOOL_IO_RUN_H
#define TOOL_IO_RUN_H

#include "tool/io/clashes.h"
#include "tool/io/job.h"

/* What a command does with each file. */
typedef struct {
    void (*work)(Job *job);
    uint32_t solver_flags;
    AnswerUse answers;
    const char *passed; /* for a summary: what became of the files that did not fail; or null */
} Task;

ExitCode run_files(const Options *options, const Task *task);

#endif
