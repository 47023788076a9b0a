/* Wraps a Stream in a capsule for tetro._batches, and converts its events to Python objects. */
#include "python/bridge.h"

#include "python/stream.h"

static const char CAPSULE_NAME[] = "tetro._core.Stream";

typedef struct {
    Stream stream;
    atomic_flag in_use; /* by a call; free-threaded Python may let two threads into a generator */
    Py_buffer supplied; /* what `stream.bytes` points into */
    PyObject *record_type;
    PyObject *file_name;
    PyObject *field_names; /* a tuple of the record type's slots */
} Records;

/* ---- Events as objects ---- */

/* Fills the slots directly, since a frozen dataclass's __init__ takes far longer than a grid. */
static PyObject *new_record(const Records *records, const tetro_event *event) {
    PyObject *const values[] = {Py_NewRef(records->file_name),
                                new_position(event->grid),
                                new_position(event->line),
                                PyLong_FromUnsignedLongLong(event->rows),
                                PyLong_FromUnsignedLongLong(event->cols),
                                PyLong_FromLongLong(event->result.sum),
                                PyUnicode_FromOrdinal(event->result.piece),
                                new_cells(&event->result),
                                new_none()};
    PyObject *record = PyType_GenericAlloc((PyTypeObject *)records->record_type, 0);
    for (size_t field = 0; field < COUNT_OF(values); field++) {
        PyObject *const name = PyTuple_GetItem(records->field_names, (Py_ssize_t)field);
        if (record && (!name || !values[field] ||
                       PyObject_GenericSetAttr(record, name, values[field]) != 0)) {
            Py_CLEAR(record);
        }
        Py_XDECREF(values[field]);
    }
    return record;
}

/* An error, warning or note, as the tuple that _core.pyi calls _Remark. */
static PyObject *new_remark(const KeptEvent *kept) {
    static const char *const kinds[] = {[TETRO_EVENT_ERROR] = "error",
                                        [TETRO_EVENT_NOTE] = "note",
                                        [TETRO_EVENT_WARNING] = "warning"};
    const tetro_event *const event = &kept->event;
    return Py_BuildValue("(sNNNNN)", kinds[event->kind], new_message(kept->fault.message),
                         new_position(event->grid), new_position(event->line),
                         new_position(kept->fault.line), new_position(kept->fault.column));
}

static PyObject *new_items(const Records *records) {
    const Stream *const stream = &records->stream;
    PyObject *const items = PyList_New((Py_ssize_t)stream->event_count);
    for (size_t index = 0; items && index < stream->event_count; index++) {
        const KeptEvent *const kept = &stream->events[index];
        PyObject *const item = kept->event.kind == TETRO_EVENT_RESULT
                                   ? new_record(records, &kept->event)
                                   : new_remark(kept);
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
    records->stream =
        (Stream){.input = {descriptor, is_private, offset, may_block}, .opened_in = getpid()};
    if (!records->field_names || !make_solver(&options, &records->stream.solver)) {
        Py_DECREF(capsule);
        return NULL;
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

/* Raises whatever ended the stream, or returns None. Bad data was reported by its own event. */
static PyObject *raise_or_finish(const Records *records) {
    const Stream *const stream = &records->stream;
    if (stream->read_error || stream->status == TETRO_READ_FAILED) {
        /* With no errno, the library has found that the file changed. */
        const int number = stream->read_error;
        const char *const cause =
            number ? strerror(number) : tetro_solver_error(stream->solver)->message;
        PyObject *const arguments =
            Py_BuildValue("(iNO)", number ? number : EIO, new_message(cause), records->file_name);
        if (arguments) {
            PyErr_SetObject(PyExc_OSError, arguments);
            Py_DECREF(arguments);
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
