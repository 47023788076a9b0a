"""The headline batch: in each state of its file, piped, compressed, and against other programs."""

from __future__ import annotations

import importlib.util
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from harness import NO_SLOWER, Bench
from inputs import drop_from_cache, read_back, rewrite_in_pages, size_of
from timing import Runner, check_agreement

ONE, TWO, CAT, WC = "tetro, 1 thread", "tetro, 2 threads", "cat", "wc -l"


def readers_of(bench: Bench, batch: Path) -> dict[str, Runner]:
    return {
        ONE: bench.solve(batch),
        TWO: bench.solve(batch, threads=2),
        CAT: Runner(["cat", batch], size_of(batch)),
        WC: Runner(["wc", "-l", batch], size_of(batch)),
    }


def race_readers(bench: Bench, state: str, runners: dict[str, Runner], cat_target: str) -> None:
    """All the programs run in each round, so their times can be shown side by side."""
    check_agreement(bench.batch_answers, runners[ONE], runners[TWO])
    bench.watch.interleave(list(runners.values()), 2 if bench.quick else 12)
    for name in ONE, TWO:
        for rival in (rival for rival in runners if rival not in (ONE, TWO)):
            pairs = zip(runners[name].seconds, runners[rival].seconds, strict=True)
            ratios = [ours / theirs for ours, theirs in pairs]
            target = cat_target if rival == CAT else ""
            bench.record(f"{state}: {name}", f"time ÷ that of {rival}", ratios, target)
    bench.record(f"{state}: {TWO}", "resident MiB", [runners[TWO].peak_mib], "≤ 32")
    for name, runner in runners.items():
        bench.keep_figure(state, name, runner)


def batch_not_cached(bench: Bench) -> None:
    batch = bench.batch()
    runners = readers_of(bench, batch)
    for runner in runners.values():
        runner.prepare = lambda: drop_from_cache(batch)
    race_readers(bench, "not cached", runners, "≤ 1.35")
    for name in ONE, TWO:
        # Many major faults would mean that the system's read-ahead was defeated.
        bench.record(f"not cached: {name}", "major faults", runners[name].major_faults, "≤ 50")
        bench.against_release(f"not cached: {name}", replace(runners[name]), None, effort=0.6)


def batch_just_written(bench: Bench) -> None:
    batch = rewrite_in_pages(bench.batch())
    runners = readers_of(bench, batch)
    race_readers(bench, "just written", runners, "")
    for name in ONE, TWO:
        bench.against_release(f"just written: {name}", replace(runners[name]), None, effort=4)


def batch_read_back(bench: Bench) -> None:
    batch = read_back(bench.batch())
    runners = readers_of(bench, batch) | {"a tuned solution": bench.program(batch, "baseline")}
    race_readers(bench, "read back", runners, "")
    # Release 1.2.0 lacks the AVX-512 scanner that packs the text before decoding it.
    should_gain = bench.default_isa == "avx512" and bench.release_name == "tetro 1.2.0"
    for name, gain in (ONE, "≤ 0.92"), (TWO, "≤ 0.97"):
        target = gain if should_gain else NO_SLOWER
        bench.against_release(f"read back: {name}", replace(runners[name]), None, target, 4)


def slow_rivals(bench: Bench) -> None:
    batch = bench.generated(500, 500, bench.scaled(5))
    rivals = [
        (f"scanf + {engine}", bench.program(batch, "scanf_solver", engine))
        for engine in ("transform", "dfs")
    ]
    if importlib.util.find_spec("numpy"):
        # It gets more grids, or importing NumPy would be most of its time.
        more = bench.generated(500, 500, bench.scaled(50))
        script = Path(__file__).with_name("numpy_solver.py")
        rivals.append(("NumPy", Runner([sys.executable, script], size_of(more), stdin=more)))
    for _, runner in rivals:
        check_agreement(bench.solve(runner.stdin or batch).answers(), runner)
    bench.watch.interleave([runner for _, runner in rivals], 5)
    for name, runner in rivals:
        bench.keep_figure("read back", name, runner)


