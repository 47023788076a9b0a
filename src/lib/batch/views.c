#include "lib/batch/views.h"

static bool refuse(Fault *fault, const char *message) {
    fault_at(fault, 0, 0, "%s", message);
    fault->status = TETRO_BAD_ARGUMENT;
    return false;
}

typedef struct {
    uint64_t step; /* in bytes */
    uint64_t count;
} Axis;

static Axis axis_of(int64_t stride, uint64_t count) {
    return (Axis){stride < 0 ? -(uint64_t)stride : (uint64_t)stride, count};
}

static void order_by_step(Axis *first, Axis *second) {
    if (first->step > second->step) {
        const Axis larger = *first;
        *first = *second;
        *second = larger;
    }
}

/* Catches strides that were forgotten, or given in cells, which would give a wrong sum. Each axis
 * must step over all that those with smaller steps span. */
static bool cells_lie_apart(const tetro_grid *grid, uint64_t count, int64_t stride) {
    const int64_t size = (int64_t)type_size(grid->type);
    if (count == 1 && grid->col_stride == size && grid->row_stride >= size * (int64_t)grid->cols) {
        return true; /* the usual case; sorting would cost a small grid a tenth of its time */
    }
    Axis axes[] = {axis_of(grid->col_stride, grid->cols), axis_of(grid->row_stride, grid->rows),
                   axis_of(stride, count)};
    order_by_step(&axes[0], &axes[1]);
    order_by_step(&axes[1], &axes[2]);
    order_by_step(&axes[0], &axes[1]);
    uint64_t span = (uint64_t)size;
    for (const Axis *axis = axes; axis < axes + COUNT_OF(axes); axis++) {
        if (axis->count > 1 && axis->step < span) {
            return false;
        }
        span += axis->step * (axis->count - 1);
    }
    return true;
}

bool check_view(const tetro_grid *grid, uint64_t count, int64_t stride, Fault *fault) {
    if (!is_cell_type(grid->type)) {
        return refuse(fault, "the grid's type is not a tetro_type");
    }
    if (grid->flags & ~(TETRO_GRID_SWAPPED | TETRO_GRID_OVERLAPPING)) {
        return refuse(fault, "the grid has an unknown flag");
    }
    if (!check_shape((int64_t)MIN(grid->rows, INT64_MAX), (int64_t)MIN(grid->cols, INT64_MAX), 0, 0,
                     fault)) {
        return false;
    }
    if (!grid->data) {
        return refuse(fault, "the grid's data is null");
    }
    return grid->flags & TETRO_GRID_OVERLAPPING || cells_lie_apart(grid, count, stride) ||
           refuse(fault, "the cells overlap; give strides in bytes, or set TETRO_GRID_OVERLAPPING");
}
