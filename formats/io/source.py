"""One input: a file or stdin, unpacked and read as bytes or as numbered lines of UTF-8."""

from __future__ import annotations

import codecs
import io
import json
import os
import re
import select
import stat
import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

from orepipe.formats.io.compression import split_compression, through_codec
from orepipe.miners.core import checks
from orepipe.miners.core.arrays import line_feeds
from orepipe.miners.core.errors import DataError, LimitError

MIB = 1 << 20
READ_SIZE = MIB
BURST_SECONDS = 0.01
# A pipe is slow once it has kept us waiting this long in all.
PATIENCE_SECONDS = 1.0
MAX_RECORD_BYTES = 64 * MIB
# A compressed file is a bomb when it passes both of these.
BOMB_BYTES = 256 * MIB
BOMB_RATIO = 500

# Decoding a whole read at once would scatter glibc's heap over hundreds of megabytes.
_DECODE_SIZE = 32 << 10

# What cannot be decoded comes out as this byte, which UTF-8 never has.
_UNDECODABLE = b"\xff"
_BAD_LINE = re.compile(b"^.*[\0\xff].*$", re.MULTILINE)
codecs.register_error("orepipe.flag", lambda error: ("\udcff", error.end))
# What json.detect_encoding answers when it finds a byte order mark.
_MARKED = ("utf-8-sig", "utf-16", "utf-32")

# A kernel that reads lines from a position and a line's number on, and returns where it stopped.
Scan = Callable[[bytes, int, int], tuple[int, int]]


class CutShort(DataError):
    """A compressed file ends too early, as one does that is still being written."""


class Chunk(NamedTuple):
    """Whole lines of valid UTF-8 with no NUL. Each ends in a line feed, the last one too."""

    data: bytes
    first_line: int

    def lines(self) -> Iterator[tuple[int, bytes]]:
        return enumerate(self.data.split(b"\n")[:-1], self.first_line)

    def lines_left_by(self, scan: Scan) -> Iterator[tuple[int, bytes]]:
        start, line = scan(self.data, 0, self.first_line)
        while start < len(self.data):
            end = self.data.index(b"\n", start)
            yield line, self.data[start:end]
            start, line = scan(self.data, end + 1, line + 1)


