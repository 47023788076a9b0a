"""Dask arrays as input, and the recipes of docs/examples/on_dask.py."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tetro


def needs(module):
    return __import__(module) if os.environ.get("ALL_TOOLS") else pytest.importorskip(module)


def test_a_dask_array_keeps_its_mask():
    needs("dask.array")
    import dask.array as da

    plain = da.from_array(np.array([[1, 2, 3], [4, 5, 999]]), chunks=(1, 2))
    masked = da.ma.masked_equal(plain, 999)
    partly = da.concatenate([plain[:1], masked[1:]])
    cells = [list(row) for row in masked]
    for grid in masked, partly, list(masked), cells, masked[da.from_array(np.ones(2, bool))]:
        with pytest.raises(tetro.DataError, match="row 2, cell 3 is masked"):
            tetro.solve(grid)
    for stack in da.stack([plain, masked]), [plain, masked]:
        with pytest.raises(tetro.DataError, match="grid 2: row 2, cell 3 is masked"):
            tetro.solve_stack(stack)
    assert tetro.solve(plain) == tetro.solve(da.ma.masked_equal(plain, 0)) == 1011
    assert tetro.solve(da.ma.filled(masked, 0)) == 14


@pytest.mark.parametrize("recipe", ["files", "stack"])
def test_answers_survive_the_loss_of_a_worker(tmp_path, recipe):
    needs("distributed")
    command = [sys.executable, Path(__file__).with_name("cluster.py"), recipe, tmp_path]
    settings = {**os.environ, "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    done = subprocess.run(command, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    if recipe == "files":
        records = [record for n in "01" for record in tetro.solve_file(tmp_path / f"{n}.in")]
        assert done.stdout.split() == [str(record.sum) for record in records]
