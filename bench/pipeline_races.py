"""Races on the work of a judging pipeline: folders, stress tests and huge grids."""

from __future__ import annotations

import subprocess
from itertools import cycle, islice
from pathlib import Path

from harness import Bench
from inputs import JUDGE_CELLS, random_grids, texts_of_grids, write_tests, write_text
from timing import Runner, WrongAnswers, check_agreement

LARGE_TESTS, SMALL_TESTS, LONG_FILES, GRIDS_A_LONG_FILE = 300, 3000, 40, 8
LARGE_WORK, SMALL_WORK = f"{LARGE_TESTS} tests of 500×500", f"{SMALL_TESTS:,} small tests"
LONG_WORK = f"{LONG_FILES} files of 8 MB"

# A folder's path, and the answers of all its files.
Folder = tuple[Path, list[int]]


def large_tests(bench: Bench) -> Folder:
    answers = bench.batch_answers[: bench.scaled(LARGE_TESTS)]
    tests = zip(texts_of_grids(bench.batch()), answers)
    return write_tests(bench.scratch / "large", tests), answers


def long_files(bench: Bench) -> Folder:
    count, texts = max(bench.scaled(LONG_FILES), 2), texts_of_grids(bench.batch())
    files = ((b"".join(islice(texts, GRIDS_A_LONG_FILE)), None) for _ in range(count))
    folder = write_tests(bench.scratch / "long", files)
    return folder, bench.batch_answers[: count * GRIDS_A_LONG_FILE]


def small_tests(bench: Bench, count: int = SMALL_TESTS) -> Folder:
    grids = random_grids(range(4, 11), range(4, 11), JUDGE_CELLS)[:SMALL_TESTS]
    sample = write_text(bench.scratch / "sample", grids)
    known = cycle(zip(texts_of_grids(sample), bench.reference(sample)))
    tests = list(islice(known, bench.scaled(count)))
    return write_tests(bench.scratch / f"small-{count}", tests), [answer for _, answer in tests]


def race_folder(bench: Bench, work: str, folder: Folder, *checkers: str) -> None:
    path, answers = folder
    one, two = bench.solve(path), bench.solve(path, threads=2)
    bench.against_release(f"`solve` on {work}", two, answers, effort=2)
    bench.record(f"`solve` on {work}", "speed of `-j2` ÷ `-j1`", bench.watch.ratios(one, two))
    bench.keep_figure("jobs", f"a folder of {work}", two)
    for command in checkers:
        bench.against_release(f"`{command}` on {work}", bench.tool(command, path, threads=2), None)


def folder_of_large_tests(bench: Bench) -> None:
    race_folder(bench, LARGE_WORK, large_tests(bench), "verify", "validate")


def folder_of_long_files(bench: Bench) -> None:
    race_folder(bench, LONG_WORK, long_files(bench))


def folder_of_small_tests(bench: Bench) -> None:
    race_folder(bench, SMALL_WORK, small_tests(bench), "verify", "validate")
    many = bench.tool("verify", small_tests(bench, 10 * SMALL_TESTS)[0], threads=2)
    bench.against_release(f"`verify` on {10 * SMALL_TESTS:,} small tests", many, None, effort=0.6)


def folder_update(bench: Bench) -> None:
    folder, answers = small_tests(bench)

    def remove_answers() -> None:
        for path in folder.glob("*.ans"):
            path.unlink()

    for state, prepare in ("already right", None), ("all missing", remove_answers):
        updater = bench.tool("verify", folder, "--update", threads=2)
        updater.prepare = prepare
        updater.launch([], subprocess.DEVNULL)
        if [int(path.read_bytes()) for path in sorted(folder.glob("*.ans"))] != answers:
            raise WrongAnswers("verify --update wrote wrong answers")
        work = f"`verify --update` on {SMALL_WORK}, answers {state}"
        bench.against_release(work, updater, None, effort=0.6)


def folder_with_partners(bench: Bench) -> None:
    def verifier(files: int) -> Runner:
        folder = bench.scratch / f"partners-{files}"
        for side, text in ("in", b"2 2\n1 2\n3 4\n"), ("out", b"10\n"):
            (folder / side).mkdir(parents=True)
            for number in range(bench.scaled(files) // 2):
                (folder / side / f"{number}.txt").write_bytes(text)
        return bench.tool("verify", folder, threads=2)

    ratios = bench.watch.ratios(verifier(100_000), verifier(10_000), effort=0.6)
    work = "`verify` on 100,000 files in `in/` and `out/`"
    bench.record(work, "time a file ÷ that of 10,000", [x / 10 for x in ratios], "≤ 1.5")


def stress_a_right_solution(bench: Bench) -> None:
    runner = Runner([bench.tetro, "stress", "-q", "--", bench.programs / "baseline"], 0)
    bench.watch.interleave([runner], 5)
    work = "`stress` on the tuned solution"
    bench.record(work, "seconds", runner.seconds, "≤ 5")
    bench.keep_figure("jobs", work, runner)


def one_grid(bench: Bench) -> None:
    for rows, cols in (500, 500), (250_000, 500), (10_000, 10_000), (64, 1_048_576):
        grid = bench.generated(bench.scaled(rows), cols, 1)
        work, runner = f"one {rows:,}×{cols:,} grid", bench.solve(grid, threads=2)
        bench.against_release(work, runner, bench.solve(grid, "--isa=scalar", threads=0).answers())
        bench.keep_figure("jobs", work, runner)
        grid.unlink()


def memory_cap(bench: Bench) -> None:
    grid = bench.generated(bench.scaled(1400), 50_000, 1, "--min=-1000")
    capped = bench.solve(grid, threads=64).in_shell('ulimit -v 262144 && exec "$@"')
    check_agreement(bench.solve(grid, "--isa=scalar", threads=2).answers(), capped)
    bench.watch.interleave([capped], 3)
    work = "one signed 1,400×50,000 grid, `-j64` under `ulimit -v 262144`"
    bench.record(work, "resident MiB", [capped.peak_mib], "≤ 64")


RACES = (
    folder_of_large_tests, folder_of_long_files, folder_of_small_tests, folder_update,
    folder_with_partners, stress_a_right_solution, one_grid, memory_cap,
)  # fmt: skip
