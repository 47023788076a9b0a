/* Checks the views that a caller gives. */
#ifndef LIB_BATCH_VIEWS_H
#define LIB_BATCH_VIEWS_H

#include "lib/core/grid.h"

/* Of `count` grids like this one, `stride` bytes apart. Returns false with a fault. */
bool check_view(const tetro_grid *grid, uint64_t count, int64_t stride, Fault *fault);

#endif
