/* Chooses the routines that this CPU can run. This file is compiled for the oldest CPU, since it
 * runs before any instruction set is known to work. */
#include "lib/simd/routines.h"

#if defined(__x86_64__)
#include <cpuid.h>

/* The bits of XCR0 by which the operating system says that it saves these registers. */
enum { AVX_REGISTERS = 0x06, AVX512_REGISTERS = 0xE6 };

/* What each instruction set needs, besides the needs of those listed before it. That is all that
 * its flags let gcc or clang use, whether or not the source asks for it; gcc 12 also uses AVX512DQ
 * without its flag. tests/slow/dispatch.sh checks this list against the compilers. */
static const struct {
    const Routines *routines;
    CpuFeatures needs;
} isas[] = {
    {&sse4_routines, {.leaf1_ecx = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT}},
    {&avx2_routines,
     {.leaf1_ecx = bit_AVX | bit_XSAVE,
      .leaf7_ebx = bit_AVX2 | bit_BMI | bit_BMI2,
      .saved_registers = AVX_REGISTERS}},
    {&avx512_routines,
     {.leaf1_ecx = bit_FMA | bit_F16C,
      .leaf7_ebx = bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL,
      .leaf7_ecx = bit_AVX512VBMI | bit_AVX512VBMI2,
      .saved_registers = AVX512_REGISTERS}},
};

static CpuFeatures ask_the_cpu(void) {
    CpuFeatures cpu = {0};
    uint32_t eax = 0;
    uint32_t ebx = 0;
    uint32_t edx = 0;
    __cpuid(1, eax, ebx, cpu.leaf1_ecx, edx);
    if (cpu.leaf1_ecx & bit_OSXSAVE) {
        __asm__ volatile("xgetbv" : "=a"(cpu.saved_registers), "=d"(edx) : "c"(0));
    }
    __get_cpuid_count(7, 0, &eax, &cpu.leaf7_ebx, &cpu.leaf7_ecx, &edx);
    return cpu;
}

static bool has_all(CpuFeatures cpu, CpuFeatures needs) {
    return !((needs.leaf1_ecx & ~cpu.leaf1_ecx) | (needs.leaf7_ebx & ~cpu.leaf7_ebx) |
             (needs.leaf7_ecx & ~cpu.leaf7_ecx) | (needs.saved_registers & ~cpu.saved_registers));
}

const Routines *x86_routines(CpuFeatures cpu, tetro_isa isa) {
    const Routines *found = NULL;
    for (size_t index = 0; index < COUNT_OF(isas) && has_all(cpu, isas[index].needs); index++) {
        if (isa == TETRO_ISA_AUTO || isa == isas[index].routines->isa) {
            found = isas[index].routines;
        }
    }
    return found;
}

static const Routines *vector_routines(tetro_isa isa) {
    return x86_routines(ask_the_cpu(), isa);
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
