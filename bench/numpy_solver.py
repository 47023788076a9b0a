"""A NumPy solution, for comparison: parses standard input, then adds shifted views of each grid."""

from __future__ import annotations

import sys

import numpy as np

PICTURES = ["####", "## ##", "### .#.", ".## ##.", "..# ###"]


def orientations() -> set[tuple[tuple[int, int], ...]]:
    found = set()
    for picture in PICTURES:
        piece = np.array([[mark == "#" for mark in row] for row in picture.split()])
        for side in (piece, piece.T):
            for rotations in range(4):
                found.add(
                    tuple((int(r), int(c)) for r, c in np.argwhere(np.rot90(side, rotations)))
                )
    return found


def main() -> None:
    shapes = orientations()
    numbers = np.fromstring(sys.stdin.read(), dtype=np.int16, sep=" ")
    while numbers.size:
        rows, cols = int(numbers[0]), int(numbers[1])
        grid = np.pad(numbers[2 : 2 + rows * cols].reshape(rows, cols), (0, 3))
        numbers = numbers[2 + rows * cols :]
        sums = (sum(grid[r : r + rows, c : c + cols] for r, c in shape) for shape in shapes)
        print(max(int(np.max(placements)) for placements in sums))


if __name__ == "__main__":
    main()
