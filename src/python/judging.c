/* The C side of tetro.validate, tetro.check and tetro.compare. They run on the calling thread with
 * the GIL released, and take it back only to call Python for more bytes. */
#include "python/calls.h"

/* The state that all the inputs of one call share. */
typedef struct {
    Unlocked unlocked;
    bool raised; /* an exception is set, so Python must not be called again */
} Judging;

/* `source` is a bytes-like object, or a function that takes a size and returns up to that many
 * bytes. Even bytes are read through a callback, so that Ctrl-C can stop a long call. */
typedef struct {
    PyObject *source;
    Py_buffer buffer;
    size_t taken; /* from the buffer */
    Judging *judging;
} Input;

static ptrdiff_t read_buffer(void *context, void *room, size_t capacity, int may_wait) {
    (void)may_wait;
    Input *const input = context;
    Judging *const judging = input->judging;
    judging->raised = judging->raised || was_interrupted(&judging->unlocked);
    if (judging->raised) {
        return TETRO_READ_ERROR;
    }
    const size_t size = MIN(capacity, (size_t)input->buffer.len - input->taken);
    if (size > 0) {
        memcpy(room, (const char *)input->buffer.buf + input->taken, size);
        input->taken += size;
    }
    return (ptrdiff_t)size;
}

static ptrdiff_t call_for_bytes(PyObject *function, void *room, size_t capacity) {
    PyObject *const bytes = PyObject_CallFunction(function, "n", (Py_ssize_t)capacity);
    Py_buffer buffer;
    ptrdiff_t size = TETRO_READ_ERROR;
    if (bytes && PyObject_GetBuffer(bytes, &buffer, PyBUF_SIMPLE) == 0) {
        if ((size_t)buffer.len > capacity) {
            PyErr_Format(PyExc_ValueError, "read(%zu) returned %zd bytes", capacity, buffer.len);
        } else {
            size = buffer.len;
            memcpy(room, buffer.buf, (size_t)size);
        }
        PyBuffer_Release(&buffer);
    }
    Py_XDECREF(bytes);
    return size;
}

static ptrdiff_t read_function(void *context, void *room, size_t capacity, int may_wait) {
    (void)may_wait;
    const Input *const input = context;
    Judging *const judging = input->judging;
    if (judging->raised) {
        return TETRO_READ_ERROR;
    }
    retake_gil(&judging->unlocked);
    const ptrdiff_t size = call_for_bytes(input->source, room, capacity);
    judging->unlocked = release_gil();
    judging->raised = size < 0;
    return size;
}

/* The caller must release `input->buffer` afterwards, even if this fails. */
static bool open_input(Input *input, Judging *judging, tetro_input *opened) {
    const bool is_function = PyCallable_Check(input->source);
    input->judging = judging;
    *opened = (tetro_input){.read = is_function ? read_function : read_buffer, .context = input};
    return is_function || PyObject_GetBuffer(input->source, &input->buffer, PyBUF_SIMPLE) == 0;
}

/* On success the GIL is released until end_judging. */
static tetro_solver *begin_judging(Judging *judging, const tetro_options *options) {
    tetro_solver *solver = NULL;
    const tetro_status status = tetro_solver_new(options, &solver);
    if (status != TETRO_OK) {
        raise_failure(status, NULL);
        return NULL;
    }
    *judging = (Judging){.unlocked = release_gil()};
    return solver;
}

static bool end_judging(const Judging *judging, const tetro_solver *solver, tetro_status status) {
    retake_gil(&judging->unlocked);
    if (!judging->raised && status != TETRO_OK) {
        raise_failure(status, tetro_solver_error(solver));
    }
    return !judging->raised && status == TETRO_OK;
}

PyObject *core_validate(PyObject *module, PyObject *args) {
    (void)module;
    Input input = {0};
    tetro_limits limits = TETRO_LIMITS_INIT;
    int crlf = 0;
    if (!PyArg_ParseTuple(args, "O(ii)(ii)p", &input.source, &limits.min_side, &limits.max_side,
                          &limits.min_cell, &limits.max_cell, &crlf)) {
        return NULL;
    }
    limits.flags = crlf ? TETRO_LIMITS_CRLF : 0;

    Judging judging;
    tetro_input opened;
    uint64_t shape[2] = {0};
    tetro_solver *const solver =
        open_input(&input, &judging, &opened) ? begin_judging(&judging, NULL) : NULL;
    const bool valid =
        solver && end_judging(&judging, solver, tetro_validate(solver, &opened, &limits, shape));
    tetro_solver_free(solver);
    PyBuffer_Release(&input.buffer);
    return valid ? Py_BuildValue("(NN)", new_position(shape[0]), new_position(shape[1])) : NULL;
}

static PyObject *new_verdict(const tetro_verdict *verdict) {
    return Py_BuildValue("(iiNNNNN)", verdict->outcome, verdict->culprit,
                         new_message(verdict->message), new_position(verdict->grid),
                         new_position(verdict->line), new_position(verdict->column),
                         new_message(verdict->detail));
}

PyObject *core_check(PyObject *module, PyObject *args) {
    (void)module;
    enum { INPUT, OUTPUT, ANSWER, ROLES };
    Input inputs[ROLES] = {0};
    tetro_options options = TETRO_OPTIONS_INIT;
    tetro_check_options rules = TETRO_CHECK_OPTIONS_INIT;
    int discreet = 0;
    int spaces = 0;
    int floats = 0;
    if (!PyArg_ParseTuple(args, "OOOO&ipppdd", &inputs[INPUT].source, &inputs[OUTPUT].source,
                          &inputs[ANSWER].source, convert_options, &options, &rules.rules,
                          &discreet, &spaces, &floats, &rules.absolute_tolerance,
                          &rules.relative_tolerance)) {
        return NULL;
    }
    rules.flags = (discreet ? TETRO_CHECK_DISCREET : 0) | (spaces ? TETRO_CHECK_SPACES : 0) |
                  (floats ? TETRO_CHECK_FLOATS : 0);

    Judging judging;
    tetro_input opened[ROLES];
    const bool has_input = inputs[INPUT].source != Py_None;
    const bool has_answer = inputs[ANSWER].source != Py_None;
    const bool all_open = (!has_input || open_input(&inputs[INPUT], &judging, &opened[INPUT])) &&
                          open_input(&inputs[OUTPUT], &judging, &opened[OUTPUT]) &&
                          (!has_answer || open_input(&inputs[ANSWER], &judging, &opened[ANSWER]));
    tetro_solver *const solver = all_open ? begin_judging(&judging, &options) : NULL;
    PyObject *result = NULL;
    if (solver) {
        const tetro_verdict *verdict = NULL;
        const tetro_input *const answer = has_answer ? &opened[ANSWER] : NULL;
        const tetro_status status =
            has_input
                ? tetro_check(solver, &opened[INPUT], &opened[OUTPUT], answer, &rules, &verdict)
                : tetro_compare(solver, &opened[OUTPUT], answer, &rules, &verdict);
        result = end_judging(&judging, solver, status) ? new_verdict(verdict) : NULL;
    }
    tetro_solver_free(solver);
    for (size_t role = 0; role < ROLES; role++) {
        PyBuffer_Release(&inputs[role].buffer);
    }
    return result;
}
