/* Chooses what `tetro bench` measures, and measures it round after round. */
#ifndef TOOL_BENCH_ROUNDS_H
#define TOOL_BENCH_ROUNDS_H

#include "tool/bench/figures.h"
#include "tool/cli/options.h"
#include "tool/io/messages.h"

/* Describes this machine, and lists the rows to measure. */
void plan_run(BenchRun *run, const Options *options);

/* Fills in the figures of a planned run. Prints a message if it fails. */
ExitCode measure_run(BenchRun *run, const Options *options);

#endif
