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

/* Larger tiles repeat fewer cells in their overlaps, but must stay in the first-level cache. Rows
 * of 512 cells all map to the same few cache sets, which 32 such rows would fill. */
enum { TILE_ROWS = 31, TILE_COLS = 512 };

/* The band must have at least four cells. Fails with TETRO_BAD_DATA if a cell is outside int32_t,
 * or with TETRO_NO_MEMORY. */
tetro_status solve_in_tiles(const Engine *engine, Buffer *scratch, const Band *band,
                            Placement *best);

/* Moves `*start` to the next overlapping part of a side, or returns false if there is none. So the
 * last part is longer than OVERLAP, unless it is the whole side. */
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
