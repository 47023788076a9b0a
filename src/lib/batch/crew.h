/* The threads that help the calling one, for the length of one call. */
#ifndef LIB_BATCH_CREW_H
#define LIB_BATCH_CREW_H

#include "lib/batch/solver.h"

/* Runs `work` on workers 1 and up. Returns how many started: the rest are done without. */
uint32_t crew_start(tetro_solver *solver, void (*work)(void *context, uint32_t worker),
                    void *context);

void crew_join(tetro_solver *solver, uint32_t helpers);

#endif
