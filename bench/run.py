"""Races tetro against its targets, and writes the figures into the documentation."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import headline_races
import input_races
import pipeline_races
from chart import Bar, bar_chart
from harness import Bench
from pages import MANUAL, TARGETS, publish, results_table, table
from timing import WrongAnswers

RACES = (*headline_races.RACES, *input_races.RACES, *pipeline_races.RACES)
MODELLED_CORES = 16, 64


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
    machine = f"{cpu_name()}, {os.cpu_count()} CPUs, {bench.default_isa}"
    kernel = os.uname().release.split("-")[0]
    return f"{bench.version}, built by {version}.\n{machine}; {os.uname().sysname} {kernel}.\n"


def states_table(bench: Bench) -> str:
    rows = [
        [name, *(f"{times[name] * 1e3:,.0f} ms" for times in bench.states.values())]
        for name in headline_races.CONTESTANTS
    ]
    return table(["program", *bench.states], rows)


def inputs_table(bench: Bench) -> str:
    return table(["input", "GB/s"], [[name, f"{x.gb_a_second:.2f}"] for name, x in bench.inputs])


def amdahl_speed_up(serial_share: float, cores: int) -> float:
    return 1 / (serial_share + (1 - serial_share) / cores)


def serial_table(bench: Bench) -> str:
    rows = []
    for work, percent in bench.serial_shares:
        speed_ups = (amdahl_speed_up(percent / 100, cores) for cores in MODELLED_CORES)
        rows.append([work, f"{percent:.1f}%", *(f"{x:.0f}×" for x in speed_ups)])
    return table(["work", "serial share", *(f"model, {n} cores" for n in MODELLED_CORES)], rows)


def rivals_chart(bench: Bench) -> str:
    bars = [Bar(name, run.gb_a_second, name.startswith("tetro")) for name, run in bench.rivals]
    bars.sort(key=lambda bar: -bar.value)
    return bar_chart("Text batches of 500×500 grids, from the page cache", bars, "GB/s")


def write_pages(bench: Bench, machine: str) -> None:
    publish(TARGETS, "results", f"{machine}\n{results_table(bench.results)}")
    publish(MANUAL, "machine", machine)
    publish(MANUAL, "states", states_table(bench))
    publish(MANUAL, "inputs", inputs_table(bench))
    publish(MANUAL, "jobs", table(["work", "time", "resident MiB"], bench.jobs))
    publish(MANUAL, "serial", serial_table(bench))
    MANUAL.with_name("throughput.svg").write_text(rivals_chart(bench), encoding="utf-8")


def run_race(bench: Bench, race: Callable[[Bench], None]) -> None:
    """A race that fails becomes a row that says so, and the others still run."""
    start = time.monotonic()
    bench.scratch.mkdir()
    try:
        race(bench)
    except (subprocess.CalledProcessError, WrongAnswers, OSError) as error:
        print(error, os.fsdecode(getattr(error, "stderr", None) or b""), sep="\n", file=sys.stderr)
        bench.record(race.__name__, "", [])
    shutil.rmtree(bench.scratch)
    print(f"{race.__name__} took {time.monotonic() - start:.0f} s", file=sys.stderr)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--compiler", default="cc")
    parser.add_argument("--release", type=Path, help="an earlier tetro, as the yardstick")
    parser.add_argument("--only", type=str.split, help="words from the names of races")
    parser.add_argument("--quick", action="store_true", help="only try the races, on small data")
    arguments = parser.parse_args()
    names = [race.__name__ for race in RACES]
    for word in arguments.only or []:
        if not any(word in name for name in names):
            parser.error(f"no race has {word!r} in its name; there are {', '.join(names)}")
    if arguments.release:
        arguments.release = arguments.release.resolve()
        if not (arguments.release.is_file() and os.access(arguments.release, os.X_OK)):
            parser.error(f"the release, {arguments.release}, is not a program")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    arguments.data.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=arguments.data) as folder:
        bench = Bench(arguments.build, Path(folder), arguments.release, arguments.quick)
        for race in RACES:
            if any(word in race.__name__ for word in arguments.only or [""]):
                run_race(bench, race)
    machine = describe_machine(bench, arguments.compiler)
    print(f"{machine}\n{results_table(bench.results)}")
    if not (arguments.only or arguments.quick):
        write_pages(bench, machine)
    if not all(result.figures for result in bench.results):
        raise SystemExit("a race failed")


if __name__ == "__main__":
    main()
