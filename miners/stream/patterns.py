"""Itemsets with bounds on their supports."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from heapq import nsmallest
from typing import Any

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import item_counts, lexicographic_order, picked
from orepipe.miners.core.row_index import RowIndex
from orepipe.miners.core.vectors import (
    filled,
    lengths,
    places_among,
    places_between,
    ranking,
    take,
)
from orepipe.miners.itemsets.query import Answer
from orepipe.miners.parallel.tasks import Runner

PATTERNS_AT_A_TIME = 20_000


@dataclass(frozen=True)
class Patterns:
    """`lower` and `upper` bound each pattern's own support, and `reach` bounds that of the subsets
    that it stands for. `names` are sorted, and each pattern's items ascend."""

    names: Sequence[str] = ()
    items: Ragged = field(default_factory=lambda: Ragged.from_rows([]))
    lower: array[int] = field(default_factory=lambda: array("q"))
    upper: array[int] = field(default_factory=lambda: array("q"))
    reach: array[int] = field(default_factory=lambda: array("q"))

    @classmethod
    def concat(cls, names: Sequence[str], parts: Iterable[Patterns]) -> Patterns:
        """The parts must all be over `names`."""
        whole = cls(names)
        for part in parts:
            whole.items.extend(part.items)
            whole.lower.extend(part.lower)
            whole.upper.extend(part.upper)
            whole.reach.extend(part.reach)
        return whole

    def __len__(self) -> int:
        return len(self.items)

    def select(self, places: array[int]) -> Patterns:
        """Bounds that are one array, as exact ones are, stay one."""
        reach = take(self.reach, places)
        lower, upper = (
            reach if bound is self.reach else take(bound, places)
            for bound in (self.lower, self.upper)
        )
        return Patterns(self.names, picked(self.items, places), lower, upper, reach)

    def with_sets(self, sets: Sequence[Sequence[str]], reach: int) -> Patterns:
        """These patterns and some more, of which nothing is known but their reach."""
        names = sorted(set(self.names).union(*sets))
        number = {name: place for place, name in enumerate(names)}
        numbers = array("i", [number[name] for name in self.names])
        ours = replace(self, items=Ragged(take(numbers, self.items.values), self.items.offsets))
        items = Ragged.from_rows(sorted(map(number.__getitem__, each)) for each in sets)
        bounds = (filled("q", len(sets), bound) for bound in (0, reach, reach))
        return Patterns.concat(names, [ours, Patterns(names, items, *bounds)])

    def reaching(self, support: int) -> Patterns:
        places = places_between(self.reach, support)
        return self if len(places) == len(self) else self.select(places)

    def order_by(self, bound: array[int], *, longest_first: bool = False) -> array[int]:
        """The highest bound first, then by length, then by items: not as a search found them."""
        order = lexicographic_order(self.items, len(self.names))
        order = take(order, ranking(take(lengths(self.items), order), descending=longest_first))
        return take(order, ranking(take(bound, order)))

    def best(self, top: int | None) -> Patterns:
        """Ranked as `itemsets` ranks its sets. 0 takes all, and None leaves them as they are."""
        if top is None:
            return self
        ranks = ((-lower, self.items[at], at) for at, lower in enumerate(self.lower))
        return self.select(array("i", (at for *_, at in nsmallest(top or len(self), ranks))))

    def answer(self, least: int, rows: int) -> Answer:
        """A pattern is frequent from `least` of the `rows` on."""

        def batches(finish: Callable[[tuple[Any, ...]], Any]) -> Iterator[Any]:
            for start in range(0, len(self), PATTERNS_AT_A_TIME):
                part = self.select(array("i", range(len(self))[start:][:PATTERNS_AT_A_TIME]))
                below = array("i", map(least.__gt__, part.upper))
                yield finish((part.items, part.lower, part.upper, below, rows))

        figures = {"support": int, "support_max": int, "below_threshold": bool, "rows": int}
        advice = "raise `delta`, `min_support` or `min_count`"
        return Answer("patterns", advice, {"items": self.names, **figures}, batches)

    def index(self) -> RowIndex:
        return RowIndex(self.items, len(self.names))

    def without_duplicates(self, runner: Runner) -> Patterns:
        """Leave out each pattern for which a superset of the same reach can stand."""
        ranked = self.select(self.order_by(self.reach, longest_first=True))
        index = ranked.index()
        witnesses = index.find(index.queries(ranked.items), runner, most=1)
        return ranked.select(places_between(item_counts(witnesses, len(ranked)), 1))

    def without_unused_names(self) -> Patterns:
        names, items = used_names(self.names, self.items)
        return replace(self, names=names, items=items)


def used_names(names: Sequence[str], rows: Ragged) -> tuple[list[str], Ragged]:
    """The names that stand in some row, in their old order, and the rows over those."""
    used = places_between(item_counts(rows, len(names)), 1)
    numbers = places_among(used, len(names))
    return [names[old] for old in used], Ragged(take(numbers, rows.values), rows.offsets)
