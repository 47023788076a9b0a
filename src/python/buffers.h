/* Python's buffer protocol, as the library's views. */
#ifndef PYTHON_BUFFERS_H
#define PYTHON_BUFFERS_H

#include "python/bridge.h"

/* A single grid is a stack of one. */
typedef struct {
    Py_buffer buffer;
    tetro_grid first;
    size_t count;
    int64_t stride;
} Stack;

typedef enum {
    STACK_BORROWED, /* release `buffer` afterwards */
    STACK_UNFIT,    /* it is for tetro._cells to convert or refuse */
    STACK_FAILED    /* an exception is set */
} Borrowing;

/* `dimensions` is 2 for a grid, and 3 for a stack. */
Borrowing borrow_stack(PyObject *object, int dimensions, Stack *stack);

#endif
