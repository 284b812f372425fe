"""Hands out the rows of growing and rotated files that the bookmarks have not counted."""

from __future__ import annotations

import os
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field, replace

from orepipe.formats.io import rotation
from orepipe.formats.io.source import Source
from orepipe.formats.stream.bookmarks import Bookmark
from orepipe.formats.stream.decision import BRANCH, COUNT, GO_ON, PASS, REFUSE, WAIT, Rule, decide
from orepipe.formats.stream.evidence import Evidence, Other
from orepipe.formats.stream.log_file import LogFile, Reader
from orepipe.formats.stream.overlaps import Overlaps, RepeatWatch
from orepipe.miners.core.errors import DataError, OrepipeError
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.tables.reading import Reading

# This many files may stay open between being judged and being read.
_MOST_OPEN = 16
_MOST_SURVEYS = 20


class _Rotated(Exception):
    """The files changed their names while they were looked at."""


@dataclass
class Unread:
    """The new rows of one input, after `passed` old ones. Give each batch to `Logs.advance`."""

    batches: Iterable[Transactions]
    passed: int = 0


@dataclass
class _Survey:
    inputs: list[Source | LogFile]
    files: dict[str, LogFile]  # by path, with the bookmarked files that are not among the inputs
    unchanged: dict[Bookmark, LogFile]
    verdicts: dict[LogFile, tuple[Rule, Other]]
    overlaps: Overlaps


