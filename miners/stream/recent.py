"""The rows of a sliding window and of the one before it.

They are mined afresh for each snapshot. That is exact, and at the speed of the closed-set search
far cheaper than keeping the closed sets up to date row by row, as Moment and CICLAD do.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import compress, count
from math import inf
from typing import Any, NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.renumber import numbered, renumbered
from orepipe.miners.core.reshape import picked
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.stream.patterns import used_names

_SECONDS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
# Parts are joined while they are small. Only those at a window's ends are gone through row by row.
_SMALL_PART, _LARGEST_PART = 256, 10_000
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


class _Part(NamedTuple):
    """Rows that arrived together. In a window of rows they have no times."""

    rows: Ragged
    times: array[float]
    earliest: float
    latest: float

    @classmethod
    def of(cls, rows: Ragged, times: array[float]) -> _Part:
        return cls(rows, times, min(times, default=inf), max(times, default=-inf))


@dataclass(frozen=True)
class RecentRows:
    """Like a `Summary`, it is replaced and never changed, except that `numbers` gains names.

    `parts` have at least the rows of both windows. `spare` more may come before the expired rows
    and their names are dropped.
    """

    span: Span
    parts: tuple[_Part, ...] = ()
    numbers: dict[str, int] = field(default_factory=dict)
    seen: int = 0
    spare: int = _SLACK

    @classmethod
    def of(cls, span: Span, rows: Transactions, seen: int) -> RecentRows:
        empty = cls(span, seen=seen - len(rows), spare=_SLACK + len(rows) * 3 // 2)
        return empty.with_rows(rows)

    def with_rows(self, rows: Transactions) -> RecentRows:
        times = (self.span.seconds and rows.times) or array("d")
        if self.span.seconds and len(times) != len(rows):
            raise ArgumentError("a `window` of time needs rows that have times")
        numbers, are_distinct = numbered(rows.names, self.numbers)
        if not are_distinct:
            return self.with_rows(replace(Transactions.concat([rows]), times=times))
        new, parts = Ragged(renumbered(rows.rows.values, numbers), rows.rows.offsets), [*self.parts]
        if parts and len(parts[-1].rows) + len(new) <= _SMALL_PART:
            last = parts.pop()
            new, times = Ragged.concat([last.rows, new]), last.times + times
        for start in range(0, len(new), _LARGEST_PART):
            stop = min(len(new), start + _LARGEST_PART)
            parts.append(_Part.of(new.slice(start, stop), times[start:stop]))
        seen, spare = self.seen + len(rows), self.spare - len(rows)
        added = replace(self, parts=tuple(parts), seen=seen, spare=spare)
        return added if spare >= 0 else self.of(self.span, added.both_windows(), seen)

    def both_windows(self) -> Transactions:
        rows = self._between(2, 0)
        return Transactions(*used_names(rows.names, rows.rows), times=rows.times)

    def window(self) -> Transactions:
        return self._between(1, 0)

    def before(self) -> Transactions:
        return self._between(2, 1)

    def _between(self, start: int, end: int) -> Transactions:
        """The rows from `start` spans ago to `end` spans ago."""
        rows, times = Ragged.from_rows(()), array("d")
        select = self._by_time if self.span.seconds else self._by_count
        for part, part_times in select(start, end):
            rows.extend(part)
            times.extend(part_times)
        return Transactions(list(self.numbers), rows, times=times or None)

    def _by_count(self, start: int, end: int) -> Iterator[tuple[Ragged, Iterable[float]]]:
        held = sum(len(part.rows) for part in self.parts)
        first_kept, stop_kept = held - start * self.span.rows, held - end * self.span.rows
        passed = 0
        for rows in (part.rows for part in self.parts):
            first, stop = max(0, first_kept - passed), min(len(rows), stop_kept - passed)
            passed += len(rows)
            if first < stop:
                yield rows if stop - first == len(rows) else rows.slice(first, stop), ()

    def _by_time(self, start: int, end: int) -> Iterator[tuple[Ragged, Iterable[float]]]:
        newest = max((part.latest for part in self.parts), default=0)
        after, until = newest - start * self.span.seconds, newest - end * self.span.seconds
        for rows, times, earliest, latest in self.parts:
            if after < earliest and latest <= until:
                yield rows, times
            elif after < latest and earliest <= until:
                places = array("i", compress(count(), [after < time <= until for time in times]))
                yield picked(rows, places), map(times.__getitem__, places)
