/* Grids to measure with: in memory, as text, and with answers from a reference engine. */
#ifndef TOOL_MEASURE_WORKLOAD_H
#define TOOL_MEASURE_WORKLOAD_H

#include "tetro.h"

#include <stdbool.h>

typedef struct {
    uint32_t side;
    size_t count;
    int16_t *cells; /* all the grids', one after another */
    tetro_grid *grids;
    int64_t *sums;
    tetro_result *results; /* room for a run's */
    char *text;
    size_t text_size;
    size_t *text_starts; /* of each grid, and then the end */
} Workload;

/* Square grids of uniform 1..1000. Returns false if memory ran out. Free it either way. */
bool workload_make(Workload *workload, uint32_t side, size_t count);
void workload_free(Workload *workload);

static inline uint64_t workload_cells(const Workload *workload) {
    return (uint64_t)workload->count * workload->side * workload->side;
}

#endif
