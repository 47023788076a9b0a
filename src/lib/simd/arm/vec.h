/* The operations of vec.h for AArch64. They use NEON directly, because imitating an x86 operation
 * can take nine instructions. */
#ifndef LIB_SIMD_ARM_VEC_H
#define LIB_SIMD_ARM_VEC_H

#include "lib/simd/compaction.h"

#include <simde/arm/neon.h>

#define ISA_ID TETRO_ISA_NEON
#define ISA_ROUTINES neon_routines
#define VEC_BYTES 16

typedef simde_uint16x8_t Vec;
typedef simde_uint8x16_t Bytes;
typedef simde_uint32x4_t Words;
typedef Vec Mask;
enum { U16_LANES = 8, U32_LANES = 4, CELL64_LANES = 2 };
typedef double Cell64;

// clang-format off
ALWAYS_INLINE Bytes bytes_of(Vec a) { return simde_vreinterpretq_u8_u16(a); }
ALWAYS_INLINE Words words_of(Vec a) { return simde_vreinterpretq_u32_u16(a); }
ALWAYS_INLINE Vec from_bytes(Bytes a) { return simde_vreinterpretq_u16_u8(a); }
ALWAYS_INLINE Vec from_words(Words a) { return simde_vreinterpretq_u16_u32(a); }
ALWAYS_INLINE uint64_t low_64_bits(Bytes a) { return simde_vgetq_lane_u64(simde_vreinterpretq_u64_u8(a), 0); }

ALWAYS_INLINE Vec vec_load(const void *bytes) { return from_bytes(simde_vld1q_u8(bytes)); }
ALWAYS_INLINE void vec_store(void *bytes, Vec a) { simde_vst1q_u8(bytes, bytes_of(a)); }
ALWAYS_INLINE Vec vec_zero(void) { return simde_vdupq_n_u16(0); }
ALWAYS_INLINE Vec vec_and(Vec a, Vec b) { return simde_vandq_u16(a, b); }
ALWAYS_INLINE Vec u16_select(Mask mask, Vec set, Vec clear) { return simde_vbslq_u16(mask, set, clear); }
ALWAYS_INLINE Vec vec_or(Vec a, Vec b) { return simde_vorrq_u16(a, b); }
ALWAYS_INLINE Vec vec_xor(Vec a, Vec b) { return simde_veorq_u16(a, b); }
ALWAYS_INLINE Vec vec_and_not(Vec a, Vec b) { return simde_vbicq_u16(a, b); }
ALWAYS_INLINE Vec vec_load_parts(const void *const *grids, size_t offset) { return vec_load((const uint8_t *)grids[0] + offset); }

ALWAYS_INLINE Vec u8_lanes(Mask mask) { return mask; }
ALWAYS_INLINE Mask u8_equal(Vec a, uint8_t value) { return from_bytes(simde_vceqq_u8(bytes_of(a), simde_vdupq_n_u8(value))); }
ALWAYS_INLINE Vec u8_digit_value(Vec a) { return from_bytes(simde_vqsubq_u8(bytes_of(a), simde_vdupq_n_u8('0'))); }
ALWAYS_INLINE Vec u8_table(const uint8_t entries[16]) { return vec_load(entries); }

