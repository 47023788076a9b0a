/* What the kernel takes. */
#ifndef LIB_SIMD_TILE_H
#define LIB_SIMD_TILE_H

#include "lib/core/placement.h"

/* A rectangle of at least four unsigned cells, as a kernel's `rebase` writes them. The kernel sees
 * it padded with zeros; in memory, BUFFER_SLACK bytes of anything must be readable on both sides of
 * each row. */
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

enum { MOST_LANES = 32, MOST_LANE_CELLS = 1024, HIGHEST_RANK = UINT16_MAX };
_Static_assert(MOST_LANE_CELLS *ORIENTATION_COUNT < HIGHEST_RANK, "a lane must hold any rank");

/* Small grids of unsigned cells, one a lane: the first cell of each, then the second of each, and
 * so on. There are always as many as the set's `lane_count`. A smaller grid is padded with zeros.
 */
typedef struct {
    const void *cells;
    size_t rows;
    size_t cols;
    uint16_t heights[MOST_LANES];
    uint16_t widths[MOST_LANES];
} Lanes;

/* The routines for one width of cell. */
typedef struct {
    uint32_t largest_cell; /* four of these sum within a lane */
    size_t cell_size;
    /* Subtracts `least` from each cell; one below it becomes 0. Both arrays must have room for
     * `count` rounded up to MOST_LANES. */
    void (*rebase)(const int32_t *cells, size_t count, int32_t least, void *rebased);
    uint64_t (*best_sum)(const Tile *tile);
    Placement (*locate)(const Tile *tile, uint64_t best_sum);
    void (*lane_sums)(const Lanes *lanes, int64_t sums[MOST_LANES]);
    void (*lane_places)(const Lanes *lanes, const int64_t sums[MOST_LANES], Spot spots[MOST_LANES]);
} Kernel;

#endif
