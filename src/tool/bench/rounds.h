/* Chooses what `tetro bench` measures, and measures it round after round. */
#ifndef TOOL_BENCH_ROUNDS_H
#define TOOL_BENCH_ROUNDS_H

#include "tool/bench/figures.h"
#include "tool/io/messages.h"
#include "tool/options.h"

/* All zero is an empty plan. */
typedef struct {
    Figures figures;
    Buffer cases;     /* how to measure each row */
    uint32_t threads; /* the most that any row has */
} Plan;

/* Describes this machine, and lists the rows, which have no figures yet. Free it either way. */
tetro_status plan_make(Plan *plan, const Options *options);

/* Fills in the figures. Says what is wrong, unless it returns EXIT_OK. */
ExitCode plan_measure(Plan *plan, const Options *options);

void plan_free(Plan *plan);

#endif
