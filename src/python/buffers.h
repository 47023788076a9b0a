/* Describes an object that has Python's buffer protocol as a tetro_grid, without copying it. */
#ifndef PYTHON_BUFFERS_H
#define PYTHON_BUFFERS_H

#include "python/bridge.h"

/* The grids of a borrowed buffer. A 2-D array has one. */
typedef struct {
    Py_buffer buffer;
    tetro_grid first;
    size_t count;
    int64_t stride;
} Array;

typedef enum {
    ARRAY_BORROWED, /* release `buffer` afterwards */
    ARRAY_UNFIT,    /* the library cannot read it, so tetro._cells must convert or refuse it */
    ARRAY_FAILED    /* an exception is set */
} Borrowing;

/* `dimensions` is 2 for a grid, and 3 for a stack. */
Borrowing borrow_array(PyObject *object, int dimensions, Array *array);

#endif
