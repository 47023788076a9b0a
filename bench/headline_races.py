"""The headline batch: in each state of its file, piped, compressed, and against other programs."""

from __future__ import annotations

import importlib.util
import subprocess
import sys
from pathlib import Path

from harness import Bench
from inputs import drop_from_cache, rewrite_in_pages, size_of
from timing import Runner, check_agreement

CONTESTANTS = "tetro, 1 thread", "tetro, 2 threads", "cat", "wc -l", "baseline"
ONE, TWO, CAT, WC, BASELINE = CONTESTANTS


def cat(path: Path) -> Runner:
    return Runner(["cat", path], size_of(path))


def contestants(bench: Bench, batch: Path) -> dict[str, Runner]:
    return {
        ONE: bench.solve(batch),
        TWO: bench.solve(batch, threads=2),
        CAT: cat(batch),
        WC: Runner(["wc", "-l", batch], size_of(batch)),
        BASELINE: bench.program(batch, "baseline"),
    }


def batch_not_cached(bench: Bench) -> None:
    """A virtual disk is throttled at times, so these figures are each program's best."""
    batch = bench.batch()
    runners = contestants(bench, batch)
    if bench.release:
        runners |= {f"release, {name}": bench.by_release(runners[name]) for name in (ONE, TWO)}
    for runner in runners.values():
        runner.prepare = lambda: drop_from_cache(batch)
    check_agreement(bench.batch_answers, runners[ONE], runners[TWO])
    rounds = 1 if bench.quick else 7
    bench.watch.take_turns([runners[name] for name in runners if name != BASELINE], rounds)
    bench.watch.take_turns([runners[BASELINE]], min(rounds, 3))
    best = {name: min(runner.seconds) for name, runner in runners.items()}
    for name in ONE, TWO:
        work = f"not cached: {name}"
        bench.record(work, "best time ÷ `cat`'s", [best[name] / best[CAT]], "≤ 1.35")
        bench.record(work, "major faults", runners[name].major_faults, "≤ 50")
        bench.record(work, "best time ÷ `wc -l`'s", [best[name] / best[WC]])
        bench.record(work, "best speed ÷ baseline's", [best[BASELINE] / best[name]])
        if bench.release:
            measure = f"best time ÷ {bench.release_name}'s"
            bench.record(work, measure, [best[name] / best[f"release, {name}"]])
    bench.states["not cached"] = best


def race_cached(bench: Bench, state: str, batch: Path, *targets: str) -> dict[str, Runner]:
    """The targets are for one thread and for two, against the release."""
    runners = contestants(bench, batch)
    for name, target in zip((ONE, TWO), targets):
        bench.against_release(f"{state}: {name}", runners[name], bench.batch_answers, target, 1.5)
    # Times that are set side by side must come from the same spell.
    runners = contestants(bench, batch)
    rounds = 2 if bench.quick else 12
    bench.watch.take_turns([runners[name] for name in (ONE, TWO, CAT, WC)], rounds)
    bench.watch.take_turns([runners[BASELINE]], 2)
    for name in ONE, TWO:
        work, times = f"{state}: {name}", runners[name].seconds
        for rival in CAT, WC:
            figures = [ours / theirs for ours, theirs in zip(times, runners[rival].seconds)]
            bench.record(work, f"time ÷ `{rival}`'s", figures)
        figures = [runners[BASELINE].median / seconds for seconds in times]
        bench.record(work, "speed ÷ baseline's", figures, "≥ 5")
    bench.record(f"{state}: {TWO}", "resident MiB", [runners[TWO].peak_mib], "≤ 32")
    bench.states[state] = {name: runner.median for name, runner in runners.items()}
    return runners


def batch_just_written(bench: Bench) -> None:
    race_cached(bench, "just written", rewrite_in_pages(bench.batch()), "≤ 0.85", "≤ 0.85")


def batch_read_back(bench: Bench) -> None:
    batch = bench.batch()
    drop_from_cache(batch)
    cat(batch).launch([], subprocess.DEVNULL)
    bench.rivals += race_cached(bench, "read back", batch, "≤ 1.0", "≤ 0.92").items()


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
    bench.watch.take_turns([runner for _, runner in rivals], 2)
    bench.rivals += rivals


