/* The vector operations that the templates are written in, for the set that TIER_* selects.
 *
 * Every set gives:
 *   Vec                           a vector, whatever its lanes
 *   U16_LANES, U32_LANES
 *   U32_LARGEST_CELL              the largest cell of which four sum within a lane
 *   block_equal                   a bit for each byte of a 64-byte block that has a value
 *   vec_zero, vec_and
 *   u16_ and u32_: load, splat, add, max, equal (a mask), largest (across lanes), and
 *                  first_set (the first lane set in a mask, or the number of lanes)
 *
 * Sets that define VEC_BYTES also give what the scanner needs:
 *   Mask                          what a test of each lane gives
 *   vec_load
 *   u8_equal, u8_between          tests
 *   u8_table, u8_in_table         a test: is the byte the entry that its low four bits select?
 *   block_bits                    one bit for each byte of a block's masks
 *   u8_digit_value                0 for anything below '0'
 *   u16_high_is_digit             a test, for bytes that are digits or below '0'
 *   u16_select(mask, set, clear), u16_min, u16_low_to_high (shifts the low byte up)
 *   u16_two_digits                10 * low byte + high byte
 *   u16_add_hundreds              sum + 100 * hundreds in the mask's lanes, and sum in the others
 *   compaction_keys               turns bits of bytes into the set's own way of naming their lanes
 *   u16_store_kept                stores side by side the lanes of a block's n-th vector that its
 *                                 keys name
 */
#ifndef LIB_SIMD_VEC_H
#define LIB_SIMD_VEC_H

#include "lib/core/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BLOCK_BYTES = 64 };

#if defined(TIER_sse4) || defined(TIER_avx2) || defined(TIER_avx512)
#include "lib/simd/x86/vec.h"
#elif defined(TIER_neon)
#include "lib/simd/arm/vec.h"
#else
#include "lib/simd/vec_scalar.h"
#endif

#ifdef VEC_BYTES
enum { BLOCK_VECTORS = BLOCK_BYTES / VEC_BYTES };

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
#endif

#endif
