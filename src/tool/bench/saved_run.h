/* Reads what `tetro bench --format jsonl` wrote, in any release. */
#ifndef TOOL_BENCH_SAVED_RUN_H
#define TOOL_BENCH_SAVED_RUN_H

#include "tool/bench/figures.h"
#include "tool/io/messages.h"

/* Free the rows whether or not it fails. */
Failure read_saved_run(const char *path, Figures *figures);

#endif
