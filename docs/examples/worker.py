"""Holds one tetro open, and exchanges grid for answer over its pipes."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Sequence
from typing import Any


class Worker:
    """Use it in a `with` block. After a grid that tetro refuses, start a new one."""

    def __init__(self) -> None:
        command = ["tetro", "solve", "--format", "jsonl"]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True)

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *exception: object) -> None:
        if self.process.returncode is None:
            self.process.communicate()

    def solve(self, grid: Sequence[Sequence[int]]) -> Any:
        assert self.process.stdin and self.process.stdout
        # An empty row would be a blank line, which tetro skips; both sides would then wait.
        if not grid or not all(grid):
            raise ValueError("the grid or one of its rows is empty")
        rows = [" ".join(f"{cell:d}" for cell in row) for row in grid]
        try:
            print(len(grid), len(grid[0]), file=self.process.stdin)
            print(*rows, sep="\n", file=self.process.stdin, flush=True)
            record = self.process.stdout.readline()
        except BrokenPipeError:
            record = ""
        if not record:
            raise ValueError(self.process.communicate()[1].strip())
        return json.loads(record)


if __name__ == "__main__":
    with Worker() as worker:
        for cells in [[1, 2, 3, 4]], [[-1, -2], [-3, -4]]:
            answer = worker.solve(cells)
            print(answer["sum"], answer["piece"])
