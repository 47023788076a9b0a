"""tetro.solve, tetro.locate and tetro.solve_stack, on arrays and nested sequences."""

import array
import ctypes
import pickle
from collections import deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from support import GRID, SHAPES, SUM, fields, plain_best, plain_sum, random_grid, run_python

import tetro

# ---- Arrays ----


def unaligned(cells):
    room = np.zeros(cells.shape, [("pad", "u1"), ("cell", cells.dtype)])
    room["cell"] = cells
    return room["cell"]


VIEWS = {
    "dense": lambda cells: cells,
    "fortran": np.asfortranarray,
    "transposed": lambda cells: cells.T,
    "reversed": np.flip,
    "stepped": lambda cells: cells[..., 1::2, ::-3],
    "one row": lambda cells: cells[..., 2:3, :],
    "one column": lambda cells: cells[..., :, 2:3],
    "broadcast rows": lambda cells: np.broadcast_to(cells[..., :1, :], cells.shape),
    "broadcast first axis": lambda cells: np.broadcast_to(cells[:1], cells.shape),
    "windows": lambda cells: np.lib.stride_tricks.sliding_window_view(cells[..., 0, :], 5, -1),
    "unaligned": unaligned,
}


def random_cells(dtype, shape):
    if dtype.kind in "iu":
        least, greatest = max(np.iinfo(dtype).min, -(2**31)), min(np.iinfo(dtype).max, 2**31 - 1)
    else:
        least, greatest = (0, 1) if dtype.kind == "b" else (-2048, 2048)
    return np.random.default_rng(5).integers(least, greatest, shape, endpoint=True).astype(dtype)


def test_the_plain_solver_knows_the_judges_sample():
    assert len(SHAPES) == 19
    assert plain_sum([[1, 2, 1, 2, 1, 2], [2, 1, 2, 1, 2, 1]] * 2) == 7


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("code", "bBhHiIlLqQ?efdg")
def test_every_type_order_and_stride(code, order, view):
    dtype = np.dtype(code).newbyteorder(order)
    grid = VIEWS[view](random_cells(dtype, (6, 11)))
    assert fields(tetro.locate(grid)) == plain_best(grid.tolist())
    assert tetro.solve(grid) == plain_sum(grid.tolist())
    stack = VIEWS[view](random_cells(dtype, (3, 6, 7)))
    sums = tetro.solve_stack(stack)
    assert sums.dtype == np.int64
    assert sums.tolist() == [plain_sum(grid) for grid in stack.tolist()]


def test_arrays_are_not_copied():
    """A copy of this would take 16 TB. The bad cell ends the call early."""
    with pytest.raises(tetro.DataError, match="row 1, cell 1 is out of"):
        tetro.solve(np.broadcast_to(np.array(2**40, ">i8"), (2**31 - 1, 1000)))


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize(
    "make",
    [
        lambda grid: tuple(map(tuple, grid)),
        lambda grid: deque(map(deque, grid)),
        lambda grid: [array.array("h", row) for row in grid],
        lambda grid: [np.array(row, ">u2") for row in grid],
        lambda grid: [(ctypes.c_int * 5)(*row) for row in grid],
        lambda grid: (ctypes.c_long * 5 * 4)(*map(tuple, grid)),
        lambda grid: (ctypes.c_int16.__ctype_be__ * 5 * 4)(*map(tuple, grid)),
        lambda grid: memoryview(array.array("i", sum(grid, []))).cast("B").cast("i", (4, 5)),
        lambda grid: np.array(grid, object),
        lambda grid: list(np.asfortranarray(grid)),
        np.asfortranarray,
        np.matrix,
        np.ma.array,
        lambda grid: np.ma.array(grid, mask=False),
        lambda grid: type("Table", (), {"__array__": lambda _: np.array(grid), "mask": print})(),
        *[
            lambda grid, kind=kind: [list(map(kind, row)) for row in grid]
            for kind in (int, float, Decimal, Fraction, np.int16, np.float32, np.longdouble)
        ],
    ],
)
def test_other_containers_and_numbers(make):
    assert fields(tetro.locate(make(GRID))) == plain_best(GRID)
    assert tetro.solve_stack([make(GRID), GRID]).tolist() == [SUM, SUM]


