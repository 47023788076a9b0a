#ifndef BATCH_SOLVING_H
#define BATCH_SOLVING_H

#include "batch/solver.h"

/* Fills in the best placement of each band in the slot. One that fails becomes its last item. */
void solve_items(const tetro_solver *solver, Worker *worker, Slot *slot);

#endif
