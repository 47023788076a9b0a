/* Passes over a row of cells. They are plain loops, which the compiler vectorises for each set. */
#ifndef LIB_SIMD_CELLS_TEMPLATE_H
#define LIB_SIMD_CELLS_TEMPLATE_H

#include "lib/simd/routines.h"

#include <string.h>

/* A negative cell has its top bit set, so one OR of all the cells tells whether they fit. */
#define DEFINE_NARROW(bits)                                                                        \
    ALWAYS_INLINE uint64_t narrow_run##bits(const uint8_t *restrict cells, size_t count,           \
                                            uint16_t *restrict narrowed) {                         \
        uint##bits##_t all_bits = 0;                                                               \
        for (size_t i = 0; i < count; i++) {                                                       \
            uint##bits##_t cell;                                                                   \
            memcpy(&cell, cells + i * sizeof cell, sizeof cell);                                   \
            narrowed[i] = (uint16_t)cell;                                                          \
            all_bits |= cell;                                                                      \
        }                                                                                          \
        return all_bits;                                                                           \
    }                                                                                              \
    ALWAYS_INLINE uint64_t narrow##bits(const uint8_t *cells, size_t count, uint16_t *narrowed) {  \
        /* A last run that overlaps the others is faster than a remainder taken cell by cell. */   \
        return count < RUN ? narrow_run##bits(cells, count, narrowed)                              \
                           : narrow_run##bits(cells, count / RUN * RUN, narrowed) |                \
                                 narrow_run##bits(cells + (count - RUN) * (bits) / 8, RUN,         \
                                                  narrowed + count - RUN);                         \
    }
enum { RUN = 32 };
DEFINE_NARROW(8)
DEFINE_NARROW(16)
DEFINE_NARROW(32)
DEFINE_NARROW(64)

static bool narrow(const void *cells, int32_t type, size_t count, uint16_t *narrowed) {
    switch (type_size(type)) {
    case 1: return narrow8(cells, count, narrowed) <= (type == TETRO_INT8 ? INT8_MAX : UINT8_MAX);
    case 2: return narrow16(cells, count, narrowed) <= NARROW_MAX;
    case 4: return narrow32(cells, count, narrowed) <= NARROW_MAX;
    default: return narrow64(cells, count, narrowed) <= NARROW_MAX;
    }
}

static Range widen_range(Range range, const int32_t *cells, size_t count) {
    int32_t least = range.least;
    int32_t greatest = range.greatest;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, cells[i]);
        greatest = MAX(greatest, cells[i]);
    }
    return (Range){least, greatest};
}

static void rebase16(const int32_t *cells, size_t count, int32_t least, uint16_t *rebased) {
    for (size_t i = 0; i < count; i++) {
        rebased[i] = (uint16_t)((uint32_t)cells[i] - (uint32_t)least);
    }
}

static void rebase32(int32_t *cells, size_t count, int32_t least) {
    uint32_t *const rebased = (uint32_t *)cells;
    for (size_t i = 0; i < count; i++) {
        rebased[i] -= (uint32_t)least;
    }
}

static size_t count_digits(const uint16_t *cells, size_t count, Range *range) {
    enum { CELLS_PER_SUM = 8192 }; /* so that the sum stays in 16-bit lanes */
    int16_t least = INT16_MAX;
    int16_t greatest = 0;
    size_t digits = count;
    for (size_t start = 0; start < count; start += CELLS_PER_SUM) {
        const size_t end = MIN(start + CELLS_PER_SUM, count);
        uint16_t extra_digits = 0;
        for (size_t i = start; i < end; i++) {
            const int16_t cell = (int16_t)cells[i];
            least = (int16_t)MIN(least, cell);
            greatest = (int16_t)MAX(greatest, cell);
            extra_digits = (uint16_t)(extra_digits + (cell > 9) + (cell > 99) + (cell > 999));
        }
        digits += extra_digits;
    }
    *range = (Range){least, greatest};
    return digits;
}

#endif