ALWAYS_INLINE Vec u16_splat(uint64_t value) { return simde_vdupq_n_u16((uint16_t)value); }
ALWAYS_INLINE Vec u16_add(Vec a, Vec b) { return simde_vaddq_u16(a, b); }
ALWAYS_INLINE Vec u16_subtract(Vec a, Vec b) { return simde_vsubq_u16(a, b); }
ALWAYS_INLINE Vec u16_zip_low(Vec a, Vec b) { return simde_vzip1q_u16(a, b); }
ALWAYS_INLINE Vec u16_zip_high(Vec a, Vec b) { return simde_vzip2q_u16(a, b); }
ALWAYS_INLINE Vec u16_max(Vec a, Vec b) { return simde_vmaxq_u16(a, b); }
ALWAYS_INLINE Vec u16_min(Vec a, Vec b) { return simde_vminq_u16(a, b); }
ALWAYS_INLINE Vec u16_equal(Vec a, Vec b) { return simde_vceqq_u16(a, b); }
ALWAYS_INLINE uint64_t u16_largest(Vec a) { return simde_vmaxvq_u16(a); }
ALWAYS_INLINE Vec u16_add_hundreds(Vec sum, Vec hundreds, Mask where) { return simde_vmlaq_u16(sum, hundreds, vec_and(where, u16_splat(100))); }
ALWAYS_INLINE Vec u16_low_to_high(Vec a) { return simde_vshlq_n_u16(a, 8); }
ALWAYS_INLINE Mask u16_high_is_digit(Vec a) { return simde_vcgtq_u16(a, u16_splat(0x2FFF)); }

ALWAYS_INLINE Vec u32_splat(uint64_t value) { return from_words(simde_vdupq_n_u32((uint32_t)value)); }
ALWAYS_INLINE Vec u32_add(Vec a, Vec b) { return from_words(simde_vaddq_u32(words_of(a), words_of(b))); }
ALWAYS_INLINE Vec u32_max(Vec a, Vec b) { return from_words(simde_vmaxq_u32(words_of(a), words_of(b))); }
ALWAYS_INLINE Vec u32_equal(Vec a, Vec b) { return from_words(simde_vceqq_u32(words_of(a), words_of(b))); }
ALWAYS_INLINE uint64_t u32_largest(Vec a) { return simde_vmaxvq_u32(words_of(a)); }
ALWAYS_INLINE Vec u32_subtract(Vec a, Vec b) { return from_words(simde_vsubq_u32(words_of(a), words_of(b))); }
ALWAYS_INLINE Vec u32_min(Vec a, Vec b) { return from_words(simde_vminq_u32(words_of(a), words_of(b))); }
ALWAYS_INLINE Vec u32_multiply(Vec a, Vec b) { return from_words(simde_vmulq_u32(words_of(a), words_of(b))); }
ALWAYS_INLINE Vec u32_in_order(Vec a) { return a; }
ALWAYS_INLINE Vec u64_reverse_bytes(Vec a) { return from_bytes(simde_vrev64q_u8(bytes_of(a))); }
ALWAYS_INLINE Vec u64_decrement(Vec a) { return simde_vreinterpretq_u16_u64(simde_vsubq_u64(simde_vreinterpretq_u64_u16(a), simde_vdupq_n_u64(1))); }

ALWAYS_INLINE simde_float64x2_t doubles_of(Vec a) { return simde_vreinterpretq_f64_u16(a); }
ALWAYS_INLINE Vec from_doubles(simde_float64x2_t a) { return simde_vreinterpretq_u16_f64(a); }
ALWAYS_INLINE Vec cell64_splat(uint64_t value) { return from_doubles(simde_vdupq_n_f64((double)value)); }
ALWAYS_INLINE Vec cell64_add(Vec a, Vec b) { return from_doubles(simde_vaddq_f64(doubles_of(a), doubles_of(b))); }
ALWAYS_INLINE Vec cell64_subtract(Vec a, Vec b) { return from_doubles(simde_vsubq_f64(doubles_of(a), doubles_of(b))); }
ALWAYS_INLINE Vec cell64_max(Vec a, Vec b) { return from_doubles(simde_vmaxq_f64(doubles_of(a), doubles_of(b))); }
ALWAYS_INLINE Vec cell64_equal(Vec a, Vec b) { return simde_vreinterpretq_u16_u64(simde_vceqq_u64(simde_vreinterpretq_u64_u16(a), simde_vreinterpretq_u64_u16(b))); }
ALWAYS_INLINE uint64_t cell64_largest(Vec a) { return (uint64_t)simde_vmaxvq_f64(doubles_of(a)); }
// clang-format on

