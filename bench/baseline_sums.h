/* The part of the baseline that finds the best sum, once the grid has been parsed. */
#ifndef BENCH_BASELINE_SUMS_H
#define BENCH_BASELINE_SUMS_H

#include <stdint.h>

/* Three rows of zeros follow the grid, and three zeros follow each row. */
typedef struct {
    _Alignas(64) int16_t cells[503][512];
} PaddedGrid;

int32_t baseline_sums(const PaddedGrid *grid, int32_t rows, int32_t cols);

#endif
