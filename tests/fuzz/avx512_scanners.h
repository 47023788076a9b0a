/* Lets the fuzzers run the AVX-512 scanners on any CPU. */
#ifndef TESTS_AVX512_SCANNERS_H
#define TESTS_AVX512_SCANNERS_H

#include "lib/simd/routines.h"

/* This CPU's best routines, but with the AVX-512 scanners, emulated. */
const Routines *with_avx512_scanners(void);

#endif
