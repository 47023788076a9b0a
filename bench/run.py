"""Races tetro against its targets, and writes the figures into the documentation."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cell_races
import headline_races
import pipeline_races
from chart import Bar, bar_chart
from harness import Bench, Result, Table
from pages import DOCS, publish, table

RACES = (*headline_races.RACES, *cell_races.RACES, *pipeline_races.RACES)
COLUMNS = ["median", "quartiles", "target"]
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
    machine = f"{cpu_name()}, {os.cpu_count()} CPUs, instruction set: {bench.default_isa}"
    return f"{machine}; built by {version}.\n"


def results_table(results: Table) -> str:
    rows = [[result.work, result.measure, *result.columns()] for result in results]
    return table(["work", "measure", *COLUMNS], rows)


def rivals_table(bench: Bench) -> str:
    rows = [
        [name, f"{run.size / 1e6:.0f}", f"{run.median * 1e3:.0f}", f"{run.gb_a_second:.3f}"]
        for name, run in bench.rivals
    ]
    return table(["program", "MB", "ms", "GB/s"], rows)


def scaling_table(bench: Bench) -> str:
    rows = []
    for work, run in bench.scaling:
        figures = run.size / 1e9, run.median, 1 / run.gb_a_second
        rows.append([work, *(f"{x:.3f}" for x in figures), f"{run.peak_mib:.1f}"])
    return table(["input", "GB", "s", "s/GB", "resident MiB"], rows)


def cells_table(bench: Bench) -> str:
    yardstick = f"The yardstick is {bench.yardstick_name} on the batch, with {bench.common_isa}."
    rows = [[result.work, *result.columns()] for result in bench.cells]
    return f"{yardstick}\n\n{table(['input', *COLUMNS], rows)}"


def amdahl_speed_up(serial_share: float, cores: int) -> float:
    return 1 / (serial_share + (1 - serial_share) / cores)


def serial_table(bench: Bench) -> str:
    heading = ["work", "serial share, %", *COLUMNS[1:]]
    heading += [f"modelled speed-up, {cores} cores" for cores in MODELLED_CORES]
    rows = []
    for result in bench.serial:
        speed_ups = (amdahl_speed_up(result.median / 100, cores) for cores in MODELLED_CORES)
        rows.append([result.work, *result.columns(), *(f"{x:.1f}" for x in speed_ups)])
    return table(heading, rows)


def rivals_chart(bench: Bench) -> str:
    bars = [Bar(name, run.gb_a_second, name.startswith("tetro")) for name, run in bench.rivals]
    bars.sort(key=lambda bar: -bar.value)
    title = "Text batches of 500×500 grids, from the page cache"
    return bar_chart(title, bars, " GB/s", bars[0].value)


def cells_chart(results: list[Result], yardstick: str) -> str:
    bars = [Bar(x.work.replace("`", ""), x.median, bool(x.target), x.bound) for x in results]
    title = f"Time a byte, where {yardstick} on the batch is 1 (shorter is better)"
    # One slow row with no target would otherwise squash all the rest.
    longest = max(max(bar.value, bar.tick) for bar in bars if bar.tick)
    return bar_chart(title, bars, "×", longest, "A tick is the target. Grey bars have none.")


def run_races(bench: Bench, words: list[str]) -> None:
    for race in RACES:
        if any(word in race.__name__ for word in words):
            start = time.monotonic()
            bench.scratch.mkdir()
            race(bench)
            shutil.rmtree(bench.scratch)
            print(f"{race.__name__} took {time.monotonic() - start:.0f} s", file=sys.stderr)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--compiler", default="cc")
    parser.add_argument("--release", type=Path, help="an earlier tetro, as the yardstick")
    parser.add_argument("--only", type=str.split, help="words from the names of races")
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
        bench = Bench(arguments.build, Path(folder), arguments.release)
        print(f"the yardstick is {bench.yardstick_name}", file=sys.stderr)
        try:
            run_races(bench, arguments.only or [""])
        except subprocess.CalledProcessError as error:
            raise SystemExit(f"{error}\n{os.fsdecode(error.stderr or b'')}") from error

    sections = [
        ("machine", True, describe_machine(bench, arguments.compiler)),
        ("rivals", bench.rivals, rivals_table(bench)),
        ("targets", bench.targets, results_table(bench.targets)),
        ("cells", bench.cells, cells_table(bench)),
        ("measures", bench.measures, results_table(bench.measures)),
        ("labels", bench.labels, results_table(bench.labels)),
        ("pipelines", bench.pipelines, results_table(bench.pipelines)),
        ("serial", bench.serial, serial_table(bench)),
        ("scaling", bench.scaling, scaling_table(bench)),
    ]
    print("\n".join(text for _, measured, text in sections if measured))
    if not arguments.only:
        for name, measured, text in sections:
            publish(name, text if measured else "")
        (DOCS / "throughput.svg").write_text(rivals_chart(bench), encoding="utf-8")
        chart = cells_chart(bench.cells, bench.yardstick_name)
        (DOCS / "cells.svg").write_text(chart, encoding="utf-8")


if __name__ == "__main__":
    main()
