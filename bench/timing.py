"""Times whole processes, interleaved, so that a slow spell of the machine falls on all alike."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(eq=False)
class Runner:
    """A command, with its measurements. `piped` is how many times `cat` sends it the input."""

    command: Sequence[str | Path]
    input: Path
    reads_stdin: bool = False
    piped: int = 0
    seconds: list[float] = field(default_factory=list)
    peak_mib: float = 0
    size: int = field(init=False)

    def __post_init__(self) -> None:
        files = self.input.iterdir() if self.input.is_dir() else [self.input]
        self.size = sum(file.stat().st_size for file in files) * max(self.piped, 1)

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def launch(self, prefix: Sequence[Path], stdout: int) -> subprocess.CompletedProcess[bytes]:
        command = [*prefix, *self.command]
        if self.piped:
            feed: list[str | Path] = ["cat", *[self.input] * self.piped]
            with subprocess.Popen(feed, stdout=subprocess.PIPE) as cat:
                return subprocess.run(
                    command, stdin=cat.stdout, stdout=stdout, stderr=subprocess.PIPE, check=True
                )
        with open(self.input if self.reads_stdin else os.devnull, "rb") as stdin:
            command += [] if self.reads_stdin else [self.input]
            return subprocess.run(
                command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, check=True
            )

    def answers(self) -> list[int]:
        lines = self.launch([], subprocess.PIPE).stdout.splitlines()
        return [json.loads(line)["sum"] if line.startswith(b"{") else int(line) for line in lines]


def race(timed: Path, rounds: int, *runners: Runner) -> None:
    """The first round only warms the cache. Every other round runs backwards."""
    for round_number in range(rounds + 1):
        for runner in runners[:: -1 if round_number % 2 else 1]:
            report = runner.launch([timed], subprocess.DEVNULL).stderr.splitlines()[-1]
            seconds, peak_kib = report.split()
            runner.peak_mib = max(runner.peak_mib, int(peak_kib) / 1024)
            if round_number > 0:
                runner.seconds.append(float(seconds))


def ratios(above: Runner, below: Runner, per_byte: bool = False) -> list[float]:
    """Of their times, round by round."""
    scale = below.size / above.size if per_byte else 1
    return [a / b * scale for a, b in zip(above.seconds, below.seconds)]


def check_agreement(expected: Sequence[int], *runners: Runner) -> None:
    for runner in runners:
        if runner.answers() != list(expected):
            raise SystemExit(f"wrong answers from {runner.command} on {runner.input}")
