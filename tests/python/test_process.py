"""How the package behaves with signals, threads and forks, and how much memory it uses."""

import io
import math
import os
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import (
    SUM,
    TEXT,
    as_text,
    fields,
    leaves_nothing,
    open_files,
    plain_best,
    random_grid,
    run_python,
)

import tetro

# Each would take hours, or wait for ever.
LONG_CALLS = [
    "tetro.solve(np.broadcast_to(np.int16(1), (2**31 - 1, 2**16)), threads=THREADS)",
    "tetro.locate(np.broadcast_to(np.int16(1), (2**31 - 1, 2**20)), threads=THREADS)",
    "tetro.solve_stack(np.broadcast_to(np.int16(1), (10**7, 999, 999)), threads=THREADS)",
    "tetro.solve_stack(np.broadcast_to(np.int16(1), (2, 2**31 - 1, 2**16)), threads=THREADS)",
    "list(tetro.solve_file(sparse_array, threads=THREADS))",
    "list(tetro.solve_file(sparse_file, threads=THREADS))",
    "list(tetro.solve_file(silent_pipe, threads=THREADS))",
    "list(tetro.solve_file(silent_fifo, threads=THREADS))",
    "list(tetro.solve_file(unopened_fifo, threads=THREADS))",
    "tetro.validate(silent_pipe)",
    "tetro.check(b'1 4\\n1 2 3 4\\n', silent_pipe, threads=THREADS)",
]


