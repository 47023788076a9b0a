/* What the kernel takes. */
#ifndef LIB_SIMD_TILE_H
#define LIB_SIMD_TILE_H

#include "lib/core/placement.h"

/* A rectangle of at least four unsigned cells, 16 or 32 bits wide. The kernel sees it padded with
 * zeros; in memory, BUFFER_SLACK bytes of anything must be readable on both sides of each row. */
typedef struct {
    const void *const *rows;
    size_t row_count;
    size_t cols;
    /* Cells may exceed the kernel's `largest_cell`. If one does, the result does too, and must be
     * thrown away. */
    bool may_overflow;
    /* Memory that will be wanted next, to be fetched while the kernel computes; or size 0. */
    const void *upcoming;
    size_t upcoming_size;
} Tile;

typedef struct {
    uint32_t largest_cell; /* four of these sum within a lane */
    uint64_t (*best_sum)(const Tile *tile);
    Placement (*locate)(const Tile *tile, uint64_t best_sum);
} Kernel;

/* Dense grids of one shape, `spacing` cells apart in a Buffer, with no cell above NARROW_MAX. */
typedef struct {
    const uint16_t *cells;
    size_t rows;
    size_t cols;
    size_t spacing;
    size_t count;
} TinyGrids;

#endif
