"""Times two processes in the order a b b a, so that a drift in speed affects both alike."""

from __future__ import annotations

import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

# A function that does some work and returns the seconds that it took.
Timer = Callable[[], float]


@dataclass(eq=False)
class Runner:
    """A command, with its measurements. `prepare` is called before each run, and is not timed."""

    command: Sequence[str | Path]
    size: int
    stdin: Path | None = None
    prepare: Callable[[], None] | None = None
    exit_code: int = 0
    seconds: list[float] = field(default_factory=list, init=False)
    major_faults: list[float] = field(default_factory=list, init=False)
    peak_mib: float = field(default=0, init=False)

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def in_shell(self, script: str, *arguments: Path) -> Runner:
        """Wraps the command in a shell script, whose "$@" is `arguments` and then the command."""
        return replace(self, command=["sh", "-c", script, "sh", *arguments, *self.command])

    def launch(self, prefix: Sequence[Path], stdout: int) -> subprocess.CompletedProcess[bytes]:
        if self.prepare:
            self.prepare()
        command = [*prefix, *self.command]
        with open(self.stdin or os.devnull, "rb") as stdin:
            run = subprocess.run(
                command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, check=False
            )
        if run.returncode != self.exit_code:
            raise subprocess.CalledProcessError(run.returncode, command, stderr=run.stderr[-2000:])
        return run

    def answers(self) -> list[int]:
        output = self.launch([], subprocess.PIPE).stdout
        is_json = output.startswith(b"{")
        return list(map(int, re.findall(rb'"sum":(-?\d+)', output) if is_json else output.split()))


@dataclass(frozen=True)
class Stopwatch:
    """A race takes at least `min_ratios` ratios, and lasts at least `min_seconds`."""

    timed: Path
    min_ratios: int
    min_seconds: float

    def run(self, runner: Runner) -> float:
        report = runner.launch([self.timed], subprocess.DEVNULL).stderr.splitlines()[-1]
        seconds, peak_kib, major_faults = map(float, report.split())
        runner.seconds.append(seconds)
        runner.major_faults.append(major_faults)
        runner.peak_mib = max(runner.peak_mib, peak_kib / 1024)
        return seconds

    def interleave(self, runners: Sequence[Runner], rounds: int) -> None:
        """Runs each runner once in a round. Every other round takes them in reverse order."""
        for number in range(rounds):
            for runner in reversed(runners) if number % 2 else runners:
                self.run(runner)

    def timer_ratios(self, above: Timer, below: Timer, effort: float = 1) -> list[float]:
        """Gives the time of `above` ÷ that of `below` for each four runs. `effort` multiplies the
        length of the race."""
        deadline = time.monotonic() + self.min_seconds * effort
        ratios: list[float] = []
        while len(ratios) < self.min_ratios * effort or time.monotonic() < deadline:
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
