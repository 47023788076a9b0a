/* What the text and .npy fuzzers check: every way of reading an input gives the same events. */
#ifndef TESTS_COMPARE_H
#define TESTS_COMPARE_H

#include <stddef.h>
#include <stdint.h>

/* The bytes at the start of a fuzzer's input that choose the layout, flags, splitting and
 * skips. */
enum { CHOICE_BYTES = 4 };

/* Aborts unless all of these agree with the scalar code: a reference engine, each instruction set
 * that this CPU has, the emulated AVX-512 scanners, and reading the input in small pieces. */
void compare_ways(const uint8_t choices[CHOICE_BYTES], const void *input, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
