"""Reads a compressed file with the standard library's decompressors.

A file is a series of members, each compressed on its own. The standard file classes are not used:
if a member after the first is damaged, those of bz2 and lzma silently end the file there.
"""

import importlib
import io
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tetro._errors import data_error
from tetro._files import Reader

_READ_SIZE = 1 << 18


@dataclass(frozen=True)
class _Format:
    module: str
    start_member: Callable[[Any], Any]  # makes a decompressor from that module
    error: str  # the name of the module's exception for damaged data, or "" for OSError
    signatures: tuple[bytes, ...]
    padding: bytes = b""  # may follow a member, any number of times


def _start_zstd_frame(zstd: Any) -> Any:
    """By default, zstd refuses the windows above 128 MiB that `zstd --long` can write."""
    largest_window = 31 if sys.maxsize > 1 << 32 else 30
    return zstd.ZstdDecompressor(
        options={zstd.DecompressionParameter.window_log_max: largest_window}
    )


_ZSTD_SKIPPABLE = tuple(bytes([first]) + b"*M\x18" for first in range(0x50, 0x60))
_FORMATS = {
    ".gz": _Format(
        "zlib", lambda zlib: zlib.decompressobj(wbits=31), "error", (b"\x1f\x8b",), b"\0"
    ),
    ".xz": _Format("lzma", lambda lzma: lzma.LZMADecompressor(), "LZMAError", (b"\xfd7zX",), b"\0"),
    ".bz2": _Format("bz2", lambda bz2: bz2.BZ2Decompressor(), "", (b"BZh",)),
    ".zst": _Format(
        "compression.zstd",
        _start_zstd_frame,
        "ZstdError",
        (b"(\xb5/\xfd", *_ZSTD_SKIPPABLE),
    ),
}


class _Decompressing(Reader):
    """Reads the decompressed bytes of each member, in order."""

    def __init__(self, file: io.FileIO, kind: _Format) -> None:
        super().__init__(file)
        self.descriptor = -1
        # The stream then hands over its records before each read, so damage loses none of them.
        self.may_block = True
        self._kind = kind
        self._module = importlib.import_module(kind.module)
        self._error: type[Exception] = getattr(self._module, kind.error, OSError)
        self._member = kind.start_member(self._module)
        self._unread = b""

    def _damaged(self, cause: object) -> Exception:
        self.check_unchanged()
        message = f"cannot decompress it: {cause}; its records so far cannot be trusted"
        return data_error(message, None, file=self.name)

    def _start_next_member(self) -> bool:
        self._unread = self._member.unused_data
        while not (rest := self._unread.lstrip(self._kind.padding)):
            self._unread = super().read(_READ_SIZE)
            if not self._unread:
                return False
        self._member, self._unread = self._kind.start_member(self._module), rest
        return True

    def read(self, size: int) -> bytes:
        while not self._member.eof or self._start_next_member():
            try:
                data: bytes = self._member.decompress(self._unread, size)
            except self._error as error:
                raise self._damaged(error) from error
            # zlib hands back the input that it has not reached, where the others keep it.
            self._unread = getattr(self._member, "unconsumed_tail", b"")
            if data:
                return data
            if not self._member.eof and not self._unread:
                self._unread = super().read(_READ_SIZE)
                if not self._unread:
                    raise self._damaged("the file is cut short")
        return b""


def reader_of_path(file: io.FileIO) -> Reader:
    """A reader that decompresses the file if its extension asks for that, and Python is able to."""
    plain = Reader(file)
    kind = _FORMATS.get(os.path.splitext(plain.name)[1].lower())
    # A download may have been decompressed on its way, and have kept its name.
    if not kind or (
        file.seekable() and not os.pread(file.fileno(), 4, 0).startswith(kind.signatures)
    ):
        return plain
    try:
        return _Decompressing(file, kind)
    except ImportError:
        return plain
