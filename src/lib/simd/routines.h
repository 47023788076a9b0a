/* The routines that are compiled once for each instruction set, and the choice between sets. */
#ifndef LIB_SIMD_ROUTINES_H
#define LIB_SIMD_ROUTINES_H

#include "lib/core/grid.h"
#include "lib/simd/scan.h"
#include "lib/simd/tile.h"

/* Cell (r, c) is at cells[r * row_pitch + c * col_pitch]. */
typedef struct {
    int32_t *cells;
    size_t row_pitch;
    size_t col_pitch;
} Pitched;

enum { KERNEL_COUNT = 3, CELLS_A_PART = 8 };

/* Each takes what the one before does, and more, more slowly. */
enum {
    NARROW_SCANNER, /* unsigned numbers of up to four digits, as narrow cells */
    SIGNED_SCANNER, /* up to seven digits, a minus, and a tail such as .0, as wide cells */
    LONG_SCANNER,   /* up to fifteen digits, within 32 bits */
    SCANNER_COUNT
};

typedef struct {
    tetro_isa isa;
    Kernel kernels[KERNEL_COUNT]; /* for cells of 16, 32 and 64 bits */
    /* For a caller's 16-bit array. Nearly every 64-byte load from one would cross a cache line, so
     * AVX-512 borrows AVX2's. */
    const Kernel *kernel_in_place;
    size_t lane_count; /* the grids in a Lanes */

    /* Converts the grid, and widens `range` to hold it. Returns false if a value is no cell. */
    bool (*read_cells)(const Grid *grid, Pitched to, Range *range);

    /* The next three are null in plain C, which reads cell by cell and lexes every line. */
    Scanner *scanners[SCANNER_COUNT];

    /* Puts `lane_count` dense 16-bit grids, of at least CELLS_A_PART cells, into lanes. Returns
     * their largest cell. */
    uint32_t (*interleave)(const void *const grids[MOST_LANES], size_t cells, uint16_t *lanes);

    /* Copies narrow cells as a grid of that shape, with zeros. It may write a vector past the end.
     */
    void (*pad_grid)(const uint16_t *cells, size_t rows, size_t cols, const Lanes *shape,
                     uint16_t *padded);

    /* The digits that these cells of up to 9999 have without leading zeros, and their range. */
    size_t (*count_digits)(const uint16_t *cells, size_t count, Range *range);
} Routines;

/* The narrowest that is exact for cells of this range, once they are rebased. */
ALWAYS_INLINE const Kernel *kernel_for(const Routines *routines, Range range) {
    const Kernel *kernel = routines->kernels;
    while ((uint32_t)range.greatest - (uint32_t)range.least > kernel->largest_cell) {
        kernel++;
    }
    return kernel;
}

#define NO_CELLS ((Range){INT32_MAX, INT32_MIN})

extern const Routines scalar_routines;
extern const Routines sse4_routines;
extern const Routines avx2_routines;
extern const Routines avx512_routines;
extern const Routines neon_routines;

/* Null if this build or this CPU lacks the instruction set. */
const Routines *routines_for(tetro_isa isa);

#endif
