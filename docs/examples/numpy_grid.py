"""Calls the shared library on a NumPy array, with no copy.

Usage: python3 numpy_grid.py [PATH/TO/libtetro.so]
"""

from __future__ import annotations

import ctypes
import sys
from ctypes import POINTER, byref, c_char, c_char_p, c_int32, c_int64, c_uint32, c_uint64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

FIND_PLACE = 1
GRID_SWAPPED, GRID_OVERLAPPING = 1, 2
TYPES = {"i1": 1, "u1": 2, "i2": 3, "u2": 4, "i4": 5, "u4": 6, "i8": 7, "u8": 8}


class Options(ctypes.Structure):
    _fields_ = [
        (name, c_uint32) for name in ("size", "flags", "threads", "isa", "engine", "layout")
    ]


class Grid(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        ("rows", c_uint64),
        ("cols", c_uint64),
        ("row_stride", c_int64),
        ("col_stride", c_int64),
        ("type", c_int32),
        ("flags", c_uint32),
    ]


class Result(ctypes.Structure):
    _fields_ = [
        ("sum", c_int64),
        ("cells", c_uint32 * 2 * 4),
        ("piece", c_char),
        ("reserved", c_char * 7),
    ]


class Error(ctypes.Structure):
    _fields_ = [("grid", c_uint64), ("line", c_uint64), ("column", c_uint64), ("message", c_char_p)]


class Solver:
    """Use it in a `with` block, from one thread at a time."""

    def __init__(self, library: str = "libtetro.so.1") -> None:
        self.library = ctypes.CDLL(library)
        self.library.tetro_solver_error.restype = POINTER(Error)
        self.handle = c_void_p()
        options = Options(size=ctypes.sizeof(Options), flags=FIND_PLACE)
        if self.library.tetro_solver_new(byref(options), byref(self.handle)) != 0:
            raise MemoryError

    def __enter__(self) -> Solver:
        return self

    def __exit__(self, *exception: object) -> None:
        self.library.tetro_solver_free(self.handle)
        self.handle = c_void_p()

    def solve(self, array: NDArray[Any]) -> tuple[int, str, list[tuple[int, int]]]:
        """Takes any 2-D view of integers: sliced, transposed, reversed or byte-swapped."""
        cell_type = TYPES.get(array.dtype.str[1:])
        if array.ndim != 2 or cell_type is None:
            raise TypeError("expected a 2-D array of integers")
        flags = GRID_OVERLAPPING | (0 if array.dtype.isnative else GRID_SWAPPED)
        grid = Grid(array.ctypes.data, *array.shape, *array.strides, cell_type, flags)
        result = Result()
        if self.library.tetro_solve_grid(self.handle, byref(grid), byref(result)) != 0:
            raise ValueError(self.library.tetro_solver_error(self.handle).contents.message.decode())
        return result.sum, result.piece.decode(), [(row, col) for row, col in result.cells]


if __name__ == "__main__":
    cells = np.array([[1, 2, 3, 4, 5], [5, 4, 3, 2, 1], [2, 3, 4, 5, 6], [6, 5, 4, 3, 2]])
    with Solver(*sys.argv[1:]) as solver:
        print(*solver.solve(cells))
        print(*solver.solve(cells.astype(">u2").T[::-1]))
