/* Wrong: it walks paths of four cells, and no path is a T. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static int rows;
static int cols;
static int *cells;

static long long best = LLONG_MIN;

/* Three steps can come back to a cell only by turning straight round, so that is all to forbid. */
// NOLINTNEXTLINE(misc-no-recursion)
static void walk(int row, int col, int before, int length, long long sum) {
    const int here = row * cols + col;
    if (row < 0 || row >= rows || col < 0 || col >= cols) {
        return;
    }
    sum += cells[here];
    if (length == 4) {
        best = sum > best ? sum : best;
        return;
    }
    for (int way = 0; way < 4; way++) {
        static const int down[] = {-1, 0, 1, 0};
        if (before < 0 || way != (before + 2) % 4) {
            walk(row + down[way], col + down[(way + 1) % 4], way, length + 1, sum);
        }
    }
}

int main(void) {
    if (scanf("%d %d", &rows, &cols) != 2) {
        return 1;
    }
    cells = (int *)calloc((size_t)rows * (size_t)cols, sizeof *cells);
    for (int i = 0; i < rows * cols; i++) {
        if (!cells || scanf("%d", &cells[i]) != 1) {
            return 1;
        }
    }
    for (int i = 0; i < rows * cols; i++) {
        walk(i / cols, i % cols, -1, 1, 0);
    }
    printf("%lld\n", best);
    free(cells);
    return 0;
}
