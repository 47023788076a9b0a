/* Reads a buffer's format, shape and strides. A format's letters are those of the struct module. */
#include "python/buffers.h"

#include "lib/core/text.h"

/* An object that cannot describe its items may call them bytes, whatever their size. So the size
 * must agree with the letter. A long may have this machine's size, or the standard 4 bytes. */
static bool has_size_of(char letter, size_t size) {
    switch (lower_case((uint8_t)letter)) {
    case '?':
    case 'b': return size == 1;
    case 'h': return size == 2;
    case 'i':
    case 'f': return size == 4;
    case 'l': return size == 4 || size == sizeof(long);
    case 'n': return size == sizeof(size_t);
    case 'q':
    case 'd': return size == 8;
    default: return false;
    }
}

/* Returns 0 for cells that the library cannot read. */
static int32_t cell_type(char letter, Py_ssize_t size) {
    static const struct {
        const char *letters;
        int32_t by_size[9];
    } kinds[] = {
        {"bhilqn", {[1] = TETRO_INT8, [2] = TETRO_INT16, [4] = TETRO_INT32, [8] = TETRO_INT64}},
        {"BHILQN", {[1] = TETRO_UINT8, [2] = TETRO_UINT16, [4] = TETRO_UINT32, [8] = TETRO_UINT64}},
        {"fd", {[4] = TETRO_FLOAT32, [8] = TETRO_FLOAT64}},
        {"?", {[1] = TETRO_BOOL}},
    };
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        if (strchr(kinds[kind].letters, letter) && has_size_of(letter, (size_t)size)) {
            return kinds[kind].by_size[size];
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

Borrowing borrow_array(PyObject *object, int dimensions, Array *array) {
    Py_buffer *const buffer = &array->buffer;
    if (!PyObject_CheckBuffer(object)) {
        return ARRAY_UNFIT;
    }
    if (PyObject_GetBuffer(object, buffer, PyBUF_RECORDS_RO) != 0) {
        /* NumPy raises ValueError for types that the protocol lacks, such as dates. */
        if (!PyErr_ExceptionMatches(PyExc_ValueError) &&
            !PyErr_ExceptionMatches(PyExc_BufferError)) {
            return ARRAY_FAILED;
        }
        PyErr_Clear();
        return ARRAY_UNFIT;
    }
    /* The strides are the array's own, so any overlap is intended, as in a broadcast view. */
    tetro_grid *const grid = &array->first;
    *grid = (tetro_grid){.data = buffer->buf, .flags = TETRO_GRID_OVERLAPPING};
    if (buffer->ndim != dimensions || !buffer->shape || !read_format(buffer, grid)) {
        PyBuffer_Release(buffer);
        return ARRAY_UNFIT;
    }
    grid->rows = (uint64_t)buffer->shape[dimensions - 2];
    grid->cols = (uint64_t)buffer->shape[dimensions - 1];
    grid->row_stride = stride_of(buffer, dimensions - 2);
    grid->col_stride = stride_of(buffer, dimensions - 1);
    array->count = dimensions == 3 ? (size_t)buffer->shape[0] : 1;
    array->stride = dimensions == 3 ? stride_of(buffer, 0) : 0;
    return ARRAY_BORROWED;
}