def batch_other_ways(bench: Bench) -> None:
    batch, answers = read_back(bench.batch()), bench.batch_answers
    for isa in bench.isas:
        if isa not in ("scalar", bench.default_isa):
            for threads in 1, 2:
                runner = bench.solve(batch, f"--isa={isa}", threads=threads)
                bench.against_release(f"the batch, `--isa {isa} -j{threads}`", runner, answers)
    bench.against_release("the batch, `-j64`", bench.solve(batch, threads=64), answers)
    stack = bench.solve(bench.batch("--npy"), threads=2)
    bench.against_release("the batch as `int16` `.npy`", stack, answers)


def piped(command: list[str | Path], batch: Path, copies: int = 1) -> Runner:
    sources = ' "$batch"' * copies
    script = f'batch=$1 && shift && cat{sources} | "$@"'
    return Runner(command, size_of(batch) * copies).in_shell(script, batch)


def batch_piped(bench: Bench) -> None:
    batch, work = bench.batch(), "the batch, piped from `cat`"
    once, tenfold = (piped([bench.tetro, "solve", "-j2"], batch, copies) for copies in (1, 10))
    bench.against_release(work, once, bench.batch_answers)
    ratios = bench.watch.ratios(once, piped(["wc", "-l"], batch), 0.6)
    bench.record(work, "time ÷ `wc -l`'s", ratios)
    bench.keep_figure("jobs", work, once)
    bench.watch.run(tenfold)
    growth = tenfold.peak_mib / once.peak_mib
    bench.record("ten batches, piped", "resident memory ÷ one batch's", [growth], "≤ 1.25")


def batch_compressed(bench: Bench) -> None:
    batch = bench.batch()
    packed = batch.with_suffix(".zst")
    subprocess.run(["zstd", "-q", "-T0", "--rm", batch, "-o", packed], check=True)
    tetro = bench.solve(packed, threads=2)
    count = Runner([], tetro.size).in_shell('zstd -dc "$1" | wc -l', packed)
    check_agreement(bench.batch_answers, tetro)
    ratios = bench.watch.ratios(tetro, count, 0.6)
    bench.record("the batch as `.zst`", "time ÷ that of `zstd -dc` into `wc -l`", ratios, "≤ 1.1")
    bench.keep_figure("jobs", "the batch as `.zst`", tetro)


def kernel(bench: Bench) -> None:
    rounds, measure = bench.rounds_of("kernel_race"), "speed ÷ baseline's sums'"
    bench.record("the kernel alone, in cache", measure, [r[0] / r[1] for r in rounds], "≥ 2.5")
    bench.record("`tetro_solve_grid` on `int16`, in cache", measure, [r[0] / r[2] for r in rounds])


def arrays_in_memory(bench: Bench) -> None:
    """Each round gives four times: the release's `tetro_solve_grids`, this build's
    `tetro_solve_stack` and `tetro_solve_grids`, and a loop that only reads the cells."""
    library = bench.release_library()
    other = bench.release_name if library else "this build"
    for isa in (isa for isa in ("avx512", "avx2", "neon") if isa in bench.isas):
        shape = str(bench.scaled(600)), "500", "500"
        rounds = bench.rounds_of("stack_race", library or "-", isa, *shape)
        work = f"`int16` grids from main memory, {isa}"
        if library:
            bench.record(work, f"time ÷ {other}'s", [r[2] / r[0] for r in rounds], NO_SLOWER)
        bench.record(work, "speed ÷ that of only reading them", [r[3] / r[2] for r in rounds])
    ratios = [r[0] / r[1] for r in bench.rounds_of("stack_race", library or "-")]
    measure = f"speed ÷ `tetro_solve_grids`', by {other}"
    bench.record("`tetro_solve_stack` on 4×4", measure, ratios)


RACES = (
    batch_not_cached, batch_just_written, batch_read_back, batch_other_ways, batch_piped,
    batch_compressed, slow_rivals, kernel, arrays_in_memory,
)  # fmt: skip
