#include "core/grid.h"

#include <inttypes.h>
#include <string.h>

tetro_grid tetro_dense_grid(const void *data, tetro_type type, uint64_t rows, uint64_t cols) {
    if (type < TETRO_INT8 || type > TETRO_UINT64 || cols > TETRO_MAX_COLS) {
        /* Solving it names the fault. */
        return (tetro_grid){.data = data, .rows = rows, .cols = cols, .type = (int32_t)type};
    }
    return dense_grid(data, (CellFormat){(int32_t)type, 0}, rows, cols);
}

ALWAYS_INLINE int64_t read_cell(const uint8_t *address, int32_t type, bool swapped) {
    const size_t size = type_size(type);
    uint64_t bits = 0;
    memcpy(&bits, address, size);
    if (swapped) {
        bits = __builtin_bswap64(bits) >> (64 - 8 * size);
    }
    switch (type) {
    case TETRO_INT8: return (int8_t)bits;
    case TETRO_INT16: return (int16_t)bits;
    case TETRO_INT32: return (int32_t)bits;
    case TETRO_INT64: return (int64_t)bits;
    default: return (int64_t)MIN(bits, (uint64_t)INT64_MAX);
    }
}

int64_t grid_cell(const tetro_grid *grid, uint64_t row, uint64_t col) {
    return read_cell(cell_address(grid, row, col), grid->type, grid->flags & TETRO_GRID_SWAPPED);
}

ALWAYS_INLINE bool convert_cells(const uint8_t *first, int64_t stride, int32_t type, bool swapped,
                                 size_t count, int32_t *cells) {
    bool all_fit = true;
    for (size_t i = 0; i < count; i++) {
        const int64_t cell = read_cell(first + (int64_t)i * stride, type, swapped);
        cells[i] = (int32_t)cell;
        all_fit &= cell == (int32_t)cell;
    }
    return all_fit;
}

bool grid_read_row(const tetro_grid *grid, uint64_t row, uint64_t col, size_t count,
                   int32_t *cells) {
    const uint8_t *const first = cell_address(grid, row, col);
    const int64_t stride = grid->col_stride;
    const bool swapped = grid->flags & TETRO_GRID_SWAPPED;
    if (grid->type == TETRO_INT32 && stride == sizeof(int32_t) && !swapped) {
        memcpy(cells, first, count * sizeof(int32_t));
        return true;
    }
    /* A constant type gives each case a loop of its own. */
    switch (grid->type) {
    case TETRO_INT8: return convert_cells(first, stride, TETRO_INT8, false, count, cells);
    case TETRO_UINT8: return convert_cells(first, stride, TETRO_UINT8, false, count, cells);
    case TETRO_INT16: return convert_cells(first, stride, TETRO_INT16, swapped, count, cells);
    case TETRO_UINT16: return convert_cells(first, stride, TETRO_UINT16, swapped, count, cells);
    case TETRO_INT32: return convert_cells(first, stride, TETRO_INT32, swapped, count, cells);
    case TETRO_UINT32: return convert_cells(first, stride, TETRO_UINT32, swapped, count, cells);
    case TETRO_INT64: return convert_cells(first, stride, TETRO_INT64, swapped, count, cells);
    default: return convert_cells(first, stride, TETRO_UINT64, swapped, count, cells);
    }
}

bool grid_check_cells(const tetro_grid *grid, uint64_t first_row, Fault *fault) {
    for (uint64_t row = 0; row < grid->rows; row++) {
        for (uint64_t col = 0; col < grid->cols; col++) {
            const int64_t cell = grid_cell(grid, row, col);
            if (cell != (int32_t)cell) {
                return fault_at(fault, 0, 0,
                                "row %" PRIu64 ", cell %" PRIu64 " is out of the 32-bit range",
                                first_row + row + 1, col + 1);
            }
        }
    }
    return true;
}
