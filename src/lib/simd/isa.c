/* The routines of one instruction set. This file is compiled once for each, with -DISA_name and -m
 * flags that no other file gets. It includes the kernel for lanes of 16, 32 and 64 bits. */
#include "lib/simd/routines.h"
#include "lib/simd/vec.h"

#define Cell uint16_t
#define Number uint16_t
#define LANES U16_LANES
#define LANE(name) u16_##name
#define NAME(name) name##16
#ifdef ISA_avx512 /* where nearly every load from an array crosses a cache line */
#define SHIFT u16_shift
#endif
#include "lib/simd/kernel_template.h"

#define Cell uint32_t
#define Number uint32_t
#define LANES U32_LANES
#define LANE(name) u32_##name
#define NAME(name) name##32
#include "lib/simd/kernel_template.h" // NOLINT(readability-duplicate-include)

#define Cell uint64_t
#define Number Cell64
#define LANES CELL64_LANES
#define LANE(name) cell64_##name
#define NAME(name) name##64
#include "lib/simd/kernel_template.h" // NOLINT(readability-duplicate-include)

#include "lib/simd/cells_template.h"

#ifdef VEC_BYTES
#include "lib/simd/scan_signed_template.h"
#include "lib/simd/scan_template.h"
#endif

#define KERNEL(bits, largest_cell)                                                                 \
    {                                                                                              \
        largest_cell, (bits) / 8, rebase##bits, best_sum##bits, locate##bits, lane_sums##bits,     \
            lane_places##bits                                                                      \
    }

const Routines ISA_ROUTINES = {
    .isa = ISA_ID,
    .kernels = {KERNEL(16, NARROW_MAX), KERNEL(32, UINT32_MAX / 4), KERNEL(64, UINT32_MAX)},
    .lane_count = U16_LANES,
    .read_cells = read_cells,
    .count_digits = count_digits,
#ifdef VEC_BYTES
    .interleave = interleave,
    .pad_grid = pad_grid,
    .scanners = {scan_lines, scan_signed_lines, scan_long_lines},
#endif
};
