/* Checks a test on standard input, byte for byte: one grid within the limits, with single spaces,
 * LF after each line and nothing else. Exits with 42 if it is valid, and 43 if not. */
#include <stdio.h>
#include <stdlib.h>

#define MIN_SIDE (4)
#define MAX_SIDE (500)
#define MIN_CELL (1)
#define MAX_CELL (1000)

enum { VALID = 42, INVALID = 43, MOST_COLUMNS = 1048576 };

static long long line = 1;

static void require(int condition, const char *rule) {
    if (!condition) {
        fprintf(stderr, "line %lld: %s\n", line, rule);
        exit(INVALID);
    }
}

static int is_digit(int byte) {
    return byte >= '0' && byte <= '9';
}

/* Takes the number and the byte after it, which must be `ending`. */
static long long read_number(long long least, long long greatest, int ending) {
    int byte = getchar();
    const int negative = byte == '-';
    if (negative) {
        byte = getchar();
    }
    require(is_digit(byte), "expected a number");
    long long value = byte - '0';
    for (byte = getchar(); is_digit(byte); byte = getchar()) {
        require(value > 0, "a leading zero is not allowed");
        require(value < 10000000000LL, "a number is out of range");
        value = value * 10 + (byte - '0');
    }
    require(!negative || value > 0, "zero has no sign");
    value = negative ? -value : value;
    require(value >= least && value <= greatest, "a number is out of range");
    require(byte == ending, ending == ' ' ? "expected a space" : "expected LF");
    line += ending == '\n';
    return value;
}

int main(void) {
    const long long rows = read_number(MIN_SIDE, MAX_SIDE, ' ');
    const long long cols = read_number(MIN_SIDE, MAX_SIDE, '\n');
    require(rows * cols >= 4, "a grid needs four cells");
    require(cols <= MOST_COLUMNS, "the grid is too wide");
    for (long long row = 0; row < rows; row++) {
        for (long long col = 1; col <= cols; col++) {
            read_number(MIN_CELL, MAX_CELL, col < cols ? ' ' : '\n');
        }
    }
    require(getchar() == EOF, "nothing may follow the grid");
    return VALID;
}
