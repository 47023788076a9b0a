"""`solve`, `locate` and `solve_stack`, which take grids that are in memory."""

from array import array
from collections.abc import Callable
from typing import Any, TypeVar

from tetro import _core
from tetro._cells import converted
from tetro._results import Placement

_Result = TypeVar("_Result")


def _call(
    function: Callable[..., _Result | None], given: object, dimensions: int, *rest: object
) -> _Result:
    # A masked array's buffer holds its hidden cells too, so it must not go straight in.
    result = None if hasattr(given, "mask") else function(given, *rest)
    if result is None:
        result = function(converted(given, dimensions), *rest)
    if result is None:
        raise TypeError(f"cannot read the cells of this {type(given).__name__}")
    return result


def solve(grid: object, *, threads: int = 1) -> int:
    """The largest sum that one tetromino covers.

    `grid` is a 2-D array, or a sequence of rows. An array of integers, bools, float32 or float64
    is read in place, whatever its strides and byte order. `threads=0` means all CPUs.

    Raises DataError for ragged rows, fewer than four cells, or a cell that is masked, not whole or
    past 32 bits; ValueError for other dimensions; and TypeError for what is not a number.
    """
    # This repeats _call's first step, because one more Python call slows a small grid noticeably.
    total = None if hasattr(grid, "mask") else _core.solve(grid, threads)
    return _call(_core.solve, grid, 2, threads) if total is None else total


def locate(grid: object, *, threads: int = 1) -> Placement:
    """The best placement in a grid, which is taken as `solve` takes it.

    Among equal sums, the one whose cells come first in row-major order wins.
    """
    return Placement(*_call(_core.locate, grid, 2, threads))


def _make_sums(count: int) -> Any:
    try:
        import numpy
    except ImportError:
        return array("q", [0]) * count
    return numpy.empty(count, numpy.int64)


def solve_stack(grids: object, *, threads: int = 1) -> Any:
    """What `solve` gives for each of `grids[0]`, `grids[1]` and so on, far faster for small grids.

    `grids` is a 3-D array, or a sequence of grids of one shape. The sums are an int64 NumPy array
    where NumPy is installed, and otherwise an `array.array("q")`. A DataError's `grid` is the first
    bad one, counting from 1.
    """
    return _call(_core.solve_stack, grids, 3, threads, _make_sums)
