/* A band of rows in, its best placement out. */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include "core/buffer.h"
#include "simd/routines.h"

typedef struct {
    tetro_engine kind;
    const Routines *routines;
    bool find_place; /* otherwise only a placement's sum has meaning */
} Engine;

/* Solves the band as a grid of its own; with under four cells, that gives NO_PLACEMENT. The
 * reference engines take no `above`. Fails with TETRO_BAD_DATA if a cell is outside int32_t, or
 * with TETRO_NO_MEMORY. Each thread needs its own `scratch`. */
tetro_status engine_solve(const Engine *engine, Buffer *scratch, const Band *band, Placement *best);

/* The SIMD engine's part of engine_solve. */
tetro_status solve_in_tiles(const Engine *engine, Buffer *scratch, const Band *band,
                            Placement *best);

/* Parts of a grid that overlap by this many rows or columns hold every placement between them. */
enum { OVERLAP = 3 };

enum { TILE_ROWS = 48, TILE_COLS = 512 };

#endif