def test_bools_ranges_and_extremes():
    assert tetro.solve([[True, np.True_], [False, True]]) == 3
    assert tetro.solve([range(4)]) == 6
    for cell in -(2**31), 2**31 - 1:
        total = tetro.solve([[cell] * 4])
        assert (type(total), total) == (int, 4 * cell)


@pytest.mark.parametrize("stack", [[], (), np.empty((0, 4, 4), "i2"), np.empty((0, 4, 4), object)])
def test_an_empty_stack_has_no_sums(stack):
    sums = tetro.solve_stack(stack)
    assert (sums.shape, sums.dtype) == ((0,), np.int64)


def test_without_numpy():
    printed = run_python("""
        import sys
        sys.modules["numpy"] = None
        import tetro
        print(tetro.solve([[1, 2.0], [3, 4]]), tetro.solve_stack([[[1, 2, 3, 4]], [[1, 1, 1, 1]]]))
        print(tetro.solve_stack(memoryview(bytes(range(8))).cast("B", (2, 2, 2))))
        print(tetro.solve_stack([]))
    """)
    assert printed == "10 array('q', [10, 4])\narray('q', [6, 22])\narray('q')\n"


# ---- Large inputs, which the package solves in parts ----

# One thread solves a large grid in bands of 2**23 cells. The grids here have 4096 columns.
BAND_ROWS = 2**23 // 4096


@pytest.mark.parametrize("threads", [1, 2, 0])
@pytest.mark.parametrize("top", [*range(BAND_ROWS - 5, BAND_ROWS + 1), 2 * BAND_ROWS - 2])
def test_a_piece_across_the_cut_between_bands(top, threads):
    grid = np.zeros((2 * BAND_ROWS + 9, 4096), "i2")
    grid[top : top + 4, 7] = grid[-1, :4] = 9  # the later of the two must lose the tie
    cells = tuple((top + row, 7) for row in range(4))
    assert fields(tetro.locate(grid, threads=threads)) == (36, "I", cells)
    grid[-1] = 0
    assert tetro.solve_stack(grid[None], threads=threads).tolist() == [36]


def test_a_tie_is_won_by_the_later_band():
    grid = np.zeros((BAND_ROWS + 9, 4096), "i2")
    grid[BAND_ROWS - 1, :4] = grid[BAND_ROWS - 2 : BAND_ROWS + 2, 9] = 9
    assert tetro.locate(grid).cells[0] == (BAND_ROWS - 2, 9)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_long_stack(threads):
    few = [random_grid(seed, 4, 4) for seed in range(7)]
    stack = np.tile(np.array(few, "i2"), (200_000, 1, 1))
    expected = np.tile([plain_sum(grid) for grid in few], 200_000)
    assert np.array_equal(tetro.solve_stack(stack, threads=threads), expected)


def test_a_bad_cell_is_placed_in_the_whole_and_not_the_part():
    grid = np.zeros((BAND_ROWS + 9, 4096), "f4")
    grid[-1, 5] = 0.5
    with pytest.raises(tetro.DataError, match=f"row {BAND_ROWS + 9}, cell 6 is not a whole"):
        tetro.solve(grid)
    stack = grid.reshape(-1, 4, 4)
    index = len(stack) - 256
    with pytest.raises(tetro.DataError, match=rf"\[{index}, 1, 1\] is 0.5") as caught:
        tetro.solve_stack(stack)
    assert caught.value.grid == index + 1


# ---- Refusals ----

