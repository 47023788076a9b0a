/* The operations of vec.h for SSE4, AVX2 and AVX-512. Their arithmetic differs only in the size of
 * a vector, so it is written once here. */
#ifndef LIB_SIMD_X86_VEC_H
#define LIB_SIMD_X86_VEC_H

#if defined(ISA_avx512)
#include <simde/x86/avx512.h>
#define ISA_ID TETRO_ISA_AVX512
#define ISA_ROUTINES avx512_routines
#define VEC_BYTES 64
#define X86(operation) simde_mm512_##operation
#define X86_WHOLE(operation) simde_mm512_##operation##_si512
#define AS_DOUBLES X86(castsi512_pd)
typedef simde__m512i Vec;
#elif defined(ISA_avx2)
#include <simde/x86/avx2.h>
#define ISA_ID TETRO_ISA_AVX2
#define ISA_ROUTINES avx2_routines
#define VEC_BYTES 32
#define X86(operation) simde_mm256_##operation
#define X86_WHOLE(operation) simde_mm256_##operation##_si256
#define AS_DOUBLES X86(castsi256_pd)
typedef simde__m256i Vec;
#else
#include <simde/x86/sse4.2.h>
#define ISA_ID TETRO_ISA_SSE4
#define ISA_ROUTINES sse4_routines
#define VEC_BYTES 16
#define X86(operation) simde_mm_##operation
#define X86_WHOLE(operation) simde_mm_##operation##_si128
#define AS_DOUBLES X86(castsi128_pd)
typedef simde__m128i Vec;
#endif

typedef simde__m128i Vec128;
enum { U16_LANES = VEC_BYTES / 2, U32_LANES = VEC_BYTES / 4, CELL64_LANES = VEC_BYTES / 8 };
typedef double Cell64;

// clang-format off
ALWAYS_INLINE Vec vec_load(const void *bytes) { return X86_WHOLE(loadu)(bytes); }
ALWAYS_INLINE void vec_store(void *bytes, Vec a) { X86_WHOLE(storeu)(bytes, a); }
ALWAYS_INLINE Vec vec_zero(void) { return X86_WHOLE(setzero)(); }
ALWAYS_INLINE Vec vec_and(Vec a, Vec b) { return X86_WHOLE(and)(a, b); }
ALWAYS_INLINE Vec vec_or(Vec a, Vec b) { return X86_WHOLE(or)(a, b); }
ALWAYS_INLINE Vec vec_xor(Vec a, Vec b) { return X86_WHOLE(xor)(a, b); }
ALWAYS_INLINE Vec vec_and_not(Vec a, Vec b) { return X86_WHOLE(andnot)(b, a); }
ALWAYS_INLINE Vec128 load_part(const void *bytes, size_t offset) { return simde_mm_loadu_si128((const uint8_t *)bytes + offset); }

ALWAYS_INLINE Vec u8_splat(uint8_t value) { return X86(set1_epi8)((int8_t)value); }
ALWAYS_INLINE Vec u8_digit_value(Vec a) { return X86(subs_epu8)(a, u8_splat('0')); }

ALWAYS_INLINE Vec u16_splat(uint64_t value) { return X86(set1_epi16)((int16_t)value); }
ALWAYS_INLINE Vec u16_add(Vec a, Vec b) { return X86(add_epi16)(a, b); }
ALWAYS_INLINE Vec u16_subtract(Vec a, Vec b) { return X86(sub_epi16)(a, b); }
ALWAYS_INLINE Vec u16_zip_low(Vec a, Vec b) { return X86(unpacklo_epi16)(a, b); }
ALWAYS_INLINE Vec u16_zip_high(Vec a, Vec b) { return X86(unpackhi_epi16)(a, b); }
ALWAYS_INLINE Vec u16_max(Vec a, Vec b) { return X86(max_epu16)(a, b); }

ALWAYS_INLINE Vec u32_splat(uint64_t value) { return X86(set1_epi32)((int32_t)value); }
ALWAYS_INLINE Vec u32_add(Vec a, Vec b) { return X86(add_epi32)(a, b); }
ALWAYS_INLINE Vec u32_max(Vec a, Vec b) { return X86(max_epu32)(a, b); }
ALWAYS_INLINE Vec u32_subtract(Vec a, Vec b) { return X86(sub_epi32)(a, b); }
ALWAYS_INLINE Vec u32_min(Vec a, Vec b) { return X86(min_epu32)(a, b); }
ALWAYS_INLINE Vec u32_multiply(Vec a, Vec b) { return X86(mullo_epi32)(a, b); }
ALWAYS_INLINE Vec u32_four_digits(Vec a) { return X86(madd_epi16)(X86(maddubs_epi16)(a, u16_splat(0x0A01)), u32_splat(100 << 16 | 1)); }
ALWAYS_INLINE Vec u32_pack(Vec a, Vec b) { return X86(packs_epi32)(a, b); }
ALWAYS_INLINE Vec u32_eight_digits(Vec a) { return X86(madd_epi16)(a, u32_splat(10000 << 16 | 1)); }
ALWAYS_INLINE Vec u64_decrement(Vec a) { return X86(add_epi64)(a, u32_splat(UINT32_MAX)); }

ALWAYS_INLINE Vec cell64_splat(uint64_t value) { return X86_WHOLE(castpd)(X86(set1_pd)((double)(int64_t)value)); }
ALWAYS_INLINE Vec cell64_add(Vec a, Vec b) { return X86_WHOLE(castpd)(X86(add_pd)(AS_DOUBLES(a), AS_DOUBLES(b))); }
ALWAYS_INLINE Vec cell64_subtract(Vec a, Vec b) { return X86_WHOLE(castpd)(X86(sub_pd)(AS_DOUBLES(a), AS_DOUBLES(b))); }
ALWAYS_INLINE Vec cell64_max(Vec a, Vec b) { return X86_WHOLE(castpd)(X86(max_pd)(AS_DOUBLES(a), AS_DOUBLES(b))); }
// clang-format on

/* These hold the operations on masks, which do differ. They also define FOLD_TO_128, which combines
 * a vector's 128-bit parts with an operation. */
#ifdef ISA_avx512
#include "lib/simd/x86/bit_masks.h"
#else
#include "lib/simd/x86/lane_masks.h"
#endif

ALWAYS_INLINE Vec u64_reverse_bytes(Vec a) {
    static const uint8_t order[16] = {7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8};
    return X86(shuffle_epi8)(a, u8_table(order));
}

ALWAYS_INLINE uint64_t cell64_largest(Vec a) {
    double lanes[CELL64_LANES];
    vec_store(lanes, a);
    for (size_t lane = 1; lane < CELL64_LANES; lane++) {
        lanes[0] = MAX(lanes[0], lanes[lane]);
    }
    return (uint64_t)(int64_t)lanes[0];
}

/* x86 has a minimum across lanes, which on inverted lanes gives the maximum. */
ALWAYS_INLINE uint64_t u16_largest(Vec a) {
    const Vec128 inverted = simde_mm_xor_si128(FOLD_TO_128(max_epu16, a), simde_mm_set1_epi16(-1));
    return (uint16_t)~simde_mm_cvtsi128_si32(simde_mm_minpos_epu16(inverted));
}

ALWAYS_INLINE uint64_t u32_largest(Vec a) {
    const Vec128 four = FOLD_TO_128(max_epu32, a);
    const Vec128 two = simde_mm_max_epu32(four, simde_mm_srli_si128(four, 8));
    return (uint32_t)simde_mm_cvtsi128_si32(simde_mm_max_epu32(two, simde_mm_srli_si128(two, 4)));
}

#endif
