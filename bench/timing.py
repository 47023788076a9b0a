"""Times whole processes as a b b a, so that slow spells and unequal CPUs fall on both alike."""

from __future__ import annotations

import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

# It does some work, and gives the seconds that one piece of it took.
Timer = Callable[[], float]


@dataclass(eq=False)
class Runner:
    """A command, with its measurements. `prepare` is called before each run, and is not timed."""

    command: Sequence[str | Path]
    size: int
    stdin: Path | None = None
    prepare: Callable[[], None] | None = None
    seconds: list[float] = field(default_factory=list, init=False)
    major_faults: list[float] = field(default_factory=list, init=False)
    peak_mib: float = field(default=0, init=False)

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    @property
    def gb_a_second(self) -> float:
        return self.size / self.median / 1e9

    def in_shell(self, script: str, *arguments: Path) -> Runner:
        """The script finds its arguments, and then this command, in "$@"."""
        return replace(self, command=["sh", "-c", script, "sh", *arguments, *self.command])

    def launch(self, prefix: Sequence[Path], stdout: int) -> subprocess.CompletedProcess[bytes]:
        if self.prepare:
            self.prepare()
        command = [*prefix, *self.command]
        with open(self.stdin or os.devnull, "rb") as stdin:
            return subprocess.run(
                command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, check=True
            )

    def last_figures(self, *prefix: Path) -> list[float]:
        """Runs it, and reads the last line of its standard error."""
        report = self.launch(prefix, subprocess.DEVNULL).stderr.splitlines()[-1]
        return [float(word) for word in report.split()]

    def answers(self) -> list[int]:
        output = self.launch([], subprocess.PIPE).stdout
        is_json = output.startswith(b"{")
        return list(map(int, re.findall(rb'"sum":(-?\d+)', output) if is_json else output.split()))


@dataclass(frozen=True)
class Stopwatch:
    """A race has at least `least_fours` sets of four runs, and goes on for `seconds_a_race`."""

    timed: Path
    least_fours: int
    seconds_a_race: float

    def run(self, runner: Runner) -> float:
        seconds, peak_kib, major_faults = runner.last_figures(self.timed)
        runner.seconds.append(seconds)
        runner.major_faults.append(major_faults)
        runner.peak_mib = max(runner.peak_mib, peak_kib / 1024)
        return seconds

    def take_turns(self, runners: Sequence[Runner], rounds: int) -> None:
        """Every other round runs them in reverse."""
        for number in range(rounds):
            for runner in reversed(runners) if number % 2 else runners:
                self.run(runner)

    def timer_ratios(self, above: Timer, below: Timer, effort: float = 1) -> list[float]:
        """One ratio of their times for each four runs. `effort` scales how many there are."""
        deadline = time.monotonic() + self.seconds_a_race * effort
        ratios: list[float] = []
        while len(ratios) < self.least_fours * effort or time.monotonic() < deadline:
            first, second, third, fourth = below(), above(), above(), below()
            ratios.append((second + third) / (first + fourth))
        return ratios

    def ratios(self, above: Runner, below: Runner, effort: float = 1) -> list[float]:
        return self.timer_ratios(lambda: self.run(above), lambda: self.run(below), effort)


class WrongAnswers(Exception):
    pass


def check_agreement(expected: Sequence[int], *runners: Runner) -> None:
    for runner in runners:
        if not expected or runner.answers() != list(expected):
            raise WrongAnswers(f"wrong answers from {' '.join(map(str, runner.command))}")
