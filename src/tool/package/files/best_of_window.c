/* Wrong: it takes the best four cells of each 2x3 and 3x2 window, whether or not they are joined.
 */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static int rows;
static int cols;
static int *cells;

static long long best = LLONG_MIN;

static int descending(const void *a, const void *b) {
    return (*(const int *)a < *(const int *)b) - (*(const int *)a > *(const int *)b);
}

static void try_windows(int height, int width) {
    for (int top = 0; top + height <= rows; top++) {
        for (int left = 0; left + width <= cols; left++) {
            int window[6] = {0};
            for (int i = 0; i < height * width; i++) {
                window[i] = cells[(top + i / width) * cols + left + i % width];
            }
            qsort(window, (size_t)height * (size_t)width, sizeof *window, descending);
            const long long sum = (long long)window[0] + window[1] + window[2] + window[3];
            best = sum > best ? sum : best;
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
    try_windows(1, 4);
    try_windows(4, 1);
    try_windows(2, 2);
    try_windows(2, 3);
    try_windows(3, 2);
    printf("%lld\n", best);
    free(cells);
    return 0;
}
