#include "simd/compaction.h"

/* The n-th kept lane, from 0, has as its index the number of lanes up to which at most n are kept.
 */
#define BEFORE(mask, n, lane) (__builtin_popcount((mask) & ((2 << (lane)) - 1)) <= (n))
#define NTH_KEPT(mask, n)                                                                          \
    (BEFORE(mask, n, 0) + BEFORE(mask, n, 1) + BEFORE(mask, n, 2) + BEFORE(mask, n, 3) +           \
     BEFORE(mask, n, 4) + BEFORE(mask, n, 5) + BEFORE(mask, n, 6))
#define BYTES(mask, n) (0x0100 + 0x0202 * NTH_KEPT(mask, n))
#define ENTRY(m)                                                                                   \
    {                                                                                              \
        BYTES(m, 0), BYTES(m, 1), BYTES(m, 2), BYTES(m, 3), BYTES(m, 4), BYTES(m, 5), BYTES(m, 6), \
            BYTES(m, 7)                                                                            \
    }
#define ENTRIES4(m) ENTRY(m), ENTRY((m) + 1), ENTRY((m) + 2), ENTRY((m) + 3)
#define ENTRIES16(m) ENTRIES4(m), ENTRIES4((m) + 4), ENTRIES4((m) + 8), ENTRIES4((m) + 12)
#define ENTRIES64(m) ENTRIES16(m), ENTRIES16((m) + 16), ENTRIES16((m) + 32), ENTRIES16((m) + 48)

_Alignas(16) const uint16_t compaction_shuffles[256][8] = {ENTRIES64(0), ENTRIES64(64),
                                                           ENTRIES64(128), ENTRIES64(192)};

#undef ENTRY
#define ENTRY(m) __builtin_popcount(m)
const uint8_t compaction_counts[256] = {ENTRIES64(0), ENTRIES64(64), ENTRIES64(128),
                                        ENTRIES64(192)};
