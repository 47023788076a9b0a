/* Solves arrays in memory. A call to the library cannot be interrupted, so long work is given to it
 * in parts, and Python's signal handlers run between them. */
#include "python/bridge.h"

#include "lib/core/grid.h"
#include "lib/core/placement.h"

#include <stdatomic.h>

enum {
    PART_CELLS = 8 << 20,   /* for each thread; some milliseconds of work, so Ctrl-C is prompt */
    MOST_PART_THREADS = 16, /* a part grows no further, since more threads may be no faster */
    SHARED_ROWS = 3,        /* between neighbouring bands, so that every piece lies within one */
    FEWEST_BAND_ROWS = 32   /* so that the shared rows add at most a tenth to the work */
};

/* ---- Solvers ---- */

typedef struct {
    tetro_options options;
    tetro_solver *solver;
    Unlocked unlocked;
    bool in_stack;
    /* These are set after a failure. TETRO_CANCELLED means that an exception is set. */
    Fault fault;
    uint64_t bad_grid;
} Call;

/* Making a solver takes longer than solving a small grid, so one-thread calls keep a spare: one for
 * sums and one for places. A call takes it by an atomic exchange, so no two calls share it. */
typedef _Atomic(tetro_solver *) Spare;

static Spare *spare_for(const tetro_options *options) {
    static Spare spares[2];
    return options->threads == 1 ? &spares[(options->flags & TETRO_FIND_PLACE) != 0] : NULL;
}

/* On success the GIL is released until end_call. */
static bool begin_call(Call *call, uint32_t threads, uint32_t flags, bool in_stack) {
    call->options = (tetro_options){sizeof(tetro_options), .flags = flags, .threads = threads};
    call->in_stack = in_stack;
    Spare *const spare = spare_for(&call->options);
    call->solver = spare ? atomic_exchange(spare, NULL) : NULL;
    if (!call->solver && !make_solver(&call->options, &call->solver)) {
        return false;
    }
    call->unlocked = release_gil();
    return true;
}

static bool end_call(Call *call, bool solved) {
    retake_gil(&call->unlocked);
    Spare *const spare = spare_for(&call->options);
    tetro_solver_free(spare ? atomic_exchange(spare, call->solver) : call->solver);
    if (!solved && call->fault.status != TETRO_CANCELLED) {
        raise_fault(&call->fault, call->bad_grid + 1);
    }
    return solved;
}

/* ---- Without the GIL ---- */

/* How many of `count` rows or grids, each of so many cells, make a part. Counting the CPUs reads
 * files, so that is skipped when all the work fits one part anyway. */
static uint64_t part_length(const Call *call, uint64_t count, uint64_t cells) {
    if (count <= PART_CELLS / cells) {
        return count;
    }
    const uint32_t threads = tetro_solver_threads(call->solver);
    return (uint64_t)PART_CELLS * MIN(threads, MOST_PART_THREADS) / cells;
}

static bool may_continue(Call *call) {
    return !was_interrupted(&call->unlocked) || fault_of(&call->fault, TETRO_CANCELLED);
}

/* The library sees only parts, and a part may have a valid shape when the whole grid has not. */
static bool has_valid_shape(Call *call, const tetro_grid *grid) {
    call->bad_grid = 0;
    return check_shape((int64_t)grid->rows, (int64_t)grid->cols, 0, 0, &call->fault);
}

/* The library gives a bad cell's place within the part. This finds its place in the whole array. */
static bool record_failure(Call *call, tetro_status status, const tetro_grid *part, uint64_t grid,
                           uint64_t first_row) {
    fault_at(&call->fault, 0, 0, "%s", tetro_solver_error(call->solver)->message);
    call->fault.status = status;
    call->bad_grid = grid;
    if (status == TETRO_BAD_DATA) {
        const Grid cells = grid_of_view(part);
        const Origin origin = {
            .first_row = first_row, .in_stack = call->in_stack, .stack_index = grid};
        grid_check_cells(&cells, origin, &call->fault);
    }
    return false;
}

/* Ties are settled by the cells, which are set only under TETRO_FIND_PLACE. */
static bool beats(const Call *call, const tetro_result *result, const tetro_result *leader) {
    if (result->sum != leader->sum || !(call->options.flags & TETRO_FIND_PLACE)) {
        return result->sum > leader->sum;
    }
    const Placement first = placement_from_cells(result->sum, result->cells);
    const Placement second = placement_from_cells(leader->sum, leader->cells);
    return placement_beats(&first, &second);
}

static bool solve_in_bands(Call *call, const tetro_grid *grid, uint64_t index, tetro_result *best) {
    const uint64_t fitting = part_length(call, grid->rows, grid->cols);
    const uint64_t most_rows = MAX(fitting, FEWEST_BAND_ROWS);
    for (uint64_t top = 0;; top += most_rows - SHARED_ROWS) {
        tetro_grid band = *grid;
        band.data = (const char *)grid->data + (int64_t)top * grid->row_stride;
        band.rows = MIN(most_rows, grid->rows - top);
        tetro_result result;
        const tetro_status status = tetro_solve_grid(call->solver, &band, &result);
        if (status != TETRO_OK) {
            return record_failure(call, status, &band, index, top);
        }
        for (size_t cell = 0; cell < COUNT_OF(result.cells); cell++) {
            result.cells[cell].row += (uint32_t)top;
        }
        if (top == 0 || beats(call, &result, best)) {
            *best = result;
        }
        if (top + band.rows == grid->rows) {
            return true;
        }
        if (!may_continue(call)) {
            return false;
        }
    }
}

