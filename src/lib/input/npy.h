/* Parses the header that starts each array of a NumPy .npy file: NPY_MAGIC, a version, a length,
 * and a Python literal such as {'descr': '<i2', 'fortran_order': False, 'shape': (4, 5)}. */
#ifndef LIB_INPUT_NPY_H
#define LIB_INPUT_NPY_H

#include "lib/core/grid.h"

#define NPY_MAGIC "\x93NUMPY"
enum { NPY_MAGIC_SIZE = 6 };

typedef struct {
    CellFormat format;
    bool fortran_order;
    bool is_stack;  /* it has three dimensions */
    uint64_t grids; /* 1 if it has two */
    uint32_t rows;
    uint32_t cols;
    uint64_t data_size; /* the bytes of all its cells */
} NpyArray;

/* Looks at the header's first `size` bytes. Sets `*needed` to the size of the whole header, or, if
 * they are too few to tell, to how many it must see next. Returns false if they start no header. */
bool npy_header_size(const uint8_t *header, size_t size, size_t *needed, Fault *fault);

bool npy_parse_header(const uint8_t *header, size_t size, NpyArray *array, Fault *fault);

#endif
