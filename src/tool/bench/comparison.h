/* Sets the rows of this run beside those of a saved one. */
#ifndef TOOL_BENCH_COMPARISON_H
#define TOOL_BENCH_COMPARISON_H

#include "tool/bench/figures.h"

/* The saved row to set beside a row of this run, or null. It needs no figures. */
const Row *counterpart_of(const Row *row, const Figures *here, const Figures *saved);

/* Above 1 if `row` is the faster, whatever the unit. */
double speed_ratio(const Row *row, const Row *other);

bool is_within_noise(const Row *row, const Row *other);

#endif
