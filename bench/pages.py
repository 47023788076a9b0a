"""Results beside their targets, tables in Markdown, and their places in the documentation."""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MANUAL = ROOT / "docs" / "performance.md"
TARGETS = ROOT / "bench" / "README.md"


@dataclass(frozen=True)
class Result:
    """`target` is like "≤ 1.5", or empty. A race that failed has no figures."""

    work: str
    measure: str
    figures: Sequence[float]
    target: str = ""

    @property
    def missed(self) -> bool:
        if not self.target:
            return False
        median, bound = round(statistics.median(self.figures), 2), float(self.target[2:])
        return median > bound if self.target.startswith("≤") else median < bound

    def columns(self) -> list[str]:
        median = f"{statistics.median(self.figures):.2f}" if self.figures else "**failed**"
        spread = ""
        if len(self.figures) > 1:
            low, _, high = statistics.quantiles(self.figures, n=4, method="inclusive")
            spread = f"{low:.2f}–{high:.2f}"
        verdict = f"{self.target}, **missed**" if self.missed else self.target
        return [self.work, self.measure, median, spread, verdict]


def table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


def results_table(results: Sequence[Result]) -> str:
    heading = ["work", "measure", "median", "quartiles", "target"]
    return table(heading, [result.columns() for result in results])


def short_time(seconds: float) -> str:
    return f"{seconds * 1e3:.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.1f} µs"


def publish(page: Path, name: str, text: str) -> None:
    """Replaces what stands between <!-- name --> and <!-- /name --> in the page."""
    start, end = f"<!-- {name} -->\n", f"<!-- /{name} -->\n"
    before, rest = page.read_text(encoding="utf-8").split(start)
    page.write_text(before + start + text + end + rest.split(end)[1], encoding="utf-8")
