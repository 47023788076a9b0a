"""What the calls return. These are not tuples, so that each may gain fields."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Cell: TypeAlias = tuple[int, int]
Cells: TypeAlias = tuple[Cell, Cell, Cell, Cell]
Outcome: TypeAlias = Literal["accepted", "wrong_answer", "wrong_format", "jury_fault"]
Culprit: TypeAlias = Literal["input", "output", "answer"]


@dataclass(frozen=True, slots=True)
class Placement:
    """The best placement in a grid.

    `piece` is one of I, O, T, S, Z, L and J. `cells` are (row, column) from 0, in row-major order.
    """

    sum: int
    piece: str
    cells: Cells


@dataclass(frozen=True, slots=True)
class Record:
    """One grid of a file, with the keys of `tetro solve --format jsonl`. Absent keys are None.

    `grid` and `line` count from 1; a .npy file has no lines. `file` is "-" if there is no name.
    Under `keep_going`, a bad grid has only `file`, `grid`, `line` and `error`.
    """

    # records.c fills these in, in this order.
    file: str
    grid: int
    line: int | None
    rows: int | None
    cols: int | None
    sum: int | None
    piece: str | None
    cells: Cells | None
    error: str | None


@dataclass(frozen=True, slots=True)
class Verdict:
    """The checker's finding. It is true only if `outcome` is "accepted".

    `message` is safe to show to the contestant. `detail` is for the jury: it may have the right sum
    and its place, so printing a verdict leaves it out.

    `grid`, `line` and `column` count from 1 within the `culprit`, and are None where they do not
    apply. "jury_fault" means a bad input or a wrong jury answer, whatever the output was.
    """

    outcome: Outcome
    message: str
    culprit: Culprit | None
    grid: int | None
    line: int | None
    column: int | None
    detail: str = field(default="", repr=False)

    def __bool__(self) -> bool:
        return self.outcome == "accepted"
