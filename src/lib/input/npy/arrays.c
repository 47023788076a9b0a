#include "lib/input/npy/arrays.h"

static void frame_fortran_array(Framer *framer, const Chunk *chunk, Items *items) {
    const NpyArray *const array = &chunk->array;
    const size_t size = type_size(array->format.type);
    Grid grid = dense_grid(NULL, array->format, array->rows, array->cols);
    grid.row_stride = (int64_t)(array->grids * size);
    grid.col_stride = grid.row_stride * array->rows;
    for (uint64_t index = 0; index < chunk->grid_count; index++) {
        grid.data = chunk->bytes + (chunk->first_grid + index) * size;
        add_whole_grid(items, 0, grid);
    }
    framer->grids += chunk->grid_count;
}

void frame_array(Framer *framer, const Chunk *chunk, Items *items) {
    const NpyArray *const array = &chunk->array;
    if (array->fortran_order) {
        frame_fortran_array(framer, chunk, items);
        return;
    }
    const size_t size = type_size(array->format.type);
    for (size_t at = 0, count = chunk->size / size; at < count;) {
        if (framer->state != IN_GRID) {
            start_grid(framer, (Header){0, array->rows, array->cols});
        }
        const size_t taken = (size_t)MIN(count - at, framer->cells_left);
        add_cells(framer, items, (Cells){chunk->bytes + at * size, taken, array->format});
        at += taken;
    }
}
