"""Converts grids that the library cannot read in place, or says what is wrong with them."""

import numbers
import reprlib
import struct
import sys
from array import array
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from tetro import _core
from tetro._errors import DataError, data_error
from tetro._options import INT32_MAX, INT32_MIN

_PLAIN_TYPES = {int, bool, float}
_MOST_DIMENSIONS = 32  # a limit is needed because a list may hold itself
_MOST_ITEMS_INSPECTED = 1 << 20  # they only improve an error's wording, so the wait is bounded

# Where an item is: (grid,), (grid, row) or (grid, row, cell), each from 0. A whole stack is ().
_Index = tuple[int, ...]


def _place(index: _Index) -> str:
    names = [f"{name} {at + 1}" for name, at in zip(("row", "cell"), index[1:], strict=False)]
    return ", ".join(names) or "the grid"


def _bad(index: _Index, problem: str) -> DataError:
    return data_error(f"{_place(index)} {problem}", index[0] + 1)


def _as_array(given: Any) -> Any:
    """A NumPy array or a memoryview, or None if `given` is no kind of array."""
    if isinstance(given, list | tuple | str | bytes | type):
        return None
    # Calling __array__ on a Dask or NumPy array would drop its mask, so those are handled first.
    # On any other object, such as an open data file, it may return a masked array.
    if hasattr(given, "__array__") and hasattr(given, "__dask_graph__"):
        given = given.compute()
    if hasattr(given, "__array_finalize__"):
        return given
    if hasattr(given, "__array__"):
        return given.__array__()
    try:
        cells = memoryview(given)
    except TypeError:
        return None
    # ctypes gives a union or a packed structure the format of a byte. If it is one byte long, only
    # its type shows what it is.
    kind: Any = type(given)
    while hasattr(kind, "_length_"):
        kind = kind._type_
    if hasattr(kind, "_fields_"):
        raise TypeError(f"cells must be numbers, but {kind.__name__} is a structure or a union")
    return cells


def _array_shape(given: Any) -> tuple[int, ...] | None:
    """The shape, if possible without computing a lazy array. None if `given` is no array."""
    shape = getattr(given, "shape", None) if hasattr(given, "__array__") else None
    if isinstance(shape, tuple) and all(isinstance(side, int) for side in shape):
        return tuple(shape)
    cells = _as_array(given)
    return None if cells is None else tuple(cells.shape)


def _length(sequence: Sequence[Any]) -> int:
    try:
        return len(sequence)
    except OverflowError:  # as for range(2**64)
        return sys.maxsize


def _is_sequence(given: object) -> bool:
    return isinstance(given, Sequence) and not isinstance(given, str | bytes)


def _checked(cells: Any, index: _Index) -> Any:
    """The same array with no mask, if its type holds numbers and none is masked."""
    if isinstance(cells, memoryview):
        is_number = cells.format.lstrip("@=<>!^") in list("?bBhHiIlLqQnNefd")
        if not is_number or struct.calcsize(cells.format.replace("^", "@")) != cells.itemsize:
            found = f"{cells.format!r}, with items of size {cells.itemsize}"
            raise TypeError(f"cells must be numbers, but the buffer's format is {found}")
        return cells
    if cells.dtype.kind not in "biufO":
        raise TypeError(f"cells must be real numbers, but the array's dtype is {cells.dtype}")
    mask: Any = getattr(cells, "mask", None)
    if hasattr(mask, "any") and mask.any():
        first, within = int(mask.argmax()), []
        for size in reversed(cells.shape):
            first, at = divmod(first, size)
            within.append(at)
        raise _bad((*index, *reversed(within)), "is masked; fill the masked cells first")
    return cells.__array__()


def _listed(cells: Any) -> Any:
    if not isinstance(cells, memoryview):
        return cells.tolist()
    # A memoryview cannot list cells whose format names a byte order, as those of ctypes do.
    layout = cells.format.replace("^", "@")
    items: list[Any] = [cell for (cell,) in struct.iter_unpack(layout, cells.tobytes())]
    shape = cells.shape or ()
    for size in reversed(shape[1:]):
        items = [items[start : start + size] for start in range(0, len(items), size or 1)]
    return items if shape else items[0]


def _whole(cell: Any, index: _Index) -> int:
    if not isinstance(cell, int | float):
        if _is_sequence(cell) or _array_shape(cell):
            raise _bad(index, f"is a {type(cell).__name__}, not a number")
        if (cells := _as_array(cell)) is not None:
            cell = _listed(_checked(cells, index))
        # Decimal is a Number, but neither Real nor Complex.
        is_complex = isinstance(cell, numbers.Complex) and not isinstance(cell, numbers.Real)
        if is_complex or not isinstance(cell, numbers.Number):
            raise TypeError(
                f"cells must be real numbers, but {_place(index)} of grid {index[0] + 1} is "
                f"{reprlib.repr(cell)}, of type {type(cell).__name__}"
            )
    number: Any = cell
    is_nan = number != number
    if not is_nan and not INT32_MIN <= number <= INT32_MAX:
        raise _bad(index, "is out of the 32-bit range")
    if is_nan or int(number) != number:
        raise _bad(index, f"is not a whole number: {reprlib.repr(number)}")
    return int(number)


