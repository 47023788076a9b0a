"""Solves files, or a chunked stack of grids, on a Dask cluster. Results come in input order.

Usage: python3 on_dask.py SCHEDULER_ADDRESS FILE...
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

from distributed import Client

import tetro


def solve_files(client: Client, paths: Sequence[str]) -> list[list[tetro.Record]]:
    """The records of each file. Every worker must see the files at these paths."""
    # Not pure: a path that was solved before may now hold other grids.
    futures = client.map(lambda path: list(tetro.solve_file(path)), paths, pure=False)
    return list(client.gather(futures))


def solve_chunks(grids: Any) -> Any:
    """The sums of a 3-D Dask array, as a Dask array."""
    # A piece may lie across any cut through a grid, so chunks must hold whole grids.
    whole_grids = grids.rechunk({1: -1, 2: -1})
    return whole_grids.map_blocks(tetro.solve_stack, drop_axis=(1, 2), dtype="int64")


if __name__ == "__main__":
    with Client(sys.argv[1]) as cluster:
        for records in solve_files(cluster, sys.argv[2:]):
            print(*(record.sum for record in records), sep="\n")