static tetro_grid grid_in(const Array *array, size_t index) {
    tetro_grid grid = array->first;
    grid.data = (const char *)grid.data + (int64_t)index * array->stride;
    return grid;
}

static bool solve_grids(Call *call, const Array *array, size_t start, size_t count, int64_t *sums) {
    const tetro_grid first = grid_in(array, start);
    if (count == 1) {
        tetro_result result = {0};
        const bool solved = solve_in_bands(call, &first, start, &result);
        sums[start] = result.sum;
        return solved;
    }
    const tetro_status status =
        tetro_solve_stack(call->solver, &first, count, array->stride, sums + start);
    if (status == TETRO_OK) {
        return true;
    }
    const size_t index = start + (size_t)MAX(tetro_solver_error(call->solver)->grid, 1) - 1;
    const tetro_grid bad = grid_in(array, index);
    return record_failure(call, status, &bad, index, 0);
}

static bool solve_stack_in_parts(Call *call, const Array *array, int64_t *sums) {
    if (array->count == 0) {
        return true;
    }
    if (!has_valid_shape(call, &array->first)) {
        return false;
    }
    const uint64_t grid_cells = array->first.rows * array->first.cols;
    const uint64_t fitting = part_length(call, array->count, grid_cells);
    const size_t most = (size_t)MAX(fitting, 1);
    for (size_t start = 0; start < array->count; start += most) {
        if ((start > 0 && !may_continue(call)) ||
            !solve_grids(call, array, start, MIN(most, array->count - start), sums)) {
            return false;
        }
    }
    return true;
}

/* ---- The calls ---- */

static PyObject *solve_one(PyObject *const *args, Py_ssize_t count, uint32_t flags) {
    uint32_t threads = 1;
    if (count != 2) {
        return PyErr_Format(PyExc_TypeError, "expected 2 arguments, got %zd", count);
    }
    if (!convert_threads(args[1], &threads)) {
        return NULL;
    }
    Array array;
    if (!borrow_array(args[0], 2, &array)) {
        return PyErr_Occurred() ? NULL : new_none();
    }
    Call call;
    tetro_result best = {0};
    const bool solved = begin_call(&call, threads, flags, false) &&
                        end_call(&call, has_valid_shape(&call, &array.first) &&
                                            solve_in_bands(&call, &array.first, 0, &best));
    PyBuffer_Release(&array.buffer);
    if (!solved) {
        return NULL;
    }
    return flags & TETRO_FIND_PLACE
               ? Py_BuildValue("(LCN)", (long long)best.sum, best.piece, new_cells(&best))
               : PyLong_FromLongLong(best.sum);
}

PyObject *core_solve(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    return solve_one(args, count, 0);
}

PyObject *core_locate(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    return solve_one(args, count, TETRO_FIND_PLACE);
}

PyObject *core_check_shape(PyObject *module, PyObject *args) {
    (void)module;
    long long rows = 0;
    long long cols = 0;
    Fault fault;
    if (!PyArg_ParseTuple(args, "LL", &rows, &cols)) {
        return NULL;
    }
    return check_shape(rows, cols, 0, 0, &fault) ? new_none() : raise_fault(&fault, 1);
}

static bool fill_sums(PyObject *sums, const Array *array, uint32_t threads) {
    Py_buffer room;
    if (PyObject_GetBuffer(sums, &room, PyBUF_WRITABLE) != 0) {
        return false;
    }
    Call call;
    bool solved = false;
    if ((size_t)room.len / sizeof(int64_t) != array->count) {
        PyErr_SetString(PyExc_SystemError, "the array for the sums has the wrong size");
    } else if (begin_call(&call, threads, 0, true)) {
        solved = end_call(&call, solve_stack_in_parts(&call, array, room.buf));
    }
    PyBuffer_Release(&room);
    return solved;
}

PyObject *core_solve_stack(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *grids = NULL;
    PyObject *make_sums = NULL;
    uint32_t threads = 1;
    if (!PyArg_ParseTuple(args, "OO&O", &grids, convert_threads, &threads, &make_sums)) {
        return NULL;
    }
    Array array;
    if (!borrow_array(grids, 3, &array)) {
        return PyErr_Occurred() ? NULL : new_none();
    }
    PyObject *sums = PyObject_CallFunction(make_sums, "n", (Py_ssize_t)array.count);
    if (sums && !fill_sums(sums, &array, threads)) {
        Py_CLEAR(sums);
    }
    PyBuffer_Release(&array.buffer);
    return sums;
}
