"""Checks keywords, so that a mistake is named before any work starts."""

import operator
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, get_args

Layout: TypeAlias = Literal["rows", "tokens", "bare", "blocks"]
# For convert_options in bridge.c: layout, keep_going, skip_lines, skip_cols, all_cells and threads.
BatchOptions: TypeAlias = tuple[int, bool, int, int, bool, int]

INT32_MIN, INT32_MAX = -(2**31), 2**31 - 1
_NOT_GIVEN = -1


def choice(name: str, given: object, choices: Sequence[str]) -> int:
    """The index among `choices`, which are in the order of an enum of tetro.h."""
    if given not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {given!r}")
    return choices.index(given)


def integer(name: str, given: Any, least: int, greatest: int) -> int:
    try:
        number = operator.index(given)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {given!r}") from None
    if not least <= number <= greatest:
        raise ValueError(f"{name} must be from {least} to {greatest}, not {number}")
    return number


def bounds(name: str, given: object, least: int) -> tuple[int, int]:
    # Python's range is refused, since it would leave out the greatest value.
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise TypeError(f"{name} must be a pair (least, greatest), not {given!r}")
    low = integer(f"{name}[0]", given[0], least, INT32_MAX)
    return low, integer(f"{name}[1]", given[1], low, INT32_MAX)


def _skip(name: str, given: int | None) -> int:
    return _NOT_GIVEN if given is None else integer(name, given, 0, 2**32 - 1)


def for_batch(
    layout: Layout,
    threads: int,
    keep_going: bool = False,
    skip_lines: int | None = None,
    skip_cols: int | None = None,
    all_cells: bool = False,
) -> BatchOptions:
    layout_index = choice("layout", layout, get_args(Layout))
    skips = _skip("skip_lines", skip_lines), _skip("skip_cols", skip_cols)
    for name, is_given in (
        ("skip_lines", skip_lines is not None),
        ("skip_cols", skip_cols is not None),
        ("all_cells", all_cells),
    ):
        if is_given and layout != "bare":
            raise ValueError(f'{name} needs layout="bare", not {layout!r}')
    return (layout_index, keep_going, *skips, all_cells, threads)
