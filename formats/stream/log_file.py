"""A file as one run finds it, and a place in its rows."""

from __future__ import annotations

import fcntl
import os
import sys
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from orepipe.formats.io.source import CutShort, Source
from orepipe.formats.stream import dated_lines
from orepipe.formats.stream.bookmarks import Fingerprint, low_bytes
from orepipe.formats.stream.row_digests import row_hashes, running_digests
from orepipe.miners.core.errors import DataError, OrepipeError
from orepipe.miners.core.transactions import Transactions

Reader = Callable[[Source], Iterator[Transactions]]

OPENING_ROWS = 256
# Rows are varied once they have this many different pairs of neighbours. Heartbeats are not.
VARIED_PAIRS = 4
_FS_IOC_GETVERSION = 0x80087601  # from linux/fs.h
# In these formats, later lines can add to the last row.
_GROUPED = ("long", "csv", "xlsx", "parquet")


class Cursor:
    """Reads a file's rows in order. A last row that may still grow is kept as `open_row`.

    Bad lines go to `on_bad_line`, with whether the line is a last one that has no line feed yet.
    """

    def __init__(
        self, source: Source, read: Reader, on_bad_line: Callable[[DataError, bool], None]
    ) -> None:
        self.on_bad_line = on_bad_line
        self.passed = Fingerprint()
        self.open_row: Transactions | None = None
        self.ends_in_bad_line = False
        self._unfinished_line: int | None = None
        self._ahead: Transactions | None = None
        watched = replace(source, skip=self._skip, on_unfinished_line=self._unfinished)
        self._batches = self._closed_rows(read(watched), source.format)

    def peek(self) -> Transactions | None:
        """The next rows, up to and at last with the open row."""
        self._ahead = self._ahead or next(self._batches, None)
        return self._ahead or self.open_row

    def pass_to(self, rows: int, with_open_row: bool = True) -> None:
        while self.passed.rows < rows and (batch := self.peek()):
            wanted = rows - self.passed.rows
            if self._ahead:
                self._ahead = batch.slice(wanted)
            elif with_open_row:
                self.open_row = None
            else:
                break
            self.passed = self.passed.after(batch.slice(0, wanted))

    def __iter__(self) -> Iterator[Transactions]:
        while self.peek() and (batch := self._ahead):
            self._ahead = None
            yield batch

    def _closed_rows(self, batches: Iterator[Transactions], format: str) -> Iterator[Transactions]:
        last = None
        for batch in batches:
            if last:
                yield last
            # A line of JSON that can be read is whole.
            if format in _GROUPED or (self._unfinished_line and format != "jsonl"):
                batch, last = batch.slice(0, -1), batch.slice(-1)
            if batch:
                yield batch
        self.open_row = last

    def _unfinished(self, line: int) -> None:
        self._unfinished_line = line

    def _skip(self, error: DataError) -> None:
        self.ends_in_bad_line = error.line is not None and error.line == self._unfinished_line
        self.on_bad_line(error, self.ends_in_bad_line)


class Place(NamedTuple):
    """What a file has up to some row, and the row after that."""

    passed: Fingerprint
    next_row: list[str] | None
    ends_in_bad_line: bool
    is_cut_short: bool
    has_failed: bool


