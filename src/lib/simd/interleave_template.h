/* Brings small grids of 16-bit cells into lanes. */
#ifndef LIB_SIMD_INTERLEAVE_TEMPLATE_H
#define LIB_SIMD_INTERLEAVE_TEMPLATE_H

#include "lib/simd/tile.h"
#include "lib/simd/vec.h"

/* Transposes 8 by 8 cells in each 128-bit part. Zipping vectors that are four apart, three times
 * over, turns the three bits of the vector's number into those of the lane's. */
ALWAYS_INLINE void transpose(Vec vectors[CELLS_A_PART]) {
    UNROLL for (size_t round = 0; round < 3; round++) {
        Vec zipped[CELLS_A_PART];
        UNROLL for (size_t i = 0; i < CELLS_A_PART / 2; i++) {
            zipped[2 * i] = u16_zip_low(vectors[i], vectors[i + 4]);
            zipped[2 * i + 1] = u16_zip_high(vectors[i], vectors[i + 4]);
        }
        UNROLL for (size_t i = 0; i < CELLS_A_PART; i++) {
            vectors[i] = zipped[i];
        }
    }
}

/* The last turn overlaps the one before, so no byte past a grid is read. */
static uint32_t interleave(const void *const grids[MOST_LANES], size_t cells, uint16_t *lanes) {
    Vec largest = vec_zero();
    for (size_t done = 0; done < cells; done += CELLS_A_PART) {
        const size_t at = MIN(done, cells - CELLS_A_PART);
        Vec vectors[CELLS_A_PART];
        UNROLL for (size_t i = 0; i < CELLS_A_PART; i++) {
            vectors[i] = vec_load_parts(grids + i, at * sizeof(uint16_t));
            largest = u16_max(largest, vectors[i]);
        }
        transpose(vectors);
        UNROLL for (size_t i = 0; i < CELLS_A_PART; i++) {
            vec_store(lanes + (at + i) * U16_LANES, vectors[i]);
        }
    }
    return (uint32_t)u16_largest(largest);
}

/* Every grid takes the same turns, whatever its own size, so none is mispredicted. Each store
 * spills into what the next one writes. */
static void pad_grid(const uint16_t *cells, size_t rows, size_t cols, const Lanes *shape,
                     uint16_t *padded) {
    const size_t padded_rows = shape->rows;
    const size_t padded_cols = shape->cols;
    for (size_t row = 0; row < padded_rows; row++) {
        const size_t real = (size_t)0 - (row < rows);
        const uint16_t *const from = cells + (row * cols & real);
        const Tile tile = {.cols = cols & real};
        for (size_t done = 0; done < padded_cols; done += U16_LANES) {
            const size_t col = MIN(done, tile.cols);
            vec_store(padded + row * padded_cols + done,
                      vec_and(u16_load(from + col), u16_load(row_of_masks16(&tile, col))));
        }
    }
}

#endif
