/* The interface of the vector scanners, which convert lines of text to cells. A scanner never
 * reports an error. It stops before the first line that it cannot take, and the lexer then reads
 * that line and says what is wrong with it, if anything. */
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
    LINE_32_BIT = 1 << 28,   /* its cells are stored only in 32 bits */
    LINE_MALFORMED = 1 << 29 /* the lexer stopped at a fault; the cells before it are stored */
};

/* Where the line after the one that ends at `end` starts. CR LF is one terminator. */
ALWAYS_INLINE size_t next_line_start(const uint8_t *text, size_t size, size_t end) {
    const bool crlf = end + 1 < size && text[end] == '\r' && text[end + 1] == '\n';
    return MIN(end + 1 + crlf, size);
}

/* A scanner checks `lines_limit` once a block, and this many lines can end in one block. */
enum { LINES_PAST_LIMIT = 64 };

/* A text of whole lines, how far it has been scanned, and where the results go. */
typedef struct {
    const uint8_t *text;
    size_t size;
    size_t at; /* always the start of a line */
    /* A scanner fills one of these. Each is a Buffer with room for size / 2 + 1 cells. */
    uint16_t *narrow;
    int32_t *cells32;
    size_t cell_count;
    Line *lines;             /* where the next line goes */
    const Line *lines_limit; /* with room for LINES_PAST_LIMIT after it */
} Scan;

typedef struct {
    uint8_t delimiter; /* what stands between numbers, or 0 for blanks */
    bool tab_is_blank;
} Dialect;

/* Accepts only numbers, spaces and line ends. */
#define STRICT_DIALECT ((Dialect){.delimiter = 0, .tab_is_blank = false})

/* Scans lines from `scan->at` on, and stops before the first that it cannot take. It may also stop
 * once the lines have reached `lines_limit`. */
typedef void Scanner(Scan *scan, Dialect dialect);

#endif
