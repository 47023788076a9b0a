"""Helpers for the tests, among them a plain solver that shares nothing with the library."""

import gc
import os
import random
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager

DRAWINGS = {"I": "####", "O": "##/##", "T": "###/.#.", "S": ".##/##.", "Z": "##./.##"}
DRAWINGS |= {"L": "..#/###", "J": "#../###"}


def rotations(drawing):
    rows = drawing.split("/")
    for _ in range(4):
        yield tuple((r, c) for r, row in enumerate(rows) for c, x in enumerate(row) if x == "#")
        rows = list(zip(*rows[::-1], strict=True))


SHAPES = {cells: piece for piece, drawing in DRAWINGS.items() for cells in rotations(drawing)}


def plain_best(grid):
    """Returns the best placement's sum, piece and cells. Of equal sums, the earliest cells win."""
    rows, cols = len(grid), len(grid[0])
    found = []
    for shape, piece in SHAPES.items():
        for top in range(rows - max(r for r, _ in shape)):
            for left in range(cols - max(c for _, c in shape)):
                cells = tuple((top + r, left + c) for r, c in shape)
                found.append((-sum(int(grid[r][c]) for r, c in cells), cells, piece))
    loss, cells, piece = min(found)
    return -loss, piece, cells


def plain_sum(grid):
    return plain_best(grid)[0]


def fields(placement):
    return placement.sum, placement.piece, placement.cells


def random_grid(seed, rows, cols, least=1, greatest=1000):
    draw = random.Random(seed)
    return [[draw.randint(least, greatest) for _ in range(cols)] for _ in range(rows)]


def as_text(grid):
    lines = [[len(grid), len(grid[0])], *grid]
    return "".join(" ".join(map(str, line)) + "\n" for line in lines).encode()


GRID = random_grid(1, 4, 5)
TEXT = as_text(GRID)
SUM = plain_sum(GRID)


def open_files():
    return len(os.listdir("/proc/self/fd"))


def thread_ids():
    return set(os.listdir("/proc/self/task"))


@contextmanager
def leaves_nothing():
    """Asserts that the block closes every file that it opens, and ends every thread it starts."""
    gc.collect()  # so that no file of an earlier test is closed during the block
    files, threads = open_files(), thread_ids()
    yield
    assert open_files() == files
    # Linux lets pthread_join return a moment before it takes the thread off its list.
    for _ in range(1000):
        if thread_ids() <= threads:
            break
        time.sleep(0.01)
    assert thread_ids() <= threads


def peak_kib():
    with open("/proc/self/status") as status:
        return int(status.read().split("VmHWM:")[1].split()[0])


def run_python(source):
    """Runs the source in a new interpreter, and returns what it printed."""
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", textwrap.dedent(source)],
        cwd=os.path.dirname(__file__),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (0, ""), f"exit {done.returncode}: {done.stderr}"
    return done.stdout
