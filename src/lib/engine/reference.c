#include "lib/engine/reference.h"

static int64_t compare_points(Point a, Point b) {
    return a.row != b.row ? a.row - b.row : a.col - b.col;
}

void sort_shape(Shape *shape) {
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