def sparse_array(folder, shape, fortran_order=False):
    """Writes a sparse .npy file of zeros, and returns its path."""
    with (folder / "sparse").open("wb") as file:
        header = {"descr": "<i2", "fortran_order": fortran_order, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        file.truncate(file.tell() + 2 * math.prod(shape))
    return file.name


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_long_call(tmp_path, threads):
    sparse = sparse_array(tmp_path, (2**28, 2**10))
    fifos = [str(tmp_path / name) for name in ("silent", "unopened")]
    for fifo in fifos:
        os.mkfifo(fifo)
    printed = run_python(f"""
        import os, signal, numpy as np, tetro
        silent_fifo, unopened_fifo = {fifos!r}
        os.open(silent_fifo, os.O_RDWR)
        THREADS, sparse_array = {threads}, {sparse!r}
        silent_pipe, sparse_file = open(os.pipe()[0], "rb"), open(sparse_array, "rb")
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for call in {LONG_CALLS!r}:
            function = eval("lambda: " + call)
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.1)
                function()
            except KeyboardInterrupt:
                print(tetro.solve([[1, 2, 3, 4]]))
        silent_pipe.close(), sparse_file.close()
    """)
    assert printed.split() == ["10"] * len(LONG_CALLS)


def test_ctrl_c_stops_the_reading_of_an_array_that_is_held_whole(tmp_path):
    """In Fortran order, no grid is complete until all of its 4 GB have been read."""
    sparse = sparse_array(tmp_path, (2**11, 2**10, 2**10), fortran_order=True)
    printed = run_python(f"""
        import signal, support, tetro
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            next(tetro.solve_file({sparse!r}))
        except KeyboardInterrupt:
            print(support.peak_kib())
    """)
    assert int(printed) < 3 << 20


def test_other_threads_run_during_a_call():
    """The call runs until a second thread sends a signal. The switch interval is so long that this
    thread can run only if the call releases the GIL."""
    run_python("""
        import signal, sys, threading, numpy as np, tetro
        sys.setswitchinterval(1000)
        grid = np.broadcast_to(np.int16(1), (2**31 - 1, 2**16))
        signal.signal(signal.SIGUSR1, lambda *_: sys.exit())
        calling = threading.Event()
        def interrupt():
            calling.wait()
            assert tetro.solve([[1, 2, 3, 4]]) == 10
            signal.raise_signal(signal.SIGUSR1)
        threading.Thread(target=interrupt).start()
        calling.set()
        tetro.solve(grid)
    """)


def test_calls_from_many_threads():
    grids = [random_grid(seed, 12, 9 + seed) for seed in range(8)]
    start = threading.Barrier(len(grids))

    def work(grid):
        cells, text, best = np.array(grid), as_text(grid), plain_best(grid)
        start.wait()
        for _ in range(200):
            assert fields(tetro.locate(cells)) == best
            assert tetro.solve(cells) == tetro.solve_stack(cells[None])[0] == best[0]
            assert list(map(fields, tetro.solve_file(io.BytesIO(text)))) == [best]
            assert tetro.check(text, str(best[0]))

    with ThreadPoolExecutor(len(grids)) as pool:
        list(pool.map(work, grids))


def test_free_threaded_python_keeps_its_gil_off():
    if not sysconfig.get_config_var("Py_GIL_DISABLED"):
        pytest.skip("needs free-threaded Python")
    assert run_python("import sys, tetro; print(sys._is_gil_enabled())") == "False\n"


def test_a_stream_admits_one_call_at_a_time(tmp_path):
    """Without a GIL, two threads can enter one generator. A signal handler plays the second."""
    sparse = sparse_array(tmp_path, (2**28, 2**10))
    printed = run_python(f"""
        import os, signal, tetro
        from tetro import _core, _options
        file, options = os.open({sparse!r}, os.O_RDONLY), _options.for_batch("rows", 1)
        stream = _core.open_stream(options, file, True, 0, False, tetro.Record, "-")
        signal.signal(signal.SIGALRM, lambda *_: _core.close_stream(stream))
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.5)
            _core.advance(stream, b"")
        except ValueError as error:
            print(error)
    """)
    assert printed == "another thread is using this iterator\n"


def test_after_a_fork(tmp_path):
    (tmp_path / "grids").write_bytes(TEXT * 5000)
    printed = run_python(f"""
        import os, warnings, numpy as np, tetro
        warnings.filterwarnings("ignore", ".*multi-threaded")
        path, large = {str(tmp_path / "grids")!r}, np.ones((2000, 2000), "i2")
        fresh, started = tetro.solve_file(path), tetro.solve_file(path)
        next(started), tetro.solve(large, threads=2)
        if child := os.fork():
            assert os.waitpid(child, 0)[1] == 0
        print(tetro.solve(large, threads=2), len(list(fresh)), len(list(tetro.solve_file(path))))
        try:
            print(len(list(started)))
        except RuntimeError as error:
            print("before a fork" in str(error))
    """)
    assert printed == "4 5000 5000\nTrue\n4 5000 5000\n4999\n"


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("taken", [0, 1, 3000])
@pytest.mark.parametrize("closed", [False, True])
def test_an_abandoned_iterator_leaves_nothing(tmp_path, closed, taken, threads):
    (tmp_path / "grids").write_bytes(TEXT * 100_000)
    with leaves_nothing():
        files_before = open_files()
        records = tetro.solve_file(tmp_path / "grids", threads=threads)
        assert [next(records).sum for _ in range(taken)] == [SUM] * taken
        assert open_files() == files_before + 1
        if closed:
            records.close()
        else:
            del records


def test_exit_with_an_iterator_under_way():
    run_python("""
        import io, support, tetro
        records = tetro.solve_file(io.BytesIO(support.TEXT * 100_000), threads=2)
        next(records)
    """)


MEASURES = """
        import gc, io, mmap, sys, warnings, numpy as np, tetro
        from support import *
        def resident_kib():
            return int(open("/proc/self/statm").read().split()[1]) * mmap.PAGESIZE // 1024
        warnings.simplefilter("ignore")
"""


def test_memory_is_flat():
    printed = run_python(f"""{MEASURES}
        class Endless:
            def read(self, size):
                return TEXT * 1000
        sizes = []
        for record in tetro.solve_file(Endless()):
            if record.grid % 100_000 == 0:
                sizes.append(resident_kib())
            if record.grid == 600_000:
                break
        print(sizes[-1] - sizes[0])
    """)
    assert int(printed) < 2048


def test_no_leak_over_many_calls():
    printed = run_python(f"""{MEASURES}
        class Failing:
            def read(self, size):
                raise OSError
        cells, bad, data = np.array(GRID), np.full((2, 4, 4), 0.5), bytearray(TEXT)
        calls = [
            lambda: (tetro.solve(cells), tetro.locate(GRID), tetro.solve(cells, threads=2)),
            lambda: tetro.solve_stack(cells[None]),
            lambda: tetro.solve(bad),
            lambda: tetro.locate(bad[0]),
            lambda: tetro.solve_stack(bad, threads=2),
            lambda: tetro.solve([[1, 2], [3]]),
            lambda: list(tetro.solve_file(io.BytesIO(b"a:\\n" + TEXT + b"9 9"), keep_going=True)),
            lambda: list(tetro.solve_file(io.BytesIO(TEXT + b"9 9"))),
            lambda: next(tetro.solve_file(io.BytesIO(TEXT))),
            lambda: list(tetro.solve_file(Failing())),
            lambda: tetro.solve_file(io.BytesIO(), threads=-1),
            lambda: (tetro.validate(data), tetro.check(data, "1", io.BytesIO(b"2"))),
            lambda: tetro.validate(data, sides=(9, 9)),
            lambda: tetro.check(data, Failing()),
        ]
        def measure(rounds):
            for call in calls * rounds:
                try:
                    call()
                except (ValueError, OSError):
                    pass
            gc.collect()
            counts = [sys.getrefcount(held) for held in (cells, bad, data, tetro.Record)]
            return resident_kib(), sys.getallocatedblocks(), sys.getrefcount(None), sum(counts)
        before, after = measure(300), measure(2000)
        print(*(late - early for early, late in zip(before, after)))
    """)
    kib, blocks, nones, references = map(int, printed.split())
    assert kib < 1024
    assert blocks < 500
    assert abs(nones) < 500 or sys.version_info >= (3, 12)  # from 3.12, None is immortal
    assert references == 0
