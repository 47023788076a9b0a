/* A run as JSON Lines, which is what `tetro bench --format jsonl` writes. */
#ifndef TOOL_BENCH_SAVED_RUN_H
#define TOOL_BENCH_SAVED_RUN_H

#include "tool/bench/figures.h"
#include "tool/io/output.h"

/* Takes what any release wrote. Free the rows whether or not it fails. */
bool parse_saved_run(Span text, Figures *figures, Fault *fault);

/* The same, from a file. */
Failure read_saved_run(const char *path, Figures *figures);

/* Every row. `other` is null unless there is a run to compare with. */
void print_saved_run(Output *output, const Figures *run, const Figures *other);

#endif
