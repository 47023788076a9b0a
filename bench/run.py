"""Races tetro against its targets, and writes the figures into the documentation."""

from __future__ import annotations

import argparse
import importlib.util
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from chart import bar_chart
from inputs import Inputs
from pages import DOCS, publish, table
from timing import Runner, check_agreement, race, ratios

ROUNDS = 21


class Bench:
    def __init__(self, build: Path, data: Path) -> None:
        self.tetro = build.resolve() / "tetro"
        self.programs = build.resolve() / "bench"
        self.inputs = Inputs(self.tetro, data)
        self.batch = self.inputs.generated(500, 500, 500)
        self.targets: list[list[str]] = []
        self.rivals: list[tuple[str, Runner]] = []
        self.scaling: list[list[str]] = []

    def solve(self, path: Path, *options: str, threads: int = 1, piped: int = 0) -> Runner:
        return Runner([self.tetro, "solve", f"-j{threads}", *options], path, piped=piped)

    def program(self, path: Path, name: str, *arguments: str) -> Runner:
        return Runner([self.programs / name, *arguments], path, reads_stdin=True)

    def race(self, *runners: Runner, rounds: int = ROUNDS) -> None:
        race(self.programs / "timed", rounds, *runners)

    def record(self, work: str, measure: str, figures: Sequence[float], target: str = "") -> None:
        """`target` is like "≤ 1.5", or empty for a figure that is only for information."""
        median = statistics.median(figures)
        low, _, high = statistics.quantiles(figures, n=4) if len(figures) > 1 else [median] * 3
        verdict = ""
        if target:
            bound = float(target[2:])
            met = median <= bound if target.startswith("≤") else median >= bound
            verdict = target if met else f"{target}, **missed**"
        spread = f"{low:.2f}–{high:.2f}" if len(figures) > 1 else ""
        self.targets.append([work, measure, f"{median:.2f}", spread, verdict])
        print(" | ".join(self.targets[-1]), file=sys.stderr)


def large_grids(bench: Bench) -> None:
    one, two = bench.solve(bench.batch), bench.solve(bench.batch, threads=2)
    baseline = bench.program(bench.batch, "baseline")
    cat, count = Runner(["cat"], bench.batch), Runner(["wc", "-l"], bench.batch)
    check_agreement(baseline.answers(), one, two)
    bench.race(cat, one, baseline, two, count)
    work = "500 × (500×500) text"
    bench.record(f"{work}, 1 thread", "speed ÷ baseline's", ratios(baseline, one), "≥ 5")
    bench.record(f"{work}, 1 thread", "time ÷ `cat`'s", ratios(one, cat), "≤ 2.5")
    bench.record(f"{work}, 2 threads", "time ÷ `wc -l`'s", ratios(two, count), "≤ 1")
    bench.record(f"{work}, 2 threads", "resident MiB", [two.peak_mib], "≤ 32")
    bench.rivals += [("tetro, 2 threads", two), ("tetro, 1 thread", one), ("cat", cat)]
    bench.rivals += [("wc -l", count), ("tuned scalar baseline", baseline)]


def slow_rivals(bench: Bench) -> None:
    batch = bench.inputs.generated(500, 500, 50)
    rivals = [
        (f"scanf + {engine}", bench.program(batch, "scanf_solver", engine))
        for engine in ("transform", "dfs")
    ]
    if importlib.util.find_spec("numpy"):
        script = Path(__file__).with_name("numpy_solver.py")
        rivals.append(("NumPy", Runner([sys.executable, script], batch, reads_stdin=True)))
    runners = [runner for _, runner in rivals]
    check_agreement(bench.solve(batch).answers(), *runners)
    bench.race(*runners, rounds=3)
    bench.rivals += rivals


def one_large_grid(bench: Bench) -> None:
    for rows, cols in (250_000, 500), (10_000, 10_000), (64, 1_048_576):
        grid = bench.inputs.generated(rows, cols, 1)
        usual, one, two = bench.solve(bench.batch), bench.solve(grid), bench.solve(grid, threads=2)
        check_agreement(bench.solve(grid, "--isa=scalar").answers(), one, two)
        bench.race(usual, one, two)
        work = f"one {rows:,}×{cols:,} grid"
        if rows > 64:
            bench.record(f"{work}, 2 threads", "speed ÷ 1 thread's", ratios(one, two), "≥ 1.6")
        if cols > 500:
            figures = ratios(one, usual, per_byte=True)
            bench.record(f"{work}, 1 thread", "time a byte ÷ the batch's", figures, "≤ 1.5")


