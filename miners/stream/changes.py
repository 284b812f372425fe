"""Compares a window with the one before it."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import pairwise
from typing import NamedTuple

from orepipe.miners.core.reshape import item_counts
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.core.vectors import added, places_among, places_between, relabelled, take
from orepipe.miners.itemsets.defaults import MIN_COUNT
from orepipe.miners.itemsets.query import Answer, ItemsetQuery
from orepipe.miners.itemsets.ranking import Ranking
from orepipe.miners.itemsets.scope import Scope
from orepipe.miners.itemsets.search import NO_BOUND
from orepipe.miners.itemsets.sets import find_changes, ranked_changes
from orepipe.miners.stream.recent import RecentRows
from orepipe.miners.stream.sliding_walk import SlidingWalk

# Windows that have more sets than this together are compared one at a time, to bound the memory.
MOST_SHARED_SETS = 200_000


class Pair(NamedTuple):
    """See `sliding_walk.py`."""

    start: int
    middle: int
    end: int
    least_before: int
    least_now: int


def changes(recent: RecentRows, query: ItemsetQuery) -> Answer:
    """There are none while the window before is empty."""
    before, now = recent.before(), recent.window()
    sides = now if before else before, before
    counts = [item_counts(it.rows, len(before.names)) for it in sides]
    least = _least_counts(query, counts, list(map(len, sides)))
    if query.threshold is None and min(least) > MIN_COUNT:
        query = replace(query, threshold=Threshold.of(None, min(least)), top=query.places)
    now, before = _without_rare_items(sides, counts, least)
    return find_changes(now, before, query)


def can_share(first: RecentRows, later: RecentRows, query: ItemsetQuery) -> bool:
    """Whether `shared_changes` takes two states of one stream, and those between them."""
    overlaps = later.seen - first.seen < first.span.rows < first.seen
    return overlaps and query.kind == "closed" and not query.is_ranked


def shared_changes(states: Sequence[RecentRows], query: ItemsetQuery) -> list[Answer] | None:
    """The `changes` of each from one search, or None if there are too many."""
    first, last, span = states[0], states[-1], states[0].span.rows
    newest = last.window().slice(span - (last.seen - first.seen))
    rows = Transactions.concat([first.both_windows(), newest])
    ends = (len(rows) - (last.seen - state.seen) for state in states)
    bounds = [(max(0, end - 2 * span), end - span, end) for end in ends]
    cuts = sorted(set().union(*bounds))
    pairs = [
        Pair(*map(cuts.index, (start, middle, end)), *map(query.min_count, (middle - start, span)))
        for start, middle, end in bounds
    ]
    parts = [item_counts(rows.rows.slice(*cut), len(rows.names)) for cut in pairwise(cuts)]
    sides = {side for it in pairs for side in pairwise(it[:3])}
    counts = [reduce(added, parts[start:stop]) for start, stop in sides]
    least = [query.min_count(cuts[stop] - cuts[start]) for start, stop in sides]
    scope = Scope(_without_rare_items([rows], counts, least)[0], query, min(least))
    root = scope.root("closed")
    if root.is_empty:
        return None
    walk = SlidingWalk(root, scope.columns(), cuts, [it._asdict() for it in pairs], *root.whole())
    if walk.run(NO_BOUND // 2, MOST_SHARED_SETS, NO_BOUND):
        return None

    def ranked(index: int) -> Ranking:
        walk.fill(ranking := Ranking(query.places), index)
        return ranking

    return [
        ranked_changes(scope.names, partial(ranked, index), span, middle - start)
        for index, (start, middle, _) in enumerate(bounds)
    ]


def _without_rare_items(
    bodies: Sequence[Transactions], counts: list[array[int]], least: list[int]
) -> list[Transactions]:
    """An item that is rare in every window is in no result, and most items are."""
    items = array("i", sorted(set().union(*map(places_between, counts, least))))
    names, numbers = [bodies[-1].names[it] for it in items], places_among(items, len(counts[0]))
    return [Transactions(names, relabelled(it.rows, numbers, False)) for it in bodies]


def _least_counts(query: ItemsetQuery, counts: list[array[int]], rows: list[int]) -> list[int]:
    """For each side, the count that puts an item in reach of the results.

    Items whose two counts differ have different closures, and those shift as the items do. So the
    best of them show how large a shift must be, and no set shifts by more than its larger share.
    """
    least = list(map(query.min_count, rows))
    if query.kind == "maximal" or not query.is_ranked or not all(rows):
        return least
    frequent = array("i", set().union(*map(places_between, counts, least)))
    pairs = set(zip(*(take(side, frequent) for side in counts), strict=True))
    if len(pairs) < query.places:
        return least
    shifts = sorted(abs(now * rows[1] - before * rows[0]) for now, before in pairs)
    return [
        max(count, shifts[-query.places] // other)
        for count, other in zip(least, rows[::-1], strict=True)
    ]
