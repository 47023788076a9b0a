#include "core/placement.h"

/* Each is drawn beside it, row by row. */
const Orientation orientations[ORIENTATION_COUNT] = {
    {'I', {0, 0, 0, 0}, {0, 1, 2, 3}, 0, 3},    /* #### */
    {'L', {0, 0, 0, 1}, {0, 1, 2, 0}, 0, 2},    /* ### #.. */
    {'T', {0, 0, 0, 1}, {0, 1, 2, 1}, 0, 2},    /* ### .#. */
    {'J', {0, 0, 0, 1}, {0, 1, 2, 2}, 0, 2},    /* ### ..# */
    {'S', {0, 0, 1, 1}, {0, 1, -1, 0}, -1, 1},  /* .## ##. */
    {'O', {0, 0, 1, 1}, {0, 1, 0, 1}, 0, 1},    /* ## ## */
    {'J', {0, 0, 1, 2}, {0, 1, 0, 0}, 0, 1},    /* ## #. #. */
    {'Z', {0, 0, 1, 1}, {0, 1, 1, 2}, 0, 2},    /* ##. .## */
    {'L', {0, 0, 1, 2}, {0, 1, 1, 1}, 0, 1},    /* ## .# .# */
    {'L', {0, 1, 1, 1}, {0, -2, -1, 0}, -2, 0}, /* ..# ### */
    {'T', {0, 1, 1, 1}, {0, -1, 0, 1}, -1, 1},  /* .#. ### */
    {'Z', {0, 1, 1, 2}, {0, -1, 0, -1}, -1, 0}, /* .# ## #. */
    {'T', {0, 1, 1, 2}, {0, -1, 0, 0}, -1, 0},  /* .# ## .# */
    {'J', {0, 1, 1, 1}, {0, 0, 1, 2}, 0, 2},    /* #.. ### */
    {'T', {0, 1, 1, 2}, {0, 0, 1, 0}, 0, 1},    /* #. ## #. */
    {'S', {0, 1, 1, 2}, {0, 0, 1, 1}, 0, 1},    /* #. ## .# */
    {'J', {0, 1, 2, 2}, {0, 0, -1, 0}, -1, 0},  /* .# .# ## */
    {'L', {0, 1, 2, 2}, {0, 0, 0, 1}, 0, 1},    /* #. #. ## */
    {'I', {0, 1, 2, 3}, {0, 0, 0, 0}, 0, 0},    /* # # # # */
};

static bool has_shape(const tetro_cell cells[4], const Orientation *orientation) {
    for (size_t i = 1; i < 4; i++) {
        if ((int64_t)cells[i].row - cells[0].row != orientation->rows[i] ||
            (int64_t)cells[i].col - cells[0].col != orientation->cols[i]) {
            return false;
        }
    }
    return true;
}

Placement placement_from_cells(int64_t sum, const tetro_cell cells[4]) {
    uint32_t index = 0;
    while (index < ORIENTATION_COUNT - 1 && !has_shape(cells, &orientations[index])) {
        index++;
    }
    return (Placement){sum, cells[0].row, cells[0].col, index};
}

tetro_result placement_result(const Placement *placement) {
    const Orientation *const orientation = &orientations[placement->orientation];
    tetro_result result = {.sum = placement->sum, .piece = orientation->piece};
    for (size_t i = 0; i < 4; i++) {
        result.cells[i].row = placement->row + (uint32_t)orientation->rows[i];
        result.cells[i].col = placement->col + (uint32_t)orientation->cols[i];
    }
    return result;
}
