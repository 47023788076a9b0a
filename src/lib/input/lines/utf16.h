#ifndef LIB_INPUT_LINES_UTF16_H
#define LIB_INPUT_LINES_UTF16_H

#include "lib/core/compiler.h"

#include <stdbool.h>

typedef struct {
    size_t taken;
    size_t written;
} Transcoded;

ALWAYS_INLINE size_t utf8_size_bound(size_t utf16_size) {
    return utf16_size / 2 * 3;
}

/* Stops before a character that is not all there. An unpaired surrogate becomes U+FFFD. */
Transcoded utf16_to_utf8(const uint8_t *utf16, size_t size, bool big_endian, uint8_t *utf8);

#endif
