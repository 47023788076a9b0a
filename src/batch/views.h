/* Checks the views that a caller gives. */
#ifndef BATCH_VIEWS_H
#define BATCH_VIEWS_H

#include "core/grid.h"

/* Of `count` grids like this one, `stride` bytes apart. Returns false with a fault. */
bool check_view(const tetro_grid *grid, uint64_t count, int64_t stride, Fault *fault);

#endif
