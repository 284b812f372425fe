"""Upper bounds on the supports of the pairs among the commonest items.

A set was never more frequent than its rarest pair. So a burst that brings together items which were
each common, but seldom met, need not start from the ceiling with all its subsets.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, repeat
from typing import NamedTuple

from orepipe.miners.core.reshape import item_counts
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.core.vectors import places_between, ranking, take
from orepipe.miners.stream.item_bounds import ItemBounds
from orepipe.miners.stream.pair_counts import add_pair_counts, carried_over

MOST_ITEMS = 128
# The search for cliques is given up after this many steps.
MOST_STEPS = 20_000


class PairBounds(NamedTuple):
    """`names` are sorted, and `bounds` has one number for each of their `combinations` of two."""

    names: Sequence[str] = ()
    bounds: Sequence[int] = ()

    def after(self, block: Transactions, old: ItemBounds, new: ItemBounds) -> PairBounds:
        """With the block counted too. `old` and `new` are the items' bounds before and after it."""
        counts = item_counts(block.rows, len(block.names))
        present = places_between(counts, 1)
        common = take(present, ranking(take(counts, present))[:MOST_ITEMS])
        names = sorted({*self.names, *map(block.names.__getitem__, common)})
        names = sorted(names[at] for at in ranking(new.of(names))[:MOST_ITEMS])
        places = _places(names, self.names)
        bounds = carried_over(array("q", self.bounds), len(self.names), places, old.of(names))
        add_pair_counts(bounds, block.rows, _places(block.names, names), len(names))
        return PairBounds(names, bounds)

    def cliques(self, items: Sequence[str], above: int) -> list[list[str]] | None:
        """The largest sets of these items in which every pair may have been in over `above` rows.

        >>> PairBounds("abc", [9, 1, 9]).cliques("abcz", 5)
        [['a', 'b', 'z'], ['b', 'c', 'z']]
        """
        wanted, others = set(items), sorted(set(items).difference(self.names))
        neighbours: dict[str, set[str]] = {name: set() for name in self.names if name in wanted}
        for (a, b), bound in zip(combinations(self.names, 2), self.bounds, strict=True):
            if bound > above and a in wanted and b in wanted:
                neighbours[a].add(b)
                neighbours[b].add(a)

        def steps(clique: list[str], open: set[str], done: set[str]) -> Iterator[list[str] | None]:
            """Bron and Kerbosch's search, with a pivot. Most steps find no clique."""
            yield None if open or done else sorted(clique + others)
            pivot = max(sorted(open | done), key=lambda it: len(open & neighbours[it]), default="")
            for item in sorted(open - neighbours.get(pivot, set())):
                yield from steps([*clique, item], open & neighbours[item], done & neighbours[item])
                open, done = open - {item}, done | {item}

        found = list(islice(steps([], set(neighbours), set()), MOST_STEPS))
        return list(filter(None, found)) if len(found) < MOST_STEPS else None


def _places(names: Sequence[str], among: Sequence[str]) -> array[int]:
    number = {name: place for place, name in enumerate(among)}
    return array("i", map(number.get, names, repeat(-1)))
