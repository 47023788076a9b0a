/* Solves one grid at a time, tile by tile. This header also has the helpers that lanes.c shares. */
#ifndef LIB_ENGINE_TILES_H
#define LIB_ENGINE_TILES_H

#include "lib/core/buffer.h"
#include "lib/simd/routines.h"

typedef struct {
    tetro_engine kind;
    const Routines *routines;
    bool find_place; /* otherwise only a placement's sum has meaning */
} Engine;

/* Larger tiles waste less on overlaps, but must fit the first-level cache. Rows that are 512 cells
 * apart compete for the same few cache sets, and 32 of them would fill those sets. */
enum { TILE_ROWS = 31, TILE_COLS = 512 };

/* The band must have at least four cells. Fails with TETRO_BAD_DATA if a cell is outside int32_t,
 * or with TETRO_NO_MEMORY. */
tetro_status solve_in_tiles(const Engine *engine, Buffer *scratch, const Band *band,
                            Placement *best);

/* Moves `*start` to the next overlapping part: with parts of 31 rows, from 0 to 28, then to 56.
 * Returns false if the part before it already reached the end of `side`. */
ALWAYS_INLINE bool advance(uint64_t *start, uint64_t part_length, uint64_t side) {
    *start += part_length - OVERLAP;
    return *start + OVERLAP < side;
}

ALWAYS_INLINE bool has_native_16_bit_rows(const Grid *grid) {
    const int32_t type = grid->format.type;
    return (type == TETRO_INT16 || type == TETRO_UINT16) && !grid->format.swapped &&
           grid->col_stride == sizeof(uint16_t);
}

/* At least `size` bytes from the start of a cache line, or null if memory ran out. */
ALWAYS_INLINE void *aligned_scratch(Buffer *scratch, size_t size) {
    enum { ALIGNMENT = 64 };
    if (!buffer_reserve(scratch, size + ALIGNMENT)) {
        return NULL;
    }
    return (uint8_t *)scratch->data + (ALIGNMENT - (uintptr_t)scratch->data % ALIGNMENT);
}

#endif
