/* Reads what `tetro bench --format jsonl` wrote, in any release. */
#ifndef TOOL_MEASURE_SAVED_RUN_H
#define TOOL_MEASURE_SAVED_RUN_H

#include "tool/io/messages.h"
#include "tool/measure/figures.h"

/* Free the rows whether or not it fails. */
Failure read_saved_run(const char *path, Figures *figures);

#endif
