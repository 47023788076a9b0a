/* Tries each of the 19 orientations at each place. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static int rows;
static int cols;
static int *cells;

/* Each is drawn row by row, with a slash between rows. */
static const char *const pictures[] = {
    "####",     "#/#/#/#",  "##/##",    "###/.#.",  ".#./###",  ".#/##/.#", "#./##/#.",
    ".##/##.",  "#./##/.#", "##./.##",  ".#/##/#.", "###/#..",  "##/.#/.#", "..#/###",
    "#./#./##", "###/..#",  "##/#./#.", "#../###",  ".#/.#/##",
};

/* LLONG_MIN if the piece leaves the grid. */
static long long covered(const char *picture, int top, int left) {
    long long sum = 0;
    int row = top;
    int col = left;
    for (; *picture; picture++) {
        if (*picture == '/') {
            row++;
            col = left;
            continue;
        }
        if (row >= rows || col >= cols) {
            return LLONG_MIN;
        }
        sum += *picture == '#' ? cells[row * cols + col] : 0;
        col++;
    }
    return sum;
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
    long long best = LLONG_MIN;
    for (size_t piece = 0; piece < sizeof pictures / sizeof *pictures; piece++) {
        for (int i = 0; i < rows * cols; i++) {
            const long long sum = covered(pictures[piece], i / cols, i % cols);
            best = sum > best ? sum : best;
        }
    }
    printf("%lld\n", best);
    free(cells);
    return 0;
}
