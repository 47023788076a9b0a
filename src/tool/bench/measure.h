/* What `tetro bench` measures: trials, which check their own results, and rounds of them. */
#ifndef TOOL_BENCH_MEASURE_H
#define TOOL_BENCH_MEASURE_H

#include "tool/bench/figures.h"
#include "tool/cli/options.h"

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

typedef struct Work {
    const char *name;
    const char *unit;
    Method method;
    WorkloadId workload;
} Work;

/* The grids of every workload: as text and as arrays, with answers from a reference engine. */
typedef struct Workloads Workloads;

/* `share`, at most 1, scales the number of grids. Returns null if memory ran out. */
Workloads *workloads_new(double share);
void workloads_free(Workloads *workloads);

/* The side of each of its square grids, or 0 if sides vary. */
uint32_t workload_side(WorkloadId id);

/* Does the work once, and gives its figure in the work's unit. Returns TETRO_BAD_DATA if a result
 * is wrong. The scanner's cells are checked only while `warming_up`, as that slows the scan. */
tetro_status run_trial(Workloads *workloads, const Work *work, tetro_solver *solver,
                       bool warming_up, double *figure);

/* Describes this machine, and lists the rows to measure. */
void plan_run(BenchRun *run, const Options *options);

/* Fills in the figures of a planned run. Prints a message if it fails. */
ExitCode measure_run(BenchRun *run, const Options *options);

#endif
