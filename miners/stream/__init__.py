"""Representative patterns of an endless stream of sets, with bounds that always hold.

>>> stream = Stream(min_support="50%", delta=0.4)
>>> stream.update([["tea", "milk"], ["tea", "milk"], ["tea"], ["jam"]])
>>> stream.patterns()
[Pattern(items=('milk', 'tea'), support=2, support_max=2, below_threshold=False)]
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from orepipe.miners.stream.settings import BLOCK_SIZE, BUDGET, DELTA, MOST_CANDIDATES, Settings
from orepipe.miners.tasks import Runner
from orepipe.miners.threshold import Threshold, exact_share

_ROWS_AT_A_TIME = 10_000


class Pattern(NamedTuple):
    items: tuple[str, ...]
    support: int
    support_max: int
    below_threshold: bool


class Stream:
    """Takes sets of strings, and gives what `orepipe streamcompress` would write for them."""

    def __init__(
        self,
        min_support: str | float | Fraction,
        delta: str | float | Fraction = DELTA,
        *,
        block_size: int = BLOCK_SIZE,
        budget: int = BUDGET,
        jobs: int | None = None,
    ) -> None:
        from orepipe.miners.stream.summary import Summary

        if not 0 <= exact_share(delta) < 1:
            raise ValueError("delta must be at least 0 and below 1")
        if block_size < 1 or budget < 0:
            raise ValueError("block_size must be at least 1, and budget at least 0")
        settings = Settings(Threshold.of(min_support), exact_share(delta), block_size, budget)
        self.summary = Summary(settings)
        self._runner = Runner(jobs)

    @property
    def seen(self) -> int:
        return self.summary.seen

    def update(self, sets: Iterable[Iterable[str]]) -> None:
        from orepipe.miners.itemsets.transactions import Transactions

        remaining = iter(sets)
        while rows := Transactions.from_sets(islice(remaining, _ROWS_AT_A_TIME)):
            self.summary = self.summary.with_rows(rows).settled(self._runner, MOST_CANDIDATES)

    def patterns(self) -> list[Pattern]:
        """The representatives of all rows so far, the highest support first."""
        found = self.summary.representatives(self._runner, MOST_CANDIDATES)
        name, least = found.names.__getitem__, self.summary.least
        return [
            Pattern(tuple(map(name, items)), lower, upper, upper < least)
            for items, lower, upper in zip(found.items, found.lower, found.upper, strict=True)
        ]
