/* A grid that is being built or changed, and sets of four cells on it. */
#ifndef TOOL_GEN_BOARD_H
#define TOOL_GEN_BOARD_H

#include "tool/gen/generator.h"

/* What a problem allows. */
typedef struct {
    Bounds sides;
    Bounds cells;
} Limits;

/* The cells are row-major. Whoever allocates them must leave room for every shape that is set. */
typedef struct {
    uint32_t rows;
    uint32_t cols;
    int32_t *cells;
} Board;

/* Four cells of a board, by their indices. They need not form a piece. */
typedef struct {
    size_t at[4];
} Quad;

/* A piece in a place, which is given by the top left corner of its bounding box. */
typedef struct {
    const Orientation *piece;
    int64_t top;
    int64_t left;
} Site;

ALWAYS_INLINE size_t board_size(const Board *board) {
    return (size_t)board->rows * board->cols;
}

ALWAYS_INLINE tetro_grid board_view(const Board *board) {
    return tetro_dense_grid(board->cells, TETRO_INT32, board->rows, board->cols);
}

/* The greatest value less the least. */
ALWAYS_INLINE int64_t bounds_span(Bounds bounds) {
    return (int64_t)bounds.greatest - bounds.least;
}

ALWAYS_INLINE int32_t nearest_within(Bounds bounds, int64_t value) {
    return (int32_t)MAX(MIN(value, bounds.greatest), bounds.least);
}

/* The side of the small grids that experiments use: 4, which fits a bar, or the least allowed. */
ALWAYS_INLINE uint32_t small_side(Limits limits) {
    return (uint32_t)MAX(limits.sides.least, 4);
}

/* Both ends are included. */
int64_t random_between(Random *random, int64_t least, int64_t greatest);

void board_fill(Board *board, int32_t value);
void board_copy(Board *to, const Board *from);
Bounds board_bounds(const Board *board);
void board_generate(Board *board, Family family, Bounds cells, Random *random, uint64_t variant);

/* Gives the board the nearest shape to this that the sides allow, and that has four cells. */
void board_set_shape(Board *board, Bounds sides, int64_t rows, int64_t cols);

/* Returns false unless the piece lies wholly on the board. */
bool site_cells(const Board *board, Site site, Quad *quad);

/* The same, but the site may start above the board or to its left. Row -1 is then the last row, and
 * column -1 the last column. With `row_ends`, column -1 is the last column of the row before, as in
 * a flat array. Returns false if the piece does not fit even so. */
bool wrapped_site_cells(const Board *board, Site site, bool row_ends, Quad *quad);

Quad result_cells(const Board *board, const tetro_result *result);
bool quad_has(const Quad *quad, size_t index);
int64_t quad_sum(const Board *board, const Quad *quad);
void quad_fill(Board *board, const Quad *quad, int32_t value);

#endif
