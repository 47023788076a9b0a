/* Finds the best placement in a band: some rows of a grid, with up to three rows before them. */
#ifndef LIB_ENGINE_ENGINE_H
#define LIB_ENGINE_ENGINE_H

#include "lib/engine/tiles.h"

/* Solves the band as a grid of its own; with under four cells, that gives NO_PLACEMENT. The
 * reference engines take no `above`. Fails with TETRO_BAD_DATA if a cell is outside int32_t, or
 * with TETRO_NO_MEMORY. Each thread needs its own `scratch`. */
tetro_status engine_solve(const Engine *engine, Buffer *scratch, const Band *band, Placement *best);

/* Finds the best placement of each orientation. It fails as engine_solve does. */
tetro_status solve_each_orientation(Buffer *scratch, const Grid *grid,
                                    tetro_result results[ORIENTATION_COUNT]);

#endif