def batch_other_ways(bench: Bench) -> None:
    batch, answers = bench.batch(), bench.batch_answers
    for isa in bench.sets:
        if isa not in ("scalar", bench.default_isa):
            runner = bench.solve(batch, f"--isa={isa}", threads=2)
            bench.against_release(f"the batch, `--isa {isa}`", runner, answers)
    bench.against_release("the batch, `-j64`", bench.solve(batch, threads=64), answers)
    stack = bench.solve(bench.batch("--npy"), threads=2)
    bench.against_release("the batch as `int16` `.npy`", stack, answers)
    bench.record_job("the batch as `int16` `.npy`", stack)


def piped(command: list[str | Path], batch: Path, copies: int = 1) -> Runner:
    sources = ' "$batch"' * copies
    script = f'batch=$1 && shift && cat{sources} | "$@"'
    return Runner(command, size_of(batch) * copies).in_shell(script, batch)


def batch_piped(bench: Bench) -> None:
    batch, work = bench.batch(), "the batch, piped from `cat`"
    once, tenfold = (piped([bench.tetro, "solve", "-j2"], batch, copies) for copies in (1, 10))
    bench.against_release(work, once, bench.batch_answers)
    figures = bench.watch.ratios(once, piped(["wc", "-l"], batch), 0.6)
    bench.record(work, "time ÷ `wc -l`'s", figures)
    bench.record_job(work, once)
    bench.watch.run(tenfold)
    growth = tenfold.peak_mib / once.peak_mib
    bench.record("ten batches, piped", "resident memory ÷ one batch's", [growth], "≤ 1.25")
    bench.record_job("ten batches, piped", tenfold)


def batch_compressed(bench: Bench) -> None:
    batch = bench.batch()
    packed = batch.with_suffix(".zst")
    subprocess.run(["zstd", "-q", "-T0", "--rm", batch, "-o", packed], check=True)
    tetro = bench.solve(packed, threads=2)
    count = Runner([], tetro.size).in_shell('zstd -dc "$1" | wc -l', packed)
    check_agreement(bench.batch_answers, tetro)
    figures = bench.watch.ratios(tetro, count, 0.6)
    bench.record("the batch as `.zst`", "time ÷ that of `zstd -dc` into `wc -l`", figures, "≤ 1.1")
    bench.record_job("the batch as `.zst`", tetro)


def kernel(bench: Bench) -> None:
    rounds, measure = bench.rounds_of("kernel_race"), "speed ÷ baseline's sums'"
    bench.record("the kernel alone, in cache", measure, [r[0] / r[1] for r in rounds], "≥ 2.5")
    bench.record("`tetro_solve_grid` on `int16`, in cache", measure, [r[0] / r[2] for r in rounds])


def arrays_in_memory(bench: Bench) -> None:
    """A round has the seconds of the yardstick's `tetro_solve_grids`, of this build's
    `tetro_solve_stack` and `tetro_solve_grids`, and of only reading the cells."""
    library = bench.release_library()
    yardstick = bench.release_name if library else "this build"
    targets = {"avx512": "≥ 1.5", "avx2": "≥ 1.0", "neon": ""}
    for isa in (isa for isa in targets if isa in bench.sets):
        shape = str(bench.scaled(600)), "500", "500"
        rounds = bench.rounds_of("stack_race", library or "-", isa, *shape)
        work = f"`int16` grids from main memory, {isa}"
        if library:
            figures = [r[0] / r[2] for r in rounds]
            bench.record(work, f"speed ÷ {yardstick}'s", figures, targets[isa])
        bench.record(work, "speed ÷ that of only reading them", [r[3] / r[2] for r in rounds])
    figures = [r[0] / r[1] for r in bench.rounds_of("stack_race", library or "-")]
    measure = f"speed ÷ `tetro_solve_grids`', by {yardstick}"
    bench.record("`tetro_solve_stack` on 4×4", measure, figures)


RACES = (
    batch_not_cached, batch_just_written, batch_read_back, batch_other_ways, batch_piped,
    batch_compressed, slow_rivals, kernel, arrays_in_memory,
)  # fmt: skip