MASKED = np.ma.masked_equal([[1, 2, 3, 4], [5, 6, 99, 8]], 99)
BAD_GRIDS = {
    "short row": ([[1, 2, 3], [4, 5]], "row 2 has 2 cells, expected 3"),
    "long row": ([[1, 2], [3, 4, 5], [6]], "row 2 has 3 cells, expected 2"),
    "number for a row": ([[1, 2, 3, 4], 5], "row 2 is of type int, not a sequence"),
    "number for the first row": ([5, [1, 2, 3, 4]], "ragged"),
    "list for the first cell": ([[[1], 2], [3, 4]], "ragged"),
    "list for a cell": ([[1, 2], [3, [4]]], "row 2, cell 2 is a list"),
    "fraction": ([[1, 2], [2.5, 4]], "row 2, cell 1 is not a whole number: 2.5"),
    "tiny fraction": ([[1, 2, 3, 1 + Fraction(1, 10**30)]], "not a whole"),
    "long double": (np.ones((2, 2), "g") + np.finfo("g").eps, "not a whole"),
    "half float": (np.full((2, 2), 0.5, "e"), "not a whole"),
    "nan": ([[1, 2, 3, float("nan")]], "not a whole"),
    "nan in an array": (np.full((2, 2), np.nan), "not a whole"),
    "infinity": ([[1, 2, 3, float("inf")]], "32-bit"),
    "just too large": ([[1, 2, 3, 2**31]], "row 1, cell 4 is out of the 32-bit"),
    "just too small": ([[1, 2, 3, -(2**31) - 1]], "32-bit"),
    "huge": ([[1, 2, 3, 10**5000]], "32-bit"),
    "64-bit row": ([np.ones(2, "i8"), np.array([1, 2**32])], "row 2, cell 2 is out of the 32-bit"),
    "unsigned": (np.full((2, 2), 2**64 - 1, "u8"), "32-bit"),
    "masked": (MASKED, "row 2, cell 3 is masked"),
    "masked row": (list(MASKED), "row 2, cell 3 is masked"),
    "masked cell": ([list(row) for row in MASKED], "row 2, cell 3 is masked"),
    "masked integer": ([[1, 2, 3, np.ma.array(4, mask=True)]], "cell 4 is masked"),
    "three cells": ([[1, 2, 3]], "1 by 3 grid is too small"),
    "no cells": ([[], []], "2 by 0 grid is too small"),
    "no columns": (np.zeros((5, 0), "i4"), "5 by 0"),
    "too wide": (np.broadcast_to(1, (1, 2**20 + 1)), "more columns"),
    "too tall": (np.broadcast_to(1, (2**31, 1)), "more rows"),
}


@pytest.mark.parametrize("name", BAD_GRIDS)
def test_bad_data(name):
    grid, message = BAD_GRIDS[name]
    for call in tetro.solve, tetro.locate:
        with pytest.raises(tetro.DataError, match=message) as caught:
            call(grid)
        assert (caught.value.grid, caught.value.line, caught.value.column) == (1, None, None)


@pytest.mark.parametrize(
    "stack",
    [
        [GRID, GRID[:3]],
        [np.ones((2, 4)), np.ones((4, 2))],
        [
            GRID,
            type("Askew", (), {"shape": (4, 5), "__array__": lambda _: np.ones((5, 4), "i2")})(),
        ],
        [MASKED.data, MASKED],
        np.ma.stack([MASKED.data, MASKED]),
        np.array([[[1, 2, 3, 4]], [[1, 2, 3, 2**31]], [[2**31] * 4]]),
    ],
)
def test_a_stack_names_its_first_bad_grid(stack):
    with pytest.raises(tetro.DataError, match="^grid 2: ") as caught:
        tetro.solve_stack(stack)
    assert caught.value.grid == 2


def test_limits_are_checked_before_converting():
    """Converting any of these would take many gigabytes, and the interpreter is limited to one."""
    printed = run_python("""
        import os, resource
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        import numpy as np, tetro
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        class Lazy:
            def __init__(self, *shape):
                self.shape = shape
            def __array__(self):
                return np.ones(self.shape)
        wide = [[[1] * 1048577] * 1000, [range(2**31)], [range(2**64)], [Lazy(2**31)]]
        wide += [np.broadcast_to(np.ones(1, code), (1000, 2**21)) for code in "egO"]
        tall = [Lazy(2**31, 4), np.broadcast_to(np.ones(1, "e"), (2**31, 4))]
        ragged = [[[1, 2, 3, 4], late] for late in (range(2**31), Lazy(2**31), [1, 2, 3, tall[0]])]
        for grid in wide + tall + ragged + [range(2**31)]:
            for call in tetro.solve, lambda grid: tetro.solve_stack([grid]):
                try:
                    call(grid)
                except ValueError as error:
                    print(error)
    """)
    causes = ["more columns"] * 7 + ["more rows"] * 2
    causes += ["has 2147483648 cells", "shape (2147483648,)", "is a Lazy", "-D "]
    lines = printed.splitlines()
    for cause, *pair in zip(causes, lines[::2], lines[1::2], strict=True):
        assert all(cause in line for line in pair)


