/* Builds the lookup tables of compaction.h at compile time. */
#include "lib/simd/compaction.h"

/* The bits of a key that stand for lanes 0 to `lane`. The constant holds one byte for each. */
#define KEY_OF_LANES_THROUGH(lane) (0xFF7F5F5755150501 >> 8 * (lane)&0xFF)

/* Counting from 0, kept lane number n comes after each lane up to which at most n are kept. */
#define BEFORE(key, n, lane) (__builtin_popcount((key)&KEY_OF_LANES_THROUGH(lane)) <= (n))
#define NTH_KEPT(key, n)                                                                           \
    (BEFORE(key, n, 0) + BEFORE(key, n, 1) + BEFORE(key, n, 2) + BEFORE(key, n, 3) +               \
     BEFORE(key, n, 4) + BEFORE(key, n, 5) + BEFORE(key, n, 6))
#define BYTES(key, n) (0x0100 + 0x0202 * NTH_KEPT(key, n))
#define ENTRY(m)                                                                                   \
    {                                                                                              \
        BYTES(m, 0), BYTES(m, 1), BYTES(m, 2), BYTES(m, 3), BYTES(m, 4), BYTES(m, 5), BYTES(m, 6), \
            BYTES(m, 7)                                                                            \
    }
#define ENTRIES4(m) ENTRY(m), ENTRY((m) + 1), ENTRY((m) + 2), ENTRY((m) + 3)
#define ENTRIES16(m) ENTRIES4(m), ENTRIES4((m) + 4), ENTRIES4((m) + 8), ENTRIES4((m) + 12)
#define ENTRIES64(m) ENTRIES16(m), ENTRIES16((m) + 16), ENTRIES16((m) + 32), ENTRIES16((m) + 48)

_Alignas(16) const uint16_t compaction_shuffles[KEY_COUNT][8] = {ENTRIES64(0), ENTRIES64(64),
                                                                 ENTRIES64(128), ENTRIES64(192)};

#undef ENTRY
#define ENTRY(m) __builtin_popcount(m)
const uint8_t compaction_counts[KEY_COUNT] = {ENTRIES64(0), ENTRIES64(64), ENTRIES64(128),
                                              ENTRIES64(192)};
