"""Usage: random_folders.py COUNT    with the tool on the PATH; SEED picks other folders

Builds folders of tests from random mixes of namings, compression, links, missing and wrong answers,
and stray files, and holds verify and verify --update to what each folder was built to be. Nothing
here works out a file's role from its name, and the answers come from a search of its own.
"""

from __future__ import annotations

import bz2
import gzip
import json
import lzma
import math
import os
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

ROOT, OUTSIDE = Path("t"), Path("outside")
COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.compress,
    ".xz": lzma.compress,
    ".bz2": bz2.compress,
}


@dataclass(frozen=True)
class Naming:
    """In each path, {n} is a number and {w} a word, which no other test has."""

    input: str
    answers: str
    made: str = ""  # for a *.in: what --update makes, if `answers` is absent


NAMINGS = [
    Naming("{w}.in", "{w}.ans", made="{w}.ans"),
    Naming("data/{w}.in", "data/{w}.out", made="data/{w}.ans"),
    Naming("data/{n}.in", "data/{n}.sol", made="data/{n}.ans"),
    Naming("split/in/{w}.in", "split/out/{w}.out", made="split/out/{w}.out"),
    Naming("input/input{n}.txt", "output/output{n}.txt"),
    Naming("input{n}.txt", "output{n}.txt"),
    Naming("tile.in.{n}", "tile.out.{n}"),
    Naming("in/{w}.txt", "out/{w}.txt"),
    Naming("{n}/case.inp", "{n}/case.out"),
    Naming("tests/{n}", "tests/{n}.a"),
]


@dataclass(frozen=True)
class State:
    """What an answer file holds, what verify says to that, and what --update does."""

    text: str | None
    status: str
    update: str  # keeps, writes or refuses
    link: bool = False


RIGHT = [
    State("{right}\n", "ok", "keeps"),
    State("Case #1: {right}\r\n", "ok", "keeps"),
    State("# by hand\n{right}\n", "ok", "keeps"),
    State("{right}\n", "ok", "keeps", link=True),
]
ABSENT = State(None, "missing", "writes")
FAILING = [
    ABSENT,
    State("", "missing", "writes"),
    State("{wrong}\n", "mismatch", "writes"),
    State("{right}\n{right}\n", "mismatch", "writes"),
    State("{wrong} # by hand\n", "mismatch", "refuses"),
    State("{right} apples\n", "error", "refuses"),
    State("{wrong}\n", "mismatch", "refuses", link=True),
]

STRAYS = {
    "README": b"How the tests were made\n",
    "input/README.txt": b"One grid in each file\n",
    "in/notes.txt": b"# Notes\n\n1. Small tests come first\n",
    "tests/gen.py": b"print(4, 4)\n",
    "a.out": b"\x7fELF\2\1\1\0",
    "in/.DS_Store": b"\0\0\0\1Bud1",
    "out/.DS_Store": b"\0\0\0\1Bud1",
}
VALIDATORS = ["input_validators/run", "output_validators/run"]


def best_sum(grid: list[list[int]]) -> int:
    """Four cells are joined if three pairs of them are neighbours."""
    cells = [(r, c) for r, row in enumerate(grid) for c in range(len(row))]
    return max(
        sum(grid[r][c] for r, c in piece)
        for piece in combinations(cells, 4)
        if sum(math.dist(a, b) == 1 for a, b in combinations(piece, 2)) >= 3
    )