class LogFile:
    """Its rows are read only when they are asked for, and faults in them are not reported here."""

    def __init__(self, source: Source, read: Reader, keeps_cursor: bool = False) -> None:
        self.source, self.read, self.keeps_cursor = source, read, keeps_cursor
        self.name, self.path = source.name, os.path.realpath(source.path)
        status = os.stat(self.path)
        self.inode, self.generation = status.st_ino, _generation(self.path)
        self.size, self.time = status.st_size, status.st_mtime_ns
        self._places: dict[int, Place] = {}
        self._kept: Cursor | None = None
        self._last_bad_line = 0

    @property
    def stamp(self) -> list[int]:
        return [self.size, self.time]

    def has_moved(self) -> bool:
        """Whether it was renamed, deleted or truncated since it was found."""
        try:
            now = LogFile(self.source, self.read)
        except OSError:
            return True
        return (now.inode, now.generation) != (self.inode, self.generation) or now.size < self.size

    def at(self, rows: int) -> Place:
        """The place after that many rows, or the end if there are fewer."""
        if rows not in self._places:
            self._last_bad_line = 0
            cursor, following, failure = Cursor(self.source, self.read, self._pass), None, None
            try:
                cursor.pass_to(rows, with_open_row=rows < sys.maxsize)
                following = cursor.peek()
            except OrepipeError as error:
                failure = error
            self._kept = cursor if self.keeps_cursor and not failure else None
            row = next(following.sets()) if following else None
            is_cut_short = isinstance(failure, CutShort) or (failure is not None and self.size < 2)
            ending = cursor.ends_in_bad_line, is_cut_short, failure is not None
            self._places[rows] = Place(cursor.passed, row, *ending)
        return self._places[rows]

    @property
    def end(self) -> Place:
        """The place before the open row."""
        return self.at(sys.maxsize)

    def cursor_at(
        self, rows: int, last_reported_line: int, on_bad_line: Callable[[DataError, bool], None]
    ) -> Cursor:
        """Goes on from the last look at the file if it can, which saves parsing it twice."""
        cursor, self._kept = self._kept, None
        if not cursor or cursor.passed.rows != rows or self._last_bad_line > last_reported_line:
            cursor = Cursor(self.source, self.read, on_bad_line)
        cursor.on_bad_line = on_bad_line
        cursor.pass_to(rows)
        return cursor

    @cached_property
    def opening(self) -> list[int]:
        """The digests of the first 0, 1, 2, ... rows."""
        return [0, *running_digests(self._opening_hashes, 0)]

    @cached_property
    def first_lines(self) -> list[int]:
        return dated_lines.first_lines(self.source)

    def may_have(self, rows: int, digest: int) -> bool:
        """A quick test, which is sure only within the opening."""
        if rows < len(self.opening):
            return self.opening[rows] == digest
        return len(self.opening) > OPENING_ROWS or rows == len(self.opening)

    def is_varied(self, rows: int) -> bool:
        """Whether another file is unlikely to start with the same `rows` by chance."""
        hashes: Sequence[int] = self._opening_hashes[:rows]
        if rows > OPENING_ROWS and len(set(pairwise(hashes))) < VARIED_PAIRS:
            hashes = self.at(rows).passed.tail
        return len(set(pairwise(hashes))) >= VARIED_PAIRS

    def holds_any(self, runs: list[bytes]) -> bool:
        """Whether it has one of these runs of rows anywhere. A row is given by its low byte."""
        return any(run in self.row_bytes for run in runs)

    @cached_property
    def row_bytes(self) -> bytes:
        return b"".join(low_bytes(row_hashes(batch)) for batch in self._batches())

    @cached_property
    def _opening_hashes(self) -> array[int]:
        hashes = array("q")
        for batch in self._batches(with_open_row=False):
            hashes += row_hashes(batch.slice(0, OPENING_ROWS - len(hashes)))
            if len(hashes) == OPENING_ROWS:
                break
        return hashes

    def _batches(self, with_open_row: bool = True) -> Iterator[Transactions]:
        with suppress(OrepipeError):
            yield from (cursor := Cursor(self.source, self.read, lambda error, is_last: None))
            if with_open_row and cursor.open_row:
                yield cursor.open_row

    def _pass(self, error: DataError, is_unfinished: bool) -> None:
        self._last_bad_line = error.line or sys.maxsize


def _generation(path: str) -> int:
    """Tells apart the files that have had one inode. It is 0 where the system does not say."""
    with suppress(OSError), open(path, "rb", 0) as file:
        if sys.platform == "linux":
            return int.from_bytes(fcntl.ioctl(file, _FS_IOC_GETVERSION, bytes(8)), sys.byteorder)
    return 0
