"""Finds the pairs that `decision.py` judges, with their facts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import pairwise

from orepipe.formats.io import rotation
from orepipe.formats.stream.bookmarks import Bookmark
from orepipe.formats.stream.decision import Pair
from orepipe.formats.stream.log_file import LogFile

Other = Bookmark | LogFile

# Of those with the same first rows and an unrelated name, a file is compared with this many.
_MOST_ALIKE = 4
# A run of rows is evidence of an edit if it is this long and has this many pairs of neighbours.
_SHORTEST_RUN, _PAIRS_IN_A_RUN = 4, 8
_SHORTEST_EDITED_START = 16


class Evidence:
    """`changed` are the files to be judged, and `unchanged` the others by their bookmarks."""

    def __init__(
        self,
        changed: Sequence[LogFile],
        unchanged: Mapping[Bookmark, LogFile],
        marks: Sequence[Bookmark],
    ) -> None:
        self._changed, self._unchanged = changed, unchanged
        self._bookmarked = set(unchanged.values())
        self._last_at = {mark.path: mark for mark in marks if not mark.is_replaced}
        others: list[Other] = [*marks, *changed, *unchanged.values()]
        self._logs = {rotation.stem(other.path) for other in others}
        self._index: dict[Hashable, list[Other]] = defaultdict(list)
        for other in others:
            for key in self._keys(other):
                self._index[key].append(other)

    def pairs(self) -> Iterator[Pair[LogFile, Other]]:
        for file in reversed(self._changed):
            for other in self._candidates(file):
                facts = rotation.relations(file.path, other.path, self._logs)
                if isinstance(other, Bookmark):
                    rows = other.rows
                    facts |= _identity(file, other)
                    content = self._against_bookmark(file, other, facts)
                else:
                    rows, content = 0, self._against_file(file, other, facts)
                if content and not _have_other_dates(file, other, facts):
                    yield Pair(file, other, frozenset(facts | content), rows)

    def _keys(self, other: Other) -> Iterator[Hashable]:
        if other not in self._unchanged:
            yield rotation.stem(other.path)
        if isinstance(other, Bookmark):
            yield from other.counted.checkpoints.items()
            if other not in self._unchanged:
                yield other.inode
                yield (rotation.numbered(other.path)[0],)
        elif other not in self._bookmarked and len(self._changed) > 1:
            yield from (each for each in enumerate(other.opening) if each[0].bit_count() == 1)

    def _candidates(self, file: LogFile) -> list[Other]:
        names = [rotation.stem(file.path), *rotation.live_stems(file.path)]
        keys: list[Hashable] = [file.inode, *names]
        if rotation.is_compressed(file.path):
            keys.append((rotation.numbered(file.path)[0],))
        found = [other for key in keys for other in self._index.get(key, ())]
        starts = (self._index.get(start, ()) for start in reversed(list(enumerate(file.opening))))
        alike = [other for start in starts for other in start[-_MOST_ALIKE:]]
        found += list(dict.fromkeys(alike))[: 2 * _MOST_ALIKE]
        marks = [mark for mark in found if isinstance(mark, Bookmark)]
        found += [self._unchanged[mark] for mark in marks if mark in self._unchanged]
        return [other for other in dict.fromkeys(found) if other is not file]

    def _against_bookmark(self, file: LogFile, mark: Bookmark, known: set[str]) -> set[str]:
        if not mark.rows and not known >= {"same-inode", "same-path"}:
            return set()
        counted = mark.counted
        if extent := _extent(file, mark):
            return {extent, *_holding(varied=file.is_varied(counted.rows))}
        # Rotation deletes the oldest file and gives its name to another, which is no edit.
        by_name = set() if rotation.is_old(mark.path) else {"same-name", "rotated", "packed"}
        is_related = known & {"same-file", *by_name}
        if mark in self._unchanged or mark.is_replaced or not is_related or not file.opening[1:]:
            return set()
        facts = set()
        start = max((rows for rows in counted.checkpoints if rows < counted.rows), default=0)
        if _starts_alike(file, mark, min(start, len(file.opening) - 1)):
            end = file.end.passed
            agrees = all(
                end.checkpoints.get(rows, digest) == digest
                for rows, digest in counted.checkpoints.items()
            )
            if agrees and end.rows < mark.rows and _meets_tail(end.rows, end.tail, mark):
                facts |= {"shorter", *_holding(varied=file.is_varied(end.rows))}
            if start >= _SHORTEST_EDITED_START and file.is_varied(start):
                facts |= _holding(edited=file.at(start).passed.digest == counted.checkpoints[start])
        return facts | _holding(
            edited="edited" in facts or file.holds_any(telling_runs(counted.tail))
        )

    def _against_file(self, file: LogFile, other: LogFile, known: set[str]) -> set[str]:
        opened = len(file.opening) - 1
        if not other.may_have(opened, file.opening[-1]):
            return set()
        end = file.end
        if not (end.passed.rows or end.next_row or end.is_cut_short or end.ends_in_bad_line):
            return set()
        there = other.at(end.passed.rows)
        if there.passed != end.passed or (
            end.next_row and not _grows(end.next_row, there.next_row)
        ):
            return set()
        rows = end.passed.rows + (end.next_row is not None)
        is_twin = _is_same(end.next_row, there.next_row) and other.at(rows).next_row is None
        return {"twin" if is_twin else "part"} | _holding(
            varied=file.is_varied(end.passed.rows),
            cut_short=end.is_cut_short and not other.end.is_cut_short,
            older=file.time < other.time,
            bookmarked=other in self._bookmarked,
            succeeded=self._is_succeeded(file, other),
            repeated=is_twin and "rotated" in known and self._is_repeated(file, other),
        )

    def _is_succeeded(self, file: LogFile, live: LogFile) -> bool:
        mark = self._last_at.get(live.path)
        if mark is None or mark in self._unchanged or file.time > live.time:
            return False
        is_rewritten = mark.stamp[:1] == [live.size] and _extent(live, mark) == "equal"
        is_afresh = is_rewritten or "same-inode" not in _identity(live, mark)
        return is_afresh and bool(mark.rows and _extent(file, mark))

    def _is_repeated(self, file: LogFile, live: LogFile) -> bool:
        return live.path not in self._last_at and any(
            rotation.stem(each.path) != rotation.stem(file.path)
            and rotation.stem(live.path) in rotation.live_stems(each.path)
            and each.opening == file.opening
            and each.end == file.end
            for each in self._changed
        )


def _have_other_dates(file: LogFile, other: Other, facts: set[str]) -> bool:
    """Two hosts' heartbeats have the same items. But rotation keeps each line as it was."""
    is_log = "same-name" in facts or any(map(rotation.is_turned, (file.path, other.path)))
    if not is_log or file.path == other.path:
        return False
    ours, theirs = file.first_lines, other.first_lines
    return bool(ours and theirs) and set(ours).isdisjoint(theirs)


