"""What the races measure: results that are held to a target, and figures for the manual."""

from __future__ import annotations

import hashlib
import json
import statistics
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path


def quartiles(values: Sequence[float]) -> tuple[float, float]:
    low, _, high = statistics.quantiles(values, n=4, method="inclusive")
    return low, high


def table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


@dataclass(frozen=True)
class Result:
    """One row of the report. `target` is like "≤ 1.5", or empty. A failed race has no values."""

    work: str
    measure: str
    values: Sequence[float]
    target: str = ""

    @property
    def missed(self) -> bool:
        if not self.target:
            return False
        median, bound = round(statistics.median(self.values), 2), float(self.target[2:])
        return median > bound if self.target.startswith("≤") else median < bound

    def columns(self) -> list[str]:
        median = f"{statistics.median(self.values):.2f}" if self.values else "**failed**"
        spread = "{:.2f}–{:.2f}".format(*quartiles(self.values)) if len(self.values) > 1 else ""
        verdict = f"{self.target}, **missed**" if self.missed else self.target
        return [self.work, self.measure, median, spread, verdict]


def results_table(results: Sequence[Result]) -> str:
    heading = ["work", "measure", "median", "quartiles", "target"]
    return table(heading, [result.columns() for result in results])


@dataclass(frozen=True)
class Figure:
    """The times of some work. `section` names the table or chart of the manual that shows it."""

    section: str
    name: str
    seconds: Sequence[float]
    size: int = 0
    peak_mib: float = 0

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    @property
    def gb_a_second(self) -> float:
        return self.size / self.median / 1e9

    @property
    def spread(self) -> float:
        """The distance between the quartiles, as a share of the median."""
        low, high = quartiles(self.seconds)
        return (high - low) / self.median


class FigureStore:
    """Keeps each race's figures under the build folder, so that one race can be repeated alone."""

    def __init__(self, build: Path) -> None:
        # The folder is named after the tool's bytes, so figures of two builds are never mixed.
        digest = hashlib.sha256((build / "tetro").read_bytes()).hexdigest()[:16]
        self.folder = build / "bench" / f"figures-{digest}"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.machine = self.folder / "machine.txt"

    def save(self, race: str, figures: Sequence[Figure]) -> None:
        text = json.dumps([asdict(figure) for figure in figures])
        (self.folder / f"{race}.json").write_text(text, encoding="utf-8")

    def load(self, race: str) -> list[Figure] | None:
        """None if this build has not finished the race."""
        path = self.folder / f"{race}.json"
        if not path.exists():
            return None
        return [Figure(**fields) for fields in json.loads(path.read_text(encoding="utf-8"))]
