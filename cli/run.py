"""What a subcommand is handed: its input, its output, its workers and its way to report."""

import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, BinaryIO, TypeVar

from orepipe.cli.interrupts import Interrupted
from orepipe.cli.progress import Progress
from orepipe.formats.io.discovery import NAME_THE_FORMAT, Formats
from orepipe.formats.io.source import Source
from orepipe.formats.json import jsonl
from orepipe.formats.output.terminal import printable
from orepipe.miners.core.errors import DataError, LimitError
from orepipe.miners.parallel.tasks import Runner

Record = TypeVar("Record")


@dataclass(eq=False, repr=False)
class Run:
    """`paths` are the main input, and `reads` the formats that it may have."""

    paths: Sequence[str]
    reads: Formats
    from_format: str | None
    encoding: str | None
    skip_bad: bool
    to: str
    outputs: Sequence[str]  # every file that the run writes, which no folder may yield
    out: BinaryIO
    runner: Runner
    progress: Progress

    def sources(self) -> Iterator[Source]:
        """The main input, with folders expanded."""
        skip = self.skip if self.skip_bad else None
        for named in self.paths:
            taken = 0
            for path, format in self.reads.find(named, self.from_format, without=self.outputs):
                taken += 1
                # Only an archive has such records, and other sources may be sent to a cluster.
                left_out = self.skip if format == "warc" else None
                yield Source(path, format, self.encoding, skip, on_left_out=left_out)
            if note := self.reads.passed_over(named, taken):
                self.note(note)

    def side_source(self, path: str, formats: Formats | None = None) -> Source:
        """A file that an option names. Its bad lines are never skipped."""
        return Source(path, formats.of(path) if formats else "jsonl", self.encoding)

    def write(self, data: bytes | bytearray) -> None:
        try:
            if self._to_terminal:
                with self.progress.paused():
                    self.out.write(printable(data.decode(errors="replace")).encode())
                    self.out.flush()
            else:
                self.out.write(data)
        except BrokenPipeError:
            raise Interrupted(signal.SIGPIPE) from None

    def write_record(self, record: Any) -> None:
        self.write(jsonl.line(record))

    def flush(self) -> None:
        try:
            self.out.flush()
        except BrokenPipeError:
            raise Interrupted(signal.SIGPIPE) from None

    def count(self, noun: str, number: int = 1) -> None:
        """Add to a figure of the live progress and the summary."""
        self.progress.counts[noun] += number

    def counted(self, noun: str, read: Callable[[Source], Iterable[Record]]) -> Iterator[Record]:
        """The records of all the sources, counted as they are read."""
        for source in self.sources():
            for record in read(source):
                self.count(noun)
                yield record

    def note(self, message: str) -> None:
        """Tell the user something that they must know, under cron and --quiet too."""
        self.progress.say(message)

    def skip(self, reason: DataError) -> None:
        """Report input that is left out."""
        self.count("skipped")
        self.note(f"skipped {self.reworded(reason)}")

    def reworded(self, error: DataError) -> DataError:
        """Without the advice to name a format, if the user has done so."""
        if self.from_format:
            error.fix = error.fix.replace(NAME_THE_FORMAT, "check that the file is in that format")
        return error

    def reject(self, error: DataError) -> None:
        """Fail on a bad record, or with --skip-bad report it and return."""
        if not self.skip_bad:
            raise error
        self.skip(error)

    @cached_property
    def _to_terminal(self) -> bool:
        return self.out.isatty()


class LimitedWriter:
    """Writes batches of results up to `limit` (0 for none), then fails with `advice`."""

    def __init__(self, run: Run, noun: str, limit: int, advice: str, end: bytes = b"\n") -> None:
        self._run = run
        self._noun = noun
        self._limit = limit
        self._advice = advice
        self._end = end
        self._written = 0

    def write(self, data: bytes | bytearray, results: int) -> None:
        room = self._limit - self._written
        if self._limit and results > room:
            self._run.write(data[: len(data) - len(data.split(self._end, room)[-1])])
            raise LimitError(
                f"more than {self._limit:,} {self._noun}", f"{self._advice}, or raise --limit"
            )
        self._run.write(data)
        self._run.count(self._noun, results)
        self._written += results
