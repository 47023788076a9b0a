"""tetro.solve_file: the kinds of file that it takes, its layouts, and its errors."""

import dataclasses
import gzip
import io
import itertools
import json
import os
import pickle
import re
import subprocess
import tempfile
import threading

import numpy as np
import pytest
from support import GRID, SUM, TEXT, as_text, fields, leaves_nothing, plain_best, random_grid

import tetro

DAMAGED = TEXT + b"2 3\n1 2 3\n4 x 6\n" + TEXT


@pytest.fixture
def path(tmp_path):
    return tmp_path / "grids"


def sums(file, **options):
    return [record.sum for record in tetro.solve_file(file, **options)]


class Trickle:
    """A file with nothing but a read method, which returns little at a time."""

    def __init__(self, data):
        self.file = io.BytesIO(data)

    def read(self, size):
        return self.file.read(min(size, 5000))


@pytest.mark.parametrize("threads", [1, 2])
def test_every_kind_of_file(path, threads):
    grids = [random_grid(seed, 3 + seed % 5, 9 - seed % 4) for seed in range(13)]
    data = b"".join(map(as_text, grids)) * 1200
    path.write_bytes(data)
    expected = [plain_best(grid) for grid in grids] * 1200
    with (
        path.open("rb") as buffered,
        path.open("rb", buffering=0) as raw,
        path.open("r+b") as writable,
        gzip.open(io.BytesIO(gzip.compress(data, 1))) as packed,
    ):
        files = buffered, raw, writable, packed, io.BytesIO(data), Trickle(data)
        for file in path, str(path), bytes(path), *files:
            assert list(map(fields, tetro.solve_file(file, threads=threads))) == expected
        assert all(file.read(1) == b"" for file in files)


def test_a_file_is_read_from_where_it_stands(path):
    path.write_bytes(b"1 4\n" + TEXT)
    with path.open("rb") as file:
        file.readline()
        assert sums(file) == [SUM]
    with tempfile.NamedTemporaryFile() as file:
        file.write(TEXT)
        file.seek(0)
        assert sums(file) == [SUM]


def npy_of(cells):
    np.save(file := io.BytesIO(), cells)
    return file.getvalue()


@pytest.mark.parametrize("data", [DAMAGED, b"", npy_of([GRID, GRID]), npy_of([GRID, GRID])[:-1]])
def test_records_are_the_tools_json_lines(path, data):
    path.write_bytes(data)
    printed = subprocess.run(["tetro", "solve", "-k", "--format=jsonl", path], capture_output=True)
    records = list(tetro.solve_file(path, keep_going=True))
    assert records
    assert pickle.loads(pickle.dumps(records)) == records
    ours = [json.loads(json.dumps(dataclasses.asdict(record))) for record in records]
    ours = [{key: value for key, value in one.items() if value is not None} for one in ours]
    assert ours == list(map(json.loads, printed.stdout.splitlines()))


def test_bad_data_is_raised_after_the_records_before_it(path):
    path.write_bytes(DAMAGED)
    records = tetro.solve_file(path)
    assert next(records).sum == SUM
    with pytest.raises(tetro.DataError, match='grids, line 8, column 3, grid 2: "x"') as caught:
        next(records)
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (error.grid, error.line, error.column) == (2, 8, 3)
    assert list(records) == []


def test_blocks():
    file = io.BytesIO()
    for grid in GRID, [[1, 2], [3, 4]]:
        np.savetxt(file, grid, header="the next grid")
    assert sums(io.BytesIO(file.getvalue()), layout="blocks") == [SUM, 10]
    assert tetro.check(file.getvalue(), f"{SUM} 10", layout="blocks")


