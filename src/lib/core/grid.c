#include "lib/core/grid.h"

#include <inttypes.h>
#include <string.h>

tetro_grid tetro_dense_grid(const void *data, tetro_type type, uint64_t rows, uint64_t cols) {
    if (!is_cell_type((int32_t)type) || cols > TETRO_MAX_COLS) {
        /* Solving it names the fault. */
        return (tetro_grid){.data = data, .rows = rows, .cols = cols, .type = (int32_t)type};
    }
    const Grid grid = dense_grid(data, (CellFormat){.type = (int32_t)type}, rows, cols);
    return view_of_grid(&grid);
}

ALWAYS_INLINE uint64_t read_bits(const uint8_t *address, size_t size, bool swapped) {
    uint64_t bits = 0;
    memcpy(&bits, address, size);
    return swapped ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
}

ALWAYS_INLINE double float_of(uint64_t bits, int32_t type) {
    float single = 0;
    double value = 0;
    memcpy(&single, &bits, sizeof single);
    memcpy(&value, &bits, sizeof value);
    return type == TETRO_FLOAT32 ? (double)single : value;
}

ALWAYS_INLINE int64_t whole_value(double value) {
    const bool fits = value >= INT32_MIN && value <= INT32_MAX;
    return fits && (double)(int32_t)value == value ? (int32_t)value : INT64_MAX;
}

ALWAYS_INLINE int64_t read_cell(const uint8_t *address, int32_t type, bool swapped) {
    const uint64_t bits = read_bits(address, type_size(type), swapped);
    switch (type) {
    case TETRO_BOOL: return bits != 0;
    case TETRO_FLOAT32:
    case TETRO_FLOAT64: return whole_value(float_of(bits, type));
    case TETRO_INT8: return (int8_t)bits;
    case TETRO_INT16: return (int16_t)bits;
    case TETRO_INT32: return (int32_t)bits;
    case TETRO_INT64: return (int64_t)bits;
    default: return (int64_t)MIN(bits, (uint64_t)INT64_MAX);
    }
}

int64_t grid_cell(const Grid *grid, uint64_t row, uint64_t col) {
    return read_cell(cell_address(grid, row, col), grid->format.type, grid->format.swapped);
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

bool grid_read_row(const Grid *grid, uint64_t row, uint64_t col, size_t count, int32_t *cells) {
    const uint8_t *const first = cell_address(grid, row, col);
    const int64_t stride = grid->col_stride;
    const bool swapped = grid->format.swapped;
    if (grid->format.type == TETRO_INT32 && stride == sizeof(int32_t) && !swapped) {
        memcpy(cells, first, count * sizeof(int32_t));
        return true;
    }
    /* A constant type gives each case a loop of its own. */
    switch (grid->format.type) {
    case TETRO_INT8: return convert_cells(first, stride, TETRO_INT8, false, count, cells);
    case TETRO_UINT8: return convert_cells(first, stride, TETRO_UINT8, false, count, cells);
    case TETRO_INT16: return convert_cells(first, stride, TETRO_INT16, swapped, count, cells);
    case TETRO_UINT16: return convert_cells(first, stride, TETRO_UINT16, swapped, count, cells);
    case TETRO_INT32: return convert_cells(first, stride, TETRO_INT32, swapped, count, cells);
    case TETRO_UINT32: return convert_cells(first, stride, TETRO_UINT32, swapped, count, cells);
    case TETRO_INT64: return convert_cells(first, stride, TETRO_INT64, swapped, count, cells);
    case TETRO_FLOAT32: return convert_cells(first, stride, TETRO_FLOAT32, swapped, count, cells);
    case TETRO_FLOAT64: return convert_cells(first, stride, TETRO_FLOAT64, swapped, count, cells);
    case TETRO_BOOL: return convert_cells(first, stride, TETRO_BOOL, false, count, cells);
    default: return convert_cells(first, stride, TETRO_UINT64, swapped, count, cells);
    }
}

static bool refuse_cell(const Grid *grid, uint64_t row, uint64_t col, Origin origin, Fault *fault) {
    const uint64_t bits =
        read_bits(cell_address(grid, row, col), type_size(grid->format.type), grid->format.swapped);
    row += origin.first_row;
    fault_at(fault, 0, 0, "row %" PRIu64 ", cell %" PRIu64 " is ", row + 1, col + 1);
    if (is_integer_type(grid->format.type)) {
        fault_append(fault, "out of the 32-bit range");
        return false;
    }
    const double value = float_of(bits, grid->format.type);
    const bool too_large = value < INT32_MIN || value > INT32_MAX;
    fault_append(fault, "%s: the float at index [",
                 too_large ? "out of the 32-bit range" : "not a whole number");
    if (origin.in_stack) {
        fault_append(fault, "%" PRIu64 ", ", origin.stack_index);
    }
    fault_append(fault, "%" PRIu64 ", %" PRIu64 "] is %.*g", row, col,
                 grid->format.type == TETRO_FLOAT32 ? 9 : 17, value);
    return false;
}

bool grid_check_cells(const Grid *grid, Origin origin, Fault *fault) {
    for (uint64_t row = 0; row < grid->rows; row++) {
        for (uint64_t col = 0; col < grid->cols; col++) {
            const int64_t cell = grid_cell(grid, row, col);
            if (cell != (int32_t)cell) {
                return refuse_cell(grid, row, col, origin, fault);
            }
        }
    }
    return true;
}
