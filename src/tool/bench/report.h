/* Prints runs of `tetro bench` in any of its formats. */
#ifndef TOOL_BENCH_REPORT_H
#define TOOL_BENCH_REPORT_H

#include "tool/bench/summary.h"
#include "tool/io/output.h"

/* `format` is a FORMAT_ constant. The first run is compared with the others, if there are any. */
void print_runs(Output *output, int32_t format, const BenchRun *runs, size_t count);

/* The part of that which draws one SVG image. */
void print_chart(Output *output, const Summary *summary);

#endif
