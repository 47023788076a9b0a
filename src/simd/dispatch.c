/* Runs before any instruction set is known to work, so it is compiled for the oldest CPU. */
#include "simd/routines.h"

#if defined(__x86_64__)
#include <cpuid.h>

static bool has_all(uint32_t bits, uint32_t wanted) {
    return (bits & wanted) == wanted;
}

/* A CPU can advertise AVX while the system does not save its registers. */
static bool system_saves_avx_registers(void) {
    enum { SSE_AND_AVX_STATE = 6 };
    uint32_t low = 0;
    uint32_t high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return has_all(low, SSE_AND_AVX_STATE);
}

static const Routines *vector_routines(tetro_isa isa) {
    uint32_t eax = 0;
    uint32_t ebx = 0;
    uint32_t ecx = 0;
    uint32_t edx = 0;
    __cpuid(1, eax, ebx, ecx, edx);
    if (!has_all(ecx, bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT)) {
        return NULL;
    }
    if ((isa == TETRO_ISA_AUTO || isa == TETRO_ISA_AVX2) && has_all(ecx, bit_OSXSAVE | bit_AVX) &&
        system_saves_avx_registers() && __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) &&
        has_all(ebx, bit_AVX2 | bit_BMI | bit_BMI2)) {
        return &avx2_routines;
    }
    return isa == TETRO_ISA_AUTO || isa == TETRO_ISA_SSE4 ? &sse4_routines : NULL;
}
#elif defined(__aarch64__)
static const Routines *vector_routines(tetro_isa isa) {
    return isa == TETRO_ISA_AUTO || isa == TETRO_ISA_NEON ? &neon_routines : NULL;
}
#else
static const Routines *vector_routines(tetro_isa isa) {
    (void)isa;
    return NULL;
}
#endif

const Routines *routines_for(tetro_isa isa) {
    if (isa == TETRO_ISA_SCALAR) {
        return &scalar_routines;
    }
    const Routines *const vector = vector_routines(isa);
    return !vector && isa == TETRO_ISA_AUTO ? &scalar_routines : vector;
}

int tetro_isa_available(tetro_isa isa) {
    return routines_for(isa) != NULL;
}

const char *tetro_isa_name(tetro_isa isa) {
    static const char *const names[] = {"auto", "scalar", "sse4", "avx2", "neon"};
    return (size_t)isa < COUNT_OF(names) ? names[isa] : NULL;
}
