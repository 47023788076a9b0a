/* The vector operations in which the templates are written, for the instruction set that ISA_*
 * selects. A prefix gives the type of the lanes: u8_, u16_, u32_, u64_, or cell64_ for Cell64.
 *
 * Every instruction set provides:
 *   Vec                           a vector, whatever its lanes
 *   U16_LANES, U32_LANES, CELL64_LANES
 *   Cell64                        a cell in a 64-bit lane. Few instruction sets have a maximum of
 *                                 64-bit integers, so vectors hold doubles, in which these sums are
 *                                 exact.
 *   vec_zero, vec_and, vec_or
 *   u16_, u32_ and cell64_:       load, store, splat, add, subtract, max, equal (a mask), largest
 *                                 (across lanes), and first_set (the first lane set in a mask, or
 *                                 the number of lanes)
 *
 * All but plain C define VEC_BYTES, and provide these for the scanners and for transposing:
 *   Mask                          what a test of each lane gives
 *   vec_load, vec_store, vec_xor, vec_and_not (the first without the second)
 *   vec_load_parts                128 bits from each of grids[0], grids[8] and so on, at an offset
 *   u8_equal, u8_between, u8_outside   tests
 *   u8_lanes                      a test's result as bytes that are all set or all clear
 *   u8_table                      loads a lookup table of 16 bytes
 *   u8_in_table                   a test: does the byte equal the entry that its low 4 bits select?
 *   block_bits                    one bit for each byte of a block's masks
 *   u8_digit_value                0 for anything below '0'
 *   u16_zip_low, u16_zip_high     interleave two vectors' halves, within each 128 bits
 *   u32_min, u32_multiply
 *   u32_four_digits               the value of each lane's bytes, the last digit lowest
 *   u32_pack                      two vectors' lanes as 16 bits each, saturated, so that each
 *                                 64-bit lane becomes a 32-bit one
 *   u32_in_order                  undoes the order in which u32_pack leaves them
 *   u32_eight_digits              low half + 10000 * high half
 *   u64_reverse_bytes, u64_decrement
 *
 * For the narrow scanner, SSE4, AVX2 and NEON provide:
 *   u16_high_is_digit             a test, for bytes that are digits or below '0'
 *   u16_select(mask, set, clear), u16_min, u16_low_to_high (shifts the low byte up)
 *   u16_two_digits                10 * low byte + high byte
 *   u16_add_hundreds              sum + 100 * hundreds in the mask's lanes, and sum in the others
 *   u16_store_kept                stores, side by side, those lanes of a block's n-th vector that
 *                                 its keys select (see compaction.h)
 *
 * AVX-512 provides these instead:
 *   u8_digit_pairs                at a digit, its value + 10 * that of a digit before; elsewhere 0
 *   u8_compress                   moves the mask's bytes to the front
 *   u16_join_pairs                100 * low byte + high byte
 *   u16_shift                     for the kernel: moves lanes across the whole vector
 */
#ifndef LIB_SIMD_VEC_H
#define LIB_SIMD_VEC_H

#include "lib/core/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { BLOCK_BYTES = 64 };

#if defined(ISA_sse4) || defined(ISA_avx2) || defined(ISA_avx512)
#include "lib/simd/x86/vec.h"
#elif defined(ISA_neon)
#include "lib/simd/arm/vec.h"
#else
/* Plain C has one lane of 64 bits, in which no sum of four cells overflows. */
#define ISA_ID TETRO_ISA_SCALAR
#define ISA_ROUTINES scalar_routines

typedef uint64_t Vec;
typedef uint64_t Cell64;
enum { U16_LANES = 1, U32_LANES = 1, CELL64_LANES = 1 };

// clang-format off
ALWAYS_INLINE Vec vec_zero(void) { return 0; }
ALWAYS_INLINE Vec vec_and(Vec a, Vec b) { return a & b; }
ALWAYS_INLINE Vec vec_or(Vec a, Vec b) { return a | b; }

/* Only loads and stores differ with the size of a cell. */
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
DEFINE_LANE(cell64, uint64_t)
// clang-format on
#endif

#ifdef VEC_BYTES
enum { BLOCK_VECTORS = BLOCK_BYTES / VEC_BYTES };

/* In a vector, loading and storing are the same for every size of lane. */
#define u16_load vec_load
#define u32_load vec_load
#define cell64_load vec_load
#define u16_store vec_store
#define u32_store vec_store
#define cell64_store vec_store

/* A mask's larger lanes are pairs or fours of equal 16-bit ones. */
#define u32_first_set(mask) (u16_first_set(mask) / 2)
#define cell64_first_set(mask) (u16_first_set(mask) / 4)

/* A bit for each byte of the block that passes a u8_ test. */
#define BITS_WHERE(block, test, ...)                                                               \
    __extension__({                                                                                \
        Mask masks[BLOCK_VECTORS];                                                                 \
        UNROLL for (size_t i = 0; i < BLOCK_VECTORS; i++) {                                        \
            masks[i] = test(vec_load((block) + i * VEC_BYTES), __VA_ARGS__);                       \
        }                                                                                          \
        block_bits(masks);                                                                         \
    })

ALWAYS_INLINE uint64_t block_equal(const uint8_t *block, uint8_t byte) {
    return BITS_WHERE(block, u8_equal, byte);
}

ALWAYS_INLINE Vec u32_not(Vec mask) {
    return vec_xor(mask, u32_splat(UINT32_MAX));
}

/* The index of the lowest set bit. If `bits` is 0, the result is unspecified, but at most 64. */
ALWAYS_INLINE size_t lowest_bit(uint64_t bits) {
#ifdef __BMI__
    return (size_t)_tzcnt_u64(bits);
#elif defined(__aarch64__)
    return bits ? (size_t)__builtin_ctzll(bits) : 64; /* which is what its instructions give */
#else
    return (size_t)__builtin_ctzll(bits | UINT64_C(1) << 63);
#endif
}

/* The empty asm keeps compilers from gathering words into vectors, which is slower than storing. */
ALWAYS_INLINE uint64_t load_word(const uint8_t *bytes) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    __asm__("" : "+r"(word));
    return word;
}
#endif

#endif
