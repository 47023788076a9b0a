/* Runs before any instruction set is known to work, so it is compiled for the oldest CPU. */
#include "lib/simd/routines.h"

#if defined(__x86_64__)
#include <cpuid.h>

static bool has_all(uint32_t bits, uint32_t wanted) {
    return (bits & wanted) == wanted;
}

/* A CPU can advertise AVX while the system does not save its registers. */
static uint32_t registers_that_the_system_saves(void) {
    uint32_t low = 0;
    uint32_t high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

/* How many of SSE4, AVX2 and AVX-512 run here. Each needs those before it. */
static size_t count_usable_sets(void) {
    enum { AVX_REGISTERS = 0x06, AVX512_REGISTERS = 0xE6 };
    uint32_t eax = 0;
    uint32_t ebx = 0;
    uint32_t ecx = 0;
    uint32_t edx = 0;
    __cpuid(1, eax, ebx, ecx, edx);
    if (!has_all(ecx, bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT)) {
        return 0;
    }
    const uint32_t saved =
        has_all(ecx, bit_OSXSAVE | bit_AVX) ? registers_that_the_system_saves() : 0;
    if (!has_all(saved, AVX_REGISTERS) || !__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) ||
        !has_all(ebx, bit_AVX2 | bit_BMI | bit_BMI2)) {
        return 1;
    }
    return has_all(saved, AVX512_REGISTERS) &&
                   has_all(ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512VL) &&
                   has_all(ecx, bit_AVX512VBMI2)
               ? 3
               : 2;
}

static const Routines *vector_routines(tetro_isa isa) {
    static const Routines *const sets[] = {&sse4_routines, &avx2_routines, &avx512_routines};
    for (size_t index = count_usable_sets(); index-- > 0;) {
        if (isa == TETRO_ISA_AUTO || isa == sets[index]->isa) {
            return sets[index];
        }
    }
    return NULL;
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
    static const char *const names[] = {"auto", "scalar", "sse4", "avx2", "neon", "avx512"};
    return (size_t)isa < COUNT_OF(names) ? names[isa] : NULL;
}
