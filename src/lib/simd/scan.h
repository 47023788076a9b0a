/* What the scanners take and give. They only vouch for lines: whatever they do not take goes to the
 * lexer, which knows why. */
#ifndef LIB_SIMD_SCAN_H
#define LIB_SIMD_SCAN_H

#include "lib/core/compiler.h"

#include <stdbool.h>

typedef struct {
    uint32_t end;   /* the offset of the line's terminator, or the size of the text */
    uint32_t shape; /* the number of cells that it stored, and flags */
} Line;

enum {
    LINE_COUNT_MASK = (1 << 28) - 1,
    LINE_WIDE = 1 << 28, /* its cells are stored only in 32 bits */
    LINE_ODD = 1 << 29   /* the lexer stopped at a fault; the cells before it are stored */
};

/* Where the line after the one that ends at `end` starts. CR LF is one terminator. */
ALWAYS_INLINE size_t next_line_start(const uint8_t *text, size_t size, size_t end) {
    const bool crlf = end + 1 < size && text[end] == '\r' && text[end + 1] == '\n';
    return MIN(end + 1 + crlf, size);
}

enum { LINES_PAST_LIMIT = 64 };

/* How far the scan of some whole lines has come. */
typedef struct {
    const uint8_t *text;
    size_t size;
    size_t at; /* always the start of a line */
    /* A scanner fills one of these, which is a Buffer of size / 2 + 1 cells. */
    uint16_t *narrow;
    int32_t *wide;
    size_t cell_count;
    Line *lines;             /* the next free one */
    const Line *lines_limit; /* with room for LINES_PAST_LIMIT after it */
} Scan;

typedef struct {
    uint8_t delimiter; /* what stands between numbers, or 0 for blanks */
    bool tab_is_blank;
} Dialect;

/* Lets by nothing but numbers, spaces and line ends. */
#define STRICT_DIALECT ((Dialect){.delimiter = 0, .tab_is_blank = false})

/* Takes lines of one kind of number, and stops before any other. It may also stop early at
 * `lines_limit`. */
typedef void Scanner(Scan *scan, Dialect dialect);

#endif
