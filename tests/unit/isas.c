/* Finds the routines of each instruction set for the tests, emulated where the CPU lacks it. */
#include "isas.h"

#include "../tools/wrap.h"

#include <stdlib.h>

static const Routines *emulated(tetro_isa isa) {
#ifdef EMULATES_ISAS
    extern const Routines emulated_neon_routines;
    extern const Routines emulated_avx512_routines;
    return isa == TETRO_ISA_NEON     ? &emulated_neon_routines
           : isa == TETRO_ISA_AVX512 ? &emulated_avx512_routines
                                     : NULL;
#else
    (void)isa;
    return NULL;
#endif
}

static const Routines *substitute;

void substitute_routines(const Routines *routines) {
    substitute = routines;
}

/* Emulation is slow, so whole solvers get it only on request. */
WRAP(const Routines *, routines_for, tetro_isa isa) {
    const Routines *const native = substitute ? substitute : __real_routines_for(isa);
    return native || !getenv("TETRO_TEST_EMULATED") ? native : emulated(isa);
}

WRAP(int, tetro_isa_available, tetro_isa isa) {
    return __wrap_routines_for(isa) != NULL;
}

const Routines *const *all_routines(void) {
    static const Routines *isas[TETRO_ISA_AVX512 + 1];
    size_t count = 0;
    for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); isa++) {
        const Routines *const native = __real_routines_for(isa);
        isas[count] = native ? native : emulated(isa);
        count += isas[count] != NULL;
    }
    return isas;
}