def _casts_exactly(cells: Any) -> bool:
    if isinstance(cells, memoryview) or cells.dtype.kind not in "biu" or cells.size == 0:
        return False
    return int(cells.min()) >= INT32_MIN and int(cells.max()) <= INT32_MAX


def _gather_row(cells: list[Any], index: _Index, flat: "array[int]") -> None:
    # The whole row is converted at once if it can be. Otherwise _whole finds the bad cell.
    if _PLAIN_TYPES.issuperset(types := set(map(type, cells))):
        with suppress(OverflowError, ValueError):
            integers = list(map(int, cells)) if float in types else cells
            if integers is cells or integers == cells:
                flat.fromlist(integers)
                return
    flat.fromlist([_whole(cell, (*index, at)) for at, cell in enumerate(cells)])


def _gather(given: Any, shape: tuple[int, ...], index: _Index, flat: "array[int]") -> None:
    """Appends the cells of `given`, which stands at `index` and should have that shape."""
    parts = ("cells", "rows", "grids")[len(shape) - 1]
    if not isinstance(given, list | tuple) and (found := _array_shape(given)) is not None:
        if found == shape:
            cells = _as_array(given)
            found = tuple(cells.shape)  # which need not be what a lazy array said
        if found != shape:
            raise _bad(index, f"is an array of shape {found}, expected {shape}")
        cells = _checked(cells, index)
        if _casts_exactly(cells):
            flat.frombytes(cells.astype(flat.typecode).tobytes())
            return
        given = _listed(cells)
    elif not _is_sequence(given):
        raise _bad(index, f"is of type {type(given).__name__}, not a sequence of {parts}")
    count = _length(given)
    if count == shape[0]:
        # Another thread may change the list, so copy it and check the copy's length.
        items = list(given)
        count = len(items)
    if count != shape[0]:
        parts = parts.removesuffix("s") if count == 1 else parts
        raise _bad(index or (0,), f"has {count} {parts}, expected {shape[0]}")
    if len(shape) == 1:
        _gather_row(items, index, flat)
        return
    for at, item in enumerate(items):
        _gather(item, shape[1:], (*index, at), flat)


def _shape_of(given: Any, dimensions: int) -> tuple[int, ...]:
    """The shape of nested sequences, judged by the first item at each depth."""
    shape: tuple[int, ...] = ()
    first = given
    while len(shape) < _MOST_DIMENSIONS:
        if (inner := _array_shape(first)) is not None:
            return shape + inner
        if not _is_sequence(first):
            if len(shape) < dimensions and not (shape and isinstance(first, numbers.Number)):
                found = f"a {type(given).__name__} of " if shape else ""
                found += f"{type(first).__name__}: {reprlib.repr(given)}"
                raise TypeError(f"expected an array or nested sequences of numbers, not {found}")
            break
        shape += (_length(first),)
        if shape[-1] == 0:
            return shape + (0,) * (dimensions - len(shape))
        first = first[0]
    return shape


def _refuse_uneven_depth(given: Any) -> None:
    """Raises if a list holds both numbers and lists, which would have misled _shape_of."""
    for _ in range(_MOST_DIMENSIONS):
        if not _is_sequence(given) or _length(given) == 0:
            return
        items = list(islice(given, _MOST_ITEMS_INSPECTED))
        has_numbers = any(isinstance(item, numbers.Number) for item in items)
        if has_numbers and any(map(_is_sequence, items)):
            raise data_error("the lists are ragged: one holds both numbers and lists", 1)
        given = given[0]


def _packed(given: Any, shape: tuple[int, ...], index: _Index) -> memoryview:
    if len(shape) == 3 and shape[0] == 0:
        # A cast cannot have a side of 0, but a slice can.
        return memoryview(bytes(4)).cast("B", [1, 2, 2])[:0]
    flat = array("i")
    _gather(given, shape, index, flat)
    if not flat:
        raise data_error(f"a {shape[-2]} by {shape[-1]} grid is too small", 1)
    return memoryview(flat).cast("B").cast("i", list(shape))


def converted(given: object, dimensions: int) -> object:
    """The same cells, as a buffer of a type that the library reads. `dimensions` is 2 or 3."""
    index = (0,) if dimensions == 2 else ()
    if hasattr(given, "__array__") and not hasattr(given, "shape"):
        given = _as_array(given)  # this may read a whole file, so it is done only once
    shape = _shape_of(given, dimensions)
    if len(shape) != dimensions:
        _refuse_uneven_depth(given)
        wanted = "a 2-D grid" if dimensions == 2 else "a 3-D stack of grids"
        found = f"{len(shape)}-D {type(given).__name__} of shape {shape}"
        raise ValueError(f"expected {wanted}, but got a {found}")
    # Converting a grid that is past the limits could fill memory. A grid that seems too small is
    # converted first, because it may prove ragged, and that is the more useful error.
    if shape[0] > 0 and max(shape[-2:]) >= 4:
        _core.check_shape(*(min(side, sys.maxsize) for side in shape[-2:]))
    if (cells := _as_array(given)) is None:
        return _packed(given, shape, index)
    cells = _checked(cells, index)
    # A long double goes cell by cell, since a cast could round a fraction away.
    if isinstance(cells, memoryview) or cells.dtype.char in "Og":
        return _packed(cells, shape, index)
    return cells.astype("float32") if cells.dtype.char == "e" else cells
