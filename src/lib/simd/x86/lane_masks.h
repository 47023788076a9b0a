/* The part of x86/vec.h that is only for SSE4 and AVX2. Here a test sets or clears whole lanes, and
 * compacting lanes needs a lookup table of shuffles. */
#ifndef LIB_SIMD_X86_LANE_MASKS_H
#define LIB_SIMD_X86_LANE_MASKS_H

#include "lib/simd/compaction.h"

typedef Vec Mask;

#define FOLD_TO_128(operation, a) simde_mm_##operation(low_half(a), high_half(a))

// clang-format off
ALWAYS_INLINE uint64_t vec_bits(Vec mask) { return (uint32_t)X86(movemask_epi8)(mask); }

ALWAYS_INLINE Vec u8_lanes(Mask mask) { return mask; }
ALWAYS_INLINE Mask u8_equal(Vec a, uint8_t value) { return X86(cmpeq_epi8)(a, u8_splat(value)); }
ALWAYS_INLINE Mask u8_in_table(Vec a, Vec table) { return X86(cmpeq_epi8)(X86(shuffle_epi8)(table, a), a); }

ALWAYS_INLINE Vec u16_equal(Vec a, Vec b) { return X86(cmpeq_epi16)(a, b); }
ALWAYS_INLINE size_t u16_first_set(Vec mask) { return (size_t)__builtin_ctzll(vec_bits(mask) | 1ULL << VEC_BYTES) / 2; }
ALWAYS_INLINE Mask u16_high_is_digit(Vec a) { return X86(cmpgt_epi16)(a, u16_splat(0x2FFF)); }
ALWAYS_INLINE Vec u16_select(Mask mask, Vec set, Vec clear) { return X86(blendv_epi8)(clear, set, mask); }
ALWAYS_INLINE Vec u16_min(Vec a, Vec b) { return X86(min_epu16)(a, b); }
ALWAYS_INLINE Vec u16_low_to_high(Vec a) { return X86(slli_epi16)(a, 8); }
ALWAYS_INLINE Vec u16_two_digits(Vec a) { return X86(maddubs_epi16)(a, u16_splat(0x010A)); }
ALWAYS_INLINE Vec u16_add_hundreds(Vec sum, Vec hundreds, Mask where) { return u16_add(sum, X86(mullo_epi16)(hundreds, vec_and(where, u16_splat(100)))); }

ALWAYS_INLINE Vec u32_equal(Vec a, Vec b) { return X86(cmpeq_epi32)(a, b); }
ALWAYS_INLINE Vec cell64_equal(Vec a, Vec b) { return X86(cmpeq_epi64)(a, b); }
// clang-format on

/* These instruction sets compare only signed bytes. Adding an offset that moves `greatest` to
 * INT8_MAX lets one comparison test both bounds. */
ALWAYS_INLINE Mask u8_between(Vec a, uint8_t least, uint8_t greatest) {
    const uint8_t shift = (uint8_t)(INT8_MAX - greatest);
    return X86(cmpgt_epi8)(X86(add_epi8)(a, u8_splat(shift)),
                           u8_splat((uint8_t)(least + shift - 1)));
}

ALWAYS_INLINE Mask u8_outside(Vec a, uint8_t least, uint8_t greatest) {
    const uint8_t shift = (uint8_t)(INT8_MIN - least);
    return X86(cmpgt_epi8)(X86(add_epi8)(a, u8_splat(shift)),
                           u8_splat((uint8_t)(greatest + shift)));
}

ALWAYS_INLINE uint64_t block_bits(const Mask masks[BLOCK_BYTES / VEC_BYTES]) {
    uint64_t bits = 0;
    UNROLL for (size_t i = 0; i < BLOCK_BYTES / VEC_BYTES; i++) {
        bits |= vec_bits(masks[i]) << (i * VEC_BYTES);
    }
    return bits;
}

ALWAYS_INLINE Vec128 shuffle_for(size_t offset) {
    return simde_mm_loadu_si128(shuffle_at(offset));
}

ALWAYS_INLINE uint16_t *store_half(uint16_t *cells, Vec128 compacted, size_t offset) {
    simde_mm_storeu_si128(cells, compacted);
    return cells + __builtin_popcountll(offset);
}

#ifdef ISA_avx2
// clang-format off
ALWAYS_INLINE Vec128 low_half(Vec a) { return simde_mm256_castsi256_si128(a); }
ALWAYS_INLINE Vec128 high_half(Vec a) { return simde_mm256_extracti128_si256(a, 1); }
ALWAYS_INLINE Vec u32_in_order(Vec a) { return simde_mm256_permute4x64_epi64(a, 0xD8); }
ALWAYS_INLINE Vec vec_load_parts(const void *const *grids, size_t offset) { return simde_mm256_inserti128_si256(simde_mm256_castsi128_si256(load_part(grids[0], offset)), load_part(grids[8], offset), 1); }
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
ALWAYS_INLINE Vec128 low_half(Vec a) { return a; }
ALWAYS_INLINE Vec128 high_half(Vec a) { return a; }
ALWAYS_INLINE Vec u32_in_order(Vec a) { return a; }
ALWAYS_INLINE Vec vec_load_parts(const void *const *grids, size_t offset) { return load_part(grids[0], offset); }
ALWAYS_INLINE Vec u8_table(const uint8_t entries[16]) { return vec_load(entries); }
// clang-format on

ALWAYS_INLINE uint16_t *u16_store_kept(uint16_t *cells, Vec lanes, uint64_t keys, size_t vector) {
    const size_t offset = shuffle_offset(keys, vector);
    return store_half(cells, simde_mm_shuffle_epi8(lanes, shuffle_for(offset)), offset);
}
#endif

#endif
