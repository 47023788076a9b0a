/* Fills and copies boards, and finds the cells that a piece covers. */
#include "tool/gen/board.h"

#include <string.h>

int64_t random_between(Random *random, int64_t least, int64_t greatest) {
    return least + (int64_t)random_below(random, (uint64_t)MAX(greatest - least, 0) + 1);
}

void board_fill(Board *board, int32_t value) {
    for (size_t i = 0; i < board_size(board); i++) {
        board->cells[i] = value;
    }
}

void board_copy(Board *to, const Board *from) {
    to->rows = from->rows;
    to->cols = from->cols;
    memcpy(to->cells, from->cells, board_size(from) * sizeof *from->cells);
}

Bounds board_bounds(const Board *board) {
    Bounds bounds = {board->cells[0], board->cells[0]};
    for (size_t i = 0; i < board_size(board); i++) {
        bounds.least = MIN(bounds.least, board->cells[i]);
        bounds.greatest = MAX(bounds.greatest, board->cells[i]);
    }
    return bounds;
}

void board_generate(Board *board, Family family, Bounds cells, Random *random, uint64_t variant) {
    const Recipe recipe = {family, board->rows, board->cols, cells};
    Generator generator = generator_start(&recipe, random, variant);
    for (size_t row = 0; row < board->rows; row++) {
        generator_next_row(&generator, board->cells + row * board->cols);
    }
}

void board_set_shape(Board *board, Bounds sides, int64_t rows, int64_t cols) {
    board->rows = (uint32_t)nearest_within(sides, rows);
    board->cols = (uint32_t)nearest_within(sides, cols);
    if (board_size(board) < 4) {
        board->rows = MAX(board->rows, 2);
        board->cols = MAX(board->cols, 2);
    }
}

bool site_cells(const Board *board, Site site, Quad *quad) {
    return site.top >= 0 && site.left >= 0 && wrapped_site_cells(board, site, false, quad);
}

bool wrapped_site_cells(const Board *board, Site site, bool row_ends, Quad *quad) {
    const Orientation *const piece = site.piece;
    if (MAX(site.top, 0) + box_height(piece) > board->rows ||
        MAX(site.left, 0) + box_width(piece) > board->cols) {
        return false;
    }
    for (size_t i = 0; i < 4; i++) {
        int64_t row = site.top + piece->rows[i];
        int64_t col = site.left + piece->cols[i] - piece->leftmost;
        row += row < 0 ? board->rows : 0;
        col += col < 0 && !row_ends ? board->cols : 0;
        if (row * board->cols + col < 0) {
            return false;
        }
        quad->at[i] = (size_t)(row * board->cols + col);
    }
    return true;
}

Quad result_cells(const Board *board, const tetro_result *result) {
    Quad quad;
    for (size_t i = 0; i < 4; i++) {
        quad.at[i] = (size_t)result->cells[i].row * board->cols + result->cells[i].col;
    }
    return quad;
}

bool quad_has(const Quad *quad, size_t index) {
    return quad->at[0] == index || quad->at[1] == index || quad->at[2] == index ||
           quad->at[3] == index;
}

int64_t quad_sum(const Board *board, const Quad *quad) {
    int64_t sum = 0;
    for (size_t i = 0; i < 4; i++) {
        sum += board->cells[quad->at[i]];
    }
    return sum;
}

void quad_fill(Board *board, const Quad *quad, int32_t value) {
    for (size_t i = 0; i < 4; i++) {
        board->cells[quad->at[i]] = value;
    }
}
