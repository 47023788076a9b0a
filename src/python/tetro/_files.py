"""Reads paths and file objects, and notices a regular file that changes meanwhile."""

import errno
import io
import os
import select
import stat
from typing import Any, Protocol, TypeAlias

Path: TypeAlias = "os.PathLike[str] | os.PathLike[bytes]"


class BinaryFile(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


def _read_method(file: Any) -> Any:
    """Prefers `read1`, which returns what a pipe has now, while `read` waits for more. But if a
    class overrides only `read`, then `read1` would bypass its code."""
    for owner in (file, *type(file).__mro__):
        names = getattr(owner, "__dict__", ())
        if "read1" in names:
            break
        if "read" in names:
            return file.read
    return getattr(file, "read1", file.read)


def _not_binary(found: str) -> TypeError:
    return TypeError(
        f'expected a binary file, but {found}; open it with "rb", or use its .buffer attribute'
    )


class Reader:
    """Reads an open binary file from its current position.

    If the C code may read the file directly, `descriptor` is its descriptor, and otherwise -1.
    """

    def __init__(self, file: Any) -> None:
        if isinstance(file, io.TextIOBase):
            raise _not_binary(f"got a {type(file).__name__}, which is in text mode")
        self.file = file
        self._read = _read_method(file)
        name = getattr(file, "name", None)
        self.name = os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else "-"

        raw = getattr(file, "raw", file)
        on_disk = isinstance(raw, io.FileIO) and stat.S_ISREG(os.fstat(raw.fileno()).st_mode)
        if on_disk and file.writable():
            file.flush()  # or its own pending writes would count as a change
        self._regular: io.FileIO | None = raw if on_disk else None
        self._first_stamp = self._stamp()
        self.may_block = not on_disk and type(file) is not io.BytesIO
        # Only the standard classes are sure to give just what the descriptor holds.
        is_plain = type(raw) is io.FileIO and (file is raw or type(file) is io.BufferedReader)
        is_plain = is_plain and "read" not in vars(file)
        self.descriptor: int = raw.fileno() if on_disk and is_plain and file.readable() else -1

    def _stamp(self) -> tuple[int, int] | None:
        if self._regular is None:
            return None
        status = os.fstat(self._regular.fileno())
        return status.st_size, status.st_mtime_ns

    def check_unchanged(self) -> None:
        if self._stamp() != self._first_stamp:
            cause = "the file changed while it was read, so results for it cannot be trusted"
            raise OSError(errno.EIO, cause, self.name)

    def _read_once(self, size: int) -> Any:
        data = self._read(size)
        # On a non-blocking file, read1 gives the same for "nothing yet" as for the end.
        is_buffered = isinstance(self.file, io.BufferedReader | io.BufferedRWPair)
        if data == b"" and is_buffered and not self.file.isatty():
            return self.file.read(1)
        return data

    def _wait_for_data(self) -> None:
        poll = select.poll()
        try:
            poll.register(self.file, select.POLLIN)
        except (TypeError, io.UnsupportedOperation):
            cause = "read() returned None, and the file has no descriptor to wait on"
            raise BlockingIOError(errno.EAGAIN, cause) from None
        poll.poll()

    def read(self, size: int) -> bytes:
        """Waits for at least one byte, and returns no bytes only at the end of the file."""
        while (data := self._read_once(size)) is None:
            self._wait_for_data()
        if not isinstance(data, bytes | bytearray | memoryview):
            raise _not_binary(f"its read() returned {type(data).__name__}")
        return bytes(data)
