/* The routines that are compiled once for each instruction set, and the choice between sets. */
#ifndef SIMD_ROUTINES_H
#define SIMD_ROUTINES_H

#include "core/grid.h"
#include "core/placement.h"

/* A rectangle of at least four unsigned cells, 16 or 32 bits wide. The kernel sees it padded with
 * zeros; in memory, BUFFER_SLACK bytes of anything must be readable on both sides of each row. */
typedef struct {
    const void *const *rows;
    size_t row_count;
    size_t cols;
    /* Cells may exceed the kernel's `largest_cell`. If one does, so does the sum, which is wrong.
     */
    bool unchecked;
    /* Memory that will be wanted next, to be fetched while the kernel computes; or size 0. */
    const void *upcoming;
    size_t upcoming_size;
} Tile;

typedef struct {
    uint32_t largest_cell; /* four of these sum within a lane */
    uint64_t (*best_sum)(const Tile *tile);
    Placement (*locate)(const Tile *tile, uint64_t best_sum);
} Kernel;

/* Dense grids of one shape, `spacing` cells apart in a Buffer, with no cell above NARROW_MAX. */
typedef struct {
    const uint16_t *cells;
    size_t rows;
    size_t cols;
    size_t spacing;
    size_t count;
} TinyGrids;

typedef struct {
    uint32_t end;   /* the offset of the line's terminator, or the size of the text */
    uint32_t shape; /* the number of cells that it stored, and any flags of input/lines.h */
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

typedef struct {
    tetro_isa isa;
    Kernel kernel16;
    Kernel kernel32;

    /* The best sum of each grid, for grids of at most `tiny_cells`. */
    size_t tiny_cells;
    void (*tiny_sums)(const TinyGrids *grids, uint16_t *sums);

    /* Takes lines of unsigned numbers of up to four digits, and stops before any other line.
     * It may also stop early at `lines_limit`. Null in plain C, which lexes all. */
    void (*scan)(Scan *scan, Dialect dialect);

    /* Takes cells while they are an optional minus and digits, one separator apart. It may stop
     * early near `readable_end` or the limit. */
    void (*read_plain_cells)(PlainRun *run);

    /* Copies adjacent cells in this machine's byte order. Returns false, leaving rubbish, unless
     * all are within 0..NARROW_MAX. */
    bool (*narrow)(const void *cells, int32_t type, size_t count, uint16_t *narrowed);
    Range (*widen_range)(Range range, const int32_t *cells, size_t count);
    /* Subtracts `least` from each cell. In 32 bits that is done in place, giving uint32_t. */
    void (*rebase16)(const int32_t *cells, size_t count, int32_t least, uint16_t *rebased);
    void (*rebase32)(int32_t *cells, size_t count, int32_t least);

    /* The digits that these cells of up to 9999 have without leading zeros, and their range. */
    size_t (*count_digits)(const uint16_t *cells, size_t count, Range *range);
} Routines;

extern const Routines scalar_routines;
extern const Routines sse4_routines;
extern const Routines avx2_routines;
extern const Routines avx512_routines;
extern const Routines neon_routines;

/* Null if this build or this CPU lacks the instruction set. */
const Routines *routines_for(tetro_isa isa);

#endif
