"""The benchmark's input files. Each is made when first wanted."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# The size of the writes decides how the system caches a file, and so what mapping it costs.
# All inputs are written alike, and afresh: a file that is read back from disk is cached otherwise.
BLOCK = 64 << 10


@dataclass(frozen=True)
class Inputs:
    tetro: Path
    folder: Path

    def generated(self, rows: int, cols: int, count: int, *options: str) -> Path:
        name = "".join([f"{count}x{rows}x{cols}", *options]).replace("--", "_")
        path = self.folder / f"{name}.dat"
        if not path.exists():
            shape = [f"--rows={rows}", f"--cols={cols}", f"--count={count}"]
            subprocess.run([self.tetro, "gen", *shape, *options, "-o", path], check=True)
        return path

    def respelled(self, source: Path, name: str, old: bytes, new: bytes) -> Path:
        path = source.with_suffix(f".{name}")
        if not path.exists():
            write_in_blocks(path, source.read_bytes().replace(old, new))
        return path

    def one_file_a_grid(self, source: Path) -> Path:
        folder = source.with_suffix(".files")
        if not folder.exists():
            folder.mkdir()
            for number, grid in enumerate(grids_of(source)):
                write_in_blocks(folder / f"{number:04}.in", grid)
        return folder


def write_in_blocks(path: Path, data: bytes) -> None:
    with path.open("wb", buffering=0) as file:
        for start in range(0, len(data), BLOCK):
            file.write(data[start : start + BLOCK])


def grids_of(batch: Path) -> Iterator[bytes]:
    with batch.open("rb") as file:
        for header in file:
            yield header + b"".join(file.readline() for _ in range(int(header.split()[0])))
