/* The tuned scalar baseline: what a strong contestant writes. 64 KiB reads, a byte-at-a-time parser
 * with no checks, a zero-padded int16_t grid, and 19 unrolled sums that gcc vectorises at
 * -O3 -march=native. It reads grids of up to 500 by 500 from standard input. */
#include "baseline_sums.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char buffer[1 << 16];
static const char *next = buffer;
static const char *end = buffer;

static inline int32_t next_byte(void) {
    if (next == end) {
        const ssize_t size = read(STDIN_FILENO, buffer, sizeof buffer);
        if (size <= 0) {
            return -1;
        }
        next = buffer;
        end = buffer + size;
    }
    return *next++;
}

static inline int32_t next_number(void) {
    int32_t byte = next_byte();
    while (byte >= 0 && byte < '0') {
        byte = next_byte();
    }
    int32_t number = 0;
    for (; byte >= '0'; byte = next_byte()) {
        number = number * 10 + (byte - '0');
    }
    return number;
}

int main(void) {
    static PaddedGrid grid;
    for (int32_t rows = 0; (rows = next_number()) > 0;) {
        const int32_t cols = next_number();
        for (int32_t row = 0; row < rows + 3; row++) {
            for (int32_t col = 0; col < cols; col++) {
                grid.cells[row][col] = (int16_t)(row < rows ? next_number() : 0);
            }
            memset(&grid.cells[row][cols], 0, 3 * sizeof(int16_t));
        }
        printf("%d\n", baseline_sums(&grid, rows, cols));
    }
    return 0;
}
