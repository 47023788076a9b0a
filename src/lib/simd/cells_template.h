/* Passes that convert, move or count cells. Most are plain loops, which the compiler vectorises for
 * each instruction set. Include this after the 16-bit kernel, whose masks it uses. */
#ifndef LIB_SIMD_CELLS_TEMPLATE_H
#define LIB_SIMD_CELLS_TEMPLATE_H

#include "lib/core/cell.h"
#include "lib/simd/routines.h"
#include "lib/simd/vec.h"

/* A row is converted in runs of this many cells, which fill the largest vector with 32-bit lanes. A
 * last run that overlaps the one before is faster than a remainder taken cell by cell. */
enum { RUN = 16 };

/* ---- Any cells to 32 bits ---- */

typedef struct {
    int32_t least, greatest;
    uint32_t invalid; /* not 0 if some value is not an integer that fits */
} CellsSeen;

ALWAYS_INLINE void read_run(const uint8_t *restrict from, int64_t stride, CellFormat format,
                            size_t count, int32_t *restrict cells, size_t pitch,
                            CellsSeen *so_far) {
    CellsSeen seen = *so_far;
    for (size_t i = 0; i < count; i++) {
        const int32_t cell = read_cell(from + (int64_t)i * stride, format, &seen.invalid);
        cells[i * pitch] = cell;
        seen.least = MIN(seen.least, cell);
        seen.greatest = MAX(seen.greatest, cell);
    }
    *so_far = seen;
}

ALWAYS_INLINE bool read_cells_of(const Grid *grid, CellFormat format, Pitched to, Bounds *bounds) {
    const size_t size = type_size(format.type);
    const size_t cols = (size_t)grid->cols;
    const bool in_runs = grid->col_stride == (int64_t)size && to.col_pitch == 1 && cols >= RUN;
    CellsSeen so_far = {bounds->least, bounds->greatest, 0};
    for (size_t row = 0; row < grid->rows; row++) {
        const uint8_t *const from = cell_address(grid, row, 0);
        int32_t *const cells = to.cells + row * to.row_pitch;
        if (!in_runs) {
            read_run(from, grid->col_stride, format, cols, cells, to.col_pitch, &so_far);
            continue;
        }
        read_run(from, (int64_t)size, format, cols / RUN * RUN, cells, 1, &so_far);
        if (cols % RUN != 0) {
            read_run(from + (cols - RUN) * size, (int64_t)size, format, RUN, cells + cols - RUN, 1,
                     &so_far);
        }
    }
    *bounds = (Bounds){so_far.least, so_far.greatest};
    return so_far.invalid == 0;
}

/* Passing the format as a constant makes the compiler write separate loops for each. */
#define READ_AS(type)                                                                              \
    case type:                                                                                     \
        return grid->format.swapped && type_size(type) > 1                                         \
                   ? read_cells_of(grid, (CellFormat){type, true, false}, to, bounds)              \
                   : read_cells_of(grid, (CellFormat){type, false, false}, to, bounds)

static bool read_cells(const Grid *grid, Pitched to, Bounds *bounds) {
    switch (grid->format.type) {
        READ_AS(TETRO_INT8);
        READ_AS(TETRO_UINT8);
        READ_AS(TETRO_INT16);
        READ_AS(TETRO_UINT16);
        READ_AS(TETRO_INT32);
        READ_AS(TETRO_UINT32);
        READ_AS(TETRO_INT64);
        READ_AS(TETRO_UINT64);
        READ_AS(TETRO_FLOAT32);
        READ_AS(TETRO_FLOAT64);
        READ_AS(TETRO_BOOL);
    default: return false;
    }
}

/* ---- Small grids of 16-bit cells into lanes ---- */

#ifdef VEC_BYTES
/* Transposes 8 by 8 cells in each 128-bit part. Each round zips vectors that are four apart, which
 * exchanges one bit of a cell's vector number with one bit of its lane number. */
ALWAYS_INLINE void transpose(Vec vectors[CELLS_PER_128_BITS]) {
    UNROLL for (size_t round = 0; round < 3; round++) {
        Vec zipped[CELLS_PER_128_BITS];
        UNROLL for (size_t i = 0; i < CELLS_PER_128_BITS / 2; i++) {
            zipped[2 * i] = u16_zip_low(vectors[i], vectors[i + 4]);
            zipped[2 * i + 1] = u16_zip_high(vectors[i], vectors[i + 4]);
        }
        UNROLL for (size_t i = 0; i < CELLS_PER_128_BITS; i++) {
            vectors[i] = zipped[i];
        }
    }
}

/* The last iteration overlaps the one before, so no byte past a grid is read. */
static uint32_t interleave(const void *const grids[MOST_LANES], size_t cells, uint16_t *lanes) {
    Vec largest = vec_zero();
    for (size_t done = 0; done < cells; done += CELLS_PER_128_BITS) {
        const size_t at = MIN(done, cells - CELLS_PER_128_BITS);
        Vec vectors[CELLS_PER_128_BITS];
        UNROLL for (size_t i = 0; i < CELLS_PER_128_BITS; i++) {
            vectors[i] = vec_load_parts(grids + i, at * sizeof(uint16_t));
            largest = u16_max(largest, vectors[i]);
        }
        transpose(vectors);
        UNROLL for (size_t i = 0; i < CELLS_PER_128_BITS; i++) {
            vec_store(lanes + (at + i) * U16_LANES, vectors[i]);
        }
    }
    return (uint32_t)u16_largest(largest);
}

/* Every grid takes the same iterations, whatever its own size, so no branch is mispredicted. A
 * store may run past its row, and the next row then overwrites the excess. */
static void pad_grid(const uint16_t *cells, size_t rows, size_t cols, const Lanes *shape,
                     uint16_t *padded) {
    const size_t padded_rows = shape->rows;
    const size_t padded_cols = shape->cols;
    for (size_t row = 0; row < padded_rows; row++) {
        const size_t real = (size_t)0 - (row < rows); /* all ones, or 0 in a row of padding */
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

/* ---- For the validator ---- */

static size_t count_digits(const uint16_t *cells, size_t count, Bounds *bounds) {
    enum { CELLS_PER_SUM = 8192 }; /* so that the sum stays in 16-bit lanes */
    int16_t least = INT16_MAX;
    int16_t greatest = 0;
    size_t digits = count;
    for (size_t start = 0; start < count; start += CELLS_PER_SUM) {
        const size_t end = MIN(start + CELLS_PER_SUM, count);
        uint16_t extra_digits = 0;
        for (size_t i = start; i < end; i++) {
            const int16_t cell = (int16_t)cells[i];
            least = (int16_t)MIN(least, cell);
            greatest = (int16_t)MAX(greatest, cell);
            extra_digits = (uint16_t)(extra_digits + (cell > 9) + (cell > 99) + (cell > 999));
        }
        digits += extra_digits;
    }
    *bounds = (Bounds){least, greatest};
    return digits;
}

#endif
