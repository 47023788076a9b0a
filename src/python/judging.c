/* The C side of tetro.validate, tetro.check and tetro.compare. They run on the calling thread with
 * the GIL released, and take it back only to call Python for more bytes. */
#include "python/bridge.h"

typedef struct Judging Judging;

/* `source` is a bytes-like object, or a function that takes a size and returns up to that many
 * bytes. Even bytes are read through a callback, so that Ctrl-C can stop a long call. */
typedef struct {
    PyObject *source; /* null or None if the call has no such input */
    Py_buffer buffer;
    size_t taken; /* from the buffer */
    tetro_input stream;
    Judging *judging;
} Input;

enum { INPUT, OUTPUT, ANSWER, ROLES };

/* The state of one call. It starts as all zero. */
struct Judging {
    Input inputs[ROLES];
    tetro_solver *solver;
    Unlocked unlocked;
    bool raised; /* an exception is set, so Python must not be called again */
};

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

static ptrdiff_t read_input(void *context, void *room, size_t capacity, int may_wait) {
    (void)may_wait;
    Input *const input = context;
    Judging *const judging = input->judging;
    judging->raised = judging->raised || was_interrupted(&judging->unlocked);
    if (judging->raised) {
        return TETRO_READ_ERROR;
    }
    if (!input->buffer.obj) {
        retake_gil(&judging->unlocked);
        const ptrdiff_t size = call_for_bytes(input->source, room, capacity);
        judging->unlocked = release_gil();
        judging->raised = size < 0;
        return size;
    }
    const size_t size = MIN(capacity, (size_t)input->buffer.len - input->taken);
    if (size > 0) {
        memcpy(room, (const char *)input->buffer.buf + input->taken, size);
        input->taken += size;
    }
    return (ptrdiff_t)size;
}

/* Returns null if the call has no such input. */
static const tetro_input *stream_of(const Judging *judging, size_t role) {
    const Input *const input = &judging->inputs[role];
    return input->source && input->source != Py_None ? &input->stream : NULL;
}

/* On success the GIL is released until end_judging. Call free_judging either way. */
static bool begin_judging(Judging *judging, const tetro_options *options) {
    for (size_t role = 0; role < ROLES; role++) {
        Input *const input = &judging->inputs[role];
        input->judging = judging;
        input->stream = (tetro_input){.read = read_input, .context = input};
        if (stream_of(judging, role) && !PyCallable_Check(input->source) &&
            PyObject_GetBuffer(input->source, &input->buffer, PyBUF_SIMPLE) != 0) {
            return false;
        }
    }
    if (!make_solver(options, &judging->solver)) {
        return false;
    }
    judging->unlocked = release_gil();
    return true;
}

/* Returns false with an exception set. */
static bool end_judging(const Judging *judging, tetro_status status) {
    retake_gil(&judging->unlocked);
    return !judging->raised &&
           (status == TETRO_OK || raise_failure(status, tetro_solver_error(judging->solver)));
}

static void free_judging(Judging *judging) {
    tetro_solver_free(judging->solver);
    for (size_t role = 0; role < ROLES; role++) {
        PyBuffer_Release(&judging->inputs[role].buffer);
    }
}

PyObject *core_validate(PyObject *module, PyObject *args) {
    (void)module;
    Judging judging = {0};
    tetro_limits limits = TETRO_LIMITS_INIT;
    int crlf = 0;
    if (!PyArg_ParseTuple(args, "O(ii)(ii)p", &judging.inputs[INPUT].source, &limits.min_side,
                          &limits.max_side, &limits.min_cell, &limits.max_cell, &crlf)) {
        return NULL;
    }
    limits.flags = crlf ? TETRO_LIMITS_CRLF : 0;
    uint64_t shape[2] = {0};
    const bool valid =
        begin_judging(&judging, NULL) &&
        end_judging(&judging,
                    tetro_validate(judging.solver, stream_of(&judging, INPUT), &limits, shape));
    free_judging(&judging);
    return valid ? Py_BuildValue("(NN)", new_position(shape[0]), new_position(shape[1])) : NULL;
}

static PyObject *run_checker(Judging *judging, const tetro_check_options *rules) {
    const tetro_input *const input = stream_of(judging, INPUT);
    const tetro_input *const output = stream_of(judging, OUTPUT);
    const tetro_input *const answer = stream_of(judging, ANSWER);
    const tetro_verdict *verdict = NULL;
    const tetro_status status =
        input ? tetro_check(judging->solver, input, output, answer, rules, &verdict)
              : tetro_compare(judging->solver, output, answer, rules, &verdict);
    if (!end_judging(judging, status)) {
        return NULL;
    }
    return Py_BuildValue("(iiNNNNN)", verdict->outcome, verdict->culprit,
                         new_message(verdict->message), new_position(verdict->grid),
                         new_position(verdict->line), new_position(verdict->column),
                         new_message(verdict->detail));
}

PyObject *core_check(PyObject *module, PyObject *args) {
    (void)module;
    Judging judging = {0};
    Input *const inputs = judging.inputs;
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
    PyObject *const verdict =
        begin_judging(&judging, &options) ? run_checker(&judging, &rules) : NULL;
    free_judging(&judging);
    return verdict;
}