@dataclass
class Logs:
    """With `keeps_order`, an open row is counted as soon as rows of another input follow it."""

    bookmarks: list[Bookmark]
    read: Reader
    options: Reading
    note: Callable[[str], None]
    keeps_order: bool = False
    _reading: Bookmark | None = None
    _watch: RepeatWatch | None = None
    _pipes_read: set[str] = field(default_factory=set)

    def unread(
        self,
        find: Callable[[], Iterable[Source]],
        waiting: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> Iterator[Unread]:
        """`find` lists the inputs, and is asked again if a rotation gets in the way.

        No bookmark changes within `waiting`, which holds the slow steps.
        """
        self._pipes_read.clear()
        for _ in range(_MOST_SURVEYS):
            with suppress(_Rotated):
                with waiting():
                    survey = self._survey(find)
                yield from self._follow(survey, waiting)
                return
        raise OrepipeError("the files keep changing while they are read", "run again later")

    def advance(self, batch: Transactions) -> Transactions:
        """Moves the bookmark past the batch. Returns the rows to count."""
        parts, mark = [batch], self._reading
        if mark is not None:
            parts = mark.without_repeats(batch)
            mark.open_row, mark.open_row_is_counted = None, False
            mark.counted = mark.counted.after(batch)
            if self._watch:
                self._watch.see(batch)
        if self.keeps_order and (earlier := self._close(self.bookmarks)):
            parts.insert(0, earlier)
        return Transactions.joined(list(filter(None, parts)) or parts[:1])

    def open_rows(self) -> Transactions:
        """These belong in every result, but not in what is saved."""
        return _open_rows(self.bookmarks)

    def _survey(self, find: Callable[[], Iterable[Source]]) -> _Survey:
        sources = list(find())
        files: dict[str, LogFile] = {}
        inputs: list[Source | LogFile] = []
        for source in sources:
            try:
                file = LogFile(source, self.read) if source.is_file else None
            except OSError:  # its reader says why
                file = None
            if file is None or files.setdefault(file.path, file) is file:
                inputs.append(file or source)
        encoding = sources[0].encoding if sources else None
        for mark in self.bookmarks:
            if mark.path not in files and not mark.is_replaced and os.path.isfile(mark.path):
                with suppress(OSError):
                    source = Source(mark.path, mark.format, encoding, is_log=True)
                    files[mark.path] = LogFile(source, self.read)
        unchanged = _unchanged(self.bookmarks, files.values())
        known = set(unchanged.values())
        changed = [file for file in files.values() if file not in known]
        for file in changed[-_MOST_OPEN:]:
            file.keeps_cursor = True
        pairs = Evidence(changed, unchanged, self.bookmarks).pairs() if changed else ()
        verdicts = decide(pairs, unchanged)
        if any(file.has_moved() for file in changed) or list(find()) != sources:
            raise _Rotated
        return _Survey(inputs, files, unchanged, verdicts, Overlaps(self.bookmarks, self.options))

    def _follow(
        self, survey: _Survey, waiting: Callable[[], AbstractContextManager[None]]
    ) -> Iterator[Unread]:
        marks = self._move_bookmarks(survey)
        named = [each for each in survey.inputs if isinstance(each, LogFile)]
        kept = {marks.get(file) for file in named}
        self._reading = None
        if left := self._close(mark for mark in self.bookmarks if mark not in kept):
            yield Unread([left])
        for each in survey.inputs:
            if isinstance(each, Source):
                if each.path not in self._pipes_read:
                    self._pipes_read.add(each.path)
                    yield Unread(self.read(each))
            elif (mark := marks.get(each)) and mark.stamp:
                yield Unread((), mark.counted.rows)
            elif mark:
                yield from self._rest(each, mark, survey, waiting)

    def _move_bookmarks(self, survey: _Survey) -> dict[LogFile, Bookmark]:
        named = {each for each in survey.inputs if isinstance(each, LogFile)}
        for file, (rule, other) in survey.verdicts.items():
            if rule.action is REFUSE and file in named and isinstance(other, Bookmark):
                if survey.overlaps.is_later_export(file, other):
                    continue
                raise file.source.error(
                    f"its first {other.rows:,} rows are no longer the ones that the state has "
                    "counted",
                    "restore them, or if it is a new file with none of them, give it another name",
                )
        marks = {file: mark for mark, file in survey.unchanged.items()}
        for file, (rule, other) in survey.verdicts.items():
            if file in named and rule.action is not COUNT:  # that one waits for the overlaps
                self._note_guess(file, rule, other)
            if not isinstance(other, Bookmark):
                continue
            if rule.action in (GO_ON, PASS):
                marks[file], other.stamp = other, file.stamp if rule.action is PASS else []
            elif rule.action is BRANCH and file in named:
                has_open_row = other.open_row is not None
                marks[file] = replace(
                    other, stamp=[], passages=[], open_row_is_counted=has_open_row
                )
                self.bookmarks.append(marks[file])
        self._retire(survey, marks)
        for file in survey.files.values():
            is_copy = file in survey.verdicts and survey.verdicts[file][0].action is WAIT
            if file in named and file not in marks and not is_copy:
                marks[file] = Bookmark(file.path, file.source.format)
                self.bookmarks.append(marks[file])
        for file, mark in marks.items():
            mark.path, mark.format, mark.is_replaced = file.path, file.source.format, False
            mark.inode, mark.generation = file.inode, file.generation
        return marks

    def _note_guess(self, file: LogFile, rule: Rule, other: Other) -> None:
        if rule.note:
            self.note(f"{file.name}: {rule.note.format(other=other.name)}")

    def _retire(self, survey: _Survey, marks: dict[LogFile, Bookmark]) -> None:
        """Notes the bookmarks whose paths other files have taken."""
        taken = set(marks.values())
        self.bookmarks[:] = [mark for mark in self.bookmarks if mark.rows or mark in taken]
        for mark in self.bookmarks:
            if mark not in taken and not mark.is_replaced and (file := survey.files.get(mark.path)):
                mark.is_replaced = True
                is_expected = rotation.is_old(mark.path) or file.at(mark.rows).has_failed
                if not (is_expected or survey.overlaps.is_later_export(file, mark)):
                    self.note(
                        f"{file.name}: the {mark.rows:,} rows that were counted are no "
                        "longer there or in any other input, so it is counted as a new file; if "
                        "it was rotated, name the old file too, since rows may have been added"
                    )

    def _rest(
        self,
        file: LogFile,
        mark: Bookmark,
        survey: _Survey,
        waiting: Callable[[], AbstractContextManager[None]],
    ) -> Iterator[Unread]:
        def on_bad_line(error: DataError, is_unfinished: bool) -> None:
            if error.line is not None and error.line <= mark.last_reported_line:
                return
            if is_unfinished:
                place = f"{error.file}:{error.line}"
                self.note(f"{place}: the last line is not finished, and is left for the next run")
            elif file.source.skip is None:
                raise error
            else:
                file.source.skip(error)
                mark.last_reported_line = error.line or mark.last_reported_line

        counted = mark.counted
        with waiting():
            passages, repeats = survey.overlaps.look_at(file, mark)
            first_lines = file.first_lines
            try:
                cursor = file.cursor_at(counted.rows, mark.last_reported_line, on_bad_line)
                cursor.peek()  # from here on the file is open, whatever becomes of its name
            except OrepipeError:
                if not file.has_moved():
                    raise
            if file.has_moved() or cursor.passed.digest != counted.digest:
                raise _Rotated
        mark.counted, self._reading = cursor.passed, mark
        mark.first_lines, mark.passages, mark.repeats = first_lines, passages, repeats
        if not repeats and (verdict := survey.verdicts.get(file)) and verdict[0].action is COUNT:
            self._note_guess(file, *verdict)
        is_known = counted.rows or repeats
        self._watch = None if is_known else RepeatWatch(file, self.bookmarks, self.note)
        yield Unread(cursor, counted.rows)
        self._reading, mark.stamp = None, file.stamp
        if row := cursor.open_row:
            mark.open_row, mark.open_time = next(row.sets()), row.times[0] if row.times else None
            mark.open_row_is_counted |= any(mark.counted.rows in range(*run) for run in repeats)

    @staticmethod
    def _close(bookmarks: Iterable[Bookmark]) -> Transactions:
        """The open rows, which are counted as they stand."""
        marks = list(bookmarks)
        rows = _open_rows(marks)
        for mark in marks:
            mark.open_row_is_counted = mark.open_row is not None
        return rows


def _unchanged(bookmarks: Sequence[Bookmark], files: Iterable[LogFile]) -> dict[Bookmark, LogFile]:
    """Under whatever name. A bookmark of version 1 has no generation."""
    by_stamp = {(mark.inode, *mark.stamp): mark for mark in bookmarks}
    found = ((by_stamp.get((file.inode, *file.stamp)), file) for file in files)
    return {mark: file for mark, file in found if mark and mark.generation in (0, file.generation)}


def _open_rows(bookmarks: Iterable[Bookmark]) -> Transactions:
    marks = [each for each in bookmarks if each.open_row is not None]
    marks = [each for each in marks if not each.open_row_is_counted]
    times = array("d", [mark.open_time for mark in marks if mark.open_time is not None])
    rows = Transactions.from_sets(mark.open_row or () for mark in marks)
    return replace(rows, times=times) if times else rows
