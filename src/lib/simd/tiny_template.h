/* Grids that fit one vector whole. A walk down a strip would leave most lanes idle, so here each
 * lane takes one cell, and walks just the four rows round it. */
#ifndef LIB_SIMD_TINY_TEMPLATE_H
#define LIB_SIMD_TINY_TEMPLATE_H

#include "lib/simd/routines.h"
#include "lib/simd/vec.h"

/* Which lanes have a cell at each offset: rows -1 to 2, by columns -1 to 2. */
static void mask_neighbours(size_t rows, size_t cols, Neighbours masks[4]) {
    uint16_t inside[4][4][U16_LANES];
    for (size_t lane = 0, row = 0, col = 0; lane < U16_LANES; lane++) {
        for (size_t i = 0; i < 16; i++) {
            const bool exists = row + i / 4 - 1 < rows && col + i % 4 - 1 < cols;
            inside[i / 4][i % 4][lane] = row < rows && exists ? UINT16_MAX : 0;
        }
        row += col + 1 == cols;
        col = col + 1 == cols ? 0 : col + 1;
    }
    for (size_t i = 0; i < 4; i++) {
        masks[i] = (Neighbours){u16_load(inside[i][0]), u16_load(inside[i][1]),
                                u16_load(inside[i][2]), u16_load(inside[i][3])};
    }
}

static void tiny_sums(const TinyGrids *grids, uint16_t *sums) {
    Neighbours masks[4];
    mask_neighbours(grids->rows, grids->cols, masks);
    const size_t cols = grids->cols;
    for (size_t index = 0; index < grids->count; index++) {
        const uint16_t *const cells = grids->cells + index * grids->spacing;
        Walk walk = {0};
        step16(&walk, load16(cells - cols, 0, &masks[0]), vec_zero());
        step16(&walk, load16(cells, 0, &masks[1]), vec_zero());
        const Vec best = step16(&walk, load16(cells + cols, 0, &masks[2]), vec_zero());
        /* Only a post reaches the fourth row. */
        const Vec foot = load16(cells + 2 * cols, 0, &masks[3]).centre;
        sums[index] = (uint16_t)u16_largest(u16_max(best, finish_post16(&walk, foot)));
    }
}

#endif
