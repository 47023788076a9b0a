/* The intrinsics that the AVX-512 tier takes from outside SIMDe, lane by lane, so that the tier can
 * be compiled for a CPU without them. */
#ifndef TESTS_AVX512_EMULATION_H
#define TESTS_AVX512_EMULATION_H

#include <simde/x86/avx512.h>

typedef union {
    simde__m512i vector;
    int16_t lanes[32];
} Shorts;

static inline uint32_t compare_shorts(simde__m512i a, simde__m512i b, int32_t wanted_order) {
    const Shorts left = {a};
    const Shorts right = {b};
    uint32_t bits = 0;
    for (uint32_t i = 0; i < 32; i++) {
        const int32_t order = (left.lanes[i] > right.lanes[i]) - (left.lanes[i] < right.lanes[i]);
        bits |= (uint32_t)(order == wanted_order) << i;
    }
    return bits;
}

static inline simde__m512i compress_shorts(simde__m512i rest, uint32_t kept, simde__m512i a) {
    Shorts result = {rest};
    const Shorts source = {a};
    for (size_t count = 0; kept; kept &= kept - 1) {
        result.lanes[count++] = source.lanes[__builtin_ctz(kept)];
    }
    return result.vector;
}

static inline uint64_t extract_bits(uint64_t bits, uint64_t mask) {
    uint64_t result = 0;
    for (uint32_t count = 0; mask; mask &= mask - 1) {
        result |= (bits >> __builtin_ctzll(mask) & 1) << count++;
    }
    return result;
}

static inline uint32_t trailing_zeros(uint32_t bits) {
    return bits ? (uint32_t)__builtin_ctz(bits) : 32;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define _mm512_cmpeq_epi16_mask(a, b) compare_shorts(a, b, 0)
#define _mm512_cmpgt_epi16_mask(a, b) compare_shorts(a, b, 1)
#define _mm512_maskz_mullo_epi16(mask, a, b)                                                       \
    simde_mm512_maskz_mov_epi16(mask, simde_mm512_mullo_epi16(a, b))
#define _mm512_mask_compress_epi16 compress_shorts
#define _pext_u64 extract_bits
#define _tzcnt_u32 trailing_zeros
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#endif