@pytest.mark.parametrize(
    "fields",
    [
        [("real", ctypes.c_float), ("whole", ctypes.c_int32)],
        [("small", ctypes.c_int16)],
        [("tiny", ctypes.c_int8)],
    ],
)
@pytest.mark.parametrize("base", [ctypes.Union, ctypes.Structure])
def test_unions_and_structures_are_no_numbers(base, fields):
    """ctypes describes a union's buffer as bytes. Before 3.12, it does so for packed structures."""
    cell = type("Cell", (base,), {"_fields_": fields, "_pack_": 1, "_layout_": "ms"})
    grid = (cell * 2 * 2)()
    grids = [grid, list(grid), [list(row) for row in grid]]
    if ctypes.sizeof(cell) > 1:
        grids += [memoryview(grid), list(map(memoryview, grid))]
    for given in grids:
        with pytest.raises(TypeError, match="cells must be numbers"):
            tetro.solve(given)
    with pytest.raises(TypeError, match="cells must be numbers"):
        tetro.solve_stack((cell * 2 * 2 * 3)())


@pytest.mark.parametrize("name", ["bool", "byte", "ubyte", "short", "ulong", "ssize_t", "double"])
def test_ctypes_numbers(name):
    assert tetro.solve((getattr(ctypes, f"c_{name}") * 2 * 2)((1, 0), (1, 1))) == 3


ENDLESS = []
ENDLESS.append(ENDLESS)


@pytest.mark.parametrize(
    ("grid", "error", "message"),
    [
        ([1, 2, 3, 4], ValueError, r"2-D.*list of shape \(4,\)"),
        ([], ValueError, "0 by 0"),
        (np.ones((2, 3, 4)), ValueError, r"2-D.*\(2, 3, 4\)"),
        ([GRID], ValueError, r"\(1, 4, 5\)"),
        (array.array("i", range(4)), ValueError, r"\(4,\)"),
        pytest.param(ENDLESS, ValueError, "2-D", id="endless"),
        (None, TypeError, "NoneType"),
        (7, TypeError, "int"),
        ("1 4\n1 2 3 4", TypeError, "str"),
        (b"1 4\n1 2 3 4", TypeError, "bytes"),
        ([b"12", b"34"], TypeError, "list of bytes"),
        ([{1, 2}, {3, 4}], TypeError, "list of set"),
        (iter(GRID), TypeError, "iterator"),
        ([[1, 2], [3, "4"]], TypeError, "row 2, cell 2.*'4'"),
        ([[1, 2], [3, None]], TypeError, "None"),
        ([[1, 2], [3, 4j]], TypeError, "complex"),
        ([[1, 2], [3, np.timedelta64(4, "ns")]], TypeError, "timedelta"),
        (np.ones((2, 2), complex), TypeError, "complex128"),
        (np.ones((2, 2), "M8[s]"), TypeError, "datetime"),
        (np.ones((2, 2), "S1"), TypeError, "S1"),
        (np.ones((2, 2), "i2,i2"), TypeError, "f0"),
        (memoryview(b"1234").cast("c", (2, 2)), TypeError, "'c'"),
    ],
)
def test_wrong_shapes_and_types(grid, error, message):
    with pytest.raises(error, match=message):
        tetro.solve(grid)


def test_a_grid_is_no_stack():
    for grid in GRID, np.array(GRID):
        with pytest.raises(ValueError, match=r"3-D.*\(4, 5\)"):
            tetro.solve_stack(grid)


def test_threads():
    assert tetro.solve(GRID, threads=10**30) == SUM
    with pytest.raises(ValueError, match="threads.*-1"):
        tetro.solve(GRID, threads=-1)
    with pytest.raises(TypeError, match="threads.*2.0"):
        tetro.solve_stack([GRID], threads=2.0)


def test_results_and_errors_can_be_pickled():
    placement = tetro.locate(GRID)
    assert pickle.loads(pickle.dumps(placement)) == placement
    assert b"tetro._" not in pickle.dumps([placement, tetro.solve, tetro.DataError("x")])
    with pytest.raises(tetro.DataError) as caught:
        tetro.solve_stack([GRID, []])
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy), copy.grid) == (tetro.DataError, str(caught.value), 2)
