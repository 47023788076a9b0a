/* Walks every path of four cells. T is no path, so it is a cell and its three best neighbours. */
#include "lib/engine/reference.h"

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
