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

/* `dimensions` is 2 for a grid, and 3 for a stack. On success, release `buffer` afterwards. If this
 * returns false with no exception set, tetro._cells must convert or refuse the object. */
bool borrow_array(PyObject *object, int dimensions, Array *array);

#endif
