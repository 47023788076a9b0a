"""`solve_file`, which reads a file of grids as an iterator of records."""

import io
import os
import warnings
from collections.abc import Generator
from contextlib import ExitStack
from typing import cast

from tetro import _core
from tetro._compressed import reader_of_path
from tetro._errors import DataNote, DataWarning, data_error, describe, spell_keywords
from tetro._files import BinaryFile, Path, Reader
from tetro._options import BatchOptions, Layout, for_batch
from tetro._results import Record

# Each read costs two switches between threads, so reads are large.
_READ_SIZE = 1 << 20
_SIGNATURE_SIZE = 4


def _open(file: object, cleanup: ExitStack) -> Reader:
    if isinstance(file, bytes) and (b"\n" in file or b"\0" in file) and not os.path.exists(file):
        raise TypeError("bytes are taken as a path; for data in memory, pass io.BytesIO(data)")
    if isinstance(file, str | bytes | os.PathLike):
        return reader_of_path(cleanup.enter_context(io.FileIO(os.fspath(file))))
    if not hasattr(file, "read"):
        raise TypeError(f"expected a path or a binary file, not {type(file).__name__}")
    return Reader(file)


def _archive_advice(start: bytes) -> str:
    """Advice for a file with these first bytes. The library's own advice is about the tool."""
    if start.startswith(b"PK\x03\x04"):
        return " (in Python: for an .npz file, pass an array from numpy.load to solve_stack)"
    if start.startswith((b"\x1f\x8b", b"\xfd7zX", b"BZh", b"(\xb5/\xfd")) or start[1:] == b"*M\x18":
        return (
            " (in Python: solve_file decompresses a path that ends in .gz, .xz or .bz2, and from"
            " Python 3.14 .zst)"
        )
    return ""


def _records(
    file: object, options: BatchOptions, keep_going: bool
) -> Generator[Record | None, None, None]:
    """First yields None, once the file is open. From then on, dropping it closes everything."""
    with ExitStack() as cleanup:
        reader = _open(file, cleanup)
        is_path = isinstance(file, str | bytes | os.PathLike)
        is_borrowed = reader.descriptor >= 0 and not is_path
        offset = reader.file.tell() if is_borrowed else 0
        stream = _core.open_stream(
            options, reader.descriptor, is_path, offset, reader.may_block, Record, reader.name
        )
        cleanup.callback(_core.close_stream, stream)
        yield None

        wants_bytes = False
        first_offset, start = offset, b""
        while True:
            # Checked before advancing too, so that a descriptor that was closed is not read.
            reader.check_unchanged()
            data = reader.read(_READ_SIZE) if wants_bytes else b""
            start += data[: _SIGNATURE_SIZE - len(start)]
            progress = _core.advance(stream, data)
            reader.check_unchanged()
            if progress is None:
                break
            items, wants_bytes, offset = progress
            for item in items:
                if not isinstance(item, tuple):
                    yield item
                    continue
                kind, cause, grid, line, bad_line, bad_column = item
                if kind != "error":
                    category = DataNote if kind == "note" else DataWarning
                    message = describe(cause, None, line, None, reader.name)
                    warnings.warn(message, category, stacklevel=2)
                elif keep_going:
                    cause = spell_keywords(cause)
                    yield Record(reader.name, grid, line, None, None, None, None, None, cause)
                else:
                    if reader.descriptor >= 0:
                        start = os.pread(reader.descriptor, _SIGNATURE_SIZE, first_offset)
                    advice = "" if bad_line else _archive_advice(start)
                    raise data_error(cause + advice, grid, bad_line, bad_column, reader.name)
        if is_borrowed:
            reader.file.seek(offset)  # as reading would have left it


def solve_file(
    file: "str | bytes | Path | BinaryFile",
    *,
    layout: Layout = "rows",
    keep_going: bool = False,
    skip_lines: int | None = None,
    skip_cols: int | None = None,
    all_cells: bool = False,
    threads: int = 1,
) -> Generator[Record, None, None]:
    """A Record for each grid of a text or .npy file, in order and in flat memory.

    `file` is a path, or a binary file, which is read from its current position and left open. For
    bytes in memory, use io.BytesIO. From a pipe, each record comes as soon as its grid is complete.
    A path that ends in .gz, .xz or .bz2 is decompressed, and from Python 3.14 one in .zst.

    `layout` is "rows" (a line "ROWS COLS", then a row a line), "tokens" (line breaks anywhere),
    "bare" (one grid with no header, such as a CSV file) or "blocks" (grids with no headers, and
    blank lines between them). With "bare", `skip_lines` and `skip_cols` replace the guesses at
    headings and at labels, even as 0. A table that seems to hold labels, headings, totals or
    several grids is refused, unless `all_cells` says that they are cells. `threads=0` means all
    CPUs.

    A bad grid raises DataError after the records before it, or with `keep_going` gives a record
    with `error`. Damage to a compressed file raises DataError either way, and a regular file that
    changes while it is read raises OSError. Close or drop the iterator to stop early.
    """
    options = for_batch(layout, threads, keep_going, skip_lines, skip_cols, all_cells)
    records = _records(file, options, keep_going)
    next(records)
    return cast("Generator[Record, None, None]", records)