def test_layouts_notes_and_warnings():
    assert sums(io.BytesIO(b"2 2 1\n2 3 4"), layout="tokens") == [10]
    with pytest.warns(tetro.DataNote) as caught:
        assert sums(io.BytesIO(b",a,b\n70,1,2\n80,3,4\n"), layout="bare") == [10]
    assert "label" in str(caught[-1].message)
    assert caught[-1].filename == __file__
    counted = b"1,0\n2,0\n3,0\n4,1\n"
    with pytest.raises(tetro.DataError, match=r"use skip_cols=1; .* use all_cells=True$"):
        sums(io.BytesIO(counted), layout="bare")
    assert sums(io.BytesIO(counted), layout="bare", all_cells=True) == [10]
    assert sums(io.BytesIO(counted), layout="bare", skip_cols=0) == [10]
    assert sums(io.BytesIO(b"9,9\n" + counted), layout="bare", skip_lines=1, skip_cols=1) == [1]
    assert tetro.check(counted, "10", layout="bare").outcome == "jury_fault"
    channel = io.BytesIO()
    np.save(channel, np.ones((1, 4, 1), dtype="int16"))
    with pytest.warns(tetro.DataWarning, match="channel axis"):
        assert sums(io.BytesIO(channel.getvalue())) == [4]


@pytest.mark.filterwarnings("ignore::tetro.DataNote")
@pytest.mark.parametrize(
    ("text", "layout", "ending"),
    [
        (b"1,2,3\n4,5,6\n", "rows", 'no ROWS COLS line, use layout="bare"'),
        (b",$1,$2\nx,1,2\ny,3,4\n", "bare", "and if not, use skip_lines=1, skip_cols=1"),
        (b"x,1,2\n", "bare", "skip_lines drops lines at the top, and skip_cols drops labels"),
        (b"1 4\n--crlf\n", "rows", '"--crlf" is not a number'),
        (
            b'a" --skip-cols 2,$9\n1,2\n3,4\n',
            "bare",
            '"a" --skip-cols 2,$9" may be a row of numbers with symbols: if so, mend it, and if'
            " not, use skip_lines=1",
        ),
    ],
)
def test_flags_are_spelled_as_keywords_in_place(text, layout, ending):
    with pytest.raises(tetro.DataError) as caught:
        sums(io.BytesIO(text), layout=layout)
    assert str(caught.value).endswith(ending)
    (record,) = tetro.solve_file(io.BytesIO(text), layout=layout, keep_going=True)
    assert ending in record.error


# Ways to name a row or a column: not at all, with words, with prices, by index, or by year.
NAMES = [None, "V{}x".format, "${}".format, str, lambda index: str(1990 + index)]


def follow_advice(grid, titles, corner, headings, labels, margin, totals):
    """Writes a table, does what each refusal says, and returns the sum that this ends in."""
    options = {}
    for _ in range(10):
        rows = [*grid.tolist(), grid.sum(axis=0).tolist()] if totals else grid.tolist()
        if labels:
            rows = [[labels(index), *row] for index, row in enumerate(rows)]
        if headings:
            rows.insert(0, [corner] * bool(labels) + [*map(headings, range(grid.shape[1]))])
        lines = titles + [",".join(map(str, [""] * margin + row)) for row in rows]
        try:
            return sums(io.BytesIO("\n".join(lines).encode()), **options)
        except tetro.DataError as error:
            message = str(error)
        if 'layout="bare"' in message:
            options["layout"] = "bare"
        elif "like totals" in message:
            totals = False
        elif "skip_cols drops" in message and "skip_cols" not in options:
            options["skip_cols"] = margin + bool(labels)
        elif "skip_lines drops" in message:
            options["skip_lines"] = len(titles) + bool(headings)
            options["skip_cols"] = margin + bool(labels)
        else:
            for name, count in re.findall(r"(skip_\w+)=(\d+)", message):
                options[name] = max(options.get(name, 0), int(count))
    pytest.fail(f"the advice never ends: {message}")


@pytest.mark.filterwarnings("ignore::tetro.DataNote")
def test_following_the_advice_gives_the_right_sum():
    grid = np.random.default_rng(1).integers(2, 1000, (5, 4))
    for form in itertools.product(
        [[], ["Yields"], ["Table 1", ""]],
        ["", "name", "Unnamed: 0"],
        NAMES,
        NAMES,
        [0, 1],
        [False, True],
    ):
        assert follow_advice(grid, *form) == [tetro.solve(grid)], form