def put(path: Path, contents: bytes, link_to: Path | None = None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if link_to:
        put(link_to, contents)
        path.symlink_to(link_to.absolute())
    else:
        path.write_bytes(contents)


class Folder:
    def __init__(self) -> None:
        self.statuses: dict[str, str] = {}
        self.refused: set[str] = set()
        self.writes: dict[Path, bytes] = {}
        self.others: list[Path] = []
        self.numbers = iter(random.sample(range(1, 999), 99))
        namings = random.sample(NAMINGS, random.randint(1, 5))
        failure_rate = random.choice([0, 0.1, 0.5])
        for naming in namings:
            for index in range(random.randint(1, 4)):
                state = random.choice(FAILING if random.random() < failure_rate else RIGHT)
                # Only a test with an answer file can show how a series is named.
                self.add_test(naming, RIGHT[0] if index == 0 and state is ABSENT else state)
        for name in random.sample(sorted(STRAYS), random.randint(0, 4)):
            self.add_other(ROOT / name, STRAYS[name])
        if any(naming.made for naming in namings) and random.random() < 0.5:
            for name in VALIDATORS:
                self.add_other(ROOT / name, b'#!/bin/sh\nexec ./check "$@"\n')
        if random.random() < 0.3:
            (ROOT / "loop").symlink_to(".")

    def add_other(self, path: Path, contents: bytes) -> None:
        put(path, contents)
        self.others.append(path)

    def add_input(self, plain: Path, text: bytes, number: int) -> Path:
        suffix = random.choice(sorted(COMPRESSORS))
        packed = Path(f"{plain}{suffix}")
        form = random.choices(["plain", "packed", "both", "link"], [6, 2, 1, 1])[0]
        if form == "packed":
            put(packed, COMPRESSORS[suffix](text))
            return packed
        if form == "both":
            self.add_other(packed, COMPRESSORS[suffix](b"an older version\n"))
        put(plain, text, OUTSIDE / f"grid{number}" if form == "link" else None)
        return plain

    def add_test(self, naming: Naming, state: State) -> None:
        number = next(self.numbers)
        word = "x" + "".join(chr(ord("a") + int(digit)) for digit in str(number))
        plain, answers, made = (
            ROOT / path.format(n=number, w=word)
            for path in (naming.input, naming.answers, naming.made or naming.answers)
        )
        grid = [[random.randint(-9, 99) for _ in range(3)] for _ in range(2)]
        text = "2 3\n" + "".join(" ".join(map(str, row)) + "\n" for row in grid)
        right = best_sum(grid)
        path = self.add_input(plain, text.encode(), number)
        if state.text is not None:
            contents = state.text.format(right=right, wrong=right + 1).encode()
            put(answers, contents, OUTSIDE / f"notes{number}" if state.link else None)
        if naming.made and random.random() < 0.3:
            program = random.choice([b"\x7fELF\2\1\1\0", b"#include <stdio.h>\n"])
            stray = plain.with_suffix(random.choice([".out", ".sol"]))
            if stray != answers:
                self.add_other(stray, program)
        self.statuses[str(path)] = state.status
        if state.update == "refuses":
            self.refused.add(str(path))
        elif state.update == "writes":
            self.writes[made if state is ABSENT else answers] = b"%d\n" % right


def snapshot() -> dict[Path, bytes | str]:
    paths = [Path(top, name) for top, _, names in os.walk(".") for name in names]
    return {path: os.readlink(path) if path.is_symlink() else path.read_bytes() for path in paths}


def verify(expected: dict[str, str], *options: str) -> str:
    """Returns the summary."""
    command = ["tetro", "verify", "--format", "jsonl", *options, str(ROOT)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    records = [(x["file"], x["status"]) for x in map(json.loads, run.stdout.splitlines())]
    assert records == sorted(expected.items()), (set(records) ^ set(expected.items()), run.stderr)
    assert run.returncode == (0 if set(expected.values()) <= {"ok", "updated"} else 1), run.stderr
    return run.stderr.splitlines()[-1]


def check(folder: Folder) -> None:
    before = snapshot()
    summary = verify(folder.statuses)
    others = re.search(r"; (\d+) other files? .* (\S+)$", summary)
    expected = (str(len(folder.others)), min(map(str, folder.others))) if folder.others else None
    assert (others.groups() if others else None) == expected, (summary, folder.others)
    verify({x: "error" if x in folder.refused else "updated" for x in folder.statuses}, "--update")
    assert snapshot() == {**before, **folder.writes}
    verify({x: status if x in folder.refused else "ok" for x, status in folder.statuses.items()})


def main(count: int) -> None:
    first_seed = int(os.environ.get("SEED", "1"))
    kinds: Counter[str] = Counter()
    for seed in range(first_seed, first_seed + count):
        print("SEED", seed, file=sys.stderr)
        random.seed(seed)
        folder = Folder()
        check(folder)
        kinds["refused" if folder.refused else "mended" if folder.writes else "right"] += 1
        shutil.rmtree(ROOT)
        shutil.rmtree(OUTSIDE, ignore_errors=True)
    assert len(kinds) == 3, kinds


if __name__ == "__main__":
    main(int(sys.argv[1]))
