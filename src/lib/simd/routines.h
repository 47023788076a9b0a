/* The routines that are compiled once for each instruction set, and how to get those of one. */
#ifndef LIB_SIMD_ROUTINES_H
#define LIB_SIMD_ROUTINES_H

#include "lib/core/grid.h"
#include "lib/core/placement.h"
#include "lib/simd/scan.h"

/* A piece is at most four cells long. So if the parts of a grid overlap by three rows or columns,
 * every placement lies wholly within one part. */
enum { OVERLAP = 3 };

/* The kernel prefetches from all eight pages of such a block at once. More pages keep more cache
 * lines on their way from memory, but the prefetching must then start further ahead. */
enum { PREFETCH_BLOCK = 32 << 10 };

/* A rectangle of at least four unsigned cells, in the form that a kernel's `rebase` writes. The
 * kernel acts as if zeros surrounded it. BUFFER_SLACK bytes on both sides of each row must be
 * readable, but may hold anything. */
typedef struct {
    const void *const *rows;
    size_t row_count;
    size_t cols;
    /* The cells are a caller's own 16-bit ones, so the kernel must check that they are narrow. */
    bool may_overflow;
    /* Memory to prefetch while the kernel computes. It need not be readable. The kernel reorders
     * the cache lines within each PREFETCH_BLOCK, so only whole blocks are sure to be covered. */
    uintptr_t prefetch_from;
    uint32_t prefetch_size;
} Tile;

/* What `best_sum` returns if a tile with `may_overflow` has a cell that is not narrow. */
#define OVERFLOWED UINT64_MAX

/* MOST_LANES is the number of 16-bit lanes in AVX-512. MOST_LANE_CELLS is the largest grid that
 * goes in a lane, whose placements must each have a 16-bit rank (see rank_lanes). */
enum { MOST_LANES = 32, MOST_LANE_CELLS = 1024, HIGHEST_RANK = UINT16_MAX };
_Static_assert(MOST_LANE_CELLS *ORIENTATION_COUNT < HIGHEST_RANK, "a lane must hold any rank");

/* Small grids of unsigned cells, one in each lane. Memory holds the first cell of every grid, then
 * the second of every grid, and so on. There are always `lane_count` grids, and any that is smaller
 * than `rows` by `cols` is padded with zeros. */
typedef struct {
    const void *cells;
    size_t rows;
    size_t cols;
    uint16_t heights[MOST_LANES];
    uint16_t widths[MOST_LANES];
} Lanes;

/* The routines for one size of lane. `best_sum` and `locate` find the best sum of a tile and then
 * its place; `lane_sums` and `lane_places` do the same for grids in lanes. */
typedef struct {
    uint32_t largest_cell; /* four of these sum within a lane */
    size_t cell_size;
    /* Subtracts `least` from each cell; one below it becomes 0. Both arrays must have room for
     * `count` rounded up to MOST_LANES. */
    void (*rebase)(const int32_t *cells, size_t count, int32_t least, void *rebased);
    uint64_t (*best_sum)(const Tile *tile);
    Placement (*locate)(const Tile *tile, uint64_t best_sum);
    void (*lane_sums)(const Lanes *lanes, int64_t sums[MOST_LANES]);
    void (*lane_places)(const Lanes *lanes, const int64_t sums[MOST_LANES], Spot spots[MOST_LANES]);
} Kernel;

/* Cell (r, c) is at cells[r * row_pitch + c * col_pitch]. */
typedef struct {
    int32_t *cells;
    size_t row_pitch;
    size_t col_pitch;
} Pitched;

enum { KERNEL_COUNT = 3, CELLS_PER_128_BITS = 8 };

/* Each scanner accepts all that the one before it does and more, but is slower. */
enum {
    NARROW_SCANNER, /* unsigned numbers of up to four digits, as narrow cells */
    SIGNED_SCANNER, /* up to seven digits, a minus, and a fraction of zeros, as 32-bit cells */
    LONG_SCANNER,   /* up to fifteen digits, within 32 bits */
    SCANNER_COUNT
};

typedef struct {
    tetro_isa isa;
    Kernel kernels[KERNEL_COUNT]; /* for cells of 16, 32 and 64 bits */
    size_t lane_count;            /* the grids in a Lanes */

    /* Converts the grid to int32_t, and extends `bounds` to include its cells. Returns false if a
     * value is not an integer that fits. */
    bool (*read_cells)(const Grid *grid, Pitched to, Bounds *bounds);

    /* The next three are null in plain C, which moves cells one by one and lexes every line. */
    Scanner *scanners[SCANNER_COUNT];

    /* Puts `lane_count` dense 16-bit grids, of at least CELLS_PER_128_BITS cells, into lanes.
     * Returns their largest cell. */
    uint32_t (*interleave)(const void *const grids[MOST_LANES], size_t cells, uint16_t *lanes);

    /* Pads a grid of narrow cells with zeros to `shape`. It may write a vector past the end. */
    void (*pad_grid)(const uint16_t *cells, size_t rows, size_t cols, const Lanes *shape,
                     uint16_t *padded);

    /* Counts the digits of cells up to 9999, without leading zeros, and finds their bounds. */
    size_t (*count_digits)(const uint16_t *cells, size_t count, Bounds *bounds);
} Routines;

/* The kernel with the smallest lanes that is exact for such cells, once the least is subtracted. */
ALWAYS_INLINE const Kernel *kernel_for(const Routines *routines, Bounds bounds) {
    const Kernel *kernel = routines->kernels;
    while ((uint32_t)bounds.greatest - (uint32_t)bounds.least > kernel->largest_cell) {
        kernel++;
    }
    return kernel;
}

/* Bounds that any cell will replace. */
#define NO_CELLS ((Bounds){INT32_MAX, INT32_MIN})

extern const Routines scalar_routines;
extern const Routines sse4_routines;
extern const Routines avx2_routines;
extern const Routines avx512_routines;
extern const Routines neon_routines;

/* Null if this build or this CPU lacks the instruction set. */
const Routines *routines_for(tetro_isa isa);

#ifdef __x86_64__
/* The words of CPUID that list extensions, and XCR0. The last matters because a CPU can have
 * registers that the operating system does not save. */
typedef struct {
    uint32_t leaf1_ecx;
    uint32_t leaf7_ebx;
    uint32_t leaf7_ecx;
    uint32_t saved_registers;
} CpuFeatures;

/* The vector routines for `isa`, or the best for TETRO_ISA_AUTO. Null if such a CPU lacks them. */
const Routines *x86_routines(CpuFeatures cpu, tetro_isa isa);
#endif

#endif
