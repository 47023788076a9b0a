"""Races that hold the time and memory of refusing bad input within bounds."""

from __future__ import annotations

from pathlib import Path

from harness import Bench
from inputs import size_of, write_copies, write_in_blocks
from timing import Runner

BAD_DATA = 1  # the tool's exit code


def on_64_threads(bench: Bench, path: Path, *options: str) -> Runner:
    """The tests' build of the tool can be told that the machine has 64 CPUs."""
    tool = ["env", "MANY_CPUS=1", str(bench.tetro.with_name("faulty"))]
    return Runner([*tool, "solve", "-k", "-j64", *options, path], size_of(path), exit_code=BAD_DATA)


def memory_of_many_errors(bench: Bench) -> None:
    cases = (
        ("36 MB of bad grids", b"3 3\n1 2 3\n4 x 6\n7 8 9\n", 1_640_000, "rows"),
        ("7.5 MB of one-letter blocks", b"x\n\n", 2_500_000, "blocks"),
    )
    for name, sample, copies, layout in cases:
        path = write_copies(bench.scratch / "input", sample, bench.scaled(copies))
        runner = on_64_threads(bench, path, f"--layout={layout}").in_shell('exec "$@" 2>/dev/null')
        bench.watch.run(runner)
        bench.record(f"`-k -j64` on {name}", "resident MiB", [runner.peak_mib], "≤ 128")


def time_of_awkward_tables(bench: Bench) -> None:
    """Neither table should cost much more than reading it does, which is a few milliseconds."""
    title = b"x" * 100_000 + b"\n" * 400_001 + b"1 2\n3 4\n"
    long_row = b"1," * 2_000_000 + b"1\n"
    cases = (
        ("a title of 100 KB and 400,000 blank lines", title, 0),
        ("a row of too many cells", long_row, BAD_DATA),
    )
    for name, text, exit_code in cases:
        runner = bench.solve(write_in_blocks(bench.scratch / "input", [text]), "--layout=bare")
        runner.exit_code = exit_code
        bench.watch.interleave([runner], 5)
        bench.record(name, "ms", [seconds * 1e3 for seconds in runner.seconds], "≤ 200")


RACES = (memory_of_many_errors, time_of_awkward_tables)
