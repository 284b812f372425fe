"""Adds a block of rows to the tracked patterns.

Before the block, U(X) bounds the support of any set X: the highest reach among the tracked
patterns that contain X, or else the ceiling. With f(X) the count in the block, every X for which
U(X) + f(X) passes the new ceiling needs a pattern with the same U and f. Such patterns are closed
sets of the block's rows together with the tracked patterns, and a tracked pattern's weight as a
row is its head start over the old ceiling, so one search for frequent closed sets finds them all.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import ceil

from orepipe.miners.errors import LimitError
from orepipe.miners.itemsets.search import Itemsets, closed_itemsets
from orepipe.miners.itemsets.transactions import Transactions
from orepipe.miners.itemsets.walk import item_counts
from orepipe.miners.ragged import Ragged
from orepipe.miners.stream.patterns import Patterns
from orepipe.miners.stream.supersets import SupersetIndex
from orepipe.miners.stream.tables import (
    added,
    filled,
    firsts,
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

    def candidates(self, ceiling: int, cap: int) -> Itemsets | None:
        """The sets that may pass the new `ceiling`, or None if they are more than `cap`."""
        needed = ceiling - self._ceiling + 1
        head_starts = mapped(lambda reach: min(needed, reach - self._ceiling), self.tracked.reach)
        return self.closed_sets(array("i", head_starts), needed, cap)

    def closed_sets(self, weights: array[int], needed: int, cap: int) -> Itemsets | None:
        """Of the block's rows, and the tracked patterns with these weights."""
        both = Transactions(self.tracked.names, Ragged.concat([self._rows, self.tracked.items]))
        each = filled("i", len(self._rows), 1) + weights if weights else None
        search = partial(closed_itemsets, both, needed, runner=self._runner, weights=each)
        parts, found = [], 0
        for batch in search():
            parts.append(batch)
            before, found = found, found + len(batch)
            is_doubtful = before <= HELD_ON_TRUST < found
            if found > cap or (is_doubtful and _passes(search(finish=len), cap)):
                return None
        return Itemsets.joined(parts)

    def counts(self, sets: Ragged) -> array[int]:
        index = SupersetIndex(self._rows, len(self.tracked.names))
        queries = index.queries(sets)
        return queries.in_given_order(index.count(queries, self._runner))

    def bounded(self, found: Itemsets, delta: Fraction) -> Patterns:
        """The sets with their bounds after the block."""
        sets, tracked = found.items, self.tracked
        if not tracked:
            reach = added(filled("q", len(sets), self._ceiling), found.supports)
            return Patterns(tracked.names, sets, found.supports, reach, reach)
        counts, index = self.counts(sets), tracked.index()
        queries = index.queries(sets)

        def first_supersets(bound: array[int]) -> array[int]:
            """For each set, its superset with the highest bound, or else one past the last."""
            order = tracked.order_by(bound)
            first = firsts(index.narrowed(order).find(queries, self._runner, most=1), len(order))
            return take(order + array("i", [len(order)]), queries.in_given_order(first))

        def after_block(bound: array[int], places: array[int], untracked: int = 0) -> array[int]:
            return added(take(bound + array("q", [untracked]), places), counts)

        reach = after_block(tracked.reach, first_supersets(tracked.reach), self._ceiling)
        nearest = first_supersets(tracked.lower)  # for a tracked set, itself
        lower = after_block(tracked.lower, nearest)
        if tracked.upper == tracked.reach:
            return Patterns(tracked.names, sets, lower, reach, reach)
        # A representative keeps its own upper bound, as far as that still covers its reach.
        own = after_block(tracked.upper, nearest)
        own_lengths = take(lengths(tracked.items) + array("q", [0]), nearest)
        least = mapped(lambda bound: ceil((1 - delta) * bound), reach)
        upper = array("q", map(_upper, lengths(sets), own_lengths, own, least, reach))
        return Patterns(tracked.names, sets, lower, upper, reach)


def too_many(most: int) -> LimitError:
    return LimitError(
        f"more than {most:,} closed itemsets to summarise",
        "raise --min-support or --min-count, or raise --limit",
    )


def _passes(sizes: Iterable[int], cap: int) -> bool:
    return any(total > cap for total in accumulate(sizes))


def _upper(length: int, own_length: int, own: int, least: int, reach: int) -> int:
    return max(own, least) if length == own_length else reach
