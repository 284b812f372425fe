"""gz, bz2, xz and zst files, told by their extension."""

import io
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, BinaryIO

_MODULES = {
    ".gz": "gzip",
    ".bz2": "bz2",
    ".xz": "lzma",
    ".zst": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
}
_READ_SIZE = 64 << 10
# What `zstd --long=31` needs. Only the part of a window that the data fills takes memory.
_ZSTD_WINDOW_LOG = 31
# A .warc.zst may start with this skippable frame, which holds the dictionary of all later frames.
_DICTIONARY_FRAME = b"\x5d\x2a\x4d\x18"
_ZSTD_FRAME = b"\x28\xb5\x2f\xfd"
_MAX_DICTIONARY_BYTES = 64 << 20


def split_compression(path: str) -> tuple[str, str]:
    """
    >>> split_compression("a.jsonl.GZ"), split_compression("a.jsonl")
    (('a.jsonl', '.gz'), ('a.jsonl', ''))
    """
    stem, dot, ending = path.rpartition(".")
    suffix = dot + ending.lower()
    return (stem, suffix) if suffix in _MODULES else (path, "")


def through_codec(file: BinaryIO, suffix: str, mode: str) -> BinaryIO:
    """Closing the result leaves `file` open. Reading a file that is cut short raises EOFError."""
    module = import_module(_MODULES[suffix])
    if suffix == ".gz":
        # Without a name and a time in the header, equal results are equal bytes.
        return module.GzipFile(filename="", mode=mode, compresslevel=6, fileobj=file, mtime=0)
    return io.BufferedReader(_Streams(file, suffix)) if mode == "rb" else module.open(file, mode)


class _Streams(io.RawIOBase):
    """All the streams of a file, with any NULs that pad them passed over, as gzip does.

    The standard library's bz2 and xz files take padding or a damaged stream for the end.
    """

    def __init__(self, file: BinaryIO, suffix: str) -> None:
        self._file = file
        self._suffix = suffix
        self._unread = b""
        self._stream: Any = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._stream is None:
            self._new_stream = self._decompressor()
            self._stream = self._new_stream()
        while not self._stream.eof or self._start_next():
            packed = self._take(_READ_SIZE) if self._stream.needs_input else b""
            data = self._stream.decompress(packed, len(buffer))
            if self._stream.eof:
                self._unread = self._stream.unused_data + self._unread
            if data:
                buffer[: len(data)] = data
                return len(data)
        return 0

    def _start_next(self) -> bool:
        while not (rest := self._unread.lstrip(b"\0")):
            self._unread = self._file.read(_READ_SIZE)
            if not self._unread:
                return False
        self._unread, self._stream = rest, self._new_stream()
        return True

    def _take(self, most: int) -> bytes:
        data = self._unread or self._file.read(_READ_SIZE)
        if not data:
            raise EOFError("the file ends in the middle of a stream")
        self._unread = data[most:]
        return data[:most]

    def _take_exactly(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            data += self._take(size - len(data))
        return bytes(data)

    def _decompressor(self) -> Callable[[], Any]:
        module = import_module(_MODULES[self._suffix])
        if self._suffix != ".zst":
            return module.BZ2Decompressor if self._suffix == ".bz2" else module.LZMADecompressor
        options = {module.DecompressionParameter.window_log_max: _ZSTD_WINDOW_LOG}
        return partial(module.ZstdDecompressor, self._dictionary(module), options)

    def _dictionary(self, zstd: Any) -> Any:
        header = self._take_exactly(8)
        size = int.from_bytes(header[4:], "little")
        if not header.startswith(_DICTIONARY_FRAME) or size > _MAX_DICTIONARY_BYTES:
            self._unread = header + self._unread
            return None
        content = self._take_exactly(size)
        if content.startswith(_ZSTD_FRAME):
            content = zstd.ZstdDecompressor().decompress(content, _MAX_DICTIONARY_BYTES)
        try:
            return zstd.ZstdDict(content)
        except ValueError:  # another program's skippable frame
            return None
