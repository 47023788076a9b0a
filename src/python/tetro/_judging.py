"""The strict validator and the checker."""

import io
import math
import numbers
import os
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Literal, TypeAlias, get_args

from tetro import _core
from tetro._files import BinaryFile, Path, Reader
from tetro._options import INT32_MIN, Layout, bounds, choice, for_batch
from tetro._results import Culprit, Outcome, Verdict

Data: TypeAlias = "bytes | bytearray | memoryview | str | Path | BinaryFile"


def _source(name: str, data: Any, cleanup: ExitStack) -> memoryview | Callable[[int], bytes]:
    # A str is never a path here, or a contestant could print the name of the jury's file.
    if isinstance(data, str):
        data = data.encode("utf-8", "surrogateescape")
    if isinstance(data, bytes | bytearray | memoryview):
        view = memoryview(data)
        return cleanup.enter_context(view if view.c_contiguous else memoryview(view.tobytes()))
    if isinstance(data, os.PathLike):
        reader = Reader(cleanup.enter_context(io.FileIO(os.fspath(data))))
    elif hasattr(data, "read"):
        reader = Reader(data)
    else:
        raise TypeError(
            f"{name} must be bytes, text, a pathlib.Path or a binary file, "
            f"not {type(data).__name__}"
        )
    # A change voids a refusal as much as an acceptance, so this runs in either case.
    cleanup.callback(reader.check_unchanged)
    return reader.read


def validate(
    data: Data,
    *,
    sides: tuple[int, int] = (4, 500),
    cells: tuple[int, int] = (1, 1000),
    crlf: bool = False,
) -> tuple[int, int]:
    """The rows and columns of a valid test. Otherwise DataError names the first broken rule.

    A valid test is one grid within the limits, with single spaces, a line end after each line,
    and nothing else. Both ends of `sides` and `cells` are included. `crlf` demands CRLF line ends.

    `data` is bytes, a binary file or a pathlib.Path. A str is the text itself, never a path.
    """
    limits = bounds("sides", sides, 1), bounds("cells", cells, INT32_MIN)
    with ExitStack() as cleanup:
        shape = _core.validate(_source("data", data, cleanup), *limits, crlf)
    return shape


def _tolerance(name: str, given: float | None) -> float:
    if given is None:
        return 0
    if not isinstance(given, numbers.Real):
        raise TypeError(f"{name} must be a number, not {given!r}")
    if not 0 <= given < math.inf:
        raise ValueError(f"{name} must be finite and not negative, not {given!r}")
    return given


def check(
    input: Data,
    output: Data,
    answer: "Data | None" = None,
    *,
    rules: Literal["testlib", "kattis"] = "testlib",
    discreet: bool = False,
    exact_spaces: bool = False,
    absolute_tolerance: float | None = None,
    relative_tolerance: float | None = None,
    layout: Layout = "rows",
    threads: int = 1,
) -> Verdict:
    """Solves `input`, and judges a contestant's `output` by that. The verdict is true if accepted.

    The jury's `answer`, if given, is held to the solution too. Each of the three is taken as
    `validate` takes its data. Bad data gives a verdict, not an exception.

    `rules` are those of testlib's ncmp or of Kattis's default validator. Only Kattis's have
    `exact_spaces` and the tolerances. With `discreet`, the message gives away no sum.
    """
    rules_index = choice("rules", rules, ("testlib", "kattis"))
    floats = absolute_tolerance is not None or relative_tolerance is not None
    if rules != "kattis" and (exact_spaces or floats):
        raise ValueError(f'exact_spaces and the tolerances need rules="kattis", not {rules!r}')
    with ExitStack() as cleanup:
        outcome, culprit, message, grid, line, column = _core.check(
            _source("input", input, cleanup),
            _source("output", output, cleanup),
            None if answer is None else _source("answer", answer, cleanup),
            for_batch(layout, threads),
            rules_index,
            discreet,
            exact_spaces,
            floats,
            _tolerance("absolute_tolerance", absolute_tolerance),
            _tolerance("relative_tolerance", relative_tolerance),
        )
    # Both lists are in the order of tetro.h's enums.
    culprits = (None, *get_args(Culprit))
    return Verdict(get_args(Outcome)[outcome], message, culprits[culprit], grid, line, column)
