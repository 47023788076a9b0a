/* Finds, before anything is written, a file that a run would both read and write. */
#ifndef TOOL_FOLDERS_CLASHES_H
#define TOOL_FOLDERS_CLASHES_H

#include "tool/folders/inputs.h"

typedef enum { IGNORES_ANSWERS, READS_ANSWERS, WRITES_ANSWERS } AnswerUse;

/* `report` is null for standard output. Says what is wrong, unless it returns EXIT_OK. */
ExitCode refuse_clashes(const PathList *inputs, const char *report, AnswerUse use);

#endif
