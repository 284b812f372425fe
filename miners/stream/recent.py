"""The rows of a sliding window and of the one before it.

They are mined afresh for each snapshot. That is exact, and at the speed of the closed-set search
far cheaper than keeping the closed sets up to date row by row, as Moment and CICLAD do.
"""

from __future__ import annotations

import re
from array import array
from dataclasses import dataclass, replace
from itertools import compress, count
from math import inf
from typing import Any, NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.core.reshape import picked
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.itemsets.query import Answer, ItemsetQuery
from orepipe.miners.itemsets.sets import find_changes
from orepipe.miners.stream.patterns import used_names

_SECONDS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_SMALL_PART = 256
# Rows that have expired are dropped once the rows held have grown by half, and by this many.
_SLACK = 10_000


class Span(NamedTuple):
    """The length of a window, in `rows` or in `seconds`."""

    rows: int = 0
    seconds: float = 0

    @classmethod
    def of(cls, window: Any, time_key: str | None) -> Span:
        """
        >>> Span.of("100,000", None), str(Span.of("1.5h", "time")), str(Span.of("24H", "time"))
        (Span(rows=100000, seconds=0), '90m', '1d')
        """
        if hasattr(window, "total_seconds"):
            window = f"{window.total_seconds():f}s"
        text = window.strip().lower() if isinstance(window, str) else None
        if text and re.fullmatch(r"\d{1,18}|\d{1,3}([,_]\d{3}){1,5}", text, re.ASCII):
            window, text = int(re.sub("[,_]", "", text)), None
        if text is None:
            if time_key is not None:
                raise ArgumentError("`time_key` needs a `window` of time, such as 24h")
            return cls(rows=checks.POSITIVE_COUNT(window, "window"))
        match = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?([smhd])", text, re.ASCII)
        if not match or not float(match[1]):
            wanted = "a number of rows, or a time such as 90s, 15m, 24h or 7d"
            raise checks.wrong("window", wanted, window)
        if time_key is None:
            raise ArgumentError(f"`window` {window} needs `time_key`, the key of a row's time")
        return cls(seconds=float(match[1]) * _SECONDS[match[2]])

    def __str__(self) -> str:
        unit = next((unit for unit, size in _SECONDS.items() if not self.seconds % size), "s")
        return str(self.rows or f"{self.seconds / _SECONDS[unit]:.15g}{unit}")


@dataclass(frozen=True)
class RecentRows:
    """`parts` have at least the rows of both windows, as they arrived. `spare` more may come
    before the expired ones are dropped. Like a `Summary`, it never changes but is replaced."""

    span: Span
    parts: tuple[Transactions, ...] = ()
    seen: int = 0
    spare: int = _SLACK

    def with_rows(self, rows: Transactions) -> RecentRows:
        if self.span.seconds and rows and rows.times is None:
            raise ArgumentError("a `window` of time needs rows that have times")
        parts = (*self.parts, rows)
        if len(parts) > 1 and len(parts[-2]) + len(rows) <= _SMALL_PART:
            parts = (*parts[:-2], _joined(parts[-2:]))
        added = replace(self, parts=parts, seen=self.seen + len(rows), spare=self.spare - len(rows))
        return added.trimmed() if added.spare < 0 else added

    def trimmed(self) -> RecentRows:
        """With one part, which has just the rows of both windows."""
        rows = self._between(2, 0)
        kept = Transactions(*used_names(rows.names, rows.rows), times=rows.times)
        return replace(self, parts=(kept,), spare=_SLACK + len(kept) // 2)

    def window(self) -> Transactions:
        return self._between(1, 0)

    def before(self) -> Transactions:
        return self._between(2, 1)

    def changes(self, threshold: Threshold, kind: str, limit: int) -> Answer:
        """There are none while the window before is empty."""
        now, before = self.window(), self.before()
        query = ItemsetQuery(threshold, kind=kind, limit=limit)
        return find_changes(now if before else before, before, query)

    def _between(self, start: int, end: int) -> Transactions:
        """The rows from `start` spans ago to `end` spans ago."""
        if self.span.rows:
            return self._last(start * self.span.rows).slice(0, -end * self.span.rows or None)
        rows = _joined(self.parts)
        times = rows.times or array("d")
        newest = max(times, default=-inf)
        after, until = newest - start * self.span.seconds, newest - end * self.span.seconds
        places = array("i", compress(count(), [after < time <= until for time in times]))
        times = array("d", map(times.__getitem__, places))
        return Transactions(rows.names, picked(rows.rows, places), times=times)

    def _last(self, rows: int) -> Transactions:
        parts: list[Transactions] = []
        for part in reversed(self.parts):
            if rows > 0:
                parts.append(part.slice(-rows) if rows < len(part) else part)
            rows -= len(part)
        return Transactions.concat(reversed(parts))


def _joined(parts: tuple[Transactions, ...]) -> Transactions:
    times = array("d")
    for part in parts:
        times.extend(part.times or ())
    return replace(Transactions.concat(parts), times=times or None)
