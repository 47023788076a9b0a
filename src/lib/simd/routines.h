/* The routines that are compiled once for each instruction set, and the choice between sets. */
#ifndef LIB_SIMD_ROUTINES_H
#define LIB_SIMD_ROUTINES_H

#include "lib/core/grid.h"
#include "lib/core/placement.h"
#include "lib/simd/scan.h"

/* Parts of a grid that overlap by this many rows or columns hold every placement between them. */
enum { OVERLAP = 3 };

enum { FETCH_BLOCK = 32 << 10 };

/* A rectangle of at least four unsigned cells, as a kernel's `rebase` writes them. The kernel sees
 * it padded with zeros; in memory, BUFFER_SLACK bytes of anything must be readable on both sides of
 * each row. */
typedef struct {
    const void *const *rows;
    size_t row_count;
    size_t cols;
    /* The cells are a caller's, of 16 bits, and may not be narrow. */
    bool may_overflow;
    /* The address and size of memory to fetch while the kernel computes. It need not be readable.
     * The kernel reorders the lines within each FETCH_BLOCK, so only whole blocks can be counted
     * on. */
    uintptr_t upcoming;
    uint32_t upcoming_size;
} Tile;

/* Stands for the best sum of a tile that may overflow, if a cell is indeed not narrow. */
#define OVERFLOWED UINT64_MAX

enum { MOST_LANES = 32, MOST_LANE_CELLS = 1024, HIGHEST_RANK = UINT16_MAX };
_Static_assert(MOST_LANE_CELLS *ORIENTATION_COUNT < HIGHEST_RANK, "a lane must hold any rank");

/* Small grids of unsigned cells, one a lane: the first cell of each, then the second of each, and
 * so on. There are always as many as the set's `lane_count`. A smaller grid is padded with zeros.
 */
typedef struct {
    const void *cells;
    size_t rows;
    size_t cols;
    uint16_t heights[MOST_LANES];
    uint16_t widths[MOST_LANES];
} Lanes;

/* The routines for one width of cell. */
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
    size_t lane_count;            /* the grids in a Lanes */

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

/* The kernel with the smallest lanes that is exact for cells of this range, once they are rebased.
 */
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

#ifdef __x86_64__
/* The words of CPUID that name extensions, and XCR0: a CPU can have registers that the system does
 * not save. */
typedef struct {
    uint32_t leaf1_ecx;
    uint32_t leaf7_ebx;
    uint32_t leaf7_ecx;
    uint32_t saved_registers;
} CpuFeatures;

/* The vector tier of that name, or for TETRO_ISA_AUTO the best, if such a CPU runs it; else null.
 */
const Routines *x86_routines(CpuFeatures cpu, tetro_isa isa);
#endif

#endif
