/* Converts between Python objects and the library's types, and releases and retakes the GIL. */
#include "python/bridge.h"

#include "lib/core/clock.h"

int convert_threads(PyObject *given, void *threads) {
    if (!PyIndex_Check(given)) {
        PyErr_Format(PyExc_TypeError, "threads must be an integer, not %R", given);
        return 0;
    }
    const Py_ssize_t count = PyNumber_AsSsize_t(given, NULL);
    if (count < 0) {
        if (!PyErr_Occurred()) {
            PyErr_Format(PyExc_ValueError, "threads must be positive, or 0 for all CPUs, not %R",
                         given);
        }
        return 0;
    }
    *(uint32_t *)threads = count == 0 ? TETRO_ALL_CPUS : (uint32_t)MIN(count, INT32_MAX);
    return 1;
}

int convert_options(PyObject *given, void *options) {
    tetro_options chosen = TETRO_OPTIONS_INIT;
    int keep_going = 0;
    int all_cells = 0;
    long long skip_lines = 0;
    long long skip_cols = 0;
    if (!PyArg_ParseTuple(given, "ipLLpO&", &chosen.layout, &keep_going, &skip_lines, &skip_cols,
                          &all_cells, convert_threads, &chosen.threads)) {
        return 0;
    }
    chosen.flags = (keep_going ? TETRO_KEEP_GOING : 0) | (skip_lines >= 0 ? TETRO_SKIP_LINES : 0) |
                   (skip_cols >= 0 ? TETRO_SKIP_COLS : 0) | (all_cells ? TETRO_ALL_CELLS : 0);
    chosen.skip_lines = (uint32_t)MAX(skip_lines, 0);
    chosen.skip_cols = (uint32_t)MAX(skip_cols, 0);
    *(tetro_options *)options = chosen;
    return 1;
}

PyObject *new_none(void) {
    return Py_NewRef(Py_None);
}

PyObject *new_position(uint64_t position) {
    return position ? PyLong_FromUnsignedLongLong(position) : new_none();
}

PyObject *new_message(const char *message) {
    return PyUnicode_DecodeUTF8(message, (Py_ssize_t)strlen(message), "replace");
}

/* These tuples are most of a record's cost. So they are made without Py_BuildValue, and hidden from
 * the garbage collector, as numbers can form no cycle. This steals the references to the items, and
 * returns null if any of them is null. */
static PyObject *new_untracked_tuple(PyObject *const *items, Py_ssize_t count) {
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t index = 0; index < count; index++) {
        if (!tuple) {
            Py_XDECREF(items[index]);
        } else if (!items[index] || PyTuple_SetItem(tuple, index, items[index]) != 0) {
            Py_CLEAR(tuple);
        }
    }
    if (tuple) {
        PyObject_GC_UnTrack(tuple);
    }
    return tuple;
}

PyObject *new_cells(const tetro_result *result) {
    PyObject *pairs[COUNT_OF(result->cells)];
    for (size_t index = 0; index < COUNT_OF(result->cells); index++) {
        const tetro_cell cell = result->cells[index];
        PyObject *const numbers[] = {PyLong_FromUnsignedLong(cell.row),
                                     PyLong_FromUnsignedLong(cell.col)};
        pairs[index] = new_untracked_tuple(numbers, 2);
    }
    return new_untracked_tuple(pairs, COUNT_OF(result->cells));
}

static PyObject *raise_data_error(const tetro_error *error) {
    PyObject *const errors = PyImport_ImportModule("tetro._errors");
    if (!errors) {
        return NULL;
    }
    PyObject *const exception = PyObject_CallMethod(
        errors, "data_error", "NNNN", new_message(error->message), new_position(error->grid),
        new_position(error->line), new_position(error->column));
    if (exception) {
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
        Py_DECREF(exception);
    }
    Py_DECREF(errors);
    return NULL;
}

PyObject *raise_failure(tetro_status status, const tetro_error *error) {
    const char *const message = error ? error->message : tetro_status_text(status);
    if (status == TETRO_BAD_DATA && error) {
        return raise_data_error(error);
    }
    if (status == TETRO_NO_MEMORY) {
        return PyErr_NoMemory();
    }
    PyErr_SetString(status == TETRO_BAD_ARGUMENT ? PyExc_ValueError : PyExc_RuntimeError, message);
    return NULL;
}

PyObject *raise_fault(const Fault *fault, uint64_t grid) {
    return raise_failure(fault->status,
                         &(tetro_error){grid, fault->line, fault->column, fault->message});
}

bool make_solver(const tetro_options *options, tetro_solver **solver) {
    const tetro_status status = tetro_solver_new(options, solver);
    return status == TETRO_OK || raise_failure(status, NULL);
}

Unlocked release_gil(void) {
    return (Unlocked){.thread = PyEval_SaveThread()};
}

void retake_gil(const Unlocked *unlocked) {
    PyEval_RestoreThread(unlocked->thread);
}

bool was_interrupted(Unlocked *unlocked) {
    const double now = seconds_now();
    if (unlocked->checked_at == 0) {
        unlocked->checked_at = now;
    }
    if (now - unlocked->checked_at < (double)SIGNAL_CHECK_MILLISECONDS / 1000) {
        return false;
    }
    retake_gil(unlocked);
    const bool raised = PyErr_CheckSignals() != 0;
    *unlocked = release_gil();
    unlocked->checked_at = seconds_now();
    return raised;
}
