/* Compaction moves chosen 16-bit lanes to the front of a 128-bit vector. SSE4, AVX2 and NEON have
 * no instruction for that, so they look up a byte shuffle by a key that names the lanes. */
#ifndef LIB_SIMD_COMPACTION_H
#define LIB_SIMD_COMPACTION_H

#include "lib/core/compiler.h"

/* A key has a bit for each of eight lanes: lanes 0 to 3 in its even bits, 4 to 7 in its odd. */
enum { KEY_COUNT = 256, SHUFFLE_BYTES = 16 };

/* Each entry moves its key's lanes to the front. The lanes after those hold garbage. */
extern const uint16_t compaction_shuffles[KEY_COUNT][8] __attribute__((visibility("hidden")));

/* How many lanes each key keeps, for CPUs that cannot count bits in a general register. */
extern const uint8_t compaction_counts[KEY_COUNT] __attribute__((visibility("hidden")));

/* Takes a bit for each byte of a block, with at most one set in any 16-bit lane. Returns four
 * 16-bit fields, one for each 16 bytes. A field is the key of the lanes that have a bit, times
 * SHUFFLE_BYTES. The unusual order of a key's bits is what makes all four so cheap to build. */
ALWAYS_INLINE uint64_t compaction_keys(uint64_t byte_bits) {
    const uint64_t low_bits = 0x5555555555555555;
    const uint64_t lane_bits = (byte_bits + low_bits) & ~low_bits;
    return ((lane_bits << 3) + (lane_bits >> 4)) & 0x0FF00FF00FF00FF0;
}

ALWAYS_INLINE size_t shuffle_offset(uint64_t keys, size_t quarter) {
    const uint32_t half = (uint32_t)(quarter < 2 ? keys : keys >> 32);
    return quarter % 2 ? half >> 16 : (uint16_t)half;
}

ALWAYS_INLINE const void *shuffle_at(size_t offset) {
    return (const uint8_t *)compaction_shuffles + offset;
}

#endif