def tiny_grids(bench: Bench) -> None:
    batch = bench.inputs.generated(4, 4, 1_000_000)
    tetro, baseline = bench.solve(batch), bench.program(batch, "baseline")
    check_agreement(baseline.answers(), tetro)
    bench.race(tetro, baseline)
    work = "1,000,000 × (4×4) text, 1 thread"
    bench.record(work, "speed ÷ baseline's", ratios(baseline, tetro), "≥ 5")


def npy(bench: Bench) -> None:
    stack = bench.inputs.generated(500, 500, 500, "--npy")
    tetro, cat = bench.solve(stack), Runner(["cat"], stack)
    check_agreement(bench.solve(bench.batch).answers(), tetro)
    bench.race(tetro, cat)
    work = "500 × (500×500) `int16` `.npy`, 1 thread"
    bench.record(work, "time ÷ `cat`'s", ratios(tetro, cat), "≤ 1.8")


def one_test(bench: Bench) -> None:
    grid = bench.inputs.generated(500, 500, 1)
    tetro, cat = bench.solve(grid, threads=0), Runner(["cat"], grid)
    check_agreement(bench.program(grid, "baseline").answers(), tetro)
    bench.race(tetro, cat, rounds=501)
    bench.record("one 500×500 grid, whole process", "time ÷ `cat`'s", ratios(tetro, cat), "≤ 1.4")


def kernel(bench: Bench) -> None:
    output = subprocess.check_output([bench.programs / "kernel_race"], text=True)
    rounds = [[float(word) for word in line.split()] for line in output.splitlines()]
    measure = "speed ÷ baseline's sums'"
    bench.record("kernel alone, in memory", measure, [r[0] / r[1] for r in rounds], "≥ 2.5")
    bench.record("`tetro_solve_grid` on `int16`", measure, [r[0] / r[2] for r in rounds])


def against_plain(bench: Bench, work: str, runner: Runner, target: str) -> None:
    plain = bench.solve(bench.batch)
    bench.race(plain, runner)
    bench.record(work, "time ÷ the batch's", ratios(runner, plain), target)


def spellings(bench: Bench) -> None:
    batch, respelled = bench.batch, bench.inputs.respelled
    expected = bench.solve(batch).answers()
    for work, runner in (
        ("CRLF with trailing blanks", bench.solve(respelled(batch, "crlf", b"\n", b" \r\n"))),
        ("tabs", bench.solve(respelled(batch, "tabs", b" ", b"\t"))),
        ("commas", bench.solve(respelled(batch, "commas", b" ", b","))),
        ("JSON Lines output", bench.solve(batch, "--format=jsonl")),
    ):
        check_agreement(expected, runner)
        against_plain(bench, work, runner, "≤ 1.3")


def validate(bench: Bench) -> None:
    files = bench.inputs.one_file_a_grid(bench.batch)
    validator, solver = Runner([bench.tetro, "validate"], files), bench.solve(files)
    plain = bench.solve(bench.batch)
    bench.race(solver, validator, plain)
    work = "`validate` on 500 files"
    bench.record(work, "time ÷ `solve`'s on those files", ratios(validator, solver), "≤ 1.3")
    bench.record(work, "time ÷ the batch's", ratios(validator, plain), "≤ 1.3")


def values(bench: Bench) -> None:
    for work, option in (
        ("all cells 1000", "--family=equal"),
        ("cells rising", "--family=rising"),
        ("one-digit cells", "--max=9"),
    ):
        batch = bench.inputs.generated(500, 500, 500, option)
        sums, places = bench.solve(batch), bench.solve(batch, "--format=jsonl")
        check_agreement(bench.program(batch, "baseline").answers(), sums, places)
        against_plain(bench, work, sums, "≤ 1.5")
        against_plain(bench, f"{work}, with the place", places, "≤ 1.5")


