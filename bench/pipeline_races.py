"""Work at a pipeline's scale: folders of tests, surplus threads, pipes and a cap on memory."""

from __future__ import annotations

import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path

from harness import Bench
from inputs import JUDGE_CELLS, random_grids, size_of, texts_of_grids, write_tests, write_text
from timing import Runner, check_agreement

LARGE_TESTS, SMALL_TESTS = 300, 3000
LARGE_WORK, SMALL_WORK = f"{LARGE_TESTS} tests of 500×500", f"{SMALL_TESTS:,} small tests"


def large_tests(bench: Bench) -> tuple[Path, list[int]]:
    answers = bench.batch_answers[:LARGE_TESTS]
    return write_tests(bench.scratch / "large", zip(texts_of_grids(bench.batch), answers)), answers


def small_tests(bench: Bench, count: int) -> tuple[Path, list[int]]:
    grids = random_grids(range(4, 11), range(4, 11), JUDGE_CELLS)[:SMALL_TESTS]
    sample = write_text(bench.scratch / "sample", grids)
    tests = list(islice(cycle(zip(texts_of_grids(sample), bench.reference(sample))), count))
    return write_tests(bench.scratch / f"small-{count}", tests), [answer for _, answer in tests]


def race_folder(bench: Bench, work: str, folder: Path, targets: dict[str, str]) -> None:
    """`verify` and `validate` check themselves: a failed test is an exit code that ends the run."""
    for command, target in targets.items():
        one, two = (bench.tool(command, folder, threads=threads) for threads in (1, 2))
        patterns = ["*.in", "*.ans"] if command == "verify" else ["*.in"]
        cat = Runner(["cat", *sorted(x for name in patterns for x in folder.glob(name))], one.size)
        row = f"`{command}` on {work}"
        bench.pipelines.record(row, "speed of `-j2` ÷ `-j1`", bench.watch.ratios(one, two), target)
        bench.pipelines.record(row, "time of `-j1` ÷ `cat`'s", bench.watch.ratios(one, cat))


def large_folder(bench: Bench) -> None:
    folder, answers = large_tests(bench)
    check_agreement(answers, bench.solve(folder), bench.solve(folder, threads=2))
    race_folder(bench, LARGE_WORK, folder, dict.fromkeys(["solve", "verify", "validate"], "≥ 1.6"))


def small_folder(bench: Bench) -> None:
    folder, answers = small_tests(bench, SMALL_TESTS)
    check_agreement(answers, bench.solve(folder), bench.solve(folder, threads=2))
    race_folder(bench, SMALL_WORK, folder, {"solve": "", "verify": "≥ 1.4", "validate": ""})


def update(bench: Bench) -> None:
    folder, answers = small_tests(bench, SMALL_TESTS)

    def remove_answers() -> None:
        for path in folder.glob("*.ans"):
            path.unlink()

    for state, prepare in ("already right", None), ("all missing", remove_answers):
        updater = bench.tool("verify", folder, "--update", threads=2)
        updater.prepare = prepare
        bench.watch.run(updater)
        if [int(path.read_bytes()) for path in sorted(folder.glob("*.ans"))] != answers:
            raise SystemExit("verify --update wrote wrong answers")
        figures = bench.watch.ratios(updater, bench.tool("verify", folder, threads=2), least=3)
        work = f"`verify --update` on {SMALL_WORK}, answers {state}"
        bench.pipelines.record(work, "time ÷ `verify`'s", figures, "≤ 10")


def many_files(bench: Bench) -> None:
    few, many = (
        bench.tool("verify", small_tests(bench, count)[0], threads=2)
        for count in (SMALL_TESTS, 10 * SMALL_TESTS)
    )
    work = f"`verify` on {10 * SMALL_TESTS:,} small tests"
    bench.pipelines.record(work, f"time ÷ that on {SMALL_TESTS:,}", bench.watch.ratios(many, few))
    growth = (many.peak_mib - few.peak_mib) * 2**20 / (9 * SMALL_TESTS)
    bench.pipelines.record(work, "resident bytes for each added test", [growth])


def surplus_threads(bench: Bench) -> None:
    many, two = (bench.solve(bench.batch, threads=threads) for threads in (64, 2))
    check_agreement(bench.batch_answers, many, two)
    figures = bench.watch.ratios(many, two)
    bench.pipelines.record("the batch", "time of `-j64` ÷ `-j2`", figures, "≤ 1.3")


def piped(command: list[str | Path], batch: Path, copies: int = 1) -> Runner:
    sources = ' "$batch"' * copies
    script = f'batch=$1 && shift && cat{sources} | "$@"'
    return Runner(command, size_of(batch) * copies).in_shell(script, batch)


def pipe(bench: Bench) -> None:
    tetro = piped([bench.tetro, "solve", "-j2"], bench.batch)
    check_agreement(bench.batch_answers, tetro)
    figures = bench.watch.ratios(tetro, piped(["wc", "-l"], bench.batch))
    bench.pipelines.record("the batch, piped from `cat`", "time ÷ `wc -l`'s", figures, "≤ 0.7")


def memory_cap(bench: Bench) -> None:
    grid = bench.generated(1400, 50_000, 1, "--min=-1000")
    capped = bench.solve(grid, threads=64).in_shell('ulimit -v 262144 && exec "$@"')
    expected = bench.solve(grid, "--isa=scalar", threads=2).answers()
    try:
        check_agreement(expected, capped)
        for _ in range(3):
            bench.watch.run(capped)
        figures = [capped.peak_mib]
    except subprocess.CalledProcessError as error:
        sys.stderr.buffer.write(error.stderr)
        figures = []
    work = "one signed 1,400×50,000 grid, `-j64` under `ulimit -v 262144`"
    bench.pipelines.record(work, "resident MiB", figures, "≤ 64")


def serial_share(bench: Bench) -> None:
    program = bench.programs / "serial_share"
    if not program.exists():
        print("serial_share was not built, so its race is skipped", file=sys.stderr)
        return
    tiny = bench.generated(4, 4, 1_000_000)
    for work, path, answers, target in (
        ("the batch", bench.batch, bench.batch_answers, "≤ 3"),
        ("1,000,000 × (4×4) text", tiny, bench.program(tiny, "baseline").answers(), ""),
        (LARGE_WORK, *large_tests(bench), ""),
        (SMALL_WORK, *small_tests(bench, SMALL_TESTS), ""),
    ):
        runner = Runner([program, "solve", "-j2", path], size_of(path))
        check_agreement(answers, runner)
        runs = [runner.last_figures() for _ in range(9)]
        shares = [100 * serial / whole for serial, whole in runs]
        bench.serial.record(work, "serial share, %", shares, target)


def scaling(bench: Bench) -> None:
    def measure(work: str, runner: Runner, expected: list[int]) -> None:
        check_agreement(expected, runner)
        for _ in range(3):
            bench.watch.run(runner)
        bench.scaling.append((work, runner))

    for copies in 1, 10:
        runner = piped([bench.tetro, "solve", "-j2"], bench.batch, copies)
        measure(f"{copies * 500:,} × (500×500) from a pipe", runner, bench.batch_answers * copies)
    for rows in 50_000, 500_000:
        grid = bench.generated(rows, 500, 1)
        expected = bench.solve(grid, "--isa=scalar", threads=0).answers()
        measure(f"one {rows:,}×500 grid in a file", bench.solve(grid, threads=2), expected)


RACES = (
    large_folder, small_folder, update, many_files, surplus_threads, pipe, memory_cap, serial_share,
    scaling,
)  # fmt: skip
