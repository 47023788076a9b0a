/* Plain versions of the intrinsics that the AVX-512 code takes from outside SIMDe, so that it can
 * be compiled for a CPU without them. Each follows the operation in Intel's manual. */
#ifndef TESTS_AVX512_EMULATION_H
#define TESTS_AVX512_EMULATION_H

#include <simde/x86/avx512.h>

typedef union {
    simde__m512i vector;
    uint8_t bytes[64];
    uint16_t shorts[32];
} VectorLanes;

/* VPCMPEQW: bit i is set if the 16-bit lanes i are equal. */
static inline uint32_t equal_shorts(simde__m512i a, simde__m512i b) {
    const VectorLanes left = {a};
    const VectorLanes right = {b};
    uint32_t bits = 0;
    for (uint32_t i = 0; i < 32; i++) {
        bits |= (uint32_t)(left.shorts[i] == right.shorts[i]) << i;
    }
    return bits;
}

/* VPCOMPRESSB: the bytes of `a` whose bits are set go to the front, in order. The bytes after them
 * are those that `rest` has in the same places. */
static inline simde__m512i compress_bytes(simde__m512i rest, uint64_t kept, simde__m512i a) {
    VectorLanes result = {rest};
    const VectorLanes source = {a};
    for (size_t count = 0; kept; kept &= kept - 1) {
        result.bytes[count++] = source.bytes[__builtin_ctzll(kept)];
    }
    return result.vector;
}

/* TZCNT */
static inline uint32_t trailing_zeros(uint32_t bits) {
    return bits ? (uint32_t)__builtin_ctz(bits) : 32;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define _mm512_cmpeq_epi16_mask equal_shorts
#define _mm512_mask_compress_epi8 compress_bytes
#define _tzcnt_u32 trailing_zeros
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#endif
