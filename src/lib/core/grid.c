/* Reads a grid cell by cell, where speed does not matter, and names the first bad value. */
#include "lib/core/grid.h"

#include "lib/core/cell.h"

#include <inttypes.h>

tetro_grid tetro_dense_grid(const void *data, tetro_type type, uint64_t rows, uint64_t cols) {
    if (!is_cell_type((int32_t)type) || cols > TETRO_MAX_COLS) {
        /* This call cannot fail. The error is reported when the view is solved. */
        return (tetro_grid){.data = data, .rows = rows, .cols = cols, .type = (int32_t)type};
    }
    const Grid grid = dense_grid(data, (CellFormat){.type = (int32_t)type}, rows, cols);
    return view_of_grid(&grid);
}

int64_t grid_cell(const Grid *grid, uint64_t row, uint64_t col) {
    uint32_t invalid = 0;
    const int32_t cell = read_cell(cell_address(grid, row, col), grid->format, &invalid);
    return invalid ? INT64_MAX : cell;
}

static bool refuse_cell(const Grid *grid, uint64_t row, uint64_t col, Origin origin, Fault *fault) {
    const uint8_t *const address = cell_address(grid, row, col);
    row += origin.first_row;
    fault_at(fault, 0, 0, "row %" PRIu64 ", cell %" PRIu64 " is ", row + 1, col + 1);
    if (is_integer_type(grid->format.type)) {
        fault_append(fault, "out of the 32-bit range");
        return false;
    }
    const double value = read_float(address, grid->format);
    const bool too_large = value < INT32_MIN || value > INT32_MAX;
    fault_append(fault, "%s: the float at index [",
                 too_large ? "out of the 32-bit range" : "not a whole number");
    if (origin.in_stack) {
        fault_append(fault, "%" PRIu64 ", ", origin.stack_index);
    }
    /* 9 digits tell any two floats apart, and 17 any two doubles. */
    fault_append(fault, "%" PRIu64 ", %" PRIu64 "] is %.*g", row, col,
                 grid->format.type == TETRO_FLOAT32 ? 9 : 17, value);
    return false;
}

bool grid_check_cells(const Grid *grid, Origin origin, Fault *fault) {
    for (uint64_t row = 0; row < grid->rows; row++) {
        for (uint64_t col = 0; col < grid->cols; col++) {
            if (grid_cell(grid, row, col) == INT64_MAX) {
                return refuse_cell(grid, row, col, origin, fault);
            }
        }
    }
    return true;
}
