"""A run of `streamcompress --state`, which starts from a saved summary and saves it again."""

from __future__ import annotations

import os
import signal
from decimal import Decimal, localcontext

from orepipe.cli.interrupts import Interrupted
from orepipe.cli.stream.stream_run import StreamRun, is_file
from orepipe.formats.io.source import Source
from orepipe.formats.stream import state as stream_state
from orepipe.formats.stream.bookmarks import Bookmark, Reading, close_rows
from orepipe.miners.core.errors import DataError, OrepipeError
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.stream.settings import Settings

_OPTIONS = ("--min-support", "--delta", "--block-size", "--budget")


class ResumedRun(StreamRun):
    _reading: Reading | None = None
    _is_finished = False

    def resume(self, path: str) -> None:
        self._path = path
        self._bookmarks: list[Bookmark] = []
        with stream_state.locked(path):
            if os.path.exists(path):
                saved, self._bookmarks = stream_state.load(path)
                self._check(saved.settings)
                self.summary = saved
            self._seen_at_start = self._saved_seen = self._seen()
            self._saved_position = 0
            self.feed.hold_sigterm()
            try:
                self._summarise_or_save()
            except OrepipeError as error:
                error.fix = "; ".join(filter(None, (error.fix, self._what_is_saved())))
                raise
            except (Exception, Interrupted) as error:
                if not (isinstance(error, Interrupted) and error.number == signal.SIGPIPE):
                    self.run.note(self._what_is_saved())
                raise

    def count_source(self, source: Source) -> None:
        if not (is_file(source) and os.path.exists(source.path)):
            super().count_source(source)
            return
        with self.feed.interruptible():
            self._reading = Reading(source, self._bookmarks, self.read, self._defer)
        self.position += self._reading.mark.rows
        self.count_batches(self._reading.batches)
        if self._reading.finish():
            self.is_written = False
        self._reading = None

    def accept(self, batch: Transactions) -> bool:
        if self._reading:
            new = self._reading.advance(batch)
            self.position += len(batch) - len(new)
            batch = new
        return super().accept(batch)

    def snapshot(self, is_last: bool = False) -> None:
        self._save()
        self._is_finished = is_last
        open_rows = Transactions.from_sets(self._open_rows())
        self.write(self.summary.with_rows(open_rows) if open_rows else self.summary, is_last)

    def _summarise_or_save(self) -> None:
        try:
            for row in close_rows(self._bookmarks, self.sources):
                self.summary = self.summary.with_rows(row)
            self.settle()
            self.summarise()
            if not self._is_finished:  # the last snapshot came before the last bookmark
                self._save()
        except Interrupted as interruption:
            if interruption.number == signal.SIGTERM:
                for batch in filter(None, (self.uncounted, *self.feed.unclaimed())):
                    self.accept(batch)
                self._save()
            raise

    def _save(self) -> None:
        stream_state.save(self._path, self.summary, self._bookmarks)
        self._saved_seen, self._saved_position = self._seen(), self.position

    def _open_rows(self) -> list[list[str]]:
        return [row for mark in self._bookmarks for row in mark.uncounted_rows()]

    def _seen(self) -> int:
        return self.summary.seen + len(self._open_rows())

    def _defer(self, error: DataError) -> None:
        place = f"{error.file}:{error.line}"
        self.run.note(f"{place}: the last line is not finished, and is left for the next run")

    def _what_is_saved(self) -> str:
        new = self._saved_seen - self._seen_at_start
        held = f"{self._path} holds {new} rows of this run, and {self._saved_seen} in all"
        if not new or all(map(is_file, self.sources)):
            return held
        return f"{held}: to read the same input again, give --skip-rows {self._saved_position}"

    def _check(self, saved: Settings) -> None:
        pairs = zip(_OPTIONS, _spelt(saved), _spelt(self.summary.settings), strict=True)
        if differences := [f"{option} {old:f}" for option, old, new in pairs if old != new]:
            raise DataError(
                f"the state was made with {' and '.join(differences)}",
                "give the same, or name a new state file",
                file=self._path,
            )


def _spelt(settings: Settings) -> list[Decimal]:
    values = settings.threshold.share or 0, settings.delta, settings.block_size, settings.budget
    with localcontext(prec=200):
        return [Decimal(value.numerator) / value.denominator for value in values]
