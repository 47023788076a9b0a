/* Lets a test choose the library's routines. The linker's --wrap sends routines_for to isas.c. */
#ifndef TESTS_ISAS_H
#define TESTS_ISAS_H

#include "lib/simd/routines.h"

/* The routines of each instruction set that runs here, natively or emulated, and then null. */
const Routines *const *all_routines(void);

#define FOR_EACH_ROUTINES(routines)                                                                \
    for (const Routines *const *next_routines = all_routines(), *(routines) = *next_routines;      \
         (routines); (routines) = *++next_routines)

/* New solvers get these routines whatever they ask for, until this is called with null. */
void substitute_routines(const Routines *routines);

#endif
