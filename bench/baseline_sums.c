/* The baseline's 19 sums. They have a file of their own so that kernel_race.c can time them too. */
#include "baseline_sums.h"

/* Sums stay in 16 bits, so that the compiler uses 16-bit lanes. */
static inline int16_t larger(int16_t best, int32_t sum) {
    return (int16_t)((int16_t)sum > best ? (int16_t)sum : best);
}

int32_t baseline_sums(const PaddedGrid *grid, int32_t rows, int32_t cols) {
    int16_t best = 0;
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t col = 0; col < cols; col++) {
            const int16_t *const a = &grid->cells[row][col];
            const int16_t *const b = &grid->cells[row + 1][col];
            const int16_t *const c = &grid->cells[row + 2][col];
            const int16_t *const d = &grid->cells[row + 3][col];
            best = larger(best, a[0] + a[1] + a[2] + a[3]); /* I */
            best = larger(best, a[0] + a[1] + a[2] + b[0]); /* L */
            best = larger(best, a[0] + a[1] + a[2] + b[1]); /* T */
            best = larger(best, a[0] + a[1] + a[2] + b[2]); /* J */
            best = larger(best, a[1] + a[2] + b[0] + b[1]); /* S */
            best = larger(best, a[0] + a[1] + b[0] + b[1]); /* O */
            best = larger(best, a[0] + a[1] + b[0] + c[0]); /* J */
            best = larger(best, a[0] + a[1] + b[1] + b[2]); /* Z */
            best = larger(best, a[0] + a[1] + b[1] + c[1]); /* L */
            best = larger(best, a[2] + b[0] + b[1] + b[2]); /* L */
            best = larger(best, a[1] + b[0] + b[1] + b[2]); /* T */
            best = larger(best, a[1] + b[0] + b[1] + c[0]); /* Z */
            best = larger(best, a[1] + b[0] + b[1] + c[1]); /* T */
            best = larger(best, a[0] + b[0] + b[1] + b[2]); /* J */
            best = larger(best, a[0] + b[0] + b[1] + c[0]); /* T */
            best = larger(best, a[0] + b[0] + b[1] + c[1]); /* S */
            best = larger(best, a[1] + b[1] + c[0] + c[1]); /* J */
            best = larger(best, a[0] + b[0] + c[0] + c[1]); /* L */
            best = larger(best, a[0] + b[0] + c[0] + d[0]); /* I */
        }
    }
    return best;
}
