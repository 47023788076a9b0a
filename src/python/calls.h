/* The functions of tetro._core. tetro/_core.pyi says what each takes and gives. */
#ifndef PYTHON_CALLS_H
#define PYTHON_CALLS_H

#include "python/bridge.h"

/* arrays.c */
PyObject *core_solve(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *core_locate(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *core_solve_stack(PyObject *module, PyObject *args);
PyObject *core_check_shape(PyObject *module, PyObject *args);

/* records.c */
PyObject *core_open_stream(PyObject *module, PyObject *args);
PyObject *core_advance(PyObject *module, PyObject *args);
PyObject *core_close_stream(PyObject *module, PyObject *capsule);

/* judging.c */
PyObject *core_validate(PyObject *module, PyObject *args);
PyObject *core_check(PyObject *module, PyObject *args);

#endif
