/* The two reference engines, written to be plainly right rather than fast. */
#include "lib/engine/reference.h"

#include <string.h>

static bool plain_contains(const PlainGrid *grid, Point point) {
    return point.row >= 0 && point.row < grid->rows && point.col >= 0 && point.col < grid->cols;
}

static int64_t plain_cell(const PlainGrid *grid, Point point) {
    return grid->cells[point.row * grid->cols + point.col];
}

static int64_t compare_points(Point a, Point b) {
    return a.row != b.row ? a.row - b.row : a.col - b.col;
}

/* Into row-major order. */
static void sort_shape(Shape *shape) {
    Point *const points = shape->points;
    for (size_t i = 1; i < 4; i++) {
        for (size_t j = i; j > 0 && compare_points(points[j], points[j - 1]) < 0; j--) {
            const Point moved = points[j];
            points[j] = points[j - 1];
            points[j - 1] = moved;
        }
    }
}

void keep_better(Candidate *best, int64_t sum, Shape covered) {
    sort_shape(&covered);
    int64_t order = 0;
    for (size_t i = 0; i < 4 && order == 0; i++) {
        order = compare_points(covered.points[i], (Point){best->cells[i].row, best->cells[i].col});
    }
    if (sum > best->sum || (sum == best->sum && order < 0)) {
        best->sum = sum;
        for (size_t i = 0; i < 4; i++) {
            const Point point = covered.points[i];
            best->cells[i] = (tetro_cell){(uint32_t)point.row, (uint32_t)point.col};
        }
    }
}

/* ---- Transforming: derives the orientations from five pieces, and tries each everywhere ---- */

static const Shape base_pieces[5] = {
    {{{0, 0}, {0, 1}, {0, 2}, {0, 3}}}, /* I */
    {{{0, 0}, {0, 1}, {1, 0}, {1, 1}}}, /* O */
    {{{0, 0}, {0, 1}, {0, 2}, {1, 1}}}, /* T */
    {{{0, 1}, {0, 2}, {1, 0}, {1, 1}}}, /* S */
    {{{0, 2}, {1, 0}, {1, 1}, {1, 2}}}, /* L */
};

/* Mirrors the shape if asked, rotates it by right angles, and moves its first point to (0, 0). */
static Shape transformed(Shape shape, bool mirrored, int32_t rotations) {
    for (size_t i = 0; i < 4; i++) {
        Point *const point = &shape.points[i];
        point->col = mirrored ? -point->col : point->col;
        for (int32_t rotation = 0; rotation < rotations; rotation++) {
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

/* ---- Depth first: walks every path of four cells ---- */

/* In row-major order. */
static const Point directions[4] = {{-1, 0}, {0, -1}, {0, 1}, {1, 0}};

static Point neighbour(Point point, size_t direction) {
    return (Point){point.row + directions[direction].row, point.col + directions[direction].col};
}

// NOLINTNEXTLINE(misc-no-recursion): at most four deep
static void extend(const PlainGrid *grid, Shape *path, size_t length, int64_t sum,
                   Candidate *best) {
    if (length == 4) {
        if (sum >= best->sum) {
            keep_better(best, sum, *path);
        }
        return;
    }
    for (size_t direction = 0; direction < 4; direction++) {
        const Point next = neighbour(path->points[length - 1], direction);
        bool open = plain_contains(grid, next);
        for (size_t i = 0; i < length; i++) {
            open = open && (path->points[i].row != next.row || path->points[i].col != next.col);
        }
        if (open) {
            path->points[length] = next;
            extend(grid, path, length + 1, sum + plain_cell(grid, next), best);
        }
    }
}

/* No path covers a T, so it is found as a cell and its three best neighbours. */
static void try_t(const PlainGrid *grid, Point centre, Candidate *best) {
    Point arms[4];
    size_t count = 0;
    size_t weakest = 0;
    int64_t sum = plain_cell(grid, centre);
    for (size_t direction = 0; direction < 4; direction++) {
        const Point arm = neighbour(centre, direction);
        if (plain_contains(grid, arm)) {
            arms[count] = arm;
            /* Of equal arms, dropping the last leaves the smallest list of cells. */
            weakest = plain_cell(grid, arm) <= plain_cell(grid, arms[weakest]) ? count : weakest;
            sum += plain_cell(grid, arm);
            count++;
        }
    }
    if (count == 4) {
        sum -= plain_cell(grid, arms[weakest]);
        arms[weakest] = arms[3];
    }
    if (count >= 3 && sum >= best->sum) {
        keep_better(best, sum, (Shape){{centre, arms[0], arms[1], arms[2]}});
    }
}

Candidate dfs_solve(const PlainGrid *grid) {
    Candidate best = {.sum = INT64_MIN};
    for (int64_t row = 0; row < grid->rows; row++) {
        for (int64_t col = 0; col < grid->cols; col++) {
            Shape path = {{{row, col}}};
            extend(grid, &path, 1, plain_cell(grid, path.points[0]), &best);
            try_t(grid, path.points[0], &best);
        }
    }
    return best;
}
