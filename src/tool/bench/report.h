/* What `tetro bench` prints. `saved` is null unless there is a run to compare with. */
#ifndef TOOL_BENCH_REPORT_H
#define TOOL_BENCH_REPORT_H

#include "tool/bench/figures.h"
#include "tool/io/output.h"

/* Every row. */
void report_as_json(Output *output, const Figures *here, const Figures *saved);

/* The headline, and then the rows that say most. */
void report_as_table(Output *output, const Figures *here, const Figures *saved);

#endif
