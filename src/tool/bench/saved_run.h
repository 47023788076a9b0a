/* A run as JSON Lines, which is what `tetro bench --format jsonl` writes. */
#ifndef TOOL_BENCH_SAVED_RUN_H
#define TOOL_BENCH_SAVED_RUN_H

#include "tool/bench/figures.h"
#include "tool/io/output.h"

/* Reads what any release wrote. A NUL must follow the `size` bytes. */
bool parse_saved_run(const char *text, size_t size, BenchRun *run, Fault *fault);

/* The same, from a file. */
Failure read_saved_run(const char *path, BenchRun *run);

/* Prints every row of the first run: once if it is alone, or else once for each other run. */
void print_saved_runs(Output *output, const BenchRun *runs, size_t count);

#endif
