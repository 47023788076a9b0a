/* The list of orientations, and conversions between a placement and its four cells. */
#include "lib/core/placement.h"

/* Each comment draws the piece, with a space between its rows. */
const Orientation orientations[ORIENTATION_COUNT] = {
    {"I1", {0, 0, 0, 0}, {0, 1, 2, 3}, 0, 3},    /* #### */
    {"L1", {0, 0, 0, 1}, {0, 1, 2, 0}, 0, 2},    /* ### #.. */
    {"T1", {0, 0, 0, 1}, {0, 1, 2, 1}, 0, 2},    /* ### .#. */
    {"J1", {0, 0, 0, 1}, {0, 1, 2, 2}, 0, 2},    /* ### ..# */
    {"S1", {0, 0, 1, 1}, {0, 1, -1, 0}, -1, 1},  /* .## ##. */
    {"O1", {0, 0, 1, 1}, {0, 1, 0, 1}, 0, 1},    /* ## ## */
    {"J2", {0, 0, 1, 2}, {0, 1, 0, 0}, 0, 1},    /* ## #. #. */
    {"Z1", {0, 0, 1, 1}, {0, 1, 1, 2}, 0, 2},    /* ##. .## */
    {"L2", {0, 0, 1, 2}, {0, 1, 1, 1}, 0, 1},    /* ## .# .# */
    {"L3", {0, 1, 1, 1}, {0, -2, -1, 0}, -2, 0}, /* ..# ### */
    {"T2", {0, 1, 1, 1}, {0, -1, 0, 1}, -1, 1},  /* .#. ### */
    {"Z2", {0, 1, 1, 2}, {0, -1, 0, -1}, -1, 0}, /* .# ## #. */
    {"T3", {0, 1, 1, 2}, {0, -1, 0, 0}, -1, 0},  /* .# ## .# */
    {"J3", {0, 1, 1, 1}, {0, 0, 1, 2}, 0, 2},    /* #.. ### */
    {"T4", {0, 1, 1, 2}, {0, 0, 1, 0}, 0, 1},    /* #. ## #. */
    {"S2", {0, 1, 1, 2}, {0, 0, 1, 1}, 0, 1},    /* #. ## .# */
    {"J4", {0, 1, 2, 2}, {0, 0, -1, 0}, -1, 0},  /* .# .# ## */
    {"L4", {0, 1, 2, 2}, {0, 0, 0, 1}, 0, 1},    /* #. #. ## */
    {"I2", {0, 1, 2, 3}, {0, 0, 0, 0}, 0, 0},    /* # # # # */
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
    tetro_result result = {.sum = placement->sum, .piece = orientation->name[0]};
    for (size_t i = 0; i < 4; i++) {
        result.cells[i].row = placement->row + (uint32_t)orientation->rows[i];
        result.cells[i].col = placement->col + (uint32_t)orientation->cols[i];
    }
    return result;
}

const uint8_t orientations_by_name[ORIENTATION_COUNT] = {0,  18, 5, 2, 10, 12, 14, 4,  15, 7,
                                                         11, 1,  8, 9, 17, 3,  6,  13, 16};

const char *tetro_orientation_name(int index) {
    return index >= 0 && index < ORIENTATION_COUNT ? named_orientation((size_t)index)->name : NULL;
}

int tetro_orientation_of(const tetro_result *result) {
    for (int index = 0; result && index < ORIENTATION_COUNT; index++) {
        if (has_shape(result->cells, named_orientation((size_t)index))) {
            return index;
        }
    }
    return -1;
}
