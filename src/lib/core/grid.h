/* Says where cells of any type lie in memory: as a grid, a stack of grids or a band of rows. */
#ifndef LIB_CORE_GRID_H
#define LIB_CORE_GRID_H

#include "lib/core/fault.h"

/* A cell from 0 to this is called narrow. The sum of four such cells fits in 16 bits. */
enum { NARROW_MAX = 16383 };

/* The least and the greatest of some values, both included. */
typedef struct {
    int32_t least;
    int32_t greatest;
} Bounds;

typedef struct {
    int32_t type; /* a tetro_type */
    bool swapped; /* the cells are big-endian */
    /* The cells are known to be uint16_t of at most NARROW_MAX, side by side in a Buffer. */
    bool narrow;
} CellFormat;

#define NARROW_CELLS ((CellFormat){TETRO_UINT16, .narrow = true})
#define INT32_CELLS ((CellFormat){.type = TETRO_INT32})

/* Cells that lie side by side in memory. */
typedef struct {
    const void *first;
    size_t count;
    CellFormat format;
} Cells;

/* The library's own form of a tetro_grid, which is called a view. Strides are in bytes. */
typedef struct {
    const void *data;
    uint64_t rows;
    uint64_t cols;
    int64_t row_stride;
    int64_t col_stride;
    CellFormat format;
} Grid;

ALWAYS_INLINE Grid grid_of_view(const tetro_grid *view) {
    const CellFormat format = {view->type, view->flags & TETRO_GRID_SWAPPED, false};
    return (Grid){view->data, view->rows, view->cols, view->row_stride, view->col_stride, format};
}

ALWAYS_INLINE tetro_grid view_of_grid(const Grid *grid) {
    return (tetro_grid){grid->data,
                        grid->rows,
                        grid->cols,
                        grid->row_stride,
                        grid->col_stride,
                        grid->format.type,
                        grid->format.swapped ? TETRO_GRID_SWAPPED : 0};
}

ALWAYS_INLINE bool is_integer_type(int32_t type) {
    return type >= TETRO_INT8 && type <= TETRO_UINT64;
}

ALWAYS_INLINE bool is_cell_type(int32_t type) {
    return is_integer_type(type) || (type >= TETRO_FLOAT32 && type <= TETRO_BOOL);
}

ALWAYS_INLINE size_t type_size(int32_t type) {
    if (LIKELY(type <= TETRO_UINT64)) { /* these come in pairs, signed and unsigned, by size */
        return (size_t)1 << ((uint32_t)(type - TETRO_INT8) / 2);
    }
    return type == TETRO_BOOL ? 1 : type == TETRO_FLOAT32 ? 4 : 8;
}

ALWAYS_INLINE Grid dense_grid(const void *data, CellFormat format, uint64_t rows, uint64_t cols) {
    const int64_t size = (int64_t)type_size(format.type);
    return (Grid){data, rows, cols, size * (int64_t)cols, size, format};
}

ALWAYS_INLINE const uint8_t *cell_address(const Grid *grid, uint64_t row, uint64_t col) {
    return (const uint8_t *)grid->data +
           ((int64_t)row * grid->row_stride + (int64_t)col * grid->col_stride);
}

/* Returns INT64_MAX if the value is invalid: outside int32_t, or not a whole number. */
int64_t grid_cell(const Grid *grid, uint64_t row, uint64_t col);

/* Where a Grid lies in the user's array, so that a message can give the user's own indices. */
typedef struct {
    uint64_t first_row;
    bool in_stack;
    uint64_t stack_index;
} Origin;

/* Returns false if a value is invalid, with a fault that names the first such value. */
bool grid_check_cells(const Grid *grid, Origin origin, Fault *fault);

/* Grids with the shape and format of `first`, each `stride` bytes after the one before. */
typedef struct {
    Grid first;
    int64_t stride;
    size_t count;
} Stack;

ALWAYS_INLINE Grid stack_grid(const Stack *stack, size_t index) {
    Grid grid = stack->first;
    grid.data = (const uint8_t *)grid.data + (int64_t)index * stack->stride;
    return grid;
}

/* Consecutive rows of one grid. The first few may be stored apart, if an earlier chunk had them. */
typedef struct {
    const Grid *above; /* rows that precede the body's, or null */
    Grid body;
} Band;

ALWAYS_INLINE uint64_t band_rows(const Band *band) {
    return (band->above ? band->above->rows : 0) + band->body.rows;
}

#endif
