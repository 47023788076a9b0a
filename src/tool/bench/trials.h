/* The built-in work that `tetro bench` times. Each trial checks its own results. */
#ifndef TOOL_BENCH_TRIALS_H
#define TOOL_BENCH_TRIALS_H

#include "tetro.h"

#include <stdbool.h>

typedef enum {
    LARGE_GRIDS,
    TINY_GRIDS,
    SIGNED_GRIDS,
    LONG_GRIDS,
    MIXED_GRIDS,
    WORKLOAD_COUNT
} WorkloadId;

typedef enum {
    READ_TEXT,   /* and do nothing with it */
    SCAN_TEXT,   /* to cells and lines */
    SOLVE_TEXT,  /* tetro_solve_buffer */
    SOLVE_GRIDS, /* tetro_solve_grids */
    SOLVE_EACH,  /* tetro_solve_grid, once for each grid */
    SOLVE_STACK  /* tetro_solve_stack */
} Method;

/* The grids of every workload: as text and as arrays, with answers from a reference engine. */
typedef struct Workloads Workloads;

/* `threads` is the most that any trial will use. `share`, at most 1, scales the number of grids.
 * Returns null if memory ran out. */
Workloads *workloads_new(uint32_t threads, double share);
void workloads_free(Workloads *workloads);

/* The side of each of its square grids, or 0 if sides vary. */
uint32_t workload_side(WorkloadId id);

typedef struct {
    tetro_status status;
    bool right;
    double figure; /* in the method's unit */
} Trial;

const char *unit_of(Method method);

/* The scanner's cells can be checked only during the scan, which slows it. So they are checked
 * only while `warming_up`, and the figure of such a trial must not be used. */
Trial run_trial(Workloads *workloads, WorkloadId id, Method method, tetro_solver *solver,
                bool warming_up);

#endif
