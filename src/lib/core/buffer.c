/* Allocates a Buffer, with its slack on both sides. */
#include "lib/core/buffer.h"

#include "lib/core/platform.h"

#include <stdint.h>
#include <stdlib.h>

/* The smallest capacity saves a small input from a series of reallocations. From 4 MiB on, a buffer
 * holds a whole aligned huge page of 2 MiB, wherever it starts. */
enum { SMALLEST_CAPACITY = 8 << 10, HUGE_PAGES_FROM = 4 << 20 };

static char *allocation_of(const Buffer *buffer) {
    return buffer->data ? (char *)buffer->data - BUFFER_SLACK : NULL;
}

bool buffer_grow(Buffer *buffer, size_t size) {
    if (size > SIZE_MAX / 2) {
        return false;
    }
    /* Growing by a half keeps appending linear in time, and wastes less than doubling would. */
    const size_t grown = MAX(buffer->capacity + buffer->capacity / 2, (size_t)SMALLEST_CAPACITY);
    const size_t capacity = MAX(size + 1, grown);
    const size_t allocated = BUFFER_SLACK + capacity + BUFFER_SLACK;
    char *const allocation = realloc(allocation_of(buffer), allocated);
    if (!allocation) {
        return false;
    }
    if (capacity >= HUGE_PAGES_FROM) {
        platform_prefer_huge_pages(allocation, allocated);
    }
    *buffer = (Buffer){allocation + BUFFER_SLACK, capacity};
    return true;
}

void buffer_free(Buffer *buffer) {
    free(allocation_of(buffer));
    *buffer = (Buffer){0};
}
