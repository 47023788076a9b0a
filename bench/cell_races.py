"""Every kind of cell, shape and array, in time a byte against the headline batch."""

from __future__ import annotations

import codecs
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness import Bench
from inputs import (
    JUDGE_CELLS,
    Grid,
    copies_to_fill,
    npy_header,
    packed,
    random_grids,
    write_copies,
    write_in_blocks,
    write_text,
)
from timing import check_agreement

LARGE, TINY, MIXED = (500,), (4,), range(4, 11)
SIGNED, ALL_16_BITS, ALL_32_BITS = range(-1000, 1001), range(1 << 16), range(-(1 << 31), 1 << 31)

# Writes an input, and returns it with its answers.
Maker = Callable[[Bench], tuple[Path, list[int]]]


def answers_of(bench: Bench, grids: Sequence[Grid]) -> list[int]:
    """From plain text, so that they owe nothing to the reader under test."""
    return bench.reference(write_text(bench.scratch / "sample", grids))


@dataclass(frozen=True)
class Text:
    rows: Sequence[int] = LARGE
    cols: Sequence[int] = LARGE
    cells: range = JUDGE_CELLS
    spelling: str = "{}"
    separator: str = " "
    utf16: bool = False

    def __call__(self, bench: Bench) -> tuple[Path, list[int]]:
        grids = random_grids(self.rows, self.cols, self.cells)
        spell = cache(self.spelling.format)
        text = "".join(grid.text(spell, self.separator) for grid in grids)
        sample = text.encode("utf-16-le" if self.utf16 else "ascii")
        copies = copies_to_fill(len(sample))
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
        copies = copies_to_fill(len(sample))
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
    """Its columns are a sample's rows, over and over. Two copies have every seam."""
    rows = 7000
    sample = random_grids([100], [rows], JUDGE_CELLS)[0]
    data = packed(sample.cells, "<i2")
    copies = copies_to_fill(len(data))
    header = npy_header("<i2", (rows, sample.rows * copies), fortran=True)
    path = write_copies(bench.scratch / "input", data, copies, header)
    return path, answers_of(bench, [Grid(rows, [*sample.cells] * 2)])


Rows = Sequence[tuple[str, Maker, str]]

TEXT_CELLS: Rows = (
    ("text, -1000 to 1000", Text(cells=SIGNED), "≤ 2"),
    ("text, 0 to 65,535", Text(cells=ALL_16_BITS), "≤ 2.5"),
    ("text, all of 32 bits", Text(cells=ALL_32_BITS), "≤ 2.5"),
    ("semicolons", Text(separator=";"), "≤ 1.3"),
    ("`7.0,` as pandas writes floats", Text(spelling="{}.0", separator=","), "≤ 8"),
    ("`numpy.savetxt`'s default", Text(spelling="{:.18e}"), "≤ 8"),
)
SHAPE_CELLS: Rows = (
    ("4×4 text", Text(TINY, TINY), "≤ 2.5"),
    ("text, sides mixed from 4 to 10", Text(MIXED, MIXED), "≤ 2.8"),
    ("500×4 text", Text(LARGE, TINY), "≤ 2.5"),
    ("`int16` stack of 4×4", Stack(side=4), "≤ 4"),
    ("`int16` stack of 10×10", Stack(side=10), "≤ 2"),
)
ARRAY_CELLS: Rows = (
    ("`int16`, -1000 to 1000", Stack(cells=SIGNED), "≤ 1.5"),
    ("`uint16`, whole range", Stack("<u2", cells=ALL_16_BITS), "≤ 2.5"),
    ("`int32`, whole range", Stack("<i4", cells=ALL_32_BITS), "≤ 3"),
    ("one Fortran-order grid", fortran_grid, "≤ 1.5"),
    ("a Fortran-order stack of 500×500", Stack(fortran=True), "≤ 4"),
)
RARE_CELLS: Rows = (
    ("quoted cells", Text(spelling='"{}"', separator=","), ""),
    ("UTF-16 text", Text(utf16=True), ""),
    ("`float64`", Stack("<f8"), ""),
    ("big-endian `int16`", Stack(">i2"), ""),
)


def against_headline(bench: Bench, rows: Rows) -> None:
    headline = bench.yardstick(bench.batch)
    check_agreement(bench.batch_answers, headline)
    for work, make, target in rows:
        path, expected = make(bench)
        runner = bench.solve(path, f"--isa={bench.common_isa}")
        check_agreement(expected, runner)
        figures = bench.watch.ratios_by_byte(runner, headline)
        bench.cells.record(work, "time a byte ÷ the batch's", figures, target)
        path.unlink()


def text_cells(bench: Bench) -> None:
    against_headline(bench, TEXT_CELLS)


