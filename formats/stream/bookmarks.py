"""How much of each named file a saved stream has counted.

A file is known by the rows that it starts with. So a log that has grown is read on from its
bookmark, also after it was renamed or compressed, and a new log under an old name is read whole.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain

from orepipe.formats.io.source import Source
from orepipe.formats.stream.row_digests import running_digests
from orepipe.miners.core.errors import DataError, OrepipeError
from orepipe.miners.core.transactions import Transactions

Reader = Callable[[Source], Iterator[Transactions]]

# A file that starts with this many of the same rows is the same file, however it goes on.
HEAD_ROWS = 20


@dataclass
class Bookmark:
    """`digest` is of the `rows` counted, and `head` of the first of them.

    A last line with no line feed may be half written. It is the `open_row`: part of every result,
    but kept out of the summary, and read again when the file has changed. If other files follow
    first, it has to be counted as it stands, and is passed over when it is read again.
    """

    path: str
    format: str
    inode: int = 0
    rows: int = 0
    digest: int = 0
    head: int = 0
    open_row: list[str] | None = None
    open_row_is_counted: bool = False
    last_reported_line: int = 0
    # The size and time of change of a file that was read to its end.
    stamp: list[int] = field(default_factory=list)
    is_replaced: bool = False

    def uncounted_rows(self) -> list[list[str]]:
        return [] if self.open_row is None or self.open_row_is_counted else [self.open_row]

    def advance(self, batch: Transactions) -> None:
        digests = running_digests(batch, self.digest)
        if self.rows < HEAD_ROWS:
            self.head = digests[: HEAD_ROWS - self.rows][-1]
        self.rows, self.digest = self.rows + len(batch), digests[-1]


def close_rows(bookmarks: Iterable[Bookmark], named: Iterable[Source]) -> Iterator[Transactions]:
    """The open rows of the files that are no longer named, which are as whole as they will be."""
    paths = {os.path.realpath(source.path) for source in named}
    for mark in bookmarks:
        if mark.uncounted_rows() and (mark.is_replaced or mark.path not in paths):
            row = Transactions.from_sets(mark.uncounted_rows())
            mark.open_row_is_counted = True
            yield row


class Reading:
    """A file from its bookmark on. The caller passes the rows of `batches` through `advance`, and
    then calls `finish`. A line that is not written to its end yet goes to `defer`."""

    def __init__(
        self,
        source: Source,
        bookmarks: list[Bookmark],
        read: Reader,
        defer: Callable[[DataError], None],
    ) -> None:
        self._source, self._read, self._defer = source, read, defer
        self._path = os.path.realpath(source.path)
        status = os.stat(source.path)
        self._inode, self._stamp = status.st_ino, [status.st_size, status.st_mtime_ns]
        self._unfinished_line: int | None = None
        self._has_deferred = False
        self._open_row: list[str] | None = None
        here = [mark for mark in bookmarks if mark.path == self._path and not mark.is_replaced]
        own = here[-1] if here else None
        rest: Iterator[Transactions]
        if own and (own.inode, own.stamp) == (self._inode, self._stamp):
            self.mark, self._open_row, rest = own, own.open_row, iter(())
        else:
            self.mark, rest = self._find_place(bookmarks, own)
            if own and own is not self.mark:
                own.is_replaced = True
            mark = self.mark
            mark.path, mark.inode, mark.stamp, mark.is_replaced = self._path, self._inode, [], False
        self.batches = self._without_open_row(rest)

    def advance(self, batch: Transactions) -> Transactions:
        """Returns the rows that are new."""
        new = batch.slice(1) if self.mark.open_row_is_counted else batch
        self.mark.open_row, self.mark.open_row_is_counted = None, False
        self.mark.advance(batch)
        return new

    def finish(self) -> bool:
        """Returns whether the open row has changed."""
        has_changed = self.mark.open_row != self._open_row
        self.mark.open_row, self.mark.stamp = self._open_row, self._stamp
        return has_changed

    def _find_place(
        self, bookmarks: list[Bookmark], own: Bookmark | None
    ) -> tuple[Bookmark, Iterator[Transactions]]:
        heads = _heads(self._opening(self._source)) if bookmarks else set()
        alike = [mark for mark in bookmarks if mark.head in heads and (mark.rows or mark.open_row)]
        for mark in sorted(alike, key=lambda mark: (-mark.rows, mark is not own)):
            if (mark is own or self._was_renamed(mark)) and (rest := self._after(mark)):
                return mark, rest
        if own and own.head in heads and own.rows > HEAD_ROWS:
            raise self._source.error(
                f"its first {own.rows:,} rows are no longer the ones that the state has counted",
                "restore them, or if this is a new file, give it another name",
            )
        bookmarks.append(mark := Bookmark(self._path, self._source.format))
        return mark, self._read(self._watched(mark))

    def _opening(self, source: Source) -> Transactions:
        parts: list[Transactions] = []
        with suppress(OrepipeError):  # reported when the file is read in earnest
            for batch in self._read(replace(source, skip=lambda error: None)):
                parts.append(batch.slice(0, HEAD_ROWS))
                if sum(map(len, parts)) >= HEAD_ROWS:
                    break
        return Transactions.concat(parts)

    def _was_renamed(self, mark: Bookmark) -> bool:
        """As logs are rotated: moved, or copied to a name with the same stem, and then gone."""
        if mark.inode != self._inode and _stem(mark.path) != _stem(self._path):
            return False
        if mark.is_replaced:
            return mark.path != self._path
        if not os.path.isfile(mark.path):
            return True
        has_moved = os.stat(mark.path).st_ino != mark.inode
        if has_moved and mark.inode == self._inode:
            return True
        original = self._opening(replace(self._source, path=mark.path, format=mark.format))
        if mark.rows == 0 and mark.open_row:
            return has_moved or not _continues(mark.open_row, original)
        return mark.head not in _heads(original)

    def _after(self, mark: Bookmark) -> Iterator[Transactions] | None:
        """The rows after the bookmark, if those before it are the ones that it counted."""
        self._unfinished_line, self._has_deferred = None, False
        batches = self._read(self._watched(mark))
        passed = Bookmark(mark.path, mark.format)
        rest = Transactions.from_sets([])
        while not rest and (batch := next(batches, None)) is not None:
            old = mark.rows - passed.rows
            rest = batch.slice(old)
            if counted := batch.slice(0, old):
                passed.advance(counted)
        if (passed.rows, passed.digest) != (mark.rows, mark.digest):
            return None
        is_comparable = rest or not self._has_deferred
        if mark.open_row is not None and is_comparable and not _continues(mark.open_row, rest):
            return None
        return chain([rest] if rest else [], batches)

    def _watched(self, mark: Bookmark) -> Source:
        def on_bad_line(error: DataError) -> None:
            if error.line is not None and error.line <= mark.last_reported_line:
                return
            if error.line is not None and error.line == self._unfinished_line:
                self._unfinished_line, self._has_deferred = None, True
                self._defer(error)
            elif self._source.skip is None:
                raise error
            else:
                self._source.skip(error)
                mark.last_reported_line = error.line or mark.last_reported_line

        def on_unfinished_line(line: int) -> None:
            self._unfinished_line = line

        return replace(self._source, skip=on_bad_line, on_unfinished_line=on_unfinished_line)

    def _without_open_row(self, batches: Iterator[Transactions]) -> Iterator[Transactions]:
        """A line of JSON that can be read is whole, so only other formats have an open row."""
        last = None
        for batch in batches:
            if self._unfinished_line is None or self._source.format == "jsonl":
                yield batch
            else:
                last = Transactions.concat([last, batch]) if last else batch
        if last:
            self._open_row = next(last.slice(-1).sets())
            if len(last) > 1:
                yield last.slice(0, -1)


def _stem(path: str) -> str:
    return os.path.basename(path).partition(".")[0]


def _heads(opening: Transactions) -> set[int]:
    """The fingerprints of no row, the first row, the first two, and so on."""
    return {0, *running_digests(opening, 0)}


def _continues(begun: list[str], rows: Transactions) -> bool:
    """Whether the first of `rows` can be what the line of `begun` has become."""
    if (row := next(rows.sets(), None)) is None:
        return False
    cut_short = set(begun) - set(row)
    return len(cut_short) <= 1 and all(
        any(item.startswith(part) for item in row) for part in cut_short
    )
