/* A band of rows in, its best placement out. */
#ifndef LIB_ENGINE_ENGINE_H
#define LIB_ENGINE_ENGINE_H

#include "lib/core/buffer.h"
#include "lib/simd/routines.h"

typedef struct {
    tetro_engine kind;
    const Routines *routines;
    bool find_place; /* otherwise only a placement's sum has meaning */
} Engine;

/* Parts of a grid that overlap by this many rows or columns hold every placement between them. */
enum { OVERLAP = 3 };

/* At 32 rows, a grid 512 cells wide has filled its few sets of the first-level cache. */
enum { TILE_ROWS = 31, TILE_COLS = 512 };

/* Solves the band as a grid of its own; with under four cells, that gives NO_PLACEMENT. The
 * reference engines take no `above`. Fails with TETRO_BAD_DATA if a cell is outside int32_t, or
 * with TETRO_NO_MEMORY. Each thread needs its own `scratch`. */
tetro_status engine_solve(const Engine *engine, Buffer *scratch, const Band *band, Placement *best);

/* The work of tetro_solve_orientations. It fails as engine_solve does. */
tetro_status solve_each_orientation(Buffer *scratch, const Grid *grid,
                                    tetro_result results[ORIENTATION_COUNT]);

/* The SIMD engine's part of engine_solve. */
tetro_status solve_in_tiles(const Engine *engine, Buffer *scratch, const Band *band,
                            Placement *best);

/* A short cut for a narrow grid of up to TILE_ROWS: for a small one, the general way costs
 * more than the kernel does. */
ALWAYS_INLINE void solve_scanned_tile(const Engine *engine, const Grid *grid, Placement *best) {
    const void *rows[TILE_ROWS];
    const uint16_t *cells = grid->data;
    for (size_t row = 0; row < grid->rows; row++, cells += grid->cols) {
        rows[row] = cells;
    }
    const Tile tile = {.rows = rows, .row_count = (size_t)grid->rows, .cols = (size_t)grid->cols};
    const Kernel *const kernel = &engine->routines->kernel16;
    const uint64_t sum = kernel->best_sum(&tile);
    if (engine->find_place) {
        *best = kernel->locate(&tile, sum);
    }
    best->sum = (int64_t)sum;
}

#endif
