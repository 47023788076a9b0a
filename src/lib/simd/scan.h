/* What the scanner takes and gives. */
#ifndef LIB_SIMD_SCAN_H
#define LIB_SIMD_SCAN_H

#include "lib/core/compiler.h"

#include <stdbool.h>

typedef struct {
    uint32_t end;   /* the offset of the line's terminator, or the size of the text */
    uint32_t shape; /* the number of cells that it stored, and any flags that the caller adds */
} Line;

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
    size_t at;               /* always the start of a line */
    uint16_t *cells;         /* the next free one, in a Buffer of size / 2 + 1 */
    Line *lines;             /* the next free one */
    const Line *lines_limit; /* with room for LINES_PAST_LIMIT after it */
} Scan;

typedef struct {
    uint8_t delimiter; /* what stands between numbers, or 0 for blanks */
    bool tab_is_blank;
} Dialect;

/* Lets by nothing but digits, spaces and line ends. */
#define STRICT_DIALECT ((Dialect){.delimiter = 0, .tab_is_blank = false})

/* Part of a line, for read_plain_cells. */
typedef struct {
    const uint8_t *at; /* the start of a cell; afterwards, the end of the last one taken */
    const uint8_t *end;
    const uint8_t *readable_end;
    uint8_t separator;
    int32_t *cells;
    size_t limit;
    size_t count;      /* of the cells taken */
    uint32_t all_bits; /* their OR */
} PlainRun;

#endif
