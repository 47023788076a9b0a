"""What a judge needs: `validate` for its tests, and `check` and `compare` for outputs."""

import io
import math
import numbers
import os
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Literal, TypeAlias, get_args

from tetro import _core
from tetro._errors import spell_keywords
from tetro._files import BinaryFile, Path, Reader
from tetro._options import INT32_MIN, BatchOptions, Layout, bounds, choice, for_batch
from tetro._results import Culprit, Outcome, Verdict

Data: TypeAlias = "bytes | bytearray | memoryview | str | Path | BinaryFile"
Rules: TypeAlias = Literal["testlib", "kattis"]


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
    # If the file changed while it was read, no result can be trusted, not even an error.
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


def _judge(
    parts: dict[str, Data],
    options: BatchOptions,
    rules: Rules,
    discreet: bool,
    exact_spaces: bool,
    absolute_tolerance: float | None,
    relative_tolerance: float | None,
) -> Verdict:
    rules_index = choice("rules", rules, get_args(Rules))
    floats = absolute_tolerance is not None or relative_tolerance is not None
    if rules != "kattis" and (exact_spaces or floats):
        raise ValueError(f'exact_spaces and the tolerances need rules="kattis", not {rules!r}')
    with ExitStack() as cleanup:
        sources = {name: _source(name, data, cleanup) for name, data in parts.items()}
        outcome, culprit, message, grid, line, column, detail = _core.check(
            sources.get("input"),
            sources["output"],
            sources.get("answer"),
            options,
            rules_index,
            discreet,
            exact_spaces,
            floats,
            _tolerance("absolute_tolerance", absolute_tolerance),
            _tolerance("relative_tolerance", relative_tolerance),
        )
    message, detail = spell_keywords(message), spell_keywords(detail)
    # Both lists are in the order of tetro.h's enums.
    outcomes, culprits = get_args(Outcome), (None, *get_args(Culprit))
    return Verdict(outcomes[outcome], message, culprits[culprit], grid, line, column, detail)


def check(
    input: Data,
    output: Data,
    answer: "Data | None" = None,
    *,
    rules: Rules = "testlib",
    discreet: bool = False,
    exact_spaces: bool = False,
    absolute_tolerance: float | None = None,
    relative_tolerance: float | None = None,
    layout: Layout = "rows",
    skip_lines: int | None = None,
    skip_cols: int | None = None,
    all_cells: bool = False,
    threads: int = 1,
) -> Verdict:
    """Solves `input`, and judges a contestant's `output` by that. The verdict is true if accepted.

    The jury's `answer`, if given, is checked too. Each of the three is taken as `validate` takes
    its data. Bad data gives a verdict, not an exception.

    `rules` are those of testlib's ncmp or of Kattis's default validator. Only Kattis's have
    `exact_spaces` and the tolerances. With `discreet`, the verdict's `detail` is its `message`.
    The last five keywords say how to read `input`, as they do for `solve_file`.
    """
    parts = {"input": input, "output": output} | ({} if answer is None else {"answer": answer})
    tolerances = absolute_tolerance, relative_tolerance
    options = for_batch(layout, threads, False, skip_lines, skip_cols, all_cells)
    return _judge(parts, options, rules, discreet, exact_spaces, *tolerances)


def compare(
    output: Data,
    answer: Data,
    *,
    rules: Rules = "testlib",
    discreet: bool = False,
    exact_spaces: bool = False,
    absolute_tolerance: float | None = None,
    relative_tolerance: float | None = None,
) -> Verdict:
    """Judges a contestant's `output` by the jury's `answer` alone, and so solves nothing.

    If the answer is right, the outcome is that of `check`, whose keywords these are. An answer that
    cannot be read, or has no number, is a "jury_fault".
    """
    parts = {"output": output, "answer": answer}
    tolerances = absolute_tolerance, relative_tolerance
    return _judge(parts, for_batch("rows", 1), rules, discreet, exact_spaces, *tolerances)
