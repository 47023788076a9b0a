/* Memory that only grows, so that a reused owner stops allocating. */
#ifndef CORE_BUFFER_H
#define CORE_BUFFER_H

#include "core/compiler.h"

#include <stdbool.h>
#include <stddef.h>

/* This many bytes before and after a buffer's capacity may be read, and those after it written.
 * Vector code relies on that to run past the ends of a row; simd/tiny.h runs furthest, by two rows
 * and a vector. */
enum { BUFFER_SLACK = 192 };

/* All zero is an empty buffer. */
typedef struct {
    void *data;
    size_t capacity;
} Buffer;

bool buffer_grow(Buffer *buffer, size_t size);
void buffer_free(Buffer *buffer);

/* Makes room for `size` bytes and keeps the contents. On failure nothing changes. */
ALWAYS_INLINE bool buffer_reserve(Buffer *buffer, size_t size) {
    return LIKELY(size < buffer->capacity) || buffer_grow(buffer, size);
}

#endif
