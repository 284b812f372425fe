"""Representative patterns of an endless stream of sets, with bounds that always hold.

>>> stream = Stream(min_support="50%", delta=0.4)
>>> stream.update([["tea", "milk"], ["tea", "milk"], ["tea"], ["jam"]])
>>> stream.patterns()
[Pattern(items=('milk', 'tea'), support=2, support_max=2, below_threshold=False)]
"""

from __future__ import annotations

from dataclasses import replace
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from orepipe.miners.core import checks
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.stream.settings import BLOCK_SIZE, BUDGET, DELTA, Settings, most_candidates
from orepipe.miners.tables.reading import Reading, ReadingOptions

if TYPE_CHECKING:
    from datetime import timedelta

    from orepipe.miners.core.results import Results
    from orepipe.miners.core.transactions import Transactions
    from orepipe.miners.itemsets import Change, Rows, Share
    from orepipe.miners.stream.summary import Summary

_ROWS_AT_A_TIME = 10_000


class Pattern(NamedTuple):
    items: tuple[str, ...]
    support: int
    support_max: int
    below_threshold: bool


class _Counter:
    """A `summary` never changes but is replaced, so only those who replace it take the lock."""

    summary: Any

    def __init__(self, reading: Reading, limit: int, jobs: int | None) -> None:
        self.reading = replace(reading, is_stream=True)
        self._lock = Lock()
        self._limit = checks.LIMIT(limit, "limit")
        self._runner = Runner(jobs)

    @property
    def seen(self) -> int:
        return self.summary.seen

    def update(self, sets: Rows) -> None:
        """Counts more rows. After an error, `seen` tells how many have been counted."""
        from orepipe.miners.core.rows import in_batches
        from orepipe.miners.stream.read_rows import ReadRows

        is_read = isinstance(sets, ReadRows) and sets.reading == self.reading
        for rows in in_batches(sets, "sets", _ROWS_AT_A_TIME, None if is_read else self.reading):
            with self._lock:
                self.summary = self.summary.with_rows(rows)  # kept even if the merge fails
                self._settle()

    def _settle(self) -> None:
        pass

    def _patterns(self, summary: Summary, top: int | None) -> list[Pattern]:
        from orepipe.miners.core.results import limited

        top = checks.optional(checks.LIMIT)(top, "top")
        found = summary.representatives(self._runner, most_candidates(self._limit)).best(top)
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


class Stream(_Counter):
    """Takes sets of items, and gives what `orepipe streamcompress` would write for them.

    Any number of threads may use one stream.
    """

    def __init__(
        self,
        min_support: Share,
        delta: Share = DELTA,
        *,
        block_size: int = BLOCK_SIZE,
        budget: int = BUDGET,
        limit: int = checks.DEFAULT_LIMIT,
        jobs: int | None = None,
        **reading: Unpack[ReadingOptions],
    ) -> None:
        from orepipe.miners.stream.summary import Summary

        settings = Settings(
            Threshold.of(checks.Share(zero=False)(min_support, "min_support")),
            checks.DELTA(delta, "delta"),
            checks.POSITIVE_COUNT(block_size, "block_size"),
            checks.COUNT(budget, "budget"),
        )
        super().__init__(Reading.of(**reading), limit, jobs)
        self.summary = Summary(settings)

    def patterns(self, top: int | None = None) -> list[Pattern]:
        """The representatives of all rows so far, the highest support first."""
        return self._patterns(self.summary, top)

    def _settle(self) -> None:
        self.summary = self.summary.settled(self._runner, most_candidates(self._limit))


class Window(_Counter):
    """The last rows of a stream: so many, or with `time_key` those of a time such as "24h".

    >>> window = Window(2, min_count=2)
    >>> window.update([["jam"], ["jam"], ["tea"], ["tea", "jam"]])
    >>> window.patterns()
    [Pattern(items=('tea',), support=2, support_max=2, below_threshold=False)]
    >>> next(window.changes())
    Change(items=('tea',), support=2, rows=2, support_before=0, rows_before=2)
    """

    def __init__(
        self,
        window: int | str | timedelta,
        min_support: Share | None = None,
        delta: Share = DELTA,
        *,
        min_count: int | None = None,
        time_key: str | None = None,
        date_order: str | None = None,
        limit: int = checks.DEFAULT_LIMIT,
        jobs: int | None = None,
        **reading: Unpack[ReadingOptions],
    ) -> None:
        from orepipe.miners.stream.recent import RecentRows, Span

        is_given = min_support is not None or min_count is not None
        self._threshold = Threshold.of(min_support, min_count) if is_given else None
        self._delta = checks.DELTA(delta, "delta")
        how = Reading.of(time_key=time_key, date_order=date_order, **reading)
        super().__init__(how, limit, jobs)
        self.summary = RecentRows(Span.of(window, time_key))

    def rows(self) -> Transactions:
        """The window's rows, which `frequent_itemsets` and `association_rules` take."""
        return self.summary.window()

    def patterns(self, top: int | None = None) -> list[Pattern]:
        """The representatives of the window, with exact supports, the highest first."""
        from orepipe.miners.stream.summary import Summary

        settings = Settings(self._threshold or Threshold.of(), self._delta)
        return self._patterns(Summary.of_one_block(settings, self.rows()), top)

    def changes(self, kind: str = "closed", top: int | None = None) -> Results[Change]:
        """The sets that are frequent in this window or the one before, the largest shift first."""
        from orepipe.miners.core.results import Limit, Results
        from orepipe.miners.itemsets import Change
        from orepipe.miners.itemsets.query import ItemsetQuery
        from orepipe.miners.stream.changes import changes

        query = ItemsetQuery(self._threshold, top, kind=kind, limit=self._limit)
        answer = changes(self.summary, query)
        limit = Limit(self._limit, answer.noun, answer.advice)
        return Results.of(Change, answer.fields, answer.batches(tuple), limit=limit)
