"""A run of `streamcompress --state`, which answers signals and says what is saved if it fails."""

from __future__ import annotations

import signal

from orepipe.cli.interrupts import Interrupted
from orepipe.cli.stream.stream_run import StreamRun
from orepipe.formats.io.source import Source
from orepipe.formats.stream import state
from orepipe.formats.stream.resume import SavedStream
from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.core.transactions import Transactions


class ResumedRun(StreamRun):
    def resume(self, path: str) -> None:
        self.run.outputs = [*self.run.outputs, state.lock_of(path)]
        with state.locked(path):
            self._saved = SavedStream(path, self, self.run.note)
            self._logs = self._saved.logs
            self._seen_at_start = self._saved_seen = self._seen()
            self._seen_before, self._saved_position = self.summary.seen, 0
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

    def find_sources(self) -> list[Source]:
        return list(self._saved.checked(super().find_sources()))

    def accept(self, batch: Transactions) -> bool:
        new = self._logs.advance(batch)
        self.position += len(batch) - len(new)
        return super().accept(new)

    def periodic_snapshot(self) -> None:
        if self.summary.seen > self._seen_before:  # a table's first rows may be counted again
            self.snapshot()  # at once, since the state must not run ahead of the results

    def snapshot(self, is_last: bool = False) -> None:
        self._save()
        self._written_open_rows = open_rows = self._logs.open_rows()
        self.write(self.summary.with_rows(open_rows) if open_rows else self.summary, is_last)

    def _summarise_or_save(self) -> None:
        try:
            self._saved.prepare(self.find_sources())
            self.settle()
            for unread in self._logs.unread(self.find_sources, self.feed.interruptible):
                self.position += unread.passed
                if unread.batches:
                    self.count_batches(unread.batches)
            if self.is_written and self._written_open_rows == self._logs.open_rows():
                self._save()  # the last snapshot came before the last bookmark
            else:
                self.snapshot(is_last=True)
        except Interrupted as interruption:
            if interruption.number == signal.SIGTERM:
                for batch in filter(None, (self.uncounted, *self.feed.unclaimed())):
                    self.accept(batch)
                self._save()
            raise

    def _save(self) -> None:
        self._saved.save()
        self._saved_seen, self._saved_position = self._seen(), self.position

    def _seen(self) -> int:
        return self.summary.seen + len(self._logs.open_rows())

    def _what_is_saved(self) -> str:
        new = self._saved_seen - self._seen_at_start
        held = f"{self._saved.path} holds {new} rows of this run, and {self._saved_seen} in all"
        if not new or all(source.is_file for source in self.sources):
            return held
        return f"{held}: to read the same input again, give --skip-rows {self._saved_position}"
