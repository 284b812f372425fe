"""Finds the rows that a new file shares with a counted one, though the two start differently.

Exports do so if each holds the last weeks, or has its newest rows first. A row is given by the low
byte of its hash, and a bookmark knows those of its first and last rows and of a sample between.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from orepipe.formats.io import rotation
from orepipe.formats.stream.bookmarks import Bookmark, Fingerprint
from orepipe.formats.stream.log_file import LogFile

# A new file is compared with so many of the latest bookmarks.
_MOST_COMPARED = 16
# Half a tail is evidence if it is this long and has this many pairs of neighbours.
_SHORTEST_RUN, _PAIRS_IN_A_RUN = 4, 8
# So many different rows do not agree by chance.
_TELLING_ROWS = 8
# A run that stands in more places than this is a log's routine.
_MOST_PLACES = 4


class _Overlap(NamedTuple):
    """The file's rows from `start` to before `stop`. Unless it `is_exact`, some have changed."""

    start: int
    stop: int
    is_exact: bool


def repeated_rows(
    file: LogFile, marks: Sequence[Bookmark], note: Callable[[str], None]
) -> list[list[int]]:
    """The start and stop of each run of a new file's rows that has been counted, in order."""
    counted = (mark for mark in reversed(marks) if mark.rows and not rotation.is_turned(mark.path))
    others = [it for it in islice(counted, _MOST_COMPARED) if not _is_for_the_rules(file, it)]
    runs: list[list[int]] = []
    for mark in others:
        found, name = _overlap(file.row_bytes, mark), mark.name
        if found is None:
            if not runs and holds_end_of(file, mark):
                note(f"{file.name}: it has some rows of {name} too, and they count again")
        elif any(start <= found.start and found.stop <= stop for start, stop in runs):
            continue
        elif not found.is_exact:
            raise file.source.error(
                f"it repeats rows that were counted from {name}, but some have changed since",
                "mine such an export by itself, without --state",
            )
        else:
            runs.append([found.start, found.stop])
            note(
                f"{file.name}: its rows {found.start + 1:,} to {found.stop:,} were counted "
                f"from {name}, so they are not counted again"
            )
    return sorted(runs)


def is_later_export(file: LogFile, mark: Bookmark) -> bool:
    """Whether it starts elsewhere, and the rows that both have are unchanged."""
    found = None if _is_for_the_rules(file, mark) else _overlap(file.row_bytes, mark)
    return found is not None and found.is_exact


def holds_end_of(file: LogFile, mark: Bookmark) -> bool:
    """Whether it has half of the tail, not by chance. One edit leaves one half whole."""
    tail = mark.counted.tail
    return any(
        len(half) >= _SHORTEST_RUN
        and len(set(pairwise(half))) >= min(_PAIRS_IN_A_RUN, len(half) - 1)
        and half in file.row_bytes
        for half in (tail[: len(tail) // 2], tail[len(tail) // 2 :])
    )


def _is_for_the_rules(file: LogFile, mark: Bookmark) -> bool:
    """Those of `decision.py` judge the files that start alike, and logrotate makes no overlaps."""
    return rotation.is_turned(file.path) or file.starts_like(mark.counted, _TELLING_ROWS)


def _overlap(rows: bytes, mark: Bookmark) -> _Overlap | None:
    """None unless the rows can be laid over one end of the bookmark's, in just one way."""
    counted, found = mark.counted, []
    if not counted.sample:  # before version 8, too little was kept
        return None
    for shift in set(_shifts(rows, counted)):
        if shift < 0 and shift + counted.rows > len(rows):
            continue
        ends, between = (_pairs(rows, shift, known) for known in counted.known_rows())
        # Two days of heartbeats may end with one routine, so the rows between must tell too.
        needed = min(_TELLING_ROWS, len(between) // 2)
        if _agreeing(ends) < _TELLING_ROWS or _agreeing(between) < needed:
            continue
        changed = sum(ours != theirs for ours, theirs in ends + between)
        if not changed or (needed == _TELLING_ROWS and _are_mostly_equal(between)):
            found.append(_Overlap(max(0, shift), min(len(rows), shift + mark.rows), not changed))
    return found[0] if len(found) == 1 else None


def _shifts(rows: bytes, counted: Fingerprint) -> Iterator[int]:
    """Where the bookmark's first row would be, by runs from its two ends."""
    for end, first in ((counted.head, 0), (counted.tail, counted.rows - len(counted.tail))):
        last = len(end) - _TELLING_ROWS
        for at in {0, last // 2, last} if last >= 0 else ():
            run = end[at : at + _TELLING_ROWS]
            places = list(islice(_places(rows, run), _MOST_PLACES + 1))
            if len(places) <= _MOST_PLACES and end.count(run) == 1:
                yield from (place - first - at for place in places)


def _places(rows: bytes, run: bytes) -> Iterator[int]:
    at = -1
    while (at := rows.find(run, at + 1)) >= 0:
        yield at


def _pairs(rows: bytes, shift: int, known: dict[int, int]) -> list[tuple[int, int]]:
    return [(rows[at + shift], row) for at, row in known.items() if 0 <= at + shift < len(rows)]


def _agreeing(pairs: Iterable[tuple[int, int]]) -> int:
    """The number of different rows that agree."""
    return len({ours for ours, theirs in pairs if ours == theirs})


def _are_mostly_equal(pairs: list[tuple[int, int]]) -> bool:
    return 2 * sum(ours == theirs for ours, theirs in pairs) > len(pairs)
