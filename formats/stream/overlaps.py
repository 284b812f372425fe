"""Finds the rows of a new file that were counted from another, as exports of the last weeks have.

Rows are left out only on two signs. The file has a passage of dated lines from one end of the
other, and from there on its rows agree with all that the bookmark knows.
"""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from orepipe.formats.io.rotation import is_turned
from orepipe.formats.stream.bookmarks import Bookmark, low_bytes
from orepipe.formats.stream.dated_lines import PASSAGE, scan
from orepipe.formats.stream.evidence import telling_runs
from orepipe.formats.stream.log_file import LogFile
from orepipe.formats.stream.row_digests import row_hashes
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.tables.reading import Reading

# A new file is searched for the last rows of this many earlier ones.
_MOST_WATCHED = 4
# In a routine, a row is followed by the next check, passed or failed: fewer than three kinds.
_SUCCESSORS, _ROWS_FOR_ROUTINE = 3, 1024


class Overlaps:
    def __init__(self, marks: Sequence[Bookmark], reading: Reading) -> None:
        self._marks, self._reading = marks, reading
        self._later: dict[tuple[LogFile, Bookmark], bool] = {}

    @cached_property
    def _by_first_line(self) -> dict[int, set[Bookmark]]:
        index = defaultdict(set)
        for mark in self._marks:
            for passage in filter(None, mark.passages):
                index[passage[0]].add(mark)
        return index

    def look_at(self, file: LogFile, mark: Bookmark) -> tuple[list[list[int]], list[list[int]]]:
        """The `passages` and the `repeats` for the file's bookmark."""
        # An export may still have been written when it was last seen.
        is_open = bool(self._by_first_line) and bool(mark.repeats or not mark.passages)
        passages, lines = scan(file.source, self._reading, is_open)
        repeats, packed = list(mark.repeats), lines.tobytes()
        found = (self._by_first_line[line] for line in self._by_first_line.keys() & lines)
        for other in set().union(*found) - {mark}:
            # Two hosts may log the very same lines, so files that start alike need another sign.
            may_start_alike = mark.rows or other.repeats or other.path == file.path
            for shift, rows in _overlaps(file, packed, other):
                run = [max(rows.start, mark.rows), rows.stop]
                if (shift or may_start_alike) and run[0] < run[1] and run not in repeats:
                    repeats.append(run)
        for passage in filter(None, passages):
            self._by_first_line[passage[0]].add(mark)
        return passages, sorted(repeats)

    def is_later_export(self, file: LogFile, mark: Bookmark) -> bool:
        """Whether it has gained or lost rows at its ends only, and so was not edited."""
        if mark.passages and (file, mark) not in self._later:
            found = _overlaps(file, scan(file.source, self._reading, True)[1].tobytes(), mark)
            self._later[file, mark] = any(rows != range(mark.rows) for _, rows in found)
        return self._later.get((file, mark), False)


def _overlaps(file: LogFile, lines: bytes, mark: Bookmark) -> Iterator[tuple[int, range]]:
    """By each passage: where the bookmark's first row would be, and the rows that both have."""
    counted, size = mark.counted, array("I").itemsize
    runs = counted.head[1 : PASSAGE + 1], counted.tail[-PASSAGE:]
    for passage, run, at in zip(mark.passages, runs, (1, counted.rows - PASSAGE), strict=False):
        line = _only_place(lines, array("I", passage).tobytes()) // size
        if line < 0 or len(run) < PASSAGE or (row := _only_place(file.row_bytes, run)) < 0:
            continue
        rows, shift = file.row_bytes, row - at
        # A row has one line or more, so this is the place of the passage.
        is_there = row <= line + 1 and len(rows) - row <= len(lines) // size - line + PASSAGE
        # An export's limit may cut its first or last basket.
        inner = range(max(0, shift) + 1, len(rows) - 1)
        known = (each for each in counted.known_rows().items() if each[0] + shift in inner)
        if (
            is_there
            and not _is_routine(rows)
            and all(rows[place + shift] == low for place, low in known)
        ):
            yield shift, range(max(0, shift), min(len(rows), shift + mark.rows))


def _is_routine(rows: bytes) -> bool:
    """Rows recur, and each has few successors. One failed check would make a passage unique."""
    first = rows[:_ROWS_FOR_ROUTINE]
    return len(set(pairwise(first))) < min(_SUCCESSORS * len(set(first)), len(first) / _SUCCESSORS)


def _only_place(whole: bytes, part: bytes) -> int:
    """Negative if there is none, or there are several."""
    at = whole.find(part)
    return at if at == whole.rfind(part) else -1


class RepeatWatch:
    """Other rows that repeat may be an overlap or a routine, so it only says so."""

    def __init__(self, file: LogFile, marks: Sequence[Bookmark], note: Callable[[str], None]):
        self._name, self._note = file.name, note
        latest = [mark for mark in marks if mark.stamp][-_MOST_WATCHED:]
        latest = [mark for mark in latest if not is_turned(mark.path)]  # logrotate repeats nothing
        # Files that start alike have been judged already.
        self._others = [
            it for it in latest if it.counted.checkpoints.get(1) not in file.opening[1:2]
        ]

    def see(self, batch: Transactions) -> None:
        rows = low_bytes(row_hashes(batch)) if self._others else b""
        for other in self._others:
            if any(run in rows for run in telling_runs(other.counted.tail)):
                self._note(
                    f"{self._name}: it repeats rows of {other.name}, which so count twice; "
                    "mine an export that overlaps the last one by itself, without --state"
                )
                self._others = []
