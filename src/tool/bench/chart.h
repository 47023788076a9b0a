/* The chart of `tetro bench`, as one SVG image. */
#ifndef TOOL_BENCH_CHART_H
#define TOOL_BENCH_CHART_H

#include "tool/bench/summary.h"
#include "tool/io/output.h"

void print_chart(Output *output, const Summary *summary);

#endif
