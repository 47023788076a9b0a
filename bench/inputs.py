"""The benchmark's input files. Most repeat a few megabytes of random grids, which is quick."""

from __future__ import annotations

import os
import random
import struct
import subprocess
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path

# The size of the writes decides how the system caches a file, and so what reading it costs.
# `tetro gen` writes in blocks, and C's printf a page at a time.
BLOCK, PAGE = 64 << 10, 4 << 10

# An input repeats a sample of this many cells, which is far more than a branch predictor can learn.
SAMPLE_CELLS = 500_000

JUDGE_CELLS = range(1, 1001)
ARRAY_CODES = {"i2": "h", "u2": "H", "i4": "i", "f8": "d"}


@dataclass(frozen=True)
class Grid:
    cols: int
    cells: Sequence[int]

    @property
    def rows(self) -> int:
        return len(self.cells) // self.cols

    def lines(self, spell: Callable[[int], str] = str, separator: str = " ") -> list[str]:
        words = list(map(spell, self.cells))
        starts = range(0, len(words), self.cols)
        return [separator.join(words[start : start + self.cols]) + "\n" for start in starts]

    def text(self, spell: Callable[[int], str] = str, separator: str = " ") -> str:
        return "".join([f"{self.rows} {self.cols}\n", *self.lines(spell, separator)])


def random_grids(rows: Sequence[int], cols: Sequence[int], cells: range) -> list[Grid]:
    """At least SAMPLE_CELLS cells in all. Each grid picks its own sides."""
    source = random.Random(1)
    grids = []
    total = 0
    while total < SAMPLE_CELLS:
        height, width = source.choice(rows), source.choice(cols)
        grids.append(Grid(width, source.choices(cells, k=height * width)))
        total += height * width
    return grids


def rewrite_in_pages(path: Path) -> Path:
    """Copies the file in small writes. The copy is synced, so no disk writes disturb a race."""
    copy = path.with_name(path.name + "-in-pages")
    with path.open("rb") as source, copy.open("wb", buffering=0) as file:
        while page := source.read(PAGE):
            file.write(page)
        os.fsync(file.fileno())
    path.unlink()
    return copy


def drop_from_cache(path: Path) -> None:
    """It is synced first, since the system drops only pages that are on the disk."""
    with path.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def read_back(path: Path) -> Path:
    """Has the system cache the file by reading it from disk, which it does in large pieces."""
    drop_from_cache(path)
    subprocess.run(["cat", path], stdout=subprocess.DEVNULL, check=True)
    return path


def write_in_blocks(path: Path, pieces: Iterable[bytes]) -> Path:
    waiting = bytearray()
    with path.open("wb", buffering=0) as file:
        for piece in pieces:
            waiting += piece
            while len(waiting) >= BLOCK:
                file.write(waiting[:BLOCK])
                del waiting[:BLOCK]
        file.write(waiting)
    return path


def write_text(path: Path, grids: Iterable[Grid]) -> Path:
    return write_in_blocks(path, (grid.text().encode() for grid in grids))


def packed(cells: Iterable[int], descr: str) -> bytes:
    values = array(ARRAY_CODES[descr[1:]], cells)
    if descr.startswith(">"):
        values.byteswap()
    return values.tobytes()


def npy_header(descr: str, shape: tuple[int, ...], fortran: bool = False) -> bytes:
    text = repr({"descr": descr, "fortran_order": fortran, "shape": shape})
    text = text.ljust(128 - len("\x93NUMPY") - 5) + "\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text.encode()


def write_copies(path: Path, sample: bytes, copies: int, header: bytes = b"") -> Path:
    return write_in_blocks(path, chain([header], repeat(sample, copies)))


def texts_of_grids(batch: Path) -> Iterator[bytes]:
    with batch.open("rb") as file:
        for header in file:
            yield header + b"".join(file.readline() for _ in range(int(header.split()[0])))


def write_tests(folder: Path, tests: Iterable[tuple[bytes, int | None]]) -> Path:
    """Each test is an input's text and its answer. An answer of None gets no file."""
    folder.mkdir()
    for number, (text, answer) in enumerate(tests):
        write_in_blocks(folder / f"{number:05}.in", [text])
        if answer is not None:
            (folder / f"{number:05}.ans").write_bytes(b"%d\n" % answer)
    return folder


def size_of(path: Path) -> int:
    """The size of a file, or of all the inputs in a folder."""
    return sum(file.stat().st_size for file in (path.glob("*.in") if path.is_dir() else [path]))
