/* Derives the orientations from five base pieces, and tries each at every cell. */
#include "lib/engine/reference.h"

#include <string.h>

static const Shape base_pieces[5] = {
    {{{0, 0}, {0, 1}, {0, 2}, {0, 3}}}, /* I */
    {{{0, 0}, {0, 1}, {1, 0}, {1, 1}}}, /* O */
    {{{0, 0}, {0, 1}, {0, 2}, {1, 1}}}, /* T */
    {{{0, 1}, {0, 2}, {1, 0}, {1, 1}}}, /* S */
    {{{0, 2}, {1, 0}, {1, 1}, {1, 2}}}, /* L */
};

/* Mirrors first and rotates afterwards: the other way round, unrotated mirrors get lost. */
static Shape transformed(Shape shape, bool mirrored, int32_t quarter_turns) {
    for (size_t i = 0; i < 4; i++) {
        Point *const point = &shape.points[i];
        point->col = mirrored ? -point->col : point->col;
        for (int32_t turn = 0; turn < quarter_turns; turn++) {
            *point = (Point){point->col, -point->row};
        }
    }
    sort_shape(&shape);
    const Point first = shape.points[0];
    for (size_t i = 0; i < 4; i++) {
        shape.points[i].row -= first.row;
        shape.points[i].col -= first.col;
    }
    return shape;
}

size_t transform_shapes(Shape shapes[SHAPE_COUNT]) {
    size_t count = 0;
    for (size_t piece = 0; piece < 5; piece++) {
        for (int32_t variant = 0; variant < 8; variant++) {
            const Shape shape = transformed(base_pieces[piece], variant >= 4, variant % 4);
            bool known = false;
            for (size_t i = 0; i < count; i++) {
                known = known || memcmp(&shapes[i], &shape, sizeof shape) == 0;
            }
            if (!known) {
                shapes[count++] = shape;
            }
        }
    }
    return count;
}

Candidate transform_solve_shape(const PlainGrid *grid, const Shape *shape, Candidate best) {
    for (int64_t row = 0; row < grid->rows; row++) {
        for (int64_t col = 0; col < grid->cols; col++) {
            Shape covered;
            int64_t sum = 0;
            bool fits = true;
            for (size_t i = 0; i < 4 && fits; i++) {
                covered.points[i] = (Point){row + shape->points[i].row, col + shape->points[i].col};
                fits = plain_contains(grid, covered.points[i]);
                sum += fits ? plain_cell(grid, covered.points[i]) : 0;
            }
            if (fits && sum >= best.sum) {
                keep_better(&best, sum, covered);
            }
        }
    }
    return best;
}

Candidate transform_solve(const PlainGrid *grid) {
    Shape shapes[SHAPE_COUNT];
    const size_t count = transform_shapes(shapes);
    Candidate best = {.sum = INT64_MIN};
    for (size_t i = 0; i < count; i++) {
        best = transform_solve_shape(grid, &shapes[i], best);
    }
    return best;
}
