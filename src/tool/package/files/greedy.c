/* Wrong: from each cell, it grows a piece by taking the best neighbour three times. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static int rows;
static int cols;
static int *cells;

static int touches(const int *piece, int size, int row, int col) {
    int touching = 0;
    for (int i = 0; i < size; i++) {
        const int distance = abs(piece[i] / cols - row) + abs(piece[i] % cols - col);
        if (distance == 0) {
            return 0;
        }
        touching |= distance == 1;
    }
    return touching;
}

static long long grow(int start) {
    int piece[4] = {start, 0, 0, 0};
    long long sum = cells[start];
    for (int size = 1; size < 4; size++) {
        int pick = -1;
        for (int i = 0; i < 4 * size; i++) {
            const int row = piece[i / 4] / cols + (i % 4 == 0) - (i % 4 == 1);
            const int col = piece[i / 4] % cols + (i % 4 == 2) - (i % 4 == 3);
            if (row >= 0 && row < rows && col >= 0 && col < cols &&
                touches(piece, size, row, col) &&
                (pick < 0 || cells[row * cols + col] > cells[pick])) {
                pick = row * cols + col;
            }
        }
        if (pick < 0) {
            return LLONG_MIN;
        }
        piece[size] = pick;
        sum += cells[pick];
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
    for (int start = 0; start < rows * cols; start++) {
        const long long sum = grow(start);
        best = sum > best ? sum : best;
    }
    printf("%lld\n", best);
    free(cells);
    return 0;
}
