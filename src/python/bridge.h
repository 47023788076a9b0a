/* What the parts of tetro._core share. Include it first, as Python.h must precede libc. */
#ifndef PYTHON_BRIDGE_H
#define PYTHON_BRIDGE_H

/* The stable ABI of Python 3.11, so that one build serves every later version. Free-threaded Python
 * does not have it. */
#include <pyconfig.h>
#ifndef Py_GIL_DISABLED
#define Py_LIMITED_API 0x030B0000
#endif
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "lib/core/fault.h"

#include <errno.h>
#include <string.h>

/* ---- The module's functions; tetro/_core.pyi says what each takes and returns ---- */

PyObject *core_solve(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *core_locate(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *core_solve_stack(PyObject *module, PyObject *args);
PyObject *core_check_shape(PyObject *module, PyObject *args);
PyObject *core_open_stream(PyObject *module, PyObject *args);
PyObject *core_advance(PyObject *module, PyObject *args);
PyObject *core_close_stream(PyObject *module, PyObject *capsule);
PyObject *core_validate(PyObject *module, PyObject *args);
PyObject *core_check(PyObject *module, PyObject *args);

/* ---- Arguments ---- */

/* Converters for PyArg_ParseTuple. The first fills a uint32_t, and the second a tetro_options from
 * what tetro._options.for_batch returns. */
int convert_threads(PyObject *given, void *threads);
int convert_options(PyObject *given, void *options);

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

/* ---- Results ---- */

/* Py_RETURN_NONE is not used. With the headers of 3.12 it adds no reference, and 3.11 needs one. */
PyObject *new_none(void);

/* A grid, line or column number, or None for 0, which means that there is none. */
PyObject *new_position(uint64_t position);

PyObject *new_message(const char *message);
PyObject *new_cells(const tetro_result *result);

/* ---- Errors ---- */

/* Each sets an exception and returns null. `error` may be null unless the data is bad. */
PyObject *raise_failure(tetro_status status, const tetro_error *error);
PyObject *raise_fault(const Fault *fault, uint64_t grid);

/* Returns false with an exception set. */
bool make_solver(const tetro_options *options, tetro_solver **solver);

/* ---- Work without the GIL ---- */

/* Ctrl-C still feels immediate at this interval, and the GIL is seldom taken. */
enum { SIGNAL_CHECK_MILLISECONDS = 50 };

typedef struct {
    PyThreadState *thread;
    double checked_at; /* 0 before the first check, so that short calls never read the clock */
} Unlocked;

Unlocked release_gil(void);
void retake_gil(const Unlocked *unlocked);

/* Runs Python's signal handlers, unless they ran a moment ago: taking the GIL may mean waiting for
 * another thread. Returns true, with the exception set, if one raised. */
bool was_interrupted(Unlocked *unlocked);

#endif