def shape_cells(bench: Bench) -> None:
    against_headline(bench, SHAPE_CELLS)


def array_cells(bench: Bench) -> None:
    against_headline(bench, ARRAY_CELLS)


def rare_cells(bench: Bench) -> None:
    against_headline(bench, RARE_CELLS)


def json_lines(bench: Bench) -> None:
    for work, make in ("4×4", Text(TINY, TINY)), ("mixed sides", Text(MIXED, MIXED)):
        path, expected = make(bench)
        records = bench.solve(path, f"--isa={bench.common_isa}", "--format=jsonl")
        plain = bench.yardstick(path)
        check_agreement(expected, records, plain)
        measure = f"time ÷ plain output's, by {bench.yardstick_name}"
        figures = bench.watch.ratios(records, plain)
        target = "≤ 2.5" if bench.release else ""
        bench.measures.record(f"`--format jsonl` on {work}", measure, figures, target)
        path.unlink()


def stack_call(bench: Bench) -> None:
    """A release's library lies beside its tool in a build folder, and in ../lib once installed."""
    folders = [bench.release.parent, bench.release.parent.parent / "lib"] if bench.release else []
    names = "libtetro.so", "libtetro.dylib"
    libraries = [x / name for x in folders for name in names if (x / name).exists()][:1]
    figures = [grids / stack for grids, stack in bench.rounds_of("stack_race", *libraries)]
    owner, target = (bench.yardstick_name, "≥ 10") if libraries else ("this build", "")
    measure = f"speed ÷ `tetro_solve_grids`', by {owner}"
    bench.measures.record("`tetro_solve_stack` on 4×4", measure, figures, target)


def auto_tier(bench: Bench) -> None:
    """Only AVX-512 has a close rival, so only there is every input worth the time."""
    others = [isa for isa in bench.sets if isa != bench.default_isa]
    rows: Rows = [("500×500 text", Text(), ""), ("`int16` stack of 500×500", Stack(), "")]
    if bench.default_isa == "avx512":
        rows = [*rows, *TEXT_CELLS, *SHAPE_CELLS, *ARRAY_CELLS]
    results = []
    for work, make, _ in rows if others else []:
        path, expected = make(bench)
        auto, rival = bench.solve(path, "--isa=auto"), bench.solve(path, f"--isa={others[-1]}")
        check_agreement(expected, auto, rival)
        results.append((work, bench.watch.ratios(auto, rival)))
        path.unlink()
    if results:
        work, figures = max(results, key=lambda result: statistics.median(result[1]))
        work = f"`auto`, at its worst of {len(results)} inputs: {work}"
        measure = f"time ÷ that of the next set, {others[-1]}"
        bench.measures.record(work, measure, figures, "≤ 1.05")


def release(bench: Bench) -> None:
    if bench.release:
        new = bench.solve(bench.batch, f"--isa={bench.common_isa}")
        old = bench.yardstick(bench.batch)
        check_agreement(bench.batch_answers, new, old)
        figures = bench.watch.ratios(new, old, least=11)
        bench.measures.record("the batch", f"time ÷ {bench.yardstick_name}'s", figures, "≤ 0.9")


def labels(bench: Bench) -> None:
    for cols in 4, 2000:
        lines = [
            x for grid in random_grids([50], [cols], JUDGE_CELLS) for x in grid.lines(str, ",")
        ]
        sample = "".join(lines).encode()
        copies = copies_to_fill(2 * len(sample))
        twice = write_copies(bench.scratch / "sample", sample, 2)
        expected = bench.reference(twice, "--layout=bare")
        plain = bench.solve(write_copies(bench.scratch / "plain", sample, copies), "--layout=bare")
        for writer, mark in ("pandas", ""), ("R", '"'):
            names = ["", *(f"V{col + 1}" for col in range(cols))]
            headings = ",".join(mark + name + mark for name in names) + "\n"
            rows = (f"{mark}{n}{mark},{line}" for n, line in enumerate(lines * copies, 1))
            path = write_in_blocks(bench.scratch / writer, [(headings + "".join(rows)).encode()])
            labelled = bench.solve(path, "--layout=bare")
            check_agreement(expected, plain, labelled)
            work = f"{len(lines) * copies:,}×{cols:,}, as {writer} labels it"
            figures = bench.watch.ratios(plain, labelled)
            bench.labels.record(work, "speed ÷ that without labels", figures, "≥ 0.5")
            bench.labels.record(work, "resident MiB", [labelled.peak_mib], "≤ 32")


RACES = (
    text_cells, shape_cells, array_cells, rare_cells, json_lines, stack_call, auto_tier, release,
    labels,
)  # fmt: skip
