"""What every race is given: the programs, a folder for inputs, and lists for what it measures."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from inputs import size_of
from results import Figure, Result
from timing import Runner, Stopwatch, check_agreement

NO_SLOWER = "≤ 1.05"


def version_lines(tetro: Path) -> list[str]:
    return subprocess.check_output([tetro, "--version"], text=True).splitlines()


class Bench:
    def __init__(self, build: Path, data: Path, release: Path | None, quick: bool) -> None:
        self.tetro = build.resolve() / "tetro"
        self.programs = build.resolve() / "bench"
        self.release = release
        self.release_name = version_lines(release)[0] if release else ""
        self.quick = quick
        timed = self.programs / "timed"
        self.watch = Stopwatch(timed, 1, 0) if quick else Stopwatch(timed, 5, 1.2)
        self.scratch = data / "scratch"  # emptied after each race
        self.version, picked, usable = version_lines(self.tetro)[:3]
        self.default_isa = picked.split()[-1]
        self.isas = usable.split()[1:]

        self.results: list[Result] = []
        self.figures: list[Figure] = []  # only those of the race that is running

    def scaled(self, count: int) -> int:
        """How many grids, rows or files to make, where a full run makes `count`."""
        return max(count // 25, 1) if self.quick else count

    def record(self, work: str, measure: str, values: Sequence[float], target: str = "") -> None:
        self.results.append(Result(work, measure, values, target))
        print(" | ".join(self.results[-1].columns()), file=sys.stderr)

    def keep_figure(self, section: str, name: str, runner: Runner) -> None:
        self.figures.append(Figure(section, name, runner.seconds, runner.size, runner.peak_mib))

    def by_release(self, runner: Runner) -> Runner:
        """The same command, with the release in place of this build."""
        assert self.release
        command = [self.release if word == self.tetro else word for word in runner.command]
        return replace(runner, command=command)

    def against_release(
        self,
        work: str,
        runner: Runner,
        answers: Sequence[int] | None,
        target: str = NO_SLOWER,
        effort: float = 1,
    ) -> None:
        """Records the runner's time as a ratio to the release's, or in ms if there is no release.
        `answers` is None for commands such as `verify`, whose exit code shows a wrong answer."""
        runners = [runner, self.by_release(runner)] if self.release else [runner]
        if answers is not None:
            check_agreement(answers, *runners)
        if self.release:
            ratios = self.watch.ratios(runner, runners[1], effort)
            self.record(work, f"time ÷ {self.release_name}'s", ratios, target)
        else:
            self.watch.interleave(runners, self.watch.min_ratios)
            self.record(work, "ms", [seconds * 1e3 for seconds in runner.seconds])

    def generated(self, rows: int, cols: int, count: int, *options: str) -> Path:
        path = self.scratch / "".join([f"{count}x{rows}x{cols}", *options])
        if not path.exists():
            shape = [f"--rows={rows}", f"--cols={cols}", f"--count={count}"]
            subprocess.run([self.tetro, "gen", *shape, *options, "-o", path], check=True)
        return path

    def batch(self, *options: str) -> Path:
        """Each race makes its own, since a file that lies idle may drop out of the page cache."""
        return self.generated(500, 500, self.scaled(500), *options)

    @cached_property
    def batch_answers(self) -> list[int]:
        return self.program(self.batch(), "baseline").answers()

    def tool(self, command: str, path: Path, *options: str, threads: int = 1) -> Runner:
        return Runner([self.tetro, command, f"-j{threads}", *options, path], size_of(path))

    def solve(self, path: Path, *options: str, threads: int = 1) -> Runner:
        return self.tool("solve", path, *options, threads=threads)

    def reference(self, path: Path, *options: str) -> list[int]:
        return self.solve(path, "--engine=transform", "--isa=scalar", *options).answers()

    def program(self, path: Path, name: str, *arguments: str) -> Runner:
        return Runner([self.programs / name, *arguments], size_of(path), stdin=path)

    def release_library(self) -> Path | None:
        """The release's shared library lies beside its tool, or in ../lib once installed."""
        folders = [self.release.parent, self.release.parent.parent / "lib"] if self.release else []
        names = "libtetro.so", "libtetro.dylib"
        return next((x / name for x in folders for name in names if (x / name).exists()), None)

    def rounds_of(self, name: str, *arguments: str | Path) -> list[list[float]]:
        """Runs a program that times itself, and returns the seconds on each line that it prints."""
        output = subprocess.check_output([self.programs / name, *arguments], text=True)
        return [[float(word) for word in line.split()] for line in output.splitlines()]
