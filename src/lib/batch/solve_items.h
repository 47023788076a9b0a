#ifndef LIB_BATCH_SOLVE_ITEMS_H
#define LIB_BATCH_SOLVE_ITEMS_H

#include "lib/batch/solver.h"

/* Fills in the results of the slot's items. One that fails gives way to an error, which is then the
 * last. */
void solve_items(const tetro_solver *solver, Worker *worker, Slot *slot);

#endif
