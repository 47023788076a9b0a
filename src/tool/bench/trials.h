/* What `tetro bench` times. Trials check their own results. */
#ifndef TOOL_BENCH_TRIALS_H
#define TOOL_BENCH_TRIALS_H

#include "tool/bench/workload.h"

#include <stdbool.h>

typedef enum {
    READ_TEXT,   /* and do nothing with it */
    SCAN_TEXT,   /* to cells and lines */
    SOLVE_TEXT,  /* tetro_solve_buffer */
    SOLVE_GRIDS, /* tetro_solve_grids */
    SOLVE_EACH,  /* tetro_solve_grid, once for each grid */
    SOLVE_STACK  /* tetro_solve_stack */
} Method;

typedef struct {
    double seconds;
    bool right;
    tetro_status status;
} Trial;

/* The scanner's cells can only be checked as they go by, so that is done in the `first` trial
 * alone, whose time is not to be used. */
Trial run_trial(Method method, tetro_solver *solver, const Workload *workload, bool first);

#endif
