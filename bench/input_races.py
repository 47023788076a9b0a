"""Races on every kind of cell, shape and array, with one thread."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness import Bench
from inputs import (
    JUDGE_CELLS,
    Grid,
    npy_header,
    packed,
    random_grids,
    read_back,
    write_copies,
    write_in_blocks,
    write_text,
)
from timing import check_agreement

LARGE, TINY, MIXED = (500,), (4,), range(4, 11)
SIGNED, ALL_16_BITS, ALL_32_BITS = range(-1000, 1001), range(1 << 16), range(-(1 << 31), 1 << 31)

# Writes an input, and returns it with its answers.
Maker = Callable[[Bench], tuple[Path, list[int]]]

# Large enough that starting a process is a small part of the time.
FILE_BYTES = 100_000_000


def copies_to_fill(bench: Bench, size: int) -> int:
    return -(-bench.scaled(FILE_BYTES) // size)


def answers_of(bench: Bench, grids: Sequence[Grid]) -> list[int]:
    """Solves the grids as plain text, so the answers do not depend on the reader being timed."""
    return bench.reference(write_text(bench.scratch / "sample", grids))


@dataclass(frozen=True)
class Text:
    rows: Sequence[int] = LARGE
    cols: Sequence[int] = LARGE
    cells: range = JUDGE_CELLS
    spelling: str = "{}"
    separator: str = " "
    line_end: str = "\n"
    utf16: bool = False

    def __call__(self, bench: Bench) -> tuple[Path, list[int]]:
        grids = random_grids(self.rows, self.cols, self.cells)
        spell = cache(self.spelling.format)
        text = "".join(grid.text(spell, self.separator) for grid in grids)
        sample = text.replace("\n", self.line_end).encode("utf-16-le" if self.utf16 else "ascii")
        copies = copies_to_fill(bench, len(sample))
        mark = codecs.BOM_UTF16_LE if self.utf16 else b""
        path = write_copies(bench.scratch / "input", sample, copies, mark)
        return path, answers_of(bench, grids) * copies


@dataclass(frozen=True)
class Stack:
    descr: str = "<i2"
    side: int = 500
    cells: range = JUDGE_CELLS
    fortran: bool = False

    def __call__(self, bench: Bench) -> tuple[Path, list[int]]:
        grids = random_grids([self.side], [self.side], self.cells)
        sample = packed((cell for grid in grids for cell in grid.cells), self.descr)
        copies = copies_to_fill(bench, len(sample))
        header = npy_header(self.descr, (len(grids) * copies, self.side, self.side), self.fortran)
        path = bench.scratch / "input"
        if self.fortran:
            # This stores each grid's transpose, which has the same answer.
            places = zip(*(grid.cells for grid in grids))
            runs = (packed(cells, self.descr) * copies for cells in places)
            write_in_blocks(path, [header, b"".join(runs)])
        else:
            write_copies(path, sample, copies, header)
        return path, answers_of(bench, grids) * copies


def fortran_grid(bench: Bench) -> tuple[Path, list[int]]:
    """The grid's columns repeat a sample's rows, so two copies of those give the same answer."""
    rows = 7000
    sample = random_grids([100], [rows], JUDGE_CELLS)[0]
    data = packed(sample.cells, "<i2")
    copies = copies_to_fill(bench, len(data))
    header = npy_header("<i2", (rows, sample.rows * copies), fortran=True)
    path = write_copies(bench.scratch / "input", data, copies, header)
    return path, answers_of(bench, [Grid(rows, [*sample.cells] * 2)])


@dataclass(frozen=True)
class Generated:
    option: str

    def __call__(self, bench: Bench) -> tuple[Path, list[int]]:
        path = bench.generated(500, 500, bench.scaled(100), self.option)
        return path, bench.program(path, "baseline").answers()


@dataclass(frozen=True)
class LabelledTable:
    """A table with headings and row labels. R puts quotes round them, and pandas does not."""

    cols: int
    quote: str = ""

    def __call__(self, bench: Bench) -> tuple[Path, list[int]]:
        grids = random_grids([50], [self.cols], JUDGE_CELLS)
        lines = [line for grid in grids for line in grid.lines(str, ",")]
        sample = "".join(lines).encode()
        copies = max(copies_to_fill(bench, 2 * len(sample)), 2)
        names = ["", *(f"V{col + 1}" for col in range(self.cols))]
        headings = ",".join(self.quote + name + self.quote for name in names) + "\n"
        rows = (f"{self.quote}{n}{self.quote},{line}" for n, line in enumerate(lines * copies, 1))
        path = write_in_blocks(bench.scratch / "input", [(headings + "".join(rows)).encode()])
        twice = write_copies(bench.scratch / "sample", sample, 2)
        return path, bench.reference(twice, "--layout=bare")


@dataclass(frozen=True)
class Input:
    name: str
    make: Maker
    options: Sequence[str] = ()
    in_manual: bool = False


JSON, BARE = ["--format=jsonl"], ["--layout=bare"]
TEXTS = (
    Input("text, 1 to 1000", Text()),
    Input("text, -1000 to 1000", Text(cells=SIGNED), in_manual=True),
    Input("text, 0 to 65,535", Text(cells=ALL_16_BITS)),
    Input("text, all of 32 bits", Text(cells=ALL_32_BITS), in_manual=True),
    Input("CRLF with trailing blanks", Text(line_end=" \r\n")),
    Input("tabs", Text(separator="\t")),
    Input("commas", Text(separator=",")),
    Input("semicolons", Text(separator=";")),
    Input("`7.0,` as pandas writes floats", Text(spelling="{}.0", separator=",")),
    Input("`numpy.savetxt`'s default", Text(spelling="{:.18e}"), in_manual=True),
    Input("quoted cells", Text(spelling='"{}"', separator=","), in_manual=True),
    Input("UTF-16 text", Text(utf16=True)),
)
VALUES = (
    Input("text, to JSON Lines", Text(), JSON),
    Input("all cells 1000, to JSON Lines", Generated("--family=equal"), JSON),
    Input("cells rising, to JSON Lines", Generated("--family=rising"), JSON),
    Input("one-digit cells", Generated("--max=9")),
)
SHAPES = (
    Input("text, 4×4", Text(TINY, TINY), in_manual=True),
    Input("text, 4×4, to JSON Lines", Text(TINY, TINY), JSON),
    Input("text, sides mixed from 4 to 10", Text(MIXED, MIXED)),
    Input("text, sides mixed from 4 to 10, to JSON Lines", Text(MIXED, MIXED), JSON),
    Input("text, 500×4", Text(LARGE, TINY)),
)
TABLES = (
    Input("a table of 4 columns, with labels", LabelledTable(4), BARE, in_manual=True),
    Input("a table of 4 columns, with quoted labels", LabelledTable(4, '"'), BARE),
    Input("a table of 2,000 columns, with labels", LabelledTable(2000), BARE),
    Input("a table of 2,000 columns, with quoted labels", LabelledTable(2000, '"'), BARE),
)
ARRAYS = (
    Input("`int16` `.npy`", Stack(), in_manual=True),
    Input("`int16` `.npy`, 4×4", Stack(side=4), in_manual=True),
    Input("`int16` `.npy`, 10×10", Stack(side=10)),
    Input("`int16` `.npy`, -1000 to 1000", Stack(cells=SIGNED)),
    Input("`uint16` `.npy`, whole range", Stack("<u2", cells=ALL_16_BITS)),
    Input("`int32` `.npy`, whole range", Stack("<i4", cells=ALL_32_BITS)),
    Input("`float64` `.npy`", Stack("<f8")),
    Input("big-endian `int16` `.npy`", Stack(">i2")),
    Input("`int16` `.npy`, one grid in Fortran order", fortran_grid),
    Input("`int16` `.npy`, a stack in Fortran order", Stack(fortran=True), in_manual=True),
)


def race_inputs(bench: Bench, inputs: Sequence[Input]) -> None:
    for kind in inputs:
        path, expected = kind.make(bench)
        if kind.in_manual:
            read_back(path)  # so that its figure can be compared with the chart
        runner = bench.solve(path, *kind.options)
        bench.against_release(kind.name, runner, expected, effort=0.8)
        if kind.in_manual:
            bench.keep_figure("inputs", kind.name, runner)
        path.unlink()


def input_texts(bench: Bench) -> None:
    race_inputs(bench, TEXTS)


def input_values(bench: Bench) -> None:
    race_inputs(bench, VALUES)


def input_shapes(bench: Bench) -> None:
    race_inputs(bench, SHAPES)


def input_tables(bench: Bench) -> None:
    race_inputs(bench, TABLES)


def input_arrays(bench: Bench) -> None:
    race_inputs(bench, ARRAYS)


def automatic_isa(bench: Bench) -> None:
    """The instruction set that `auto` picks should be no slower than the next best."""
    others = [isa for isa in bench.isas if isa not in ("scalar", bench.default_isa)]
    for kind in (TEXTS[0], SHAPES[0], *ARRAYS[:2]) if others else ():
        path, expected = kind.make(bench)
        auto, rival = bench.solve(path), bench.solve(path, f"--isa={others[-1]}")
        check_agreement(expected, auto, rival)
        measure = f"time of `--isa {bench.default_isa}` ÷ `{others[-1]}`"
        bench.record(kind.name, measure, bench.watch.ratios(auto, rival, 0.8), "≤ 1.05")
        path.unlink()


RACES = (input_texts, input_values, input_shapes, input_tables, input_arrays, automatic_isa)
