/* The fuzzer for text input. The first bytes of each input choose how the rest is read. */
#include "compare.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size >= CHOICE_BYTES) {
        compare_ways(data, data + CHOICE_BYTES, size - CHOICE_BYTES);
    }
    return 0;
}
