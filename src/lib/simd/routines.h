/* The routines that are compiled once for each instruction set, and the choice between sets. */
#ifndef LIB_SIMD_ROUTINES_H
#define LIB_SIMD_ROUTINES_H

#include "lib/core/grid.h"
#include "lib/simd/scan.h"
#include "lib/simd/tile.h"

typedef struct {
    tetro_isa isa;
    Kernel kernel16;
    Kernel kernel32;

    /* The best sum of each grid, for grids of at most `tiny_cells`. */
    size_t tiny_cells;
    void (*tiny_sums)(const TinyGrids *grids, uint16_t *sums);

    /* Takes lines of unsigned numbers of up to four digits, and stops before any other line.
     * It may also stop early at `lines_limit`. Null in plain C, which lexes all. */
    void (*scan_lines)(Scan *scan, Dialect dialect);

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
