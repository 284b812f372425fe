"""Goes on with a saved stream, and finds the rows of its logs that it has not counted."""

from __future__ import annotations

import codecs
import os
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal, localcontext
from typing import Any, Protocol

from orepipe.formats.csv.csv_input import SAMPLE_ROWS
from orepipe.formats.io.source import Source
from orepipe.formats.sets.reader import fit_ahead, read_stream
from orepipe.formats.stream import LOG_FORMATS, state
from orepipe.formats.stream.first_bytes import FirstBytes
from orepipe.formats.stream.logs import Logs
from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError, DataError, OrepipeError
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.stream.read_rows import ReadRows
from orepipe.miners.stream.recent import RecentRows
from orepipe.miners.stream.summary import Summary
from orepipe.miners.tables.reading import Reading
from orepipe.miners.tables.scales import Scale


class Counter(Protocol):
    """A `Stream` or a `Window`."""

    summary: Any
    reading: Reading


def _to_stderr(message: object) -> None:
    sys.stderr.write(f"{message}\n")


class SavedStream:
    """Puts the summary that is saved at `path` into `counter`. The caller holds the lock."""

    def __init__(self, path: str, counter: Counter, note: Callable[[str], None]) -> None:
        self.path, self._counter = path, counter
        self._state = state.State(counter.summary)
        if os.path.exists(path):
            self._state = state.read(path)
            _check(path, self._state.summary, counter.summary)
            _check_reading(path, self._state, counter.reading.spelt())
            counter.reading.fitted.update(self._state.fitted)
            counter.reading.headers.update(self._state.headers)
        self._state.headers = counter.reading.headers
        marks = self._state.bookmarks if self._state.reading is not None else []
        self._formats = {it.path: it.format for it in marks if it.rows and not it.is_replaced}
        self._state.reading = counter.reading.spelt()
        kept = self._state.summary
        keeps_order = isinstance(kept, RecentRows) and not kept.span.seconds
        self.logs = Logs(self._state.bookmarks, self._read, self._reading(), note, keeps_order)
        if counter.summary.seen not in (0, kept.seen, kept.seen + len(self.logs.open_rows())):
            raise ArgumentError("`stream` has rows that the state lacks; resume with a new one")
        counter.summary, self._due = kept, kept.seen

    def new_rows(
        self,
        *paths: str | os.PathLike[str],
        format: str | None = None,
        encoding: str | None = None,
        skip_bad: bool = False,
    ) -> Iterator[Transactions]:
        """The uncounted rows of files and folders, in batches. Give each one to `update`."""
        format = format and checks.choice(format, "format", list(LOG_FORMATS.extensions))
        skip = (lambda error: self.logs.note(f"skipped {error}")) if skip_bad else None

        own = self.path, state.lock_of(self.path)

        def find() -> Iterator[Source]:
            for named in paths:
                for path, found in LOG_FORMATS.find(os.fspath(named), format, without=own):
                    yield Source(path, found, encoding, skip, is_log=True)

        self.prepare(list(self.checked(find())))
        for unread in self.logs.unread(lambda: self.checked(find())):
            for batch in map(self.logs.advance, unread.batches):
                self._due = max(self._due, self._counter.summary.seen) + len(batch)
                yield ReadRows(**vars(batch), reading=self._counter.reading)

    def checked(self, sources: Iterable[Source]) -> Iterator[Source]:
        """Refuses another format or encoding, in which the rows would have other items."""
        for source in sources:
            format = self._formats.get(os.path.realpath(source.path), source.format)
            if format != source.format:
                raise _made_with(self.path, f"--from {format} for {source.name}")
            old, new = self._state.encoding, codecs.lookup(source.encoding or "utf-8").name
            if old not in (None, new) and not "".join(self._names()).isascii():
                raise _made_with(self.path, f"--encoding {old}")
            self._state.encoding = new
            yield source

    def prepare(self, sources: list[Source]) -> None:
        """A few rows say little about a table, so while they are all there, it starts afresh."""
        kept, reading = self._counter.summary, self._counter.reading
        seen = kept.seen + len(self.logs.open_rows())
        starts, self._state.starts = self._state.starts, None
        if not (seen or reading.fitted or self._reading().is_old):
            starts = []
        if starts is not None and seen == sum(mark.rows for mark in self.logs.bookmarks):
            files = FirstBytes(sources)
            if files.hold(starts):
                self._state.starts = files.starts()
                if starts and self._state.starts != starts:
                    self._start_afresh()
        if not self._state.tables_are_nominal:
            fit_ahead(sources, self._reading())

    def _start_afresh(self) -> None:
        kept = self._counter.summary
        is_window = isinstance(kept, RecentRows)
        self._counter.summary = RecentRows(kept.span) if is_window else Summary(kept.settings)
        self._due = 0
        self.logs.bookmarks.clear()
        self._counter.reading.fitted.clear()
        self._counter.reading.headers.clear()

    def save(self) -> None:
        if self._counter.summary.seen < self._due:
            raise OrepipeError(
                "not saved, since some of the new rows were not counted",
                "give every batch to `update`",
                file=self.path,
            )
        fitted = dict(self._counter.reading.fitted)
        kept, marks = self._counter.summary, self.logs.bookmarks
        is_guessed = bool(fitted) or any(mark.format == "csv" for mark in marks)
        starts = self._state.starts if is_guessed and kept.seen < SAMPLE_ROWS else None
        state.write(self.path, replace(self._state, summary=kept, fitted=fitted, starts=starts))

    def _names(self) -> Iterator[str]:
        kept = self._counter.summary
        yield from self.logs.open_rows().names
        if isinstance(kept, RecentRows):
            yield from kept.numbers
        else:
            yield from (*kept.item_bounds.listed, *kept.waiting_rows().names)

    def _reading(self) -> Reading:
        return replace(self._counter.reading, begun_in=self._state.begun_in)

    def _read(self, source: Source) -> Iterator[Transactions]:
        reading = self._reading()
        if self._state.tables_are_nominal and source.format == "table" and not reading.scale:
            reading = replace(reading, scale={None: Scale("nominal")})
        return read_stream(source, reading)


