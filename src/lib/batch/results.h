/* Solves what a chunk was framed into, and delivers the results as the caller's events. */
#ifndef LIB_BATCH_RESULTS_H
#define LIB_BATCH_RESULTS_H

#include "lib/batch/solver.h"

/* Fills in the results of the slot's items. One that fails gives way to an error, which is then the
 * last. */
void solve_items(const tetro_solver *solver, ThreadState *state, Slot *slot);

typedef struct {
    tetro_solver *solver;
    tetro_event_fn *on_event;
    void *context;
    Descriptor *file; /* null unless the input is a regular file */
    uint64_t records; /* results and errors so far */
    Placement best;   /* of the open grid's bands so far */
    tetro_event event;
    tetro_grid view;
} Delivery;

/* Returns false once the run is over. The solver's fault then says how it ended. */
bool deliver(Delivery *delivery, const Slot *slot);

#endif
