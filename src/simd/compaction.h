/* The byte shuffles that move chosen 16-bit lanes to the front of a 128-bit vector. */
#ifndef SIMD_COMPACTION_H
#define SIMD_COMPACTION_H

#include "core/compiler.h"

/* A key has a bit for each of eight lanes: lanes 0 to 3 in its even bits, 4 to 7 in its odd. */
enum { KEY_COUNT = 256, SHUFFLE_BYTES = 16 };

/* Each entry gathers the key's lanes. The lanes after those hold rubbish. */
extern const uint16_t compaction_shuffles[KEY_COUNT][8] __attribute__((visibility("hidden")));

/* The lanes in each key, for CPUs whose general registers cannot count bits. */
extern const uint8_t compaction_counts[KEY_COUNT] __attribute__((visibility("hidden")));

/* From a bit for each byte of a block, the keys that keep each lane with either of its bits set.
 * The interleaved order of a key is what spares gathering every other bit. */
ALWAYS_INLINE uint64_t compaction_keys(uint64_t byte_bits) {
    const uint64_t lane_bits = (byte_bits | byte_bits >> 1) & 0x5555555555555555;
    return lane_bits << 4 | lane_bits >> 3;
}

/* The key for a quarter of the block, times SHUFFLE_BYTES. */
ALWAYS_INLINE size_t shuffle_offset(uint64_t keys, size_t quarter) {
    return keys >> (16 * quarter) & 0xFF0;
}

ALWAYS_INLINE const void *shuffle_at(size_t offset) {
    return (const uint8_t *)compaction_shuffles + offset;
}

#endif
