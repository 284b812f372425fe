"""Adds a block of rows to the tracked patterns.

Before the block, U(X) bounds the support of any set X: the highest reach among the tracked
patterns that contain X, or else the ceiling. With f(X) the count in the block, every X for which
U(X) + f(X) passes the new ceiling needs a pattern with the same U and f. Such patterns are closed
sets of the block's rows together with the tracked patterns, and a tracked pattern's weight as a
row is its head start over the old ceiling, so one search for frequent closed sets finds them all.
"""

from __future__ import annotations

from array import array
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import ceil

from orepipe.miners.errors import LimitError
from orepipe.miners.itemsets.search import closed_itemsets
from orepipe.miners.itemsets.transactions import Transactions
from orepipe.miners.itemsets.walk import item_counts
from orepipe.miners.ragged import Ragged
from orepipe.miners.stream.patterns import Patterns
from orepipe.miners.stream.supersets import SupersetIndex
from orepipe.miners.stream.tables import (
    added,
    filled,
    lengths,
    mapped,
    places_between,
    relabelled,
    take,
)
from orepipe.miners.tasks import Runner

# Before more sets than this are held, all are counted, which takes no memory.
HELD_ON_TRUST = 3_000_000


class Merge:
    """The tracked patterns and a block under one table of names.

    `lowest` is the lowest new ceiling that will be tried. An item that cannot pass it is left out.
    """

    def __init__(
        self, tracked: Patterns, ceiling: int, block: Transactions, lowest: int, runner: Runner
    ) -> None:
        counts = item_counts(block.rows, len(block.names))
        risen = places_between(counts, lowest - ceiling + 1)
        names = sorted({*tracked.names, *(block.names[item] for item in risen)})
        number = {name: place for place, name in enumerate(names)}
        numbers = array("i", [number[name] for name in tracked.names])
        items = Ragged(take(numbers, tracked.items.values), tracked.items.offsets)
        self.tracked = replace(tracked, names=names, items=items)
        self._rows = relabelled(block.rows, array("i", [number.get(n, -1) for n in block.names]))
        self._ceiling = ceiling
        self._runner = runner

    def candidates(self, ceiling: int, cap: int) -> Ragged | None:
        """The sets that may pass the new `ceiling`, or None if they are more than `cap`."""
        needed = ceiling - self._ceiling + 1
        reaches = self.tracked.reach
        head_starts = mapped(lambda reach: min(needed, reach - self._ceiling), reaches, "i")
        return self.closed_sets(head_starts, needed, cap)

    def closed_sets(self, weights: array[int], needed: int, cap: int) -> Ragged | None:
        """Of the block's rows, and the tracked patterns with these weights."""
        both = Transactions(self.tracked.names, Ragged.concat([self._rows, self.tracked.items]))
        each = filled("i", len(self._rows), 1) + weights if weights else None
        search = partial(closed_itemsets, both, needed, runner=self._runner, weights=each)
        parts, found = [], 0
        for batch in search():
            parts.append(batch.items)
            before, found = found, found + len(batch)
            if found > cap:
                return None
            if before <= HELD_ON_TRUST < found and any(
                map(cap.__lt__, accumulate(search(finish=len)))
            ):
                return None
        return Ragged.concat(parts)

    def counts(self, sets: Ragged) -> array[int]:
        return SupersetIndex(self._rows, len(self.tracked.names)).count(sets, self._runner)

    def bounded(self, sets: Ragged, delta: Fraction) -> Patterns:
        """The sets with their bounds after the block."""
        counts = self.counts(sets)
        by_reach = self.tracked.ranked_by(self.tracked.reach)
        witnesses = by_reach.first_supersets(sets, self._runner)
        reach = added(take(by_reach.reach + array("q", [self._ceiling]), witnesses), counts)
        # A tracked set is its own first superset in this order.
        by_lower = self.tracked.ranked_by(self.tracked.lower)
        nearest = by_lower.first_supersets(sets, self._runner)
        lower = added(take(by_lower.lower + array("q", [0]), nearest), counts)
        if self.tracked.upper == self.tracked.reach:
            return Patterns(self.tracked.names, sets, lower, reach, reach)
        # A representative keeps its own upper bound, as far as that still covers its reach.
        own = added(take(by_lower.upper + array("q", [0]), nearest), counts)
        own_lengths = take(lengths(by_lower.items) + array("q", [0]), nearest)
        least = mapped(lambda bound: ceil((1 - delta) * bound), reach)
        upper = array("q", map(_upper, lengths(sets), own_lengths, own, least, reach))
        return Patterns(self.tracked.names, sets, lower, upper, reach)


def too_many(most: int) -> LimitError:
    return LimitError(
        f"more than {most:,} closed itemsets to summarise",
        "raise --min-support or --min-count, or raise --limit",
    )


def _upper(length: int, own_length: int, own: int, least: int, reach: int) -> int:
    return max(own, least) if length == own_length else reach
