/* A Fault is an error as a plain value: a status, a position in the input, and a message. */
#ifndef LIB_CORE_FAULT_H
#define LIB_CORE_FAULT_H

#include "lib/core/compiler.h"
#include "tetro.h"

#include <stdbool.h>

typedef struct {
    tetro_status status;
    uint64_t line; /* from 1, or 0 where it does not apply */
    uint64_t column;
    char message[320];
} Fault;

/* Sets a fault of TETRO_BAD_DATA. Returns false, so that a check can `return fault_at(...)`. */
PRINTF_LIKE(4)
bool fault_at(Fault *fault, uint64_t line, uint64_t column, const char *format, ...);

/* Sets a fault with no position, whose message is the status's own text. Returns false. */
bool fault_of(Fault *fault, tetro_status status);

PRINTF_LIKE(2) void fault_append(Fault *fault, const char *format, ...);

/* Returns false, with a fault at that position, unless a grid can have this shape. */
bool check_shape(int64_t rows, int64_t cols, uint64_t line, uint64_t column, Fault *fault);

ALWAYS_INLINE bool shape_is_valid(int64_t rows, int64_t cols) {
    return rows >= 1 && rows <= TETRO_MAX_ROWS && cols >= 1 && cols <= TETRO_MAX_COLS &&
           rows * cols >= 4;
}

#endif
