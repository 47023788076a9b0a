/* One instruction set's routines. The Makefile compiles this file once for each set, with
 * -DTIER_name and that set's -m flags, which no other file gets. */
#include "lib/simd/cells_template.h"
#include "lib/simd/routines.h"
#include "lib/simd/vec.h"
#include "lib/simd/words_template.h"

#define Cell uint16_t
#define LANES U16_LANES
#define LANE(name) u16_##name
#define NAME(name) name##16
#include "lib/simd/kernel_template.h"

#define Cell uint32_t
#define LANES U32_LANES
#define LANE(name) u32_##name
#define NAME(name) name##32
#include "lib/simd/kernel_template.h" // NOLINT(readability-duplicate-include)

#include "lib/simd/tiny_template.h"

#ifdef VEC_BYTES
#include "lib/simd/scan_template.h"
#endif

const Routines TIER_ROUTINES = {
    .isa = TIER_ISA,
    .kernel16 = {NARROW_MAX, best_sum16, locate16},
    .kernel32 = {U32_LARGEST_CELL, best_sum32, locate32},
    .tiny_cells = U16_LANES,
    .tiny_sums = tiny_sums,
#ifdef VEC_BYTES
    .scan_lines = scan_lines,
#endif
    .read_plain_cells = read_plain_cells,
    .narrow = narrow,
    .widen_range = widen_range,
    .rebase16 = rebase16,
    .rebase32 = rebase32,
    .count_digits = count_digits,
};
