"""Writes the results of `streamcompress` for the rows seen so far."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from orepipe.cli.run import LimitedWriter, Run
from orepipe.cli.stream.exact_itemsets import write_exact
from orepipe.formats.output.layouts import Flags
from orepipe.formats.sets.itemsets import ItemsetWriter
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.stream.patterns import Patterns
from orepipe.miners.stream.recount import exact_representatives
from orepipe.miners.stream.settings import MOST_CANDIDATES
from orepipe.miners.stream.summary import Summary

PATTERNS_AT_A_TIME = 20_000


@dataclass
class SnapshotWriter:
    run: Run
    limit: int
    emit: str | None = None
    min_confidence: Fraction | None = None
    _has_started: bool = False

    @property
    def most_candidates(self) -> int:
        return max(self.limit, MOST_CANDIDATES) if self.limit else sys.maxsize

    def write(
        self, summary: Summary, *, is_last: bool, again: Iterable[Transactions] | None = None
    ) -> None:
        """With `again`, the summary's rows once more, the supports are exact."""
        is_only = is_last and not self._has_started
        if self.emit and not is_last:
            return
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
            )
        elif again is None:
            self._write(summary, summary.representatives(self.run.runner, self.most_candidates))
        else:
            found = exact_representatives(summary, again, self.run.runner, self.most_candidates)
            self._write(summary, found)
        self.run.flush()

    def _write(self, summary: Summary, patterns: Patterns) -> None:
        writer = ItemsetWriter(patterns.names, self.run.to)
        flag = ["below_threshold"] if summary.settings.delta else []
        if not self._has_started:
            self.run.write(writer.header(["support", "support_max", "seen", *flag]))
            self._has_started = True
        advice = "raise --delta, --min-support or --min-count"
        output = LimitedWriter(self.run, "patterns", self.limit, advice)
        for start in range(0, len(patterns), PATTERNS_AT_A_TIME):
            places = range(len(patterns))[start : start + PATTERNS_AT_A_TIME]
            part = patterns.select(array("i", places))
            below = Flags(array("i", map(summary.least.__gt__, part.upper)))
            figures = {"support": part.lower, "support_max": part.upper, "seen": summary.seen}
            output.write(writer.lines(part.items, figures | dict.fromkeys(flag, below)), len(part))
