"""One run of `streamcompress`: counts the input, and writes a snapshot when one is due."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from orepipe.cli.run import Run
from orepipe.cli.stream.feed import Feed
from orepipe.cli.stream.snapshots import SnapshotWriter
from orepipe.formats.io.source import Source
from orepipe.formats.sets.reader import read_sets, stream_sets
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.stream.settings import Settings
from orepipe.miners.stream.summary import Summary

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h


def is_file(source: Source) -> bool:
    """Whether it can be read again, as a pipe cannot. A missing file is left to its reader."""
    return source.path != "-" and (os.path.isfile(source.path) or not os.path.exists(source.path))


@cache
def _keep_arrays_off_the_heap() -> None:
    """Left alone, glibc keeps freed arrays in each thread's heap, and memory creeps up."""
    import ctypes

    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_TRIM_THRESHOLD, 1 << 19)
        mallopt(_M_MMAP_THRESHOLD, 1 << 19)


class StreamRun:
    """`keys` are the readers' `id_key` and `items_key`, and `every` is in blocks."""

    def __init__(
        self,
        run: Run,
        settings: Settings,
        writer: SnapshotWriter,
        keys: dict[str, Any],
        every: int | None,
        skip_rows: int,
    ) -> None:
        self.run = run
        self.summary = Summary(settings)
        self.feed: Feed[Transactions] = Feed(self.snapshot)
        self.sources = list(run.sources())
        # The rows of this run's input that are behind us, counted or skipped.
        self.position = 0
        self.uncounted: Transactions | None = None
        self._writer, self._keys, self._skip_rows = writer, keys, skip_rows
        self._period = every and every * settings.block_size
        self.is_written = False

    def read(self, source: Source) -> Iterator[Transactions]:
        return stream_sets(source, **self._keys)

    def summarise(self) -> None:
        if self.summary.settings.is_one_block and all(map(is_file, self.sources)):
            self.accept(read_sets(self.sources, **self._keys))
        else:
            for source in self.sources:
                self.count_source(source)
        if not self.is_written:
            self.snapshot(is_last=True)

    def summarise_exactly(self) -> None:
        sizes = []
        for source in self.sources:
            before = self.position
            self.count_source(source)
            sizes.append(self.position - before)
        self._writer.write(self.summary, is_last=True, again=self._read_again(sizes))

    def count_source(self, source: Source) -> None:
        self.count_batches(self.read(source))

    def count_batches(self, batches: Iterable[Transactions]) -> None:
        for arrived in self.feed.batches(batches):
            self.uncounted = arrived
            while batch := self.uncounted:
                size = self._rows_to_next_stop() or len(batch)
                self.uncounted = batch.slice(size) if size < len(batch) else None
                is_counted = self.accept(batch.slice(0, size) if self.uncounted else batch)
                self.settle()
                if is_counted and self._period and self.summary.seen % self._period == 0:
                    self.snapshot()

    def accept(self, batch: Transactions) -> bool:
        """Add the rows, but for those to be skipped. Returns whether there were any."""
        skipped = max(0, self._skip_rows - self.position)
        self.position += len(batch)
        if rows := batch.slice(skipped) if skipped else batch:
            self.summary = self.summary.with_rows(rows)
            self.run.count("rows", len(rows))
            self.is_written = False
        return bool(rows)

    def settle(self) -> None:
        if self.summary.seen > self.summary.settings.block_size:
            _keep_arrays_off_the_heap()
        with self.feed.interruptible():
            self.summary = self.summary.settled(self.run.runner, self._writer.most_candidates)

    def snapshot(self, is_last: bool = False) -> None:
        self.write(self.summary, is_last)

    def write(self, summary: Summary, is_last: bool) -> None:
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