@dataclass(frozen=True)
class Source:
    """`path` is "-" for stdin. With `skip`, a bad record goes there instead of being raised.

    `on_unfinished_line` is told the number of a last line with no line feed, before it is read.
    `on_left_out` is told of a record that is sound but gives nothing, such as a WARC revisit.
    A file that `is_log` may start with a hole of NULs, which is passed over: logrotate's
    copytruncate leaves one under a writer that does not append. Unless it `is_verbatim`, as it is
    for a stream state before version 4, a byte order mark is dropped from the start of any line,
    where joined files have one, and so is a Markdown fence around CSV.
    """

    path: str
    format: str = "jsonl"
    encoding: str | None = None
    skip: Callable[[DataError], None] | None = None
    on_unfinished_line: Callable[[int], None] | None = None
    is_log: bool = False
    on_left_out: Callable[[DataError], None] | None = None
    is_verbatim: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.path, str | os.PathLike):
            raise checks.wrong("path", "the name of a file", self.path)
        object.__setattr__(self, "path", os.fsdecode(self.path))

    @property
    def name(self) -> str:
        """The path as valid Unicode, for ids and messages."""
        if self.path == "-":
            return "<stdin>"
        return self.path.encode(errors="surrogateescape").decode(errors="backslashreplace")

    @property
    def is_file(self) -> bool:
        """Whether it can be read again, as a pipe cannot. A missing file is left to its reader."""
        return self.path != "-" and (os.path.isfile(self.path) or not os.path.exists(self.path))

    def error(self, cause: str, fix: str = "", line: int | None = None) -> DataError:
        return DataError(cause, fix, file=self.name, line=line)

    def reject(self, cause: str, fix: str = "", line: int | None = None) -> None:
        """Refuse one record. If this returns, the caller goes on with the next."""
        if self.skip is None:
            raise self.error(cause, fix, line) from None
        self.skip(self.error(cause, fix, line))

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        if self.path == "-" and sys.stdin is None:
            raise self.error("cannot be read: it is closed", "name a file, or pipe the input in")
        with ExitStack() as stack:
            # Unbuffered, so that a read returns what a slow pipe has so far.
            target = sys.stdin.fileno() if self.path == "-" else self.path
            try:
                file = stack.enter_context(open(target, "rb", 0, closefd=self.path != "-"))
            except OSError as error:
                raise self.error(f"cannot be read: {error.strerror}") from None
            suffix = split_compression(self.path)[1]
            yield stack.enter_context(_Unpacked(self, file, suffix)) if suffix else file  # type: ignore[misc]

    def encoding_of(self, start: bytes) -> str:
        """A byte order mark comes before the encoding that is named."""
        found = json.detect_encoding(start)
        return found if found in _MARKED else self.encoding or found

    def read_bytes(self, limit: int = MAX_RECORD_BYTES) -> bytes:
        """The whole file, which counts as one record."""
        parts, size = [], 0
        with self.open() as stream:
            while part := stream.read(READ_SIZE // 4):
                parts.append(part)
                size += len(part)
                if size > limit:
                    raise LimitError(
                        f"larger than the limit of {limit // MIB} MiB", "split it", file=self.name
                    )
        return b"".join(parts)

    def chunks(self, pauses: bool = False) -> Iterator[Chunk]:
        """With `pauses`, an empty chunk says that a slow pipe has no more for now."""
        line = 1
        for text in self._decoded_lines(pauses):
            if text == b"":
                yield Chunk(b"", line)
            if text and not text.endswith(b"\n"):
                if self.on_unfinished_line and not text.isspace():
                    self.on_unfinished_line(line)
                text += b"\n"
            if text and b"\xef" in text and not self.is_verbatim:
                text = (b"\n" + text).replace(b"\n" + codecs.BOM_UTF8, b"\n")[1:]
            line = yield from self._clean(text, line)

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Every line with its number and without its line feed, blank ones included."""
        for chunk in self.chunks():
            yield from chunk.lines()

    def _decoded_lines(self, pauses: bool) -> Iterator[bytes | None]:
        """Runs of whole lines as soon as they arrive, then any rest. None is an endless line."""
        unfinished: list[bytes] = []
        unfinished_size, patience = 0, PATIENCE_SECONDS
        with self.open() as stream:
            data = _read_burst(stream)
            # Fewer than four NULs may be the start of UTF-16 or UTF-32.
            if self.is_log and data.startswith(bytes(4)) and os.path.isfile(self.path):
                while data and _is_hole(data):
                    data = stream.read(READ_SIZE)
                data = data.lstrip(b"\0")
            encoding = self.encoding_of(data)
            codec = codecs.getincrementaldecoder(encoding)
            decoder = io.IncrementalNewlineDecoder(codec("orepipe.flag"), translate=True)
            while True:
                is_plain = encoding == "utf-8" and data.isascii() and b"\r" not in data
                text = data if is_plain and not any(decoder.getstate()) else _as_utf8(data, decoder)
                end = text.rfind(b"\n") + 1
                rest = text[end:]
                if end:
                    yield b"".join((*unfinished, memoryview(text)[:end]))
                    unfinished, unfinished_size = [], 0
                unfinished.append(rest)
                unfinished_size += len(rest)
                if unfinished_size > MAX_RECORD_BYTES:
                    yield None
                if not data:
                    break
                if pauses and isinstance(stream, io.FileIO) and not stream.seekable():
                    started = time.monotonic()
                    if not select.select([stream], [], [], max(patience, 0))[0]:
                        yield b""
                    patience -= time.monotonic() - started
                data = _read_burst(stream)
        if unfinished_size:
            yield b"".join(unfinished)

    def _clean(self, text: bytes | None, line: int) -> Generator[Chunk, None, int]:
        """The lines, with those that are not text refused in their turn. Returns the next line."""
        if text is None:
            raise LimitError(
                f"the line is longer than the limit of {MAX_RECORD_BYTES // MIB} MiB",
                "write one record on each line",
                file=self.name,
                line=line,
            )
        start = 0
        if b"\0" in text or _UNDECODABLE in text:
            for bad in _BAD_LINE.finditer(text):
                if good := text[start : bad.start()]:
                    yield Chunk(good, line)
                line += good.count(b"\n")
                start = bad.end() + 1
                if b"\0" in bad[0]:
                    self.reject("this is binary data, not text", "check the file's name", line)
                else:
                    self.reject(
                        f"this is not {self.encoding or 'UTF-8'} text",
                        "if it is not a binary file, name its encoding, as in --encoding cp1252",
                        line,
                    )
                line += 1
        if data := text[start:]:
            yield Chunk(data, line)
        return line + line_feeds(data)


def _is_hole(data: bytes) -> bool:
    return data == bytes(len(data))


def _as_utf8(data: bytes, decoder: io.IncrementalNewlineDecoder) -> bytes:
    """No data is the end of the input."""
    pieces = (data[at : at + _DECODE_SIZE] for at in range(0, len(data) or 1, _DECODE_SIZE))
    return b"".join(
        decoder.decode(piece, final=not data).encode(errors="surrogateescape") for piece in pieces
    )


def _read_burst(stream: BinaryIO) -> bytes:
    """A busy pipe gives 64 KiB at a time, too little to pay for a batch, so gather what follows."""
    parts = [stream.read(READ_SIZE)]
    if isinstance(stream, io.FileIO) and stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode):
        deadline, size = time.monotonic() + BURST_SECONDS, len(parts[0])
        while parts[-1] and size < READ_SIZE and (left := deadline - time.monotonic()) > 0:
            if select.select([stream], [], [], left)[0]:
                parts.append(stream.read(READ_SIZE - size))
                size += len(parts[-1])
    return b"".join(parts)


class _Unpacked(io.RawIOBase):
    """A decompressed stream that refuses damage and bombs."""

    def __init__(self, source: Source, file: BinaryIO, suffix: str) -> None:
        self._source = source
        self._file = file
        self._stream = through_codec(file, suffix, "rb")
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = self._stream.readinto(buffer)  # type: ignore[attr-defined]
        except MemoryError:
            raise
        except Exception as error:  # the four codecs share no narrower class
            kind = CutShort if isinstance(error, EOFError) else DataError
            cause, fix = f"cannot be unpacked: {error}", "it is damaged, cut short or misnamed"
            raise kind(cause, fix, file=self._source.name) from None
        if self._size or not (self._source.is_log and _is_hole(bytes(buffer[:size]))):
            self._size += size
        suspect = self._size > BOMB_BYTES and self._file.seekable()
        if suspect and self._size > BOMB_RATIO * self._file.tell():
            raise LimitError(
                f"unpacks to over {BOMB_RATIO} times its size, as a compression bomb does",
                "if you trust it, unpack it into a pipe",
                file=self._source.name,
            )
        return size
