"""Copies the figures that `make bench` saved into docs/performance.md and the chart.

Usage: publish.py BUILD
It changes nothing unless this build has finished every race, and no figure is noisy.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

from chart import Bar, bar_chart
from results import Figure, FigureStore, table
from run import RACES

DOCS = Path(__file__).resolve().parent.parent / "docs"

# The widest distance between a figure's quartiles, as a share of its median. Beyond this, the
# figure says more about the machine's other users than about the program.
MAX_SPREAD = 0.2


def load_figures(store: FigureStore) -> list[Figure]:
    figures, problems = [], []
    for race in [*(race.__name__ for race in RACES), "python"]:
        saved = store.load(race)
        if saved is None:
            problems.append(f"{race}: this build has not finished it")
        for figure in saved or []:
            figures.append(figure)
            if figure.spread > MAX_SPREAD:
                problems.append(f"{race}: {figure.name} is noisy, by {figure.spread:.0%}")
    if problems:
        advice = "Nothing was published. Repeat those races with make bench ONLY='NAME...'."
        raise SystemExit("\n".join([*problems, advice]))
    return figures


def short_time(seconds: float) -> str:
    for unit, scale in ("s", 1), ("ms", 1e3):
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def tables_of(figures: Sequence[Figure]) -> dict[str, str]:
    def section(name: str) -> list[Figure]:
        return [figure for figure in figures if figure.section == name]

    states = [
        [cold.name, f"{cold.gb_a_second:.1f}", f"{written.gb_a_second:.1f}"]
        for cold, written in zip(section("not cached"), section("just written"), strict=True)
    ]
    inputs = [[figure.name, f"{figure.gb_a_second:.2f}"] for figure in section("inputs")]
    jobs = [
        [job.name, short_time(job.median), f"{job.peak_mib:.0f}" if job.peak_mib else ""]
        for job in section("jobs")
    ]
    return {
        "states": table(["program", "not cached, GB/s", "just written, GB/s"], states),
        "inputs": table(["input", "GB/s"], inputs),
        "jobs": table(["work", "time", "resident MiB"], jobs),
    }


def chart_of(figures: Sequence[Figure]) -> str:
    bars = [
        Bar(figure.name, figure.gb_a_second, figure.name.startswith("tetro"))
        for figure in figures
        if figure.section == "read back"
    ]
    bars.sort(key=lambda bar: -bar.value)
    return bar_chart("Text batches of 500×500 grids, from the page cache", bars, "GB/s")


def replace_block(page: Path, name: str, text: str) -> None:
    """Replaces what stands between <!-- name --> and <!-- /name --> in the page."""
    start, end = f"<!-- {name} -->\n", f"<!-- /{name} -->\n"
    before, rest = page.read_text(encoding="utf-8").split(start)
    page.write_text(before + start + text + end + rest.split(end)[1], encoding="utf-8")


def main() -> None:
    store = FigureStore(Path(sys.argv[1]))
    figures = load_figures(store)
    blocks = {"machine": store.machine.read_text(encoding="utf-8"), **tables_of(figures)}
    for name, text in blocks.items():
        replace_block(DOCS / "performance.md", name, text)
    (DOCS / "throughput.svg").write_text(chart_of(figures), encoding="utf-8")


if __name__ == "__main__":
    main()
