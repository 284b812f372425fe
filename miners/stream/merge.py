"""Adds a block of rows to the tracked patterns.

Before the block, U(X) bounds the support of any set X: the highest reach among the tracked
patterns that contain X, or else the ceiling. With f(X) the count in the block, every X for which
U(X) + f(X) passes the new ceiling needs a pattern with the same U and f. Such patterns are closed
sets of the block's rows together with the tracked patterns, and a tracked pattern's weight as a
row is its head start over the old ceiling, so one search for frequent closed sets finds them all.

A set with an item that used to be rarer than the ceiling has a lower U: see `newcomers.py`.
"""

from __future__ import annotations

from array import array
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import repeat
from math import ceil

from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.renumber import shifted
from orepipe.miners.core.reshape import item_counts
from orepipe.miners.core.row_index import RowIndex
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.core.vectors import (
    added,
    filled,
    firsts,
    lengths,
    mapped,
    places_between,
    relabelled,
    take,
)
from orepipe.miners.itemsets.search import Itemsets
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.stream.capped_search import closed_sets_up_to
from orepipe.miners.stream.item_bounds import ItemBounds
from orepipe.miners.stream.newcomers import Newcomers
from orepipe.miners.stream.patterns import Patterns


@dataclass
class Candidates:
    """The sets that may pass a new ceiling. Those with a newcomer have their bounds already."""

    sets: Itemsets
    with_newcomers: Patterns

    def __len__(self) -> int:
        return len(self.sets) + len(self.with_newcomers)


class Merge:
    """The tracked patterns and a block under one table of names.

    `lowest` is the lowest new ceiling that will be tried. An item that cannot pass it is left out.
    """

    def __init__(
        self,
        tracked: Patterns,
        ceiling: int,
        item_bounds: ItemBounds,
        block: Transactions,
        lowest: int,
        runner: Runner,
    ) -> None:
        risen = _risen(tracked, ceiling, item_bounds, block, lowest)
        names = sorted({*tracked.names, *(block.names[item] for item in risen)})
        number = {name: place for place, name in enumerate(names)}
        numbers = array("i", [number[name] for name in tracked.names])
        items = Ragged(take(numbers, tracked.items.values), tracked.items.offsets)
        self.tracked = replace(tracked, names=names, items=items)
        numbers = array("i", map(number.get, block.names, repeat(-1)))
        newcomers = {item: bound for item, bound in risen.items() if bound < ceiling}
        self._newcomers = Newcomers(block, names, numbers[:], newcomers, runner)
        for item in newcomers:
            numbers[item] = -1
        has_namesakes = len(set(block.names)) < len(block.names)
        self._rows = relabelled(block.rows, numbers, has_namesakes)
        self._ceiling = ceiling
        self._runner = runner

    def candidates(self, ceiling: int, cap: int) -> Candidates | None:
        """The sets that may pass the new `ceiling`, or None if they are more than `cap`."""
        with_newcomers = self._newcomers.patterns(ceiling, cap)
        if with_newcomers is None:
            return None
        needed = ceiling - self._ceiling + 1
        head_starts = mapped(lambda reach: min(needed, reach - self._ceiling), self.tracked.reach)
        sets = self.closed_sets(array("i", head_starts), needed, cap - len(with_newcomers))
        return None if sets is None else Candidates(sets, with_newcomers)

    def closed_sets(self, weights: array[int], needed: int, cap: int) -> Itemsets | None:
        """Of the block's rows, and the tracked patterns with these weights."""
        rows = Ragged.concat([self._rows, self.tracked.items]) if weights else self._rows
        both = Transactions(self.tracked.names, rows)
        each = filled("i", len(self._rows), 1) + weights if weights else None
        return closed_sets_up_to(cap, both, needed, self._runner, each)

    def counts(self, sets: Ragged) -> array[int]:
        return RowIndex(self._rows, len(self.tracked.names)).supports(sets, self._runner)

    def bounded(self, found: Itemsets, delta: Fraction) -> Patterns:
        """The sets with their bounds after the block."""
        sets, tracked = found.items, self.tracked
        if not tracked:
            reach = shifted(found.supports, self._ceiling) if self._ceiling else found.supports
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


def _risen(
    tracked: Patterns, ceiling: int, item_bounds: ItemBounds, block: Transactions, lowest: int
) -> dict[int, int]:
    """The block's untracked items that may pass `lowest`, each with its bound before the block."""
    counts, known = item_counts(block.rows, len(block.names)), set(tracked.names)
    items = [i for i in places_between(counts, lowest - ceiling + 1) if block.names[i] not in known]
    bounds = item_bounds.of(block.names[item] for item in items)
    return {
        item: bound
        for item, bound in zip(items, bounds, strict=True)
        if bound + counts[item] > lowest
    }


def _upper(length: int, own_length: int, own: int, least: int, reach: int) -> int:
    return max(own, least) if length == own_length else reach
