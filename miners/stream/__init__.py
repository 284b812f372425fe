"""Representative patterns of an endless stream of sets, with bounds that always hold.

>>> stream = Stream(min_support="50%", delta=0.4)
>>> stream.update([["tea", "milk"], ["tea", "milk"], ["tea"], ["jam"]])
>>> stream.patterns()
[Pattern(items=('milk', 'tea'), support=2, support_max=2, below_threshold=False)]
"""

from __future__ import annotations

from fractions import Fraction
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.stream.settings import BLOCK_SIZE, BUDGET, DELTA, Settings, most_candidates

if TYPE_CHECKING:
    from orepipe.miners.itemsets import Rows

_ROWS_AT_A_TIME = 10_000


class Pattern(NamedTuple):
    items: tuple[str, ...]
    support: int
    support_max: int
    below_threshold: bool


class Stream:
    """Takes sets of items, and gives what `orepipe streamcompress` would write for them.

    Any number of threads may use one stream.
    """

    def __init__(
        self,
        min_support: str | float | Fraction,
        delta: str | float | Fraction = DELTA,
        *,
        block_size: int = BLOCK_SIZE,
        budget: int = BUDGET,
        limit: int = checks.DEFAULT_LIMIT,
        jobs: int | None = None,
    ) -> None:
        from orepipe.miners.stream.summary import Summary

        settings = Settings(
            Threshold.of(checks.Share(zero=False)(min_support, "min_support")),
            checks.DELTA(delta, "delta"),
            checks.POSITIVE_COUNT(block_size, "block_size"),
            checks.COUNT(budget, "budget"),
        )
        # A summary never changes but is replaced, so only those who replace it take the lock.
        self.summary = Summary(settings)
        self._lock = Lock()
        self._limit = checks.LIMIT(limit, "limit")
        self._runner = Runner(jobs)

    @property
    def seen(self) -> int:
        return self.summary.seen

    def update(self, sets: Rows) -> None:
        """Counts more rows. After an error, `seen` tells how many have been counted."""
        from orepipe.miners.core.rows import in_batches

        for rows in in_batches(sets, "sets", _ROWS_AT_A_TIME):
            with self._lock:
                self.summary = self.summary.with_rows(rows)  # kept even if the merge fails
                self.summary = self.summary.settled(self._runner, most_candidates(self._limit))

    def patterns(self) -> list[Pattern]:
        """The representatives of all rows so far, the highest support first."""
        from orepipe.miners.core.results import limited

        summary = self.summary
        found = summary.representatives(self._runner, most_candidates(self._limit))
        name, least = found.names.__getitem__, summary.least
        patterns = (
            Pattern(tuple(map(name, items)), lower, upper, upper < least)
            for items, lower, upper in zip(found.items, found.lower, found.upper, strict=True)
        )
        return list(limited(patterns, self._limit, "patterns", "raise `delta` or `min_support`"))

    def __getstate__(self) -> dict[str, Any]:
        """A lock can be neither copied nor sent to another process."""
        return vars(self) | {"_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=Lock())
