/* The part of x86/vec.h that is only for AVX-512. Here a vector is a whole block, and a test gives
 * one bit for each lane. Names that start with _ are the compiler's own intrinsics, which SIMDe
 * 0.7.4 lacks; tests/unit/avx512_emulation.h has plain versions of them. */
#ifndef LIB_SIMD_X86_BIT_MASKS_H
#define LIB_SIMD_X86_BIT_MASKS_H

typedef uint64_t Mask;

#define QUARTER(a, index) simde_mm512_extracti32x4_epi32(a, index)
#define FOLD_TO_128(operation, a)                                                                  \
    simde_mm_##operation(simde_mm_##operation(QUARTER(a, 0), QUARTER(a, 1)),                       \
                         simde_mm_##operation(QUARTER(a, 2), QUARTER(a, 3)))

// clang-format off
ALWAYS_INLINE uint64_t block_bits(const Mask masks[1]) { return masks[0]; }

ALWAYS_INLINE Vec u8_lanes(Mask mask) { return X86(movm_epi8)(mask); }
ALWAYS_INLINE Mask u8_equal(Vec a, uint8_t value) { return X86(cmpeq_epi8_mask)(a, u8_splat(value)); }
ALWAYS_INLINE Vec u8_table(const uint8_t entries[16]) { return X86(broadcast_i32x4)(simde_mm_loadu_si128(entries)); }
ALWAYS_INLINE Mask u8_in_table(Vec a, Vec table) { return X86(cmpeq_epi8_mask)(X86(shuffle_epi8)(table, a), a); }

ALWAYS_INLINE Vec u16_equal(Vec a, Vec b) { return X86(movm_epi16)(_mm512_cmpeq_epi16_mask(a, b)); }
ALWAYS_INLINE size_t u16_first_set(Vec mask) { return _tzcnt_u32(X86(movepi16_mask)(mask)); }
ALWAYS_INLINE Vec u16_join_pairs(Vec a) { return X86(maddubs_epi16)(a, u16_splat(1 << 8 | 100)); }

ALWAYS_INLINE Vec u32_equal(Vec a, Vec b) { return X86(maskz_set1_epi32)(X86(cmpeq_epi32_mask)(a, b), -1); }
ALWAYS_INLINE Vec cell64_equal(Vec a, Vec b) { return X86(maskz_set1_epi64)(X86(cmpeq_epi64_mask)(a, b), -1); }
ALWAYS_INLINE Vec u32_in_order(Vec a) { return X86(permutexvar_epi64)(X86(set_epi64)(7, 5, 3, 1, 6, 4, 2, 0), a); }
// clang-format on

ALWAYS_INLINE Mask u8_between(Vec a, uint8_t least, uint8_t greatest) {
    return X86(cmple_epu8_mask)(X86(sub_epi8)(a, u8_splat(least)),
                                u8_splat((uint8_t)(greatest - least)));
}

ALWAYS_INLINE Mask u8_outside(Vec a, uint8_t least, uint8_t greatest) {
    return ~u8_between(a, least, greatest);
}

ALWAYS_INLINE Vec vec_load_parts(const void *const *grids, size_t offset) {
    Vec parts = X86(broadcast_i32x4)(load_part(grids[0], offset));
    parts = X86(inserti32x4)(parts, load_part(grids[8], offset), 1);
    parts = X86(inserti32x4)(parts, load_part(grids[16], offset), 2);
    return X86(inserti32x4)(parts, load_part(grids[24], offset), 3);
}

/* Lane i takes lane i + by, or 0 if there is none. Intel's cores permute bytes in one operation,
 * and 16-bit lanes in two. */
ALWAYS_INLINE Vec u16_shift(Vec a, int32_t by) {
#define EIGHT_FROM(n) n, (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7
    static const uint8_t bytes[VEC_BYTES] = {EIGHT_FROM(0),  EIGHT_FROM(8),  EIGHT_FROM(16),
                                             EIGHT_FROM(24), EIGHT_FROM(32), EIGHT_FROM(40),
                                             EIGHT_FROM(48), EIGHT_FROM(56)};
    const Mask kept = by < 0 ? UINT64_MAX << -2 * by : UINT64_MAX >> 2 * by;
    const Vec sources = X86(add_epi8)(vec_load(bytes), u8_splat((uint8_t)(2 * by)));
    return X86(maskz_permutexvar_epi8)(kept, sources, a);
}

/* The lookup goes by the low six bits of the byte before, which tell a tab from '9'. No separator
 * or line end shares them with a digit. */
ALWAYS_INLINE Vec u8_digit_pairs(const uint8_t *text, Mask digits) {
    static const uint8_t times_ten[VEC_BYTES] = {['0'] = 0, 10, 20, 30, 40, 50, 60, 70, 80, 90};
    const Vec tens = X86(permutexvar_epi8)(vec_load(text - 1), vec_load(times_ten));
    return X86(maskz_add_epi8)(digits, tens, X86(sub_epi8)(vec_load(text), u8_splat('0')));
}

/* This is the form that merges into a register. Zen 4 is slow at compressing into memory, and its
 * zeroing form waits for the register's previous value. */
ALWAYS_INLINE Vec u8_compress(Vec a, Mask kept) {
    return _mm512_mask_compress_epi8(a, kept, a);
}

#endif
