/* Wraps a Stream in a capsule for tetro._batches, and converts its events to Python objects. */
#include "python/calls.h"

#include "python/stream.h"

static const char CAPSULE_NAME[] = "tetro._core.Stream";

enum { FILE_NAME, GRID, LINE, ROWS, COLS, SUM, PIECE, CELLS, ERROR, FIELD_COUNT };

typedef struct {
    Stream stream;
    atomic_flag in_use; /* by a call; free-threaded Python may let two threads into a generator */
    bool keep_going;
    Py_buffer supplied; /* what `stream.bytes` points into */
    PyObject *record_type;
    PyObject *file_name;
    PyObject *field_names; /* a tuple, in the order above */
} Records;

/* ---- Events as objects ---- */

static PyObject *new_field(const Records *records, const KeptEvent *kept, int field) {
    const tetro_event *const event = &kept->event;
    switch (field) {
    case FILE_NAME: return Py_NewRef(records->file_name);
    case GRID: return new_position(event->grid);
    case LINE: return new_position(event->line);
    default: break;
    }
    if (event->kind == TETRO_EVENT_ERROR) {
        return field == ERROR ? new_message(kept->fault.message) : new_none();
    }
    switch (field) {
    case ROWS: return PyLong_FromUnsignedLongLong(event->rows);
    case COLS: return PyLong_FromUnsignedLongLong(event->cols);
    case SUM: return PyLong_FromLongLong(event->result.sum);
    case PIECE: return new_piece(&event->result);
    case CELLS: return new_cells(&event->result);
    default: return new_none();
    }
}

/* Fills the slots directly, since a frozen dataclass's __init__ takes far longer than a grid. */
static PyObject *new_record(const Records *records, const KeptEvent *kept) {
    PyObject *const record = PyType_GenericAlloc((PyTypeObject *)records->record_type, 0);
    for (int field = 0; record && field < FIELD_COUNT; field++) {
        PyObject *const name = PyTuple_GetItem(records->field_names, field);
        PyObject *const value = name ? new_field(records, kept, field) : NULL;
        const bool stored = value && PyObject_GenericSetAttr(record, name, value) == 0;
        Py_XDECREF(value);
        if (!stored) {
            Py_DECREF(record);
            return NULL;
        }
    }
    return record;
}

/* An error, warning or note, as a tuple of its kind, message, grid, line and column. */
static PyObject *new_diagnostic(const KeptEvent *kept) {
    const tetro_event *const event = &kept->event;
    const bool is_error = event->kind == TETRO_EVENT_ERROR;
    const char *const other_kind = event->kind == TETRO_EVENT_NOTE ? "note" : "warning";
    return Py_BuildValue("(sNNNN)", is_error ? "error" : other_kind,
                         new_message(kept->fault.message), new_position(is_error ? event->grid : 0),
                         new_position(is_error ? kept->fault.line : event->line),
                         new_position(kept->fault.column));
}

static PyObject *new_items(const Records *records) {
    const Stream *const stream = &records->stream;
    PyObject *const items = PyList_New((Py_ssize_t)stream->event_count);
    for (size_t index = 0; items && index < stream->event_count; index++) {
        const KeptEvent *const kept = &stream->events[index];
        const bool is_record = kept->event.kind == TETRO_EVENT_RESULT ||
                               (kept->event.kind == TETRO_EVENT_ERROR && records->keep_going);
        PyObject *const item = is_record ? new_record(records, kept) : new_diagnostic(kept);
        if (!item || PyList_SetItem(items, (Py_ssize_t)index, item) != 0) {
            Py_DECREF(items);
            return NULL;
        }
    }
    return items;
}

/* ---- Opening and closing ---- */

static void close_records(Records *records) {
    const Unlocked unlocked = release_gil();
    stream_close(&records->stream);
    retake_gil(&unlocked);
    PyBuffer_Release(&records->supplied);
}

static void destroy(PyObject *capsule) {
    Records *const records = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    close_records(records);
    Py_XDECREF(records->record_type);
    Py_XDECREF(records->file_name);
    Py_XDECREF(records->field_names);
    PyMem_Free(records);
}

