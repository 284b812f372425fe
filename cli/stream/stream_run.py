"""One run of `streamcompress`: counts the input, and writes a snapshot when one is due."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from orepipe.cli.reading import ItemSpelling
from orepipe.cli.run import Run
from orepipe.cli.stream.feed import Feed
from orepipe.cli.stream.snapshots import MOST_AT_ONCE, SnapshotWriter
from orepipe.formats.io.source import Source
from orepipe.formats.sets.reader import fit_ahead, look_ahead, read_all, read_stream
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.stream.settings import most_candidates
from orepipe.miners.stream.summary import Summary
from orepipe.miners.tables.reading import Reading

if TYPE_CHECKING:
    from orepipe.miners.stream.recent import RecentRows


class StreamRun:
    """A snapshot is due whenever the rows seen are a multiple of `period`."""

    def __init__(
        self,
        run: Run,
        summary: Summary | RecentRows,
        writer: SnapshotWriter,
        reading: Reading,
        period: int | None,
        skip_rows: int,
    ) -> None:
        self.run, self.summary, self.reading = run, summary, reading
        self.feed: Feed[Transactions] = Feed(self.snapshot, writer.catch_up)
        self.sources: list[Source] = []
        # The rows of this run's input that are behind us, counted or skipped.
        self.position = 0
        self.uncounted: Transactions | None = None
        self._writer, self._period, self._skip_rows = writer, period, skip_rows
        self.is_written = False
        self._spelling = ItemSpelling(reading)

    def find_sources(self) -> list[Source]:
        self.sources = [replace(source, is_log=True) for source in self.run.sources()]
        return self.sources

    def read(self, source: Source) -> Iterator[Transactions]:
        return read_stream(source, self.reading)

    def summarise(self) -> None:
        are_files = all(source.is_file for source in self.find_sources())
        if are_files and isinstance(self.summary, Summary) and self.summary.settings.is_one_block:
            look_ahead(self.sources, self.reading)
            self.accept(read_all(self.sources, self.reading))
        else:
            fit_ahead(self.sources, self.reading)
            for source in self.sources:
                self.count_batches(self.read(source))
        if not self.is_written:
            self.snapshot(is_last=True)

    def summarise_exactly(self) -> None:
        sizes = []
        fit_ahead(self.find_sources(), self.reading)
        for source in self.sources:
            before = self.position
            self.count_batches(self.read(source))
            sizes.append(self.position - before)
        self._writer.write(self.summary, is_last=True, again=self._read_again(sizes))

    def count_batches(self, batches: Iterable[Transactions]) -> None:
        for arrived in self.feed.batches(batches):
            self._writer.catch_up(MOST_AT_ONCE)
            self.uncounted = arrived
            while batch := self.uncounted:
                size = self._rows_to_next_stop() or len(batch)
                self.uncounted = batch.slice(size) if size < len(batch) else None
                is_counted = self.accept(batch.slice(0, size) if self.uncounted else batch)
                self.settle()
                if is_counted and self._period and self.summary.seen % self._period == 0:
                    self.periodic_snapshot()

    def periodic_snapshot(self) -> None:
        self._writer.write_soon(self.summary)
        self.is_written = True

    def accept(self, batch: Transactions) -> bool:
        """Add the rows, but for those to be skipped. Returns whether there were any."""
        self._spelling.check(batch)
        skipped = max(0, self._skip_rows - self.position)
        self.position += len(batch)
        if rows := batch.slice(skipped) if skipped else batch:
            self.summary = self.summary.with_rows(rows)
            self.run.count("rows", len(rows))
            self.is_written = False
        return bool(rows)

    def settle(self) -> None:
        if isinstance(self.summary, Summary):
            most = most_candidates(self._writer.question.limit)
            with self.feed.interruptible():
                self.summary = self.summary.settled(self.run.runner, most)

    def snapshot(self, is_last: bool = False) -> None:
        self.write(self.summary, is_last)

    def write(self, summary: Summary | RecentRows, is_last: bool) -> None:
        with self.feed.interruptible():
            self._writer.write(summary, is_last=is_last)
        self.is_written = True

    def _rows_to_next_stop(self) -> int | None:
        if self.position < self._skip_rows:
            return self._skip_rows - self.position
        return self._period and self._period - self.summary.seen % self._period

    def _read_again(self, sizes: list[int]) -> Iterator[Transactions]:
        """The rows that were counted, though a file may have grown since."""
        position = 0
        for source, size in zip(self.sources, sizes, strict=True):
            end = position + size
            batches = self.read(replace(source, skip=source.skip and (lambda error: None)))
            while position < end:
                if (batch := next(batches, None)) is None:
                    raise source.error("the file has shrunk since the first pass", "run again")
                yield batch.slice(max(0, self._skip_rows - position), end - position)
                position = min(end, position + len(batch))
