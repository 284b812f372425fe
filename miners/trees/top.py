"""The patterns of highest support, found without a threshold.

The threshold is halved until enough patterns reach it, since a high one leaves little of the trees.
Within a search it rises as soon as enough are known, so equal supports cannot flood the result.
Closed patterns can explode just below the top, so for those the first steps down are smaller.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.trees.forest import PatternBatch
from orepipe.miners.trees.groups import Group, Grouping
from orepipe.miners.trees.query import Query
from orepipe.miners.trees.search import Search

_FIRST_STEPS = 32

Found = list[tuple[Group, PatternBatch]]
EMPTY = PatternBatch(Ragged.from_rows(()), array("i"), array("i"), array("i"), Ragged.from_rows(()))


def top_patterns(
    grouping: Grouping, query: Query, top: int, tick: Callable[[Group, int], None]
) -> Found:
    """An empty batch for each group, then the best patterns first.

    Among equal supports, the order is that of a run with a threshold. `tick` hears after each
    stretch of the search how many patterns it has found.
    """
    # What is maximal depends on the user's threshold, so that one must be searched with.
    least = 1 if query.maximal or not top else grouping.largest()
    step = max(1, least // _FIRST_STEPS) if query.closed else least
    while True:
        found: Found = []
        groups = list(grouping.groups(least))
        for group in groups:
            for batch in _batches(Search(group.reduced, query)):
                tick(group, len(batch))
                found += [(group, batch)] * bool(batch)
        if least <= grouping.lowest_count() or sum(len(batch) for _, batch in found) >= top:
            return [*((group, EMPTY) for group in groups), *_best(found, top)]
        least, step = max(least - step, least // 2), 2 * step


def _batches(search: Search) -> Iterable[PatternBatch]:
    is_finished = False
    while not is_finished:
        batch, is_finished = search.advance()
        yield batch


def _best(found: Found, top: int) -> Iterator[tuple[Group, PatternBatch]]:
    ranked = sorted(
        (-support, part, row)
        for part, (_, batch) in enumerate(found)
        for row, support in enumerate(batch.supports)
    )
    for part, entries in groupby(ranked[: top or None], itemgetter(1)):
        group, batch = found[part]
        yield group, batch.picked(array("i", map(itemgetter(2), entries)))