def wide_cells(bench: Bench) -> None:
    for work, options in (
        ("cells of -1000 to 1000", ["--min=-1000"]),
        ("nine-digit cells", ["--min=100000000", "--max=999999999"]),
    ):
        batch = bench.inputs.generated(500, 500, 100, *options)
        tetro = bench.solve(batch)
        baseline = bench.program(bench.inputs.generated(500, 500, 100), "baseline")
        check_agreement(bench.solve(batch, "--engine=transform", threads=0).answers(), tetro)
        bench.race(tetro, baseline)
        figures = ratios(baseline, tetro, per_byte=True)
        bench.record(work, "bytes a second ÷ baseline's on 1 to 1000", figures, "≥ 1")


def pipe(bench: Bench) -> None:
    one, two = (bench.solve(bench.batch, threads=threads, piped=1) for threads in (1, 2))
    bench.race(one, two, rounds=11)
    bench.record("the batch from a pipe, 2 threads", "time ÷ 1 thread's", ratios(two, one))


def scaling(bench: Bench) -> None:
    runners = {
        f"{times * 500:,} × (500×500) from a pipe": bench.solve(bench.batch, threads=2, piped=times)
        for times in (1, 10)
    }
    for rows in 50_000, 500_000:
        grid = bench.inputs.generated(rows, 500, 1)
        runners[f"one {rows:,}×500 grid in a file"] = bench.solve(grid, threads=2)
    bench.race(*runners.values(), rounds=5)
    for work, runner in runners.items():
        figures = [runner.size / 1e9, runner.median, runner.median / runner.size * 1e9]
        bench.scaling.append([work, *(f"{x:.3f}" for x in figures), f"{runner.peak_mib:.1f}"])


RACES: Sequence[Callable[[Bench], None]] = (
    large_grids, slow_rivals, one_large_grid, tiny_grids, npy, one_test, kernel, spellings,
    validate, values, wide_cells, pipe, scaling,
)  # fmt: skip


def cpu_name() -> str:
    """Virtual machines often blur the name, so the family and model numbers go with it."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    fields = {key.strip(): value.strip() for key, _, value in (x.partition(":") for x in lines)}
    if "model name" not in fields or "cpu family" not in fields:
        return os.uname().machine
    return f"{fields['model name']} (family {fields['cpu family']}, model {fields['model']})"


def describe_machine(bench: Bench, compiler: str) -> str:
    version = subprocess.check_output([*compiler.split(), "--version"], text=True).splitlines()[0]
    isa = subprocess.check_output([bench.tetro, "--version"], text=True).splitlines()[1]
    return f"{cpu_name()}, {os.cpu_count()} CPUs, {isa}; built by {version}.\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--compiler", default="cc")
    parser.add_argument("--only", nargs="?", help="words from the names of races")
    arguments = parser.parse_args()
    words = arguments.only.split() if arguments.only else [""]
    arguments.data.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=arguments.data) as folder:
        bench = Bench(arguments.build, Path(folder))
        for run_race in RACES:
            if any(word in run_race.__name__ for word in words):
                run_race(bench)

    speeds = [(name, runner.size / runner.median / 1e9) for name, runner in bench.rivals]
    rivals = [
        [name, f"{runner.size / 1e6:.0f}", f"{runner.median * 1e3:.0f}", f"{speed:.3f}"]
        for (name, runner), (_, speed) in zip(bench.rivals, speeds)
    ]
    sections = {
        "machine": describe_machine(bench, arguments.compiler),
        "rivals": table(["program", "MB", "ms", "GB/s"], rivals),
        "targets": table(["work", "measure", "median", "quartiles", "target"], bench.targets),
        "scaling": table(["input", "GB", "s", "s/GB", "resident MiB"], bench.scaling),
    }
    print("\n".join(sections.values()))
    if not arguments.only:
        for name, text in sections.items():
            publish(name, text)
        title = "Text batches of 500×500 grids, from the page cache"
        (DOCS / "throughput.svg").write_text(bar_chart(title, speeds, "GB/s"), encoding="utf-8")


if __name__ == "__main__":
    main()
