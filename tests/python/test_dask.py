import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest

import tetro


@pytest.mark.parametrize("recipe", ["files", "stack"])
def test_answers_survive_the_loss_of_a_worker(tmp_path, recipe):
    if not importlib.util.find_spec("distributed") and not os.environ.get("ALL_TOOLS"):
        pytest.skip("needs Dask's distributed")
    command = [sys.executable, Path(__file__).with_name("cluster.py"), recipe, tmp_path]
    settings = {**os.environ, "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    done = subprocess.run(command, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    if recipe == "files":
        records = [record for n in "01" for record in tetro.solve_file(tmp_path / f"{n}.in")]
        assert done.stdout.split() == [str(record.sum) for record in records]
