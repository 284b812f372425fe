"""Finds the rows of a new file that were counted from another, as exports of the last weeks have.

Dated lines show that two files have rows in common. Which rows those are is shown by the low bytes
of their hashes, which a bookmark has for its first and last rows and for a sample between.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from orepipe.formats.stream import dated_lines
from orepipe.formats.stream.bookmarks import END_ROWS, Bookmark, low_bytes
from orepipe.formats.stream.evidence import starts_alike, telling_runs
from orepipe.formats.stream.log_file import LogFile
from orepipe.formats.stream.row_digests import row_hashes
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.tables.reading import Reading

# Two files do not have so many dated lines, or so many different rows in a row, by chance.
_TELLING = 4
# Rows that stand in more places than this cannot show where the files overlap.
_MOST_PLACES = 16
# A new file with no dates is searched for the last rows of this many earlier ones.
_MOST_WATCHED = 4


class Overlaps:
    def __init__(self, marks: Sequence[Bookmark], reading: Reading) -> None:
        self._marks, self._reading = marks, reading

    @cached_property
    def _by_line(self) -> dict[int, set[Bookmark]]:
        index = defaultdict(set)
        for mark in self._marks:
            for line in mark.dated_lines:
                index[line].add(mark)
        return index

    def look_at(
        self, file: LogFile, mark: Bookmark, note: Callable[[str], None]
    ) -> tuple[list[int], list[list[int]]]:
        """The `dated_lines` and the `repeats` for the file's bookmark."""
        if mark.dated_lines:
            lines, repeats = dated_lines.scan(file.source, self._reading, set())[0], mark.repeats
        else:
            lines, others = self._sharing(file)
            repeats = _repeats(file, mark.rows, others, note)
        for line in lines:
            self._by_line[line].add(mark)
        return lines, repeats

    def is_later_export(self, file: LogFile, mark: Bookmark) -> bool:
        """Whether it has gained or lost rows at its ends only, and so was not edited."""
        rows = mark in self._sharing(file)[1] and _overlap(file, mark)
        return bool(rows) and rows != range(mark.rows)

    def _sharing(self, file: LogFile) -> tuple[list[int], list[Bookmark]]:
        lines, found = dated_lines.scan(file.source, self._reading, self._by_line.keys())
        shared = Counter(mark for line in found for mark in self._by_line[line] if mark.rows)
        if max(shared.values(), default=0) < _TELLING:
            return lines, []
        return lines, [mark for mark in reversed(self._marks) if shared[mark] >= _TELLING]


class RepeatWatch:
    """Without dated lines, rows that repeat may be an overlap or a routine, so it only says so."""

    def __init__(self, file: LogFile, marks: Sequence[Bookmark], note: Callable[[str], None]):
        self._name, self._note = file.name, note
        latest = [mark for mark in marks if mark.stamp][-_MOST_WATCHED:]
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


def _repeats(
    file: LogFile, passed: int, others: list[Bookmark], note: Callable[[str], None]
) -> list[list[int]]:
    """`others` have the latest first. Once one fits, an older one's misfit is old news."""
    runs = [range(passed)] if passed else []
    for mark in others:
        rows = _overlap(file, mark)
        if rows and not any(rows.start in run and rows[-1] in run for run in runs):
            runs.append(rows)
        elif not runs:
            ends = telling_runs(mark.counted.head) + telling_runs(mark.counted.tail)
            if file.holds_any(ends) and not starts_alike(file, mark, _TELLING):
                raise file.source.error(
                    f"it repeats rows that were counted from {mark.name}, but some have changed, "
                    "or the rows are too alike to tell which",
                    "mine such an export by itself, without --state",
                )
            note(f"{file.name}: it has some lines of {mark.name} too, which so count twice")
    return sorted([run.start, run.stop] for run in runs if run.stop > passed)


def _overlap(file: LogFile, mark: Bookmark) -> range | None:
    """The file's rows that are the bookmark's. None if they differ, or could be several."""
    rows, known, fits = file.row_bytes, mark.counted.known_rows(), []
    for shift in set(_shifts(rows, mark)):
        # An export's limit may cut its first or last basket.
        inner = range(max(0, shift) + 1, len(rows) - 1)
        pairs = [(rows[at + shift], row) for at, row in known.items() if at + shift in inner]
        is_telling = len(pairs) >= END_ROWS or len(set(pairs)) >= _TELLING
        if is_telling and all(ours == theirs for ours, theirs in pairs):
            fits.append(range(max(0, shift), min(len(rows), shift + mark.rows)))
    fits.sort(key=len, reverse=True)
    # Where rows repeat a lot, a few at the ends may fit by chance as well.
    return fits[0] if fits and (len(fits) == 1 or len(fits[1]) < END_ROWS <= len(fits[0])) else None


def _shifts(rows: bytes, mark: Bookmark) -> Iterator[int]:
    """Where in the file the bookmark's first row could be, by the rows at its two ends."""
    counted = mark.counted
    for run, at in ((counted.head[1:], 1), (counted.tail, counted.rows - len(counted.tail))):
        yield from (place - at for place in islice(_places(rows, run), _MOST_PLACES))
    for size in range(_TELLING, END_ROWS + 1):  # the file has only a part of an end
        yield from (size - counted.rows, len(rows) - size)


def _places(rows: bytes, run: bytes) -> Iterator[int]:
    at = -1
    while (at := rows.find(run, at + 1)) >= 0:
        yield at
