/* Reads a buffer's format, shape and strides. A format's letters are those of the struct module. */
#include "python/bridge.h"

/* Returns 0 for cells that the library cannot read. An object that cannot describe its items may
 * call them bytes, whatever their size, so the size must agree with the letter. */
static int32_t cell_type(char letter, Py_ssize_t size) {
    static const struct {
        const char *letters;
        Py_ssize_t size;
        int32_t type;
    } types[] = {
        {"b", 1, TETRO_INT8},     {"h", 2, TETRO_INT16},    {"iln", 4, TETRO_INT32},
        {"lnq", 8, TETRO_INT64},  {"B", 1, TETRO_UINT8},    {"H", 2, TETRO_UINT16},
        {"ILN", 4, TETRO_UINT32}, {"LNQ", 8, TETRO_UINT64}, {"f", 4, TETRO_FLOAT32},
        {"d", 8, TETRO_FLOAT64},  {"?", 1, TETRO_BOOL},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].size == size && strchr(types[i].letters, letter)) {
            return types[i].type;
        }
    }
    return 0;
}

static bool read_format(const Py_buffer *buffer, tetro_grid *grid) {
    const char *format = buffer->format ? buffer->format : "B";
    /* Only ctypes gives no strides, and its formats for numbers all start with a byte order. It
     * uses a bare "B" for a union. */
    if (!buffer->strides && strcmp(format, "B") == 0) {
        return false;
    }
    /* The library builds only on little-endian machines. */
    if (*format == '>' || *format == '!') {
        grid->flags |= TETRO_GRID_SWAPPED;
    }
    if (*format && strchr("@=<>!^", *format)) {
        format++;
    }
    grid->type = format[0] && !format[1] ? cell_type(format[0], buffer->itemsize) : 0;
    return grid->type != 0;
}

/* ctypes gives no strides, even when asked for them. Its arrays are dense. */
static int64_t stride_of(const Py_buffer *buffer, int axis) {
    if (buffer->strides) {
        return buffer->strides[axis];
    }
    int64_t stride = buffer->itemsize;
    for (int inner = axis + 1; inner < buffer->ndim; inner++) {
        stride *= buffer->shape[inner];
    }
    return stride;
}

bool borrow_array(PyObject *object, int dimensions, Array *array) {
    Py_buffer *const buffer = &array->buffer;
    if (!PyObject_CheckBuffer(object)) {
        return false;
    }
    if (PyObject_GetBuffer(object, buffer, PyBUF_RECORDS_RO) != 0) {
        /* NumPy raises ValueError for types that the protocol lacks, such as dates. */
        if (PyErr_ExceptionMatches(PyExc_ValueError) || PyErr_ExceptionMatches(PyExc_BufferError)) {
            PyErr_Clear();
        }
        return false;
    }
    /* The strides are the array's own, so any overlap is intended, as in a broadcast view. */
    tetro_grid *const grid = &array->first;
    *grid = (tetro_grid){.data = buffer->buf, .flags = TETRO_GRID_OVERLAPPING};
    if (buffer->ndim != dimensions || !buffer->shape || !read_format(buffer, grid)) {
        PyBuffer_Release(buffer);
        return false;
    }
    grid->rows = (uint64_t)buffer->shape[dimensions - 2];
    grid->cols = (uint64_t)buffer->shape[dimensions - 1];
    grid->row_stride = stride_of(buffer, dimensions - 2);
    grid->col_stride = stride_of(buffer, dimensions - 1);
    array->count = dimensions == 3 ? (size_t)buffer->shape[0] : 1;
    array->stride = dimensions == 3 ? stride_of(buffer, 0) : 0;
    return true;
}
