"""Runs the races of the Python package, and saves their report and figures."""

from __future__ import annotations

import argparse
import ctypes
import platform
import subprocess
import tempfile
import time
import timeit
from pathlib import Path
from typing import Any

import numpy as np
from inputs import rewrite_in_pages
from results import Figure, FigureStore, Result, results_table
from timing import Runner, Timer

import tetro

Outcome = tuple[Result, Figure]


def timer(statement: str, repeats: int, **names: object) -> Timer:
    """timeit compiles the statement into its loop, so no call of ours is timed with it."""
    loop = timeit.Timer(statement, globals={"tetro": tetro, **names})
    return lambda: loop.timeit(repeats) / repeats


def race(work: str, measure: str, target: str, ours: Timer, theirs: Timer, rounds: int) -> Outcome:
    """Each round runs a b b a, so that a drift in the machine's speed falls on both alike."""
    times = []
    for _ in range(rounds + 1):
        first, second, third, fourth = ours(), theirs(), theirs(), ours()
        times.append(((first + fourth) / 2, (second + third) / 2))
    del times[0]  # it only warmed the caches
    result = Result(work, measure, [a / b for a, b in times], target)
    return result, Figure("jobs", f"Python: {work}", [a for a, _ in times])


def random_cells(*shape: int) -> Any:
    return np.random.default_rng(14500).integers(1, 1000, shape, np.int16, endpoint=True)


def require_equal(ours: object, theirs: object) -> None:
    if ours != theirs:
        raise SystemExit("the Python package gave a wrong answer")


def sums_by_tool(tool: Path, folder: Path, cells: Any) -> list[int]:
    path = folder / "cells.npy"
    np.save(path, cells)
    return Runner([tool, "solve", "--engine=transform", path], cells.nbytes).answers()


def stack_of_tiny_grids(tool: Path, folder: Path) -> Outcome:
    grids = random_cells(1_000_000, 4, 4)
    require_equal(tetro.solve_stack(grids).tolist(), sums_by_tool(tool, folder, grids))
    ours = timer("tetro.solve_stack(grids)", 1, grids=grids)
    numpy = timer("grids.sum(axis=(1, 2))", 1, grids=grids)
    work = "`solve_stack` on 1,000,000 grids of 4×4 `int16`"
    return race(work, "time ÷ NumPy's `sum(axis=(1, 2))`", "≤ 1.0", ours, numpy, 21)


class Grid(ctypes.Structure):
    """Room for a tetro_grid, which the library itself fills in."""

    _fields_ = [("words", ctypes.c_uint64 * 6)]


def large_grid(build: Path) -> Outcome:
    """One tetro_solve_grids on many views of the grid is a C loop, with none of ctypes' cost."""
    grid, repeats, tetro_int16 = random_cells(500, 500), 100, 3
    library = ctypes.CDLL(str(build / "libtetro.so"))
    library.tetro_dense_grid.restype = Grid
    sides = map(ctypes.c_uint64, grid.shape)
    view = library.tetro_dense_grid(ctypes.c_void_p(grid.ctypes.data), tetro_int16, *sides)
    results = np.zeros((repeats, 6), np.int64)  # a tetro_result each, with the sum first
    solver = ctypes.c_void_p()
    library.tetro_solver_new(None, ctypes.byref(solver))
    views = (Grid * repeats)(*[view] * repeats)
    arguments = solver, views, ctypes.c_size_t(repeats), ctypes.c_void_p(results.ctypes.data)
    all_in_c = timer("solve(*arguments)", 1, solve=library.tetro_solve_grids, arguments=arguments)

    ours = timer("tetro.solve(grid)", repeats, grid=grid)
    work, measure = "`solve` on 500×500 `int16`", "time ÷ the C call's"
    row = race(work, measure, "≤ 1.1", ours, lambda: all_in_c() / repeats, 201)
    library.tetro_solver_free(solver)
    require_equal([tetro.solve(grid)] * repeats, results[:, 0].tolist())
    return row


def tiny_grid(tool: Path, folder: Path) -> Outcome:
    grid = random_cells(4, 4)
    require_equal([tetro.solve(grid)], sums_by_tool(tool, folder, grid))
    ours, numpy = timer("tetro.solve(grid)", 5000, grid=grid), timer("grid.sum()", 5000, grid=grid)
    return race("`solve` on 4×4 `int16`", "time ÷ NumPy's `sum()`", "≤ 1.0", ours, numpy, 51)


def headline_batch(tool: Path, folder: Path) -> Outcome:
    batch = folder / "batch"
    subprocess.check_call([tool, "gen", "--rows=500", "--cols=500", "--count=500", "-o", batch])
    batch = rewrite_in_pages(batch)
    runner = Runner([tool, "solve", "-j2", batch], batch.stat().st_size)
    require_equal([record.sum for record in tetro.solve_file(batch, threads=2)], runner.answers())

    def by_tool() -> float:
        start = time.perf_counter()
        runner.launch([], subprocess.DEVNULL)
        return time.perf_counter() - start

    ours = timer("list(tetro.solve_file(batch, threads=2))", 1, batch=batch)
    work = "`solve_file` on the batch, just written, 2 threads"
    return race(work, "time ÷ the tool's", "≤ 1.3", ours, by_tool, 9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--data", type=Path, required=True)
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    tool, store = build / "tetro", FigureStore(build)
    arguments.data.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=arguments.data) as name:
        folder = Path(name)
        outcomes = [
            stack_of_tiny_grids(tool, folder),
            large_grid(build),
            tiny_grid(tool, folder),
            headline_batch(tool, folder),
        ]
    versions = f"Python {platform.python_version()}, NumPy {np.__version__}"
    text = f"{versions}.\n\n{results_table([result for result, _ in outcomes])}"
    print(text)
    (build / "bench" / "report-python.md").write_text(text, encoding="utf-8")
    store.save("python", [figure for _, figure in outcomes])


if __name__ == "__main__":
    main()
