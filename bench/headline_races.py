"""The judge's cells: against other programs, and in other sizes, spellings and orders."""

from __future__ import annotations

import importlib.util
import sys
from pathlib import Path

from harness import Bench
from inputs import size_of, write_in_blocks
from timing import Runner, check_agreement


def cat(path: Path) -> Runner:
    return Runner(["cat", path], size_of(path))


def large_grids(bench: Bench) -> None:
    batch, ratios, record = bench.batch, bench.watch.ratios, bench.targets.record
    one, two = bench.solve(batch), bench.solve(batch, threads=2)
    baseline = bench.program(batch, "baseline")
    copy, count = cat(batch), Runner(["wc", "-l", batch], size_of(batch))
    check_agreement(bench.batch_answers, one, two)
    record("the batch, 1 thread", "speed ÷ baseline's", ratios(baseline, one), "≥ 5")
    record("the batch, 1 thread", "time ÷ `cat`'s", ratios(one, copy), "≤ 2.5")
    record("the batch, 2 threads", "time ÷ `wc -l`'s", ratios(two, count), "≤ 1")
    record("the batch, 2 threads", "resident MiB", [two.peak_mib], "≤ 32")
    bench.rivals += [("tetro, 2 threads", two), ("tetro, 1 thread", one), ("cat", copy)]
    bench.rivals += [("wc -l", count), ("tuned scalar baseline", baseline)]


def slow_rivals(bench: Bench) -> None:
    batch = bench.generated(500, 500, 10)
    rivals = [
        (f"scanf + {engine}", bench.program(batch, "scanf_solver", engine))
        for engine in ("transform", "dfs")
    ]
    if importlib.util.find_spec("numpy"):
        # More grids, or importing NumPy would be most of its time.
        more = bench.generated(500, 500, 50)
        script = Path(__file__).with_name("numpy_solver.py")
        rivals.append(("NumPy", Runner([sys.executable, script], size_of(more), stdin=more)))
    for _, runner in rivals:
        check_agreement(bench.solve(runner.stdin or batch).answers(), runner)
        for _ in range(3):
            bench.watch.run(runner)
    bench.rivals += rivals


def one_large_grid(bench: Bench) -> None:
    for rows, cols in (250_000, 500), (10_000, 10_000), (64, 1_048_576):
        grid = bench.generated(rows, cols, 1)
        one, two = bench.solve(grid), bench.solve(grid, threads=2)
        check_agreement(bench.solve(grid, "--isa=scalar", threads=0).answers(), one, two)
        work = f"one {rows:,}×{cols:,} grid"
        if rows > 64:
            figures = bench.watch.ratios(one, two)
            bench.targets.record(f"{work}, 2 threads", "speed ÷ 1 thread's", figures, "≥ 1.6")
        if cols > 500:
            figures = bench.watch.ratios_by_byte(one, bench.solve(bench.batch))
            bench.targets.record(f"{work}, 1 thread", "time a byte ÷ the batch's", figures, "≤ 1.5")
        grid.unlink()


def tiny_grids(bench: Bench) -> None:
    batch = bench.generated(4, 4, 1_000_000)
    tetro, baseline = bench.solve(batch), bench.program(batch, "baseline")
    check_agreement(baseline.answers(), tetro)
    figures = bench.watch.ratios(baseline, tetro)
    bench.targets.record("1,000,000 × (4×4) text, 1 thread", "speed ÷ baseline's", figures, "≥ 5")


def npy(bench: Bench) -> None:
    stack = bench.generated(500, 500, 500, "--npy")
    tetro = bench.solve(stack)
    check_agreement(bench.batch_answers, tetro)
    figures = bench.watch.ratios(tetro, cat(stack))
    bench.targets.record("the batch as `int16` `.npy`", "time ÷ `cat`'s", figures, "≤ 1.8")


def one_test(bench: Bench) -> None:
    grid = bench.generated(500, 500, 1)
    tetro = bench.solve(grid, threads=0)
    check_agreement(bench.program(grid, "baseline").answers(), tetro)
    figures = bench.watch.ratios(tetro, cat(grid))
    bench.targets.record("one 500×500 grid, whole process", "time ÷ `cat`'s", figures, "≤ 1.4")


def kernel(bench: Bench) -> None:
    rounds, record = bench.rounds_of("kernel_race"), bench.targets.record
    measure = "speed ÷ baseline's sums'"
    record("kernel alone, in memory", measure, [r[0] / r[1] for r in rounds], "≥ 2.5")
    record("`tetro_solve_grid` on `int16`", measure, [r[0] / r[2] for r in rounds])


def against_plain(bench: Bench, plain: Path, work: str, runner: Runner, target: str) -> None:
    figures = bench.watch.ratios(runner, bench.solve(plain))
    bench.targets.record(work, "time ÷ that of as many plain grids", figures, target)


def spellings(bench: Bench) -> None:
    plain = bench.generated(500, 500, 100)
    text, expected = plain.read_bytes(), bench.program(plain, "baseline").answers()
    for work, old, new in (
        ("CRLF with trailing blanks", b"\n", b" \r\n"),
        ("tabs", b" ", b"\t"),
        ("commas", b" ", b","),
    ):
        runner = bench.solve(write_in_blocks(bench.scratch / work, [text.replace(old, new)]))
        check_agreement(expected, runner)
        against_plain(bench, plain, work, runner, "≤ 1.3")
    places = bench.solve(plain, "--format=jsonl")
    check_agreement(expected, places)
    against_plain(bench, plain, "JSON Lines output", places, "≤ 1.3")


def values(bench: Bench) -> None:
    plain = bench.generated(500, 500, 100)
    for work, option in (
        ("all cells 1000", "--family=equal"),
        ("cells rising", "--family=rising"),
        ("one-digit cells", "--max=9"),
    ):
        batch = bench.generated(500, 500, 100, option)
        sums, places = bench.solve(batch), bench.solve(batch, "--format=jsonl")
        check_agreement(bench.program(batch, "baseline").answers(), sums, places)
        against_plain(bench, plain, work, sums, "≤ 1.5")
        against_plain(bench, plain, f"{work}, with the place", places, "≤ 1.5")


RACES = (
    large_grids, slow_rivals, one_large_grid, tiny_grids, npy, one_test, kernel, spellings, values,
)  # fmt: skip
