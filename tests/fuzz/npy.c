/* The fuzzer for .npy input. The first bytes of each input choose how the rest is read. */
#include "lib/input/npy.h"
#include "compare.h"

#include <stdlib.h>
#include <string.h>

/* The magic bytes are put back, so that no mutation is wasted on the text reader. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *const input = size >= CHOICE_BYTES + NPY_MAGIC_SIZE ? malloc(size) : NULL;
    if (input) {
        memcpy(input, data, size);
        memcpy(input + CHOICE_BYTES, NPY_MAGIC, NPY_MAGIC_SIZE);
        compare_ways(input, input + CHOICE_BYTES, size - CHOICE_BYTES);
    }
    free(input);
    return 0;
}
