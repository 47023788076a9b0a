#ifndef LIB_BATCH_SOLVE_ITEMS_H
#define LIB_BATCH_SOLVE_ITEMS_H

#include "lib/batch/solver.h"

/* Fills in the best placement of each band in the slot. One that fails becomes its last item. */
void solve_items(const tetro_solver *solver, Worker *worker, Slot *slot);

#endif