ALWAYS_INLINE size_t u16_first_set(Vec mask) {
    const uint64_t bytes = low_64_bits(simde_vuzp1q_u8(bytes_of(mask), bytes_of(mask)));
    return bytes ? (size_t)__builtin_ctzll(bytes) / 8 : U16_LANES;
}

ALWAYS_INLINE Mask u8_between(Vec a, uint8_t least, uint8_t greatest) {
    const Bytes value = simde_vsubq_u8(bytes_of(a), simde_vdupq_n_u8(least));
    return from_bytes(simde_vcleq_u8(value, simde_vdupq_n_u8((uint8_t)(greatest - least))));
}

ALWAYS_INLINE Mask u8_outside(Vec a, uint8_t least, uint8_t greatest) {
    const Bytes value = simde_vsubq_u8(bytes_of(a), simde_vdupq_n_u8(least));
    return from_bytes(simde_vcgtq_u8(value, simde_vdupq_n_u8((uint8_t)(greatest - least))));
}

/* Multiplies each digit by its weight, and then adds neighbouring lanes into lanes twice the
 * size. */
ALWAYS_INLINE Vec u32_four_digits(Vec a) {
    const Vec twos = simde_vpaddlq_u8(simde_vmulq_u8(bytes_of(a), bytes_of(u16_splat(0x0A01))));
    return from_words(simde_vpaddlq_u16(simde_vmulq_u16(twos, u32_splat(100 << 16 | 1))));
}

ALWAYS_INLINE Vec u32_pack(Vec a, Vec b) {
    return simde_vcombine_u16(simde_vqmovn_u32(words_of(a)), simde_vqmovn_u32(words_of(b)));
}

/* Read as 32 bits, a lane is low + 65536 * high, so the excess over 10000 * high is subtracted. */
ALWAYS_INLINE Vec u32_eight_digits(Vec a) {
    const Words high = simde_vshrq_n_u32(words_of(a), 16);
    return from_words(simde_vmlsq_u32(words_of(a), high, simde_vdupq_n_u32(65536 - 10000)));
}

ALWAYS_INLINE Mask u8_in_table(Vec a, Vec table) {
    const Bytes index = simde_vandq_u8(bytes_of(a), simde_vdupq_n_u8(15));
    return from_bytes(simde_vceqq_u8(simde_vqtbl1q_u8(bytes_of(table), index), bytes_of(a)));
}

ALWAYS_INLINE Vec u16_two_digits(Vec a) {
    return simde_vshrq_n_u16(simde_vmulq_u16(a, u16_splat(1 + (10 << 8))), 8);
}

/* Each byte of a mask keeps its own bit, and pairwise sums then gather eight bits to a byte. */
ALWAYS_INLINE Bytes bit_of_each_byte(Bytes mask) {
    return simde_vandq_u8(mask, simde_vreinterpretq_u8_u64(simde_vdupq_n_u64(0x8040201008040201)));
}

ALWAYS_INLINE uint64_t block_bits(const Mask masks[4]) {
    const Bytes front =
        simde_vpaddq_u8(bit_of_each_byte(bytes_of(masks[0])), bit_of_each_byte(bytes_of(masks[1])));
    const Bytes back =
        simde_vpaddq_u8(bit_of_each_byte(bytes_of(masks[2])), bit_of_each_byte(bytes_of(masks[3])));
    const Bytes nibbles = simde_vpaddq_u8(front, back);
    return low_64_bits(simde_vpaddq_u8(nibbles, nibbles));
}

ALWAYS_INLINE uint16_t *u16_store_kept(uint16_t *cells, Vec lanes, uint64_t keys, size_t vector) {
    const size_t offset = shuffle_offset(keys, vector);
    vec_store(cells,
              from_bytes(simde_vqtbl1q_u8(bytes_of(lanes), simde_vld1q_u8(shuffle_at(offset)))));
    return cells + compaction_counts[offset / SHUFFLE_BYTES];
}

#endif
