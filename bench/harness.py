"""What every race has: the programs, a folder for inputs, and the tables for its figures."""

from __future__ import annotations

import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from inputs import size_of
from timing import Runner, Stopwatch


@dataclass(frozen=True)
class Result:
    """`target` is like "≤ 1.5", or empty for a figure that is only for information."""

    work: str
    measure: str
    figures: Sequence[float]
    target: str = ""

    @property
    def median(self) -> float:
        return statistics.median(self.figures)

    @property
    def bound(self) -> float | None:
        return float(self.target[2:]) if self.target else None

    @property
    def missed(self) -> bool:
        if self.bound is None:
            return False
        if not self.figures:
            return True
        median = round(self.median, 2)
        return median > self.bound if self.target.startswith("≤") else median < self.bound

    def columns(self) -> list[str]:
        """The median, the quartiles and the target."""
        spread = ""
        if len(self.figures) > 1:
            low, _, high = statistics.quantiles(self.figures, n=4, method="inclusive")
            spread = f"{low:.2f}–{high:.2f}"
        verdict = f"{self.target}, **missed**" if self.missed else self.target
        return [f"{self.median:.2f}" if self.figures else "failed", spread, verdict]


class Table(list[Result]):
    def record(self, work: str, measure: str, figures: Sequence[float], target: str = "") -> None:
        self.append(Result(work, measure, figures, target))
        print(" | ".join([work, measure, *self[-1].columns()]), file=sys.stderr)


def version_lines(tetro: Path) -> list[str]:
    return subprocess.check_output([tetro, "--version"], text=True).splitlines()


def instruction_sets(tetro: Path) -> list[str]:
    return version_lines(tetro)[2].split()[1:]


class Bench:
    def __init__(self, build: Path, data: Path, release: Path | None) -> None:
        self.tetro = build.resolve() / "tetro"
        self.programs = build.resolve() / "bench"
        self.release = release
        self.watch = Stopwatch(self.programs / "timed")
        self.data = data
        self.scratch = data / "scratch"  # emptied after each race
        self.version, picked = version_lines(self.tetro)[:2]
        self.default_isa = picked.split()[-1]
        self.sets = instruction_sets(self.tetro)
        # AVX2 where there is a choice, so that figures from x86 machines can be set side by side.
        self.common_isa = "avx2" if "avx2" in self.sets else self.default_isa

        self.targets, self.cells, self.measures = Table(), Table(), Table()
        self.pipelines, self.labels, self.serial = Table(), Table(), Table()
        self.rivals: list[tuple[str, Runner]] = []
        self.scaling: list[tuple[str, Runner]] = []

    def generated(self, rows: int, cols: int, count: int, *options: str) -> Path:
        path = self.scratch / "".join([f"{count}x{rows}x{cols}", *options])
        shape = [f"--rows={rows}", f"--cols={cols}", f"--count={count}"]
        subprocess.run([self.tetro, "gen", *shape, *options, "-o", path], check=True)
        return path

    @cached_property
    def batch(self) -> Path:
        return self.generated(500, 500, 500).rename(self.data / "batch")

    @cached_property
    def batch_answers(self) -> list[int]:
        return self.program(self.batch, "baseline").answers()

    def tool(self, command: str, path: Path, *options: str, threads: int = 1) -> Runner:
        return Runner([self.tetro, command, f"-j{threads}", *options, path], size_of(path))

    def solve(self, path: Path, *options: str, threads: int = 1) -> Runner:
        return self.tool("solve", path, *options, threads=threads)

    def yardstick(self, path: Path) -> Runner:
        """The release's plain output if there is a release, or else this build's."""
        tetro = self.release or self.tetro
        return Runner([tetro, "solve", "-j1", f"--isa={self.common_isa}", path], size_of(path))

    @property
    def yardstick_name(self) -> str:
        return version_lines(self.release)[0] if self.release else "this build"

    def reference(self, path: Path, *options: str) -> list[int]:
        return self.solve(path, "--engine=transform", "--isa=scalar", *options).answers()

    def program(self, path: Path, name: str, *arguments: str) -> Runner:
        return Runner([self.programs / name, *arguments], size_of(path), stdin=path)

    def rounds_of(self, name: str, *arguments: Path) -> list[list[float]]:
        """From a program that times itself, and prints a line of seconds for each round."""
        output = subprocess.check_output([self.programs / name, *arguments], text=True)
        return [[float(word) for word in line.split()] for line in output.splitlines()]
