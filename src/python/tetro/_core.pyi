"""The types of the C extension, which is built from the C files of src/python."""

from collections.abc import Callable
from typing import Literal, NewType, TypeAlias, TypeVar

from tetro._options import BatchOptions
from tetro._results import Cells, Record

_Sums = TypeVar("_Sums")
_Stream = NewType("_Stream", object)
# The kind, message and grid, the event's line, and the line and column of an error's cause.
_Remark: TypeAlias = tuple[
    Literal["error", "note", "warning"], str, int, int | None, int | None, int | None
]
_Input: TypeAlias = memoryview | Callable[[int], bytes]

def version() -> str: ...

# These three return None for an object whose cells the library cannot read in place.
def solve(grid: object, threads: int, /) -> int | None: ...
def locate(grid: object, threads: int, /) -> tuple[int, str, Cells] | None: ...
def solve_stack(
    grids: object, threads: int, make_sums: Callable[[int], _Sums], /
) -> _Sums | None: ...

# Raises DataError unless a grid can have this shape.
def check_shape(rows: int, cols: int, /) -> None: ...

# The stream reads a regular file's descriptor from `offset`. If the descriptor is -1, it asks for
# bytes instead. A private descriptor was opened for this stream, and is closed after it.
def open_stream(
    options: BatchOptions,
    descriptor: int,
    is_private: bool,
    offset: int,
    may_block: bool,
    record_type: type[Record],
    file_name: str,
    /,
) -> _Stream: ...

# Returns what was found, whether the next call must bring bytes, and the descriptor's offset. At
# the end it returns None. After an exception, only close_stream may follow.
def advance(stream: _Stream, data: bytes, /) -> tuple[list[Record | _Remark], bool, int] | None: ...
def close_stream(stream: _Stream, /) -> None: ...
def validate(
    data: _Input, sides: tuple[int, int], cells: tuple[int, int], crlf: bool, /
) -> tuple[int, int]: ...

# With no input, this is tetro_compare. Returns the outcome, culprit, message, grid, line, column
# and detail.
def check(
    input: _Input | None,
    output: _Input,
    answer: _Input | None,
    options: BatchOptions,
    rules: int,
    discreet: bool,
    spaces: bool,
    floats: bool,
    absolute_tolerance: float,
    relative_tolerance: float,
    /,
) -> tuple[int, int, str, int | None, int | None, int | None, str]: ...