@contextmanager
def resume(
    path: str | os.PathLike[str], stream: Counter, *, note: Callable[[str], None] = _to_stderr
) -> Iterator[SavedStream]:
    """Locks and loads the state, if there is one, and saves it unless the block raises an error.

    `note` is told whenever it is unsure whether some rows have been counted.
    """
    with state.locked(path := os.fspath(path)):
        saved = SavedStream(path, stream, note)
        yield saved
        saved.save()
    if open_rows := saved.logs.open_rows():
        stream.summary = stream.summary.with_rows(open_rows)


def _check(path: str, saved: state.Kept, wanted: state.Kept) -> None:
    old, new = _spelt(saved), _spelt(wanted)
    if old != new:
        differences = [option for option in old if option not in new]
        made_with = " and ".join(differences) if len(old) == len(new) else None
        raise _made_with(path, made_with or (old[0] if len(old) == 1 else "no --window"))


def _check_reading(path: str, saved: state.State, new: dict[str, list[str]]) -> None:
    """Rows that are read in another way have other items, and so would seem to be new."""
    old = saved.reading
    if old is None:
        return
    # A column that is nominal already may be named as such.
    kept = {f"{name}=nominal" for name, how in saved.fitted.items() if how.startswith("nominal")}
    scales = [it for it in new.get("scale", ()) if it in old.get("scale", ()) or it not in kept]
    new = {name: it for name, it in (new | {"scale": scales}).items() if it or name != "scale"}
    if old == new:
        return
    differences = []
    for name in old | new:
        if old.get(name) != new.get(name):
            option = name if name == "layout" else "--" + name.replace("_", "-")
            given = " ".join(f"{option} {shlex.quote(value)}" for value in old.get(name, ()))
            differences.append(given or (option if name in old else f"no {option}"))
    raise _made_with(path, " and ".join(differences))


def _made_with(path: str, options: str) -> DataError:
    return DataError(
        f"the state was made with {options}", "give the same, or name a new state file", file=path
    )


def _spelt(summary: state.Kept) -> list[str]:
    """The options that cannot change. A window keeps its rows, so any threshold can be asked."""
    if isinstance(summary, RecentRows):
        return [f"--window {summary.span}"]
    settings = summary.settings
    values = settings.threshold.share or 0, settings.delta, settings.block_size, settings.budget
    with localcontext(prec=200):
        numbers = [Decimal(value.numerator) / value.denominator for value in values]
    options = "--min-support", "--delta", "--block-size", "--budget"
    return [f"{option} {number:f}" for option, number in zip(options, numbers, strict=True)]
