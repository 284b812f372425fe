"""Answers the questions about association rules (see `rule_walk.py`)."""

from __future__ import annotations

import threading
from array import array
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from orepipe.miners.core.checks import DEFAULT_LIMIT
from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.reshape import picked
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.core.vectors import take
from orepipe.miners.itemsets.best import best_first, fill
from orepipe.miners.itemsets.defaults import SORTS
from orepipe.miners.itemsets.extents import Families
from orepipe.miners.itemsets.measures import measures
from orepipe.miners.itemsets.query import Answer
from orepipe.miners.itemsets.ranking import Ranking
from orepipe.miners.itemsets.root import Root
from orepipe.miners.itemsets.rule_query import RuleQuery
from orepipe.miners.itemsets.rule_walk import RuleWalk
from orepipe.miners.itemsets.scope import Columns, Scope
from orepipe.miners.itemsets.search import Arrays, streamed
from orepipe.miners.itemsets.subsets import Subsets
from orepipe.miners.itemsets.walk import Walk
from orepipe.miners.parallel.branches import Branch
from orepipe.miners.parallel.tasks import Runner

# The search for distinct rules first ranks this many for each that is wanted, and then twice as
# many as each has taken in the round before.
RANKED_PER_DISTINCT = 16
MOST_RANKED_IN_A_ROUND = 1_000_000
# Among fewer items, the deepest level of the search is too narrow to be worth saving.
MANY_ITEMS = 500
# For more places than these, there will hardly be enough rules with a confidence of 1.
FEW_PLACES = 10_000

_FIGURES = {
    "support": int,
    **dict.fromkeys(("confidence", "lift", "leverage", "conviction"), float),
    **dict.fromkeys(("if_support", "then_support", "rows"), int),
}


def find_rules(transactions: Transactions, query: RuleQuery, runner: Runner) -> Answer:
    rows = len(transactions)
    scope = Scope(transactions, query, query.min_count(rows))

    def batches(finish: Callable[[Arrays], Any]) -> Iterator[Any]:
        root = scope.root("all")
        if root.is_empty:
            return iter(())
        has_single_sides = query.max_size == 2 and len(query.then_items) < 2 and not query.distinct
        shape = _shape(scope, query)
        columns = scope.columns(indexed=not has_single_sides, by_length=shape.seeks_certain)
        walks = _Walks(root, columns, shape)
        measured = partial(_measured, finish, rows)
        if query.distinct:
            return map(measured, _distinct(walks, query, runner))
        if query.is_ranked:
            return map(measured, best_first(walks.ranked(query.sizes, query.places, runner)))
        if query.max_size is None and query.redundant and query.limit:
            _refuse_countless_sets(root, query, runner)
        return streamed(root, partial(walks.of, query.sizes), measured, runner)

    advice = "raise `min_confidence`, `min_support` or `min_count`"
    return Answer("rules", advice, {"if": scope.names, "then": scope.names, **_FIGURES}, batches)


class RuleShape(NamedTuple):
    """What a `RuleWalk` needs of a query, with labels for items."""

    sort: str
    if_items: list[int]
    then_items: list[int]
    max_then: int
    min_confidence: Fraction
    min_lift: Fraction
    redundant: bool
    seeks_certain: bool  # the best rules are those with a confidence of 1, if there are enough


def _shape(scope: Scope, query: RuleQuery) -> RuleShape:
    sides = scope.labels(query.if_items), scope.labels(query.then_items)
    minimums = query.min_confidence, query.min_lift
    is_plain = query.max_then == 1 and query.max_size != 2 and not query.required
    is_wide = len(scope.names) >= MANY_ITEMS
    seeks_certain = (
        query.sort == "confidence" and is_plain and is_wide and query.places <= FEW_PLACES
    )
    return RuleShape(
        query.sort or SORTS[0], *sides, query.max_then, *minimums, query.redundant, seeks_certain
    )


class _Walks:
    """Makes walks. Those of one thread share the supports that they have come to know."""

    def __init__(self, root: Root, columns: Columns, shape: RuleShape) -> None:
        self.root, self.columns, self.shape = root, columns, shape
        self._thread = threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Walks, (self.root, self.columns, self.shape)

    def of(self, sizes: range, branch: Branch, **ranked: Any) -> Walk:
        if not hasattr(self._thread, "subsets"):
            self._thread.subsets = Subsets(self.columns)
        return RuleWalk(self.root, sizes, branch, self.shape, self._thread.subsets, **ranked)

    def ranked(
        self, sizes: range, places: int, runner: Runner, families: Families | None = None
    ) -> Ranking:
        ranking, shape = Ranking(places), self.shape
        if shape.seeks_certain:
            walk = partial(self.of, sizes, families=families, only_certain=True)
            fill(ranking, self.root, walk, runner, in_bands=True)
            if len(ranking) == places:
                return ranking
            ranking = Ranking(places)
        # Support does not lead to rare `then` sides. So the few short rules set the bar first.
        seeks_rare = shape.sort == "lift" and len(shape.then_items) < shape.max_then
        for part in filter(None, [sizes[:1], sizes[1:2], sizes[2:]] if seeks_rare else [sizes]):
            walk = partial(self.of, part, families=families)
            fill(ranking, self.root, walk, runner, in_bands=not seeks_rare)
        return ranking


def _distinct(walks: _Walks, query: RuleQuery, runner: Runner) -> Iterator[Arrays]:
    """Each round ranks the rules that are like none of those kept, and goes through them in order.

    A rule that an earlier round ranked was either kept or like one that was, so none comes twice.
    """
    families, wanted = Families(walks.columns), query.places
    per_distinct = RANKED_PER_DISTINCT
    while missing := wanted:
        places = min(per_distinct * wanted, MOST_RANKED_IN_A_ROUND)
        ranking = walks.ranked(query.sizes, places, runner, families)
        for ifs, thens, *counts in best_first(ranking):
            kept = array("i")
            for place in range(len(ifs)):
                if len(kept) < wanted and families.add_if_new(ifs[place] + thens[place]):
                    kept.append(place)
            yield picked(ifs, kept), picked(thens, kept), *(take(each, kept) for each in counts)
            if not (wanted := wanted - len(kept)):
                break
        if len(ranking) < places:
            break
        per_distinct = 2 * places // (missing - wanted)


def _measured(finish: Callable[[Arrays], Any], rows: int, found: Arrays) -> Any:
    ifs, thens, supports, if_supports, then_supports = found
    figures = measures(supports, if_supports, then_supports, rows)
    return finish((ifs, thens, supports, *figures, if_supports, then_supports, rows))


def _refuse_countless_sets(root: Root, query: RuleQuery, runner: Runner) -> None:
    """Nothing prunes a listing of every split, which may take for ever and yet give few rules."""
    most = max(query.limit, DEFAULT_LIMIT)
    counts = streamed(root, partial(Walk, root, range(1, 2**31)), _count, runner)
    if any(count > most for count in accumulate(counts)):
        raise LimitError(
            f"more than {most:,} frequent itemsets to make rules from",
            "raise --min-support or --min-count, or raise --limit",
        )


def _count(found: Arrays) -> int:
    return len(found[0])
