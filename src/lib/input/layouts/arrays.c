#include "lib/input/layouts/arrays.h"

static void frame_fortran_array(Framer *framer, const Chunk *chunk, Items *items) {
    const NpyArray *const array = &chunk->array;
    const size_t size = type_size(array->format.type);
    Grid grid = dense_grid(NULL, array->format, array->rows, array->cols);
    grid.row_stride = (int64_t)(array->grids * size);
    grid.col_stride = grid.row_stride * array->rows;
    grid.data = chunk->bytes + chunk->first_grid * size;
    items_add_grids(items, 0, 0, (Stack){grid, (int64_t)size, (size_t)chunk->grid_count});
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
        const uint64_t area = (uint64_t)array->rows * array->cols;
        if (framer->state != IN_GRID && count - at >= area) {
            const Grid grid =
                dense_grid(chunk->bytes + at * size, array->format, array->rows, array->cols);
            const size_t whole = (size_t)((count - at) / area);
            items_add_grids(items, 0, 0, (Stack){grid, (int64_t)(area * size), whole});
            framer->grids += whole;
            at += whole * (size_t)area;
            continue;
        }
        if (framer->state != IN_GRID) {
            start_grid(framer, (Header){0, array->rows, array->cols});
        }
        const size_t taken = (size_t)MIN(count - at, framer->cells_left);
        add_cells(framer, items, (Cells){chunk->bytes + at * size, taken, array->format});
        at += taken;
    }
}