@pytest.mark.parametrize(
    ("file", "options", "error", "message"),
    [
        (io.StringIO("1 4"), {}, TypeError, "text mode"),
        (TEXT, {}, TypeError, "BytesIO"),
        (7, {}, TypeError, "not int"),
        ("no such file", {}, FileNotFoundError, "no such file"),
        (".", {}, IsADirectoryError, "directory"),
        (io.BytesIO(), {"layout": "csv"}, ValueError, "'csv'"),
        (io.BytesIO(), {"all_cells": True}, ValueError, "all_cells needs"),
        (io.BytesIO(), {"skip_cols": 0}, ValueError, "skip_cols needs"),
        (io.BytesIO(), {"layout": "bare", "skip_lines": -1}, ValueError, "-1"),
        (io.BytesIO(), {"layout": "bare", "skip_lines": 2**32}, ValueError, "4294967296"),
        (io.BytesIO(), {"threads": "2"}, TypeError, "'2'"),
    ],
)
def test_mistakes_are_raised_by_the_call_itself(file, options, error, message):
    with pytest.raises(error, match=message):
        tetro.solve_file(file, **options)


def test_a_wrapper_that_gives_text_is_refused():
    with tempfile.NamedTemporaryFile("w+") as file, pytest.raises(TypeError, match="returned str"):
        sums(file)


@pytest.mark.parametrize("base", [object, io.BytesIO, io.RawIOBase, io.BufferedIOBase])
@pytest.mark.parametrize("error", [ZeroDivisionError(), KeyboardInterrupt(), OSError(5, "gone")])
def test_an_exception_from_read_comes_out_as_itself(base, error):
    pieces = [TEXT]

    class Failing(base):
        def read(self, size):
            if pieces:
                return pieces.pop()
            raise error

    with leaves_nothing():
        records = tetro.solve_file(Failing(), threads=2)
        assert next(records).sum == SUM
        with pytest.raises(type(error)) as caught:
            next(records)
    assert caught.value is error


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("buffering", [0, -1])
@pytest.mark.parametrize("blocking", [True, False])
def test_a_record_from_a_pipe_comes_before_more_input(blocking, buffering, threads):
    reading, writing = os.pipe()
    os.set_blocking(reading, blocking)
    with open(reading, "rb", buffering) as pipe, open(writing, "wb", 0) as feed:
        records = tetro.solve_file(pipe, threads=threads)
        for number in 1, 2, 3:
            sender = threading.Timer(0.02, feed.write, [TEXT])
            sender.start()
            assert dataclasses.astuple(next(records))[:2] == ("-", number)
            sender.join()
        feed.close()
        assert list(records) == []


def test_a_record_from_a_named_fifo_comes_before_more_input(path):
    os.mkfifo(path)
    with open(path, "r+b", 0) as feed:
        records = tetro.solve_file(path, threads=2)
        for number in 1, 2:
            feed.write(TEXT)
            assert next(records).grid == number
    assert list(records) == []


CHANGES = {
    "cut between grids": lambda path: os.truncate(path, len(TEXT) * 50_000),
    "cut inside a grid": lambda path: os.truncate(path, len(TEXT) * 50_000 + 9),
    "grown": lambda path: os.truncate(path, path.stat().st_size + 1),
    "touched": lambda path: os.utime(path, ns=(0, 1)),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("mode", [None, "rb", "r+b"])
def test_a_file_that_changes(path, change, mode):
    path.write_bytes(TEXT * 100_000)
    with path.open(mode or "rb") as file:
        records = tetro.solve_file(file if mode else path, keep_going=True)
        next(records)
        CHANGES[change](path)
        with pytest.raises(OSError, match="changed while it was read"):
            list(records)


def test_a_file_that_is_closed_too_soon(path):
    path.write_bytes(TEXT)
    with path.open("rb") as file:
        records = tetro.solve_file(file)
    with path.open("rb"), pytest.raises(ValueError, match="closed file"):
        next(records)


def test_a_read_that_fails():
    with pytest.raises(OSError, match="Input/output error: '/proc/self/mem'"):
        sums("/proc/self/mem")