def _holding(**facts: bool) -> set[str]:
    return {fact.replace("_", "-") for fact, holds in facts.items() if holds}


def _identity(file: LogFile, mark: Bookmark) -> set[str]:
    has_inode = file.inode == mark.inode
    is_told = has_inode and bool(file.generation and mark.generation)
    is_reused = is_told and file.generation != mark.generation
    return _holding(
        same_inode=has_inode and not is_reused,
        same_file=is_told and not is_reused,
        reused_inode=is_reused,
        same_time=mark.stamp[1:] == [file.time],
        lost=mark.is_replaced,
    )


def _extent(file: LogFile, mark: Bookmark) -> str | None:
    """Whether the file is "equal" to what was counted, or "longer"."""
    counted = mark.counted
    if not all(file.may_have(*each) for each in counted.checkpoints.items()):
        return None
    place = file.at(counted.rows)
    if (place.passed.rows, place.passed.digest) != (counted.rows, counted.digest):
        return None
    if mark.open_row is None:
        return "equal" if place.next_row is None else "longer"
    if place.next_row is None:
        return "longer" if place.ends_in_bad_line else None
    if not _grows(mark.open_row, place.next_row):
        return None
    is_open_row = _is_same(mark.open_row, place.next_row)
    return "equal" if is_open_row and file.at(mark.rows).next_row is None else "longer"


def _starts_alike(file: LogFile, mark: Bookmark, rows: int) -> bool:
    checkpoints = [each for each in mark.counted.checkpoints.items() if each[0] <= rows]
    return bool(checkpoints) and all(file.may_have(*each) for each in checkpoints)


def _meets_tail(rows: int, tail: bytes, mark: Bookmark) -> bool:
    """Whether rows that end in `tail` agree with the bookmark's last ones, where they overlap."""
    counted = mark.counted
    return tail.endswith(counted.tail[: max(0, len(counted.tail) - (counted.rows - rows))])


def telling_runs(tail: bytes) -> list[bytes]:
    """The halves of a tail that would not turn up by chance. One edit leaves one of them whole."""
    halves = tail[: len(tail) // 2], tail[len(tail) // 2 :]
    return [
        half
        for half in halves
        if len(half) >= _SHORTEST_RUN
        and len(set(pairwise(half))) >= min(_PAIRS_IN_A_RUN, len(half) - 1)
    ]


def _is_same(row: list[str] | None, other: list[str] | None) -> bool:
    return (row is None) == (other is None) and set(row or ()) == set(other or ())


def _grows(begun: list[str], row: list[str] | None) -> bool:
    """Whether `row` can be what the unfinished row has become."""
    if row is None:
        return False
    cut_short = set(begun) - set(row)
    return len(cut_short) <= 1 and all(
        any(item.startswith(part) for item in row) for part in cut_short
    )
