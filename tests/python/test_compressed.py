"""tetro.solve_file on compressed files, both whole and damaged."""

import bz2
import gzip
import io
import lzma
import os
import sys
import threading
from functools import partial

import numpy as np
import pytest
from support import GRID, SUM, TEXT, as_text, leaves_nothing, plain_sum, random_grid, run_python

import tetro

COMPRESSORS = {".gz": gzip.compress, ".xz": partial(lzma.compress, preset=0), ".bz2": bz2.compress}
if sys.version_info >= (3, 14):
    from compression import zstd

    CHECKSUM = {zstd.CompressionParameter.checksum_flag: 1}
    COMPRESSORS[".zst"] = lambda data: zstd.compress(data, options=CHECKSUM)

OTHER = random_grid(2, 5, 4)


@pytest.fixture(params=COMPRESSORS)
def path(request, tmp_path):
    return tmp_path / f"grids.in{request.param}"


def packed(path, data):
    return COMPRESSORS[path.suffix](data)


def sums(file, **options):
    return [record.sum for record in tetro.solve_file(file, **options)]


@pytest.mark.parametrize("threads", [1, 2])
def test_members_that_end_anywhere(path, threads):
    data = (TEXT + b" " * 1000 + b"\n") * 3000
    parts = data[:7], b"", data[7:-9], data[-9:]
    path.write_bytes(b"".join(packed(path, part) for part in parts))
    for name in path, str(path), bytes(path):
        assert sums(name, threads=threads) == [SUM] * 3000
    assert next(tetro.solve_file(path)).file == str(path)


def test_an_array_that_does_not_compress(path):
    stack = np.random.default_rng(1).integers(0, 256, (70, 100, 100), "u1")
    np.save(array := io.BytesIO(), stack)
    path.write_bytes(packed(path, array.getvalue()))
    assert sums(path) == tetro.solve_stack(stack).tolist()


@pytest.mark.parametrize("keep_going", [False, True])
@leaves_nothing()
def test_damage_never_gives_other_answers(path, keep_going):
    """The text has no final newline, so a cut inside its last number would still parse."""
    first = packed(path, TEXT)
    whole = first + packed(path, as_text(OTHER)[:-1])
    cuts = [whole[:size] for size in range(4, len(whole)) if size != len(first)]
    flips = [
        whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :] for at in range(4, len(whole))
    ]
    for data in [*cuts, whole + b"junk"]:
        path.write_bytes(data)
        records = []
        with pytest.raises(tetro.DataError, match="grids.in.*cannot decompress.*be trusted"):
            records.extend(tetro.solve_file(path, keep_going=keep_going))
        assert [record.sum for record in records] in ([], [SUM])
    refused = 0
    for data in flips:
        path.write_bytes(data)
        try:
            assert sums(path, keep_going=keep_going) == [SUM, plain_sum(OTHER)]
        except tetro.DataError:
            refused += 1
    assert refused > len(flips) * 0.8  # the rest hit such things as a time stamp


@pytest.mark.parametrize("suffix", [".gz", ".xz"])
def test_zeros_after_a_member(tmp_path, suffix):
    (path := tmp_path / f"GRIDS{suffix.upper()}").write_bytes(
        (COMPRESSORS[suffix](TEXT) + bytes(1 << 19)) * 2
    )
    assert sums(path) == [SUM, SUM]


@pytest.mark.skipif(".zst" not in COMPRESSORS, reason="needs Python 3.14")
def test_zstd_with_a_long_window(tmp_path):
    """A stream of unknown size declares the whole window."""
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 29})
    (path := tmp_path / "grids.zst").write_bytes(compressor.compress(TEXT) + compressor.flush())
    assert sums(path) == [SUM]


def test_plain_text_that_kept_the_name(path):
    path.write_bytes(TEXT)
    assert sums(path) == [SUM]


def test_a_fifo(path):
    os.mkfifo(path)
    writer = threading.Thread(target=path.write_bytes, args=[packed(path, TEXT)])
    writer.start()
    assert sums(path) == [SUM]
    writer.join()


def test_memory_is_flat(path):
    """The file is so small that one read takes all of it, but it expands to 32 MiB."""
    path.write_bytes(packed(path, TEXT + (b" " * 1023 + b"\n") * (32 << 10)))
    printed = run_python(f"""
        import tetro
        from support import peak_kib
        before = peak_kib()
        print(len(list(tetro.solve_file({str(path)!r}))), peak_kib() - before < 24 << 10)
    """)
    assert printed == "1 True\n"


def test_advice_for_what_is_not_decompressed(tmp_path):
    np.savez(tmp_path / "grids.npz", GRID)
    with pytest.raises(tetro.DataError, match=r"in Python: .*numpy\.load"):
        sums(tmp_path / "grids.npz")
    with pytest.raises(tetro.DataError, match=r"in Python: .*path that ends in \.gz"):
        sums(io.BytesIO(gzip.compress(TEXT)))


def test_zstd_where_python_lacks_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "compression.zstd", None)
    (tmp_path / "grids.zst").write_bytes(b"(\xb5/\xfd" + bytes(20))
    with pytest.raises(tetro.DataError, match="from Python 3.14"):
        sums(tmp_path / "grids.zst")
