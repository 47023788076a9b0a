/* Lets a test choose the library's routines. The linker's --wrap sends routines_for to tiers.c. */
#ifndef TESTS_TIERS_H
#define TESTS_TIERS_H

#include "lib/simd/routines.h"

/* The routines of each instruction set that runs here, natively or emulated, and then null. */
const Routines *const *every_tier(void);

#define FOR_EACH_TIER(tier)                                                                        \
    for (const Routines *const *next_tier = every_tier(), *(tier) = *next_tier; (tier);            \
         (tier) = *++next_tier)

/* New solvers get these routines whatever they ask for, until this is called with null. */
void substitute_routines(const Routines *routines);

#endif
