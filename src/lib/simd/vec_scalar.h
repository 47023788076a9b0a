/* vec.h in plain C: one lane of 64 bits, in which no sum of four cells overflows. */
#ifndef LIB_SIMD_VEC_SCALAR_H
#define LIB_SIMD_VEC_SCALAR_H

#include <string.h>

#define TIER_ISA TETRO_ISA_SCALAR
#define TIER_ROUTINES scalar_routines
#define U32_LARGEST_CELL UINT32_MAX

typedef uint64_t Vec;
enum { U16_LANES = 1, U32_LANES = 1 };

// clang-format off
ALWAYS_INLINE Vec vec_zero(void) { return 0; }
ALWAYS_INLINE Vec vec_and(Vec a, Vec b) { return a & b; }

ALWAYS_INLINE Vec u16_load(const uint16_t *cells) { return *cells; }
ALWAYS_INLINE Vec u16_splat(uint64_t value) { return value; }
ALWAYS_INLINE Vec u16_add(Vec a, Vec b) { return a + b; }
ALWAYS_INLINE Vec u16_max(Vec a, Vec b) { return MAX(a, b); }
ALWAYS_INLINE Vec u16_equal(Vec a, Vec b) { return a == b; }
ALWAYS_INLINE uint64_t u16_largest(Vec a) { return a; }
ALWAYS_INLINE size_t u16_first_set(Vec mask) { return mask == 0; }

ALWAYS_INLINE Vec u32_load(const uint32_t *cells) { return *cells; }
// clang-format on

ALWAYS_INLINE uint64_t block_equal(const uint8_t *block, uint8_t byte) {
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7F;
    uint64_t bits = 0;
    UNROLL for (size_t at = 0; at < BLOCK_BYTES; at += sizeof(uint64_t)) {
        uint64_t differences = 0;
        memcpy(&differences, block + at, sizeof differences);
        differences ^= UINT64_C(0x0101010101010101) * byte;
        const uint64_t top_bit_if_zero =
            ~(((differences & low_bits) + low_bits) | differences | low_bits);
        bits |= top_bit_if_zero * 0x0002040810204081 >> 56 << at;
    }
    return bits;
}

#define u32_splat u16_splat
#define u32_add u16_add
#define u32_max u16_max
#define u32_equal u16_equal
#define u32_largest u16_largest
#define u32_first_set u16_first_set

#endif
