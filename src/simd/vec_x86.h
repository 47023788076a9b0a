/* vec.h for SSE4 and AVX2, which differ in little but their width. */
#ifndef SIMD_VEC_X86_H
#define SIMD_VEC_X86_H

#include "simd/compaction.h"

#define U32_LARGEST_CELL (UINT32_MAX / 4)

#ifdef TIER_avx2
#include <simde/x86/avx2.h>
#define TIER_ISA TETRO_ISA_AVX2
#define TIER_ROUTINES avx2_routines
#define VEC_BYTES 32
#define X86(operation) simde_mm256_##operation
#define X86_WHOLE(operation) simde_mm256_##operation##_si256
typedef simde__m256i Vec;
#else
#include <simde/x86/sse4.2.h>
#define TIER_ISA TETRO_ISA_SSE4
#define TIER_ROUTINES sse4_routines
#define VEC_BYTES 16
#define X86(operation) simde_mm_##operation
#define X86_WHOLE(operation) simde_mm_##operation##_si128
typedef simde__m128i Vec;
#endif

typedef simde__m128i Half;
enum { U16_LANES = VEC_BYTES / 2, U32_LANES = VEC_BYTES / 4 };

// clang-format off
ALWAYS_INLINE Vec vec_load(const void *bytes) { return X86_WHOLE(loadu)(bytes); }
ALWAYS_INLINE void vec_store(void *bytes, Vec a) { X86_WHOLE(storeu)(bytes, a); }
ALWAYS_INLINE Vec vec_zero(void) { return X86_WHOLE(setzero)(); }
ALWAYS_INLINE Vec vec_and(Vec a, Vec b) { return X86_WHOLE(and)(a, b); }
ALWAYS_INLINE Vec vec_or(Vec a, Vec b) { return X86_WHOLE(or)(a, b); }
ALWAYS_INLINE Vec vec_select(Vec mask, Vec set, Vec clear) { return X86(blendv_epi8)(clear, set, mask); }
ALWAYS_INLINE uint64_t vec_bits(Vec mask) { return (uint32_t)X86(movemask_epi8)(mask); }
ALWAYS_INLINE size_t vec_first_byte(Vec mask) { return (size_t)__builtin_ctzll(vec_bits(mask) | 1ULL << VEC_BYTES); }

ALWAYS_INLINE Vec u8_splat(uint8_t value) { return X86(set1_epi8)((int8_t)value); }
ALWAYS_INLINE Vec u8_equal(Vec a, uint8_t value) { return X86(cmpeq_epi8)(a, u8_splat(value)); }
ALWAYS_INLINE Vec u8_digit_value(Vec a) { return X86(subs_epu8)(a, u8_splat('0')); }
ALWAYS_INLINE Vec u8_in_table(Vec a, Vec table) { return X86(cmpeq_epi8)(X86(shuffle_epi8)(table, a), a); }

ALWAYS_INLINE Vec u16_load(const uint16_t *cells) { return vec_load(cells); }
ALWAYS_INLINE Vec u16_splat(uint64_t value) { return X86(set1_epi16)((int16_t)value); }
ALWAYS_INLINE Vec u16_add(Vec a, Vec b) { return X86(add_epi16)(a, b); }
ALWAYS_INLINE Vec u16_max(Vec a, Vec b) { return X86(max_epu16)(a, b); }
ALWAYS_INLINE Vec u16_min(Vec a, Vec b) { return X86(min_epu16)(a, b); }
ALWAYS_INLINE Vec u16_equal(Vec a, Vec b) { return X86(cmpeq_epi16)(a, b); }
ALWAYS_INLINE size_t u16_first_set(Vec mask) { return vec_first_byte(mask) / 2; }
ALWAYS_INLINE Vec u16_multiply_add(Vec sum, Vec a, Vec b) { return u16_add(sum, X86(mullo_epi16)(a, b)); }
ALWAYS_INLINE Vec u16_low_to_high(Vec a) { return X86(slli_epi16)(a, 8); }
ALWAYS_INLINE Vec u16_high_is_digit(Vec a) { return X86(cmpgt_epi16)(a, u16_splat(0x2FFF)); }
ALWAYS_INLINE Vec u16_two_digits(Vec a) { return X86(maddubs_epi16)(a, u16_splat(0x010A)); }

