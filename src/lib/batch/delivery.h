/* Turns solved chunks, in order, into the caller's events. */
#ifndef LIB_BATCH_DELIVERY_H
#define LIB_BATCH_DELIVERY_H

#include "lib/batch/solver.h"

typedef struct {
    tetro_solver *solver;
    tetro_event_fn *on_event;
    void *context;
    uint64_t records; /* results and errors so far */
    Placement best;   /* of the open grid's bands so far */
    tetro_event event;
    tetro_grid view;
} Delivery;

/* Returns false once the run is over. The solver's fault then says how it ended. */
bool deliver(Delivery *delivery, const Slot *slot);

#endif
