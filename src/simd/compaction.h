/* The byte shuffles that move chosen 16-bit lanes to the front of a 128-bit vector. */
#ifndef SIMD_COMPACTION_H
#define SIMD_COMPACTION_H

#include <stdint.h>

/* Entry m gathers the lanes whose bits are set in m. The lanes after those hold rubbish. */
extern const uint16_t compaction_shuffles[256][8] __attribute__((visibility("hidden")));

/* The bits set in m, for CPUs whose general registers cannot count them. */
extern const uint8_t compaction_counts[256] __attribute__((visibility("hidden")));

#endif
