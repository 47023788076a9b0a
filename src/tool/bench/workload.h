/* Grids to measure with: in memory, as text, and with answers from a reference engine. */
#ifndef TOOL_BENCH_WORKLOAD_H
#define TOOL_BENCH_WORKLOAD_H

#include "tetro.h"

typedef enum {
    LARGE_GRIDS,
    TINY_GRIDS,
    SIGNED_GRIDS,
    LONG_GRIDS,
    MIXED_GRIDS,
    WORKLOAD_COUNT
} WorkloadId;

typedef struct {
    uint32_t side; /* 0 if sides vary */
    size_t count;
    int16_t *cells;    /* all the grids', one after another */
    tetro_grid *grids; /* this and `cells` are null unless the grids are the judge's, of one side */
    int64_t *sums;
    tetro_result *results; /* room for a run's */
    int64_t *found;        /* room for a run's sums */
    char *text;
    size_t text_size;
    size_t *text_starts; /* of each grid, and then the end */
} Workload;

/* Of each of its square grids, or 0 if sides vary. */
uint32_t workload_side(WorkloadId id);

/* Free it whatever this returns. */
tetro_status workload_make(Workload *workload, WorkloadId id);
void workload_free(Workload *workload);

#endif
