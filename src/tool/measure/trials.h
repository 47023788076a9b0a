/* What `tetro bench` times. Trials check their own results. */
#ifndef TOOL_MEASURE_TRIALS_H
#define TOOL_MEASURE_TRIALS_H

#include "tool/measure/workload.h"

typedef enum {
    WORK_MEMORY,  /* reads the text and does nothing with it */
    WORK_KERNEL,  /* tetro_solve_grids */
    WORK_SCANNER, /* text to cells and lines */
    WORK_BOTH,    /* tetro_solve_buffer */
    WORK_CALL,    /* tetro_solve_grid, once for each grid */
    WORK_COUNT
} Work;

typedef struct {
    double seconds;
    bool right;
    tetro_status status;
} Trial;

/* The scanner's cells can only be checked as they go by, so that is done in the `first` trial
 * alone, whose time is not to be used. */
Trial run_trial(Work work, tetro_solver *solver, const Workload *workload, bool first);

#endif
