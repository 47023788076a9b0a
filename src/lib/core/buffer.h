/* Memory that grows on demand and never shrinks, so that reusing it allocates nothing. */
#ifndef LIB_CORE_BUFFER_H
#define LIB_CORE_BUFFER_H

#include "lib/core/compiler.h"

#include <stdbool.h>
#include <stddef.h>

/* This many bytes before and after a buffer's capacity may be read, and those after it written.
 * That is three of the largest vectors, so a vector loop may run past the ends of a row. */
enum { BUFFER_SLACK = 192 };

/* A zeroed Buffer is empty, and ready for use. */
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
