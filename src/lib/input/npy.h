/* The description that starts each array of a NumPy .npy file. */
#ifndef LIB_INPUT_NPY_H
#define LIB_INPUT_NPY_H

#include "lib/core/grid.h"

#define NPY_MAGIC "\x93NUMPY"
enum { NPY_MAGIC_SIZE = 6 };

/* A 2-D array is a stack of one grid. */
typedef struct {
    CellFormat format;
    bool fortran_order;
    bool is_stack;
    uint64_t grids;
    uint32_t rows;
    uint32_t cols;
    uint64_t data_size; /* in bytes */
} NpyArray;

/* Given the header's first `size` bytes, sets `*needed` to the whole header's size, or to a lower
 * bound above `size` if they are too few to tell. Returns false if they cannot start a header. */
bool npy_header_size(const uint8_t *header, size_t size, size_t *needed, Fault *fault);

bool npy_parse_header(const uint8_t *header, size_t size, NpyArray *array, Fault *fault);

#endif