ALWAYS_INLINE Vec u32_load(const uint32_t *cells) { return vec_load(cells); }
ALWAYS_INLINE Vec u32_splat(uint64_t value) { return X86(set1_epi32)((int32_t)value); }
ALWAYS_INLINE Vec u32_add(Vec a, Vec b) { return X86(add_epi32)(a, b); }
ALWAYS_INLINE Vec u32_max(Vec a, Vec b) { return X86(max_epu32)(a, b); }
ALWAYS_INLINE Vec u32_equal(Vec a, Vec b) { return X86(cmpeq_epi32)(a, b); }
ALWAYS_INLINE size_t u32_first_set(Vec mask) { return vec_first_byte(mask) / 4; }
// clang-format on

/* x86 compares only signed bytes, so the range is first moved to the top of those. */
ALWAYS_INLINE Vec u8_between(Vec a, uint8_t least, uint8_t greatest) {
    const uint8_t shift = (uint8_t)(INT8_MAX - greatest);
    return X86(cmpgt_epi8)(X86(add_epi8)(a, u8_splat(shift)),
                           u8_splat((uint8_t)(least + shift - 1)));
}

ALWAYS_INLINE uint64_t block_bits(const Vec masks[BLOCK_BYTES / VEC_BYTES]) {
    uint64_t bits = 0;
    UNROLL for (size_t i = 0; i < BLOCK_BYTES / VEC_BYTES; i++) {
        bits |= vec_bits(masks[i]) << (i * VEC_BYTES);
    }
    return bits;
}

ALWAYS_INLINE Half shuffle_for(size_t offset) {
    return simde_mm_loadu_si128(shuffle_at(offset));
}

ALWAYS_INLINE uint16_t *store_half(uint16_t *cells, Half compacted, size_t offset) {
    simde_mm_storeu_si128(cells, compacted);
    return cells + __builtin_popcountll(offset);
}

#ifdef TIER_avx2
// clang-format off
ALWAYS_INLINE Half low_half(Vec a) { return simde_mm256_castsi256_si128(a); }
ALWAYS_INLINE Half high_half(Vec a) { return simde_mm256_extracti128_si256(a, 1); }
ALWAYS_INLINE Vec u8_table(const uint8_t entries[16]) { return simde_mm256_broadcastsi128_si256(simde_mm_loadu_si128(entries)); }
// clang-format on

ALWAYS_INLINE uint16_t *u16_store_kept(uint16_t *cells, Vec lanes, uint64_t keys, size_t vector) {
    const size_t low = shuffle_offset(keys, 2 * vector);
    const size_t high = shuffle_offset(keys, 2 * vector + 1);
    const Vec shuffle = simde_mm256_inserti128_si256(simde_mm256_castsi128_si256(shuffle_for(low)),
                                                     shuffle_for(high), 1);
    const Vec compacted = simde_mm256_shuffle_epi8(lanes, shuffle);
    return store_half(store_half(cells, low_half(compacted), low), high_half(compacted), high);
}
#else
// clang-format off
ALWAYS_INLINE Half low_half(Vec a) { return a; }
ALWAYS_INLINE Half high_half(Vec a) { return a; }
ALWAYS_INLINE Vec u8_table(const uint8_t entries[16]) { return vec_load(entries); }
// clang-format on

ALWAYS_INLINE uint16_t *u16_store_kept(uint16_t *cells, Vec lanes, uint64_t keys, size_t vector) {
    const size_t offset = shuffle_offset(keys, vector);
    return store_half(cells, simde_mm_shuffle_epi8(lanes, shuffle_for(offset)), offset);
}
#endif

/* x86 has a minimum across lanes, which on inverted lanes gives the maximum. */
ALWAYS_INLINE uint64_t u16_largest(Vec a) {
    const Half eight = simde_mm_max_epu16(low_half(a), high_half(a));
    const Half inverted = simde_mm_xor_si128(eight, simde_mm_set1_epi16(-1));
    return (uint16_t)~simde_mm_cvtsi128_si32(simde_mm_minpos_epu16(inverted));
}

ALWAYS_INLINE uint64_t u32_largest(Vec a) {
    const Half four = simde_mm_max_epu32(low_half(a), high_half(a));
    const Half two = simde_mm_max_epu32(four, simde_mm_srli_si128(four, 8));
    return (uint32_t)simde_mm_cvtsi128_si32(simde_mm_max_epu32(two, simde_mm_srli_si128(two, 4)));
}

#endif
