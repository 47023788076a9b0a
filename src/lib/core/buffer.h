/* Memory that only grows, so that a reused owner stops allocating. */
#ifndef LIB_CORE_BUFFER_H
#define LIB_CORE_BUFFER_H

#include "lib/core/compiler.h"

#include <stdbool.h>
#include <stddef.h>

/* This many bytes before and after a buffer's capacity may be read, and those after it written.
 * So a loop over a row may run past its ends. */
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