PyObject *core_open_stream(PyObject *module, PyObject *args) {
    (void)module;
    tetro_options options = TETRO_OPTIONS_INIT;
    int descriptor = -1;
    int is_private = 0;
    unsigned long long offset = 0;
    int may_block = 0;
    PyObject *record_type = NULL;
    PyObject *file_name = NULL;
    if (!PyArg_ParseTuple(args, "O&ipKpO!U", convert_options, &options, &descriptor, &is_private,
                          &offset, &may_block, &PyType_Type, &record_type, &file_name)) {
        return NULL;
    }
    Records *const records = PyMem_Malloc(sizeof *records);
    if (!records) {
        return PyErr_NoMemory();
    }
    *records = (Records){.in_use = ATOMIC_FLAG_INIT};
    PyObject *const capsule = PyCapsule_New(records, CAPSULE_NAME, destroy);
    if (!capsule) {
        PyMem_Free(records);
        return NULL;
    }
    records->record_type = Py_NewRef(record_type);
    records->file_name = Py_NewRef(file_name);
    records->field_names = PyObject_GetAttrString(record_type, "__slots__");
    options.flags |= TETRO_FIND_PLACE;
    records->keep_going = options.flags & TETRO_KEEP_GOING;
    const tetro_status status = stream_open(
        &records->stream, &options, (StreamInput){descriptor, is_private, offset, may_block});
    if (status != TETRO_OK || !records->field_names) {
        Py_DECREF(capsule);
        return PyErr_Occurred() ? NULL : raise_failure(status, NULL);
    }
    return capsule;
}

/* Returns null with an exception set. Otherwise clear `in_use` afterwards. */
static Records *claim(PyObject *capsule) {
    Records *const records = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    if (records && atomic_flag_test_and_set(&records->in_use)) {
        PyErr_SetString(PyExc_ValueError, "another thread is using this iterator");
        return NULL;
    }
    return records;
}

PyObject *core_close_stream(PyObject *module, PyObject *capsule) {
    (void)module;
    Records *const records = claim(capsule);
    if (!records) {
        return NULL;
    }
    close_records(records);
    atomic_flag_clear(&records->in_use);
    return new_none();
}

/* ---- Advancing ---- */

static PyObject *raise_errno(int error_number, PyObject *file_name) {
    errno = error_number;
    return PyErr_SetFromErrnoWithFilenameObject(PyExc_OSError, file_name);
}

/* Raises whatever ended the stream, or returns None. Bad data was reported by its own event. */
static PyObject *raise_or_finish(const Records *records) {
    const Stream *const stream = &records->stream;
    if (stream->read_error) {
        return raise_errno(stream->read_error, records->file_name);
    }
    if (stream->status == TETRO_READ_FAILED) {
        PyObject *const changed = PyObject_CallFunction(
            PyExc_OSError, "iNO", EIO, new_message(tetro_solver_error(stream->solver)->message),
            records->file_name);
        if (changed) {
            PyErr_SetObject(PyExc_OSError, changed);
            Py_DECREF(changed);
        }
        return NULL;
    }
    if (stream->status != TETRO_OK && stream->status != TETRO_BAD_DATA) {
        return raise_failure(stream->status, tetro_solver_error(stream->solver));
    }
    return new_none();
}

static bool supply(Records *records, PyObject *bytes) {
    PyBuffer_Release(&records->supplied);
    if (PyObject_GetBuffer(bytes, &records->supplied, PyBUF_SIMPLE) != 0) {
        return false;
    }
    records->stream.bytes = records->supplied.buf;
    records->stream.bytes_left = (size_t)records->supplied.len;
    return true;
}

static bool check_not_orphaned(const Stream *stream) {
    if (stream_is_orphaned(stream)) {
        PyErr_SetString(PyExc_RuntimeError, "this iterator was started before a fork; call "
                                            "solve_file again in the child");
        return false;
    }
    return true;
}

/* Returns false with an exception set. The stream is then fit only to be closed. */
static bool run_until_paused(Stream *stream) {
    Unlocked unlocked = release_gil();
    const int error = stream_resume(stream);
    while (!error && !stream_wait(stream, SIGNAL_CHECK_MILLISECONDS)) {
        retake_gil(&unlocked);
        if (PyErr_CheckSignals() != 0 || !check_not_orphaned(stream)) {
            return false;
        }
        unlocked = release_gil();
    }
    retake_gil(&unlocked);
    if (error) {
        PyErr_Format(error == ENOMEM ? PyExc_MemoryError : PyExc_RuntimeError,
                     "cannot start solve_file's thread: %s", strerror(error));
    }
    return !error;
}

static PyObject *advance(Records *records, PyObject *bytes) {
    Stream *const stream = &records->stream;
    if (!check_not_orphaned(stream)) {
        return NULL;
    }
    if (stream->finished) {
        return raise_or_finish(records);
    }
    if ((stream->wants_bytes && !supply(records, bytes)) || !run_until_paused(stream)) {
        return NULL;
    }
    return Py_BuildValue("(NNK)", new_items(records), PyBool_FromLong(stream->wants_bytes),
                         (unsigned long long)stream->input.offset);
}

PyObject *core_advance(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *capsule = NULL;
    PyObject *bytes = NULL;
    Records *const records = PyArg_ParseTuple(args, "OO", &capsule, &bytes) ? claim(capsule) : NULL;
    if (!records) {
        return NULL;
    }
    PyObject *const result = advance(records, bytes);
    atomic_flag_clear(&records->in_use);
    return result;
}
