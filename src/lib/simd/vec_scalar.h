/* vec.h in plain C: one lane of 64 bits, in which no sum of four cells overflows. */
#ifndef LIB_SIMD_VEC_SCALAR_H
#define LIB_SIMD_VEC_SCALAR_H

#define TIER_ISA TETRO_ISA_SCALAR
#define TIER_ROUTINES scalar_routines

typedef uint64_t Vec;
typedef uint64_t WideNumber;
enum { U16_LANES = 1, U32_LANES = 1, WIDE_LANES = 1 };

// clang-format off
ALWAYS_INLINE Vec vec_zero(void) { return 0; }
ALWAYS_INLINE Vec vec_and(Vec a, Vec b) { return a & b; }

/* Only loads and stores differ with the width. */
#define DEFINE_LANE(lane, type) \
    ALWAYS_INLINE Vec lane##_load(const void *cells) { type cell; memcpy(&cell, cells, sizeof cell); return cell; } \
    ALWAYS_INLINE void lane##_store(void *cells, Vec a) { const type cell = (type)a; memcpy(cells, &cell, sizeof cell); } \
    ALWAYS_INLINE Vec lane##_splat(uint64_t value) { return value; } \
    ALWAYS_INLINE Vec lane##_add(Vec a, Vec b) { return a + b; } \
    ALWAYS_INLINE Vec lane##_subtract(Vec a, Vec b) { return a - b; } \
    ALWAYS_INLINE Vec lane##_max(Vec a, Vec b) { return MAX(a, b); } \
    ALWAYS_INLINE Vec lane##_equal(Vec a, Vec b) { return (Vec)0 - (a == b); } \
    ALWAYS_INLINE uint64_t lane##_largest(Vec a) { return a; } \
    ALWAYS_INLINE size_t lane##_first_set(Vec mask) { return mask == 0; }
DEFINE_LANE(u16, uint16_t)
DEFINE_LANE(u32, uint32_t)
DEFINE_LANE(wide, uint64_t)
// clang-format on

#endif
