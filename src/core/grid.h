/* Reading cells of any type and stride, and bands: the runs of rows that engines solve. */
#ifndef CORE_GRID_H
#define CORE_GRID_H

#include "core/fault.h"

/* A tetro_grid flag for the library's own use. The cells are uint16_t of at most NARROW_MAX, side
 * by side in a Buffer, so the kernel can read them where they lie. */
#define GRID_NARROW 0x100U

/* Four such cells sum within a 16-bit lane. */
enum { NARROW_MAX = 16383 };

/* Both ends are included. */
typedef struct {
    int32_t least;
    int32_t greatest;
} Range;

typedef struct {
    int32_t type; /* both as in tetro_grid */
    uint32_t flags;
} CellFormat;

#define NARROW_CELLS ((CellFormat){TETRO_UINT16, GRID_NARROW})
#define WIDE_CELLS ((CellFormat){TETRO_INT32, 0})

ALWAYS_INLINE bool is_integer_type(int32_t type) {
    return type >= TETRO_INT8 && type <= TETRO_UINT64;
}

ALWAYS_INLINE bool is_cell_type(int32_t type) {
    return is_integer_type(type) || (type >= TETRO_FLOAT32 && type <= TETRO_BOOL);
}

ALWAYS_INLINE size_t type_size(int32_t type) {
    if (LIKELY(type <= TETRO_UINT64)) {
        return (size_t)1 << ((uint32_t)(type - TETRO_INT8) / 2);
    }
    return type == TETRO_BOOL ? 1 : type == TETRO_FLOAT32 ? 4 : 8;
}

ALWAYS_INLINE tetro_grid dense_grid(const void *data, CellFormat format, uint64_t rows,
                                    uint64_t cols) {
    const int64_t size = (int64_t)type_size(format.type);
    return (tetro_grid){data, rows, cols, size * (int64_t)cols, size, format.type, format.flags};
}

ALWAYS_INLINE const uint8_t *cell_address(const tetro_grid *grid, uint64_t row, uint64_t col) {
    return (const uint8_t *)grid->data +
           ((int64_t)row * grid->row_stride + (int64_t)col * grid->col_stride);
}

/* A value that is no cell reads as some number outside int32_t. */
int64_t grid_cell(const tetro_grid *grid, uint64_t row, uint64_t col);

/* Converts `count` cells of a row, from `col` on. Returns false if one is outside int32_t. */
bool grid_read_row(const tetro_grid *grid, uint64_t row, uint64_t col, size_t count,
                   int32_t *cells);

/* Where a view lies in the array that it is part of, for messages. */
typedef struct {
    uint64_t first_row;
    bool in_stack;
    uint64_t stack_index;
} Origin;

/* Returns false, naming the first, if a value is outside int32_t or not whole. */
bool grid_check_cells(const tetro_grid *grid, Origin origin, Fault *fault);

/* Consecutive rows of one grid, stored in up to two places. */
typedef struct {
    const tetro_grid *above; /* rows that precede the body's, or null */
    tetro_grid body;
} Band;

ALWAYS_INLINE uint64_t band_rows(const Band *band) {
    return (band->above ? band->above->rows : 0) + band->body.rows;
}

#endif
