/* The AVX-512 scanners, compiled as plain C by way of SIMDe. The unit tests emulate all of the
 * AVX-512 routines, but those take too long to compile with sanitizers. The scanners alone do not,
 * so here every load and store is checked, and the fuzzer sees their branches. */
#include "avx512_scanners.h"

#include "../unit/avx512_emulation.h"

#define ISA_avx512
#include "lib/simd/scan_signed_template.h"
#include "lib/simd/scan_template.h"

const Routines *with_avx512_scanners(void) {
    static Routines routines;
    routines = *routines_for(TETRO_ISA_AUTO);
    routines.scanners[NARROW_SCANNER] = scan_lines;
    routines.scanners[SIGNED_SCANNER] = scan_signed_lines;
    routines.scanners[LONG_SCANNER] = scan_long_lines;
    return &routines;
}
