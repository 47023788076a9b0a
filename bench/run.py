"""Runs the races of `make bench`, and saves their report and figures under the build folder."""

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

import bad_input_races
import headline_races
import input_races
import judge_races
import pipeline_races
from harness import Bench
from results import FigureStore, results_table
from timing import WrongAnswers

RACES = (
    *headline_races.RACES,
    *input_races.RACES,
    *pipeline_races.RACES,
    *judge_races.RACES,
    *bad_input_races.RACES,
)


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


def run_race(bench: Bench, race: Callable[[Bench], None], store: FigureStore) -> None:
    """A race that fails becomes a row that says so, and the others still run."""
    start = time.monotonic()
    bench.scratch.mkdir()
    bench.figures.clear()
    try:
        race(bench)
        if not bench.quick:
            store.save(race.__name__, bench.figures)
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
    parser.add_argument("--release", type=Path, help="an earlier tetro, to compare with")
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
    store = FigureStore(arguments.build)
    with tempfile.TemporaryDirectory(dir=arguments.data) as folder:
        bench = Bench(arguments.build, Path(folder), arguments.release, arguments.quick)
        for race in RACES:
            if any(word in race.__name__ for word in arguments.only or [""]):
                run_race(bench, race, store)
    machine = describe_machine(bench, arguments.compiler)
    store.machine.write_text(machine, encoding="utf-8")
    report = f"{machine}\n{results_table(bench.results)}"
    (arguments.build / "bench" / "report.md").write_text(report, encoding="utf-8")
    print(report)
    if not all(result.values for result in bench.results):
        raise SystemExit("a race failed")


if __name__ == "__main__":
    main()
