/* Finds the best placement in a band of rows, or in each grid of a stack, with the chosen engine.
 */
#ifndef LIB_ENGINE_ENGINE_H
#define LIB_ENGINE_ENGINE_H

#include "lib/engine/lanes.h"

/* Solves the band as a grid of its own; with under four cells, that gives NO_PLACEMENT. The
 * reference engines take no `above`. Fails with TETRO_BAD_DATA if a cell is outside int32_t, or
 * with TETRO_NO_MEMORY. Each thread needs its own `scratch`. */
tetro_status engine_solve(const Engine *engine, Buffer *scratch, const Band *band, Placement *best);

/* The same, but counts rows from `origin`, and on failure returns false with a fault. */
bool solve_band(const Engine *engine, Buffer *scratch, const Band *band, Origin origin,
                Placement *best, Fault *fault);

/* Returns how many grids it solved. If that is not all, the fault says why the next one failed. */
size_t solve_stack(const Engine *engine, Buffer *scratch, const Stack *stack, Origin origin,
                   Results results, Fault *fault);

/* Finds the best placement of each orientation. It fails as engine_solve does. */
tetro_status solve_each_orientation(Buffer *scratch, const Grid *grid,
                                    tetro_result results[ORIENTATION_COUNT]);

#endif
