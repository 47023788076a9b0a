"""Has NumPy write test files into the current folder.

good/ gets arrays of every type and order, whose answers go in "expected". bad/ gets arrays that
must be refused. text/ gets one grid in several spellings, whose answer goes in "expected-of-text".
"""

import itertools
from pathlib import Path

import numpy as np


def best_sum(grid: np.ndarray) -> int:
    """Grows every piece a cell at a time, so it shares no list of shapes with the library."""
    cells = {(r, c): int(grid[r, c]) for r, c in np.ndindex(grid.shape)}
    pieces = {frozenset([cell]) for cell in cells}
    for _ in range(3):
        pieces = {
            piece | {near}
            for piece in pieces
            for r, c in piece
            for near in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))
            if near in cells and near not in piece
        }
    return max(sum(cells[cell] for cell in piece) for piece in pieces)


def main() -> None:
    random = np.random.default_rng(14500)
    for folder in "good", "bad", "text":
        Path(folder).mkdir()
    types = [f"{order}{kind}{size}" for order in "<>" for kind in "iu" for size in (1, 2, 4, 8)]
    forms = itertools.product(types, "CF", [(4, 7), (3, 5, 4)], [(1, 0), (2, 0), (3, 0)])
    with open("expected", "w") as expected:
        for number, (dtype, order, shape, version) in enumerate(forms):
            least, greatest = (
                max(np.iinfo(dtype).min, -(2**31)),
                min(np.iinfo(dtype).max, 2**31 - 1),
            )
            array = random.integers(least, greatest, shape, endpoint=True).astype(dtype, order)
            with open(f"good/{number:03}.npy", "wb") as file:
                np.lib.format.write_array(file, array, version)
            for grid in array.reshape(-1, *shape[-2:]):
                print(best_sum(grid), file=expected)
        for dtype in "<f4", ">f4", "<f8", ">f8", "?":
            array = random.integers(-2, 3, (5, 6)).astype(dtype)
            np.save(f"good/{(number := number + 1):03}.npy", array)
            print(best_sum(array), file=expected)

    ones = np.ones((4, 4), np.int64)
    refused = [ones.astype(dtype) for dtype in ("f2", complex, str, object, "i4,i4", "m8[s]")]
    refused += [ones / 2, ones * np.nan, ones * 2.0**31]
    refused += [ones << 31, (ones << 31).astype("u4"), -(ones << 31) - 1]
    refused += [ones[0], ones[0, 0], ones[:1, :3], ones[:0], ones.reshape(1, 1, 4, 4)]
    for number, array in enumerate(refused):
        np.save(f"bad/{number}.npy", array)
    np.savez("bad/archive.npz", ones)

    grid = random.integers(-99999, 99999, (6, 9))
    np.savetxt("text/floats", grid)
    np.savetxt("text/commas", grid, "%d", ",", header="some cells")
    np.savetxt("text/aligned", grid, "%8d")
    Path("expected-of-text").write_text(f"{best_sum(grid)}\n")


main()
