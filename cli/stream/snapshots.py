"""Writes the results of `streamcompress` for the rows seen so far, or for those of a window."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from orepipe.cli.baskets import write_answer
from orepipe.cli.run import LimitedWriter, Run
from orepipe.cli.stream.exact_itemsets import write_exact
from orepipe.formats.output.layouts import Flags
from orepipe.formats.sets.itemsets import ItemsetWriter
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.stream.patterns import Patterns
from orepipe.miners.stream.recent import RecentRows
from orepipe.miners.stream.recount import exact_representatives
from orepipe.miners.stream.settings import Settings, most_candidates
from orepipe.miners.stream.summary import Summary

PATTERNS_AT_A_TIME = 20_000


@dataclass
class SnapshotWriter:
    run: Run
    settings: Settings
    limit: int
    emit: str | None = None
    min_confidence: Fraction | None = None
    changes: bool = False
    _has_started: bool = False

    def write(
        self,
        kept: Summary | RecentRows,
        *,
        is_last: bool,
        again: Iterable[Transactions] | None = None,
    ) -> None:
        """With `again`, the summary's rows once more, the supports are exact."""
        if isinstance(kept, Summary):
            if is_last or not self.emit:
                self._write_summary(kept, is_last, again, {})
        elif self.changes:
            self._write_changes(kept)
        else:
            window = Summary.of_one_block(self.settings, kept.window())
            self._write_summary(window, is_last, None, {"seen": kept.seen, "rows": window.seen})
        self.run.flush()

    def _write_summary(
        self,
        summary: Summary,
        is_last: bool,
        again: Iterable[Transactions] | None,
        extra: dict[str, int],
    ) -> None:
        is_only, most = is_last and not self._has_started, most_candidates(self.limit)
        if self.emit or (is_only and not summary.merged and not summary.settings.delta):
            # Nothing has to be chosen, so the sets go out as they are found.
            write_exact(
                self.run,
                summary.waiting_rows(),
                summary.least,
                self.emit or "closed",
                limit=self.limit,
                min_confidence=self.min_confidence,
                summary_keys=not self.emit,
                extra=extra,
                header=self._starts(),
            )
        elif again is None:
            self._write(summary, summary.representatives(self.run.runner, most), extra)
        else:
            self._write(summary, exact_representatives(summary, again, self.run.runner, most), {})

    def _write_changes(self, recent: RecentRows) -> None:
        answer = recent.changes(self.settings.threshold, self.emit or "closed", self.limit)
        extra = {"seen": recent.seen}
        write_answer(self.run, answer, self.limit, extra=extra, header=self._starts())

    def _write(self, summary: Summary, patterns: Patterns, extra: dict[str, int]) -> None:
        writer = ItemsetWriter(patterns.names, self.run.to)
        flag = ["below_threshold"] if summary.settings.delta else []
        counts = {"seen": summary.seen} | extra
        if self._starts():
            self.run.write(writer.header(["support", "support_max", *counts, *flag]))
        advice = "raise --delta, --min-support or --min-count"
        output = LimitedWriter(self.run, "patterns", self.limit, advice)
        for start in range(0, len(patterns), PATTERNS_AT_A_TIME):
            places = range(len(patterns))[start : start + PATTERNS_AT_A_TIME]
            part = patterns.select(array("i", places))
            below = Flags(array("i", map(summary.least.__gt__, part.upper)))
            figures = {"support": part.lower, "support_max": part.upper, **counts}
            output.write(writer.lines(part.items, figures | dict.fromkeys(flag, below)), len(part))

    def _starts(self) -> bool:
        """True once, for the one header of a CSV file."""
        is_first, self._has_started = not self._has_started, True
        return is_first
