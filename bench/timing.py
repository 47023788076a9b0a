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

SECONDS_A_RACE = 1.5
LEAST_FOURS = 5


@dataclass(eq=False)
class Runner:
    """A command, with its measurements. `prepare` is called before each run, and is not timed."""

    command: Sequence[str | Path]
    size: int
    stdin: Path | None = None
    prepare: Callable[[], None] | None = None
    seconds: list[float] = field(default_factory=list, init=False)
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
    timed: Path

    def run(self, runner: Runner) -> float:
        seconds, peak_kib = runner.last_figures(self.timed)
        runner.peak_mib = max(runner.peak_mib, peak_kib / 1024)
        runner.seconds.append(seconds)
        return seconds

    def ratios(self, above: Runner, below: Runner, least: int = LEAST_FOURS) -> list[float]:
        """Of their times, one for each four runs. Quick commands get more than `least`."""
        deadline = time.monotonic() + SECONDS_A_RACE
        ratios: list[float] = []
        while len(ratios) < least or time.monotonic() < deadline:
            first, second, third, fourth = map(self.run, (below, above, above, below))
            ratios.append((second + third) / (first + fourth))
        return ratios

    def ratios_by_byte(self, above: Runner, below: Runner) -> list[float]:
        return [ratio * below.size / above.size for ratio in self.ratios(above, below)]


def check_agreement(expected: Sequence[int], *runners: Runner) -> None:
    for runner in runners:
        if not expected or runner.answers() != list(expected):
            raise SystemExit(f"wrong answers from {' '.join(map(str, runner.command))}")
