"""Finds the frequent itemsets or those that changed, or counts given ones."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from orepipe.miners.core.transactions import Transactions
from orepipe.miners.itemsets.best import best_first, fill
from orepipe.miners.itemsets.query import Answer, ItemsetQuery
from orepipe.miners.itemsets.ranking import Ranking
from orepipe.miners.itemsets.scope import Scope, check_items
from orepipe.miners.itemsets.search import Arrays, as_sets, streamed
from orepipe.miners.itemsets.walk import Walk
from orepipe.miners.parallel.tasks import Runner

Finish = Callable[[Arrays], Any]

_FIGURES = {"support": int, "rows": int}
_BEFORE = {"support_before": int, "rows_before": int}
_ADVICE = "raise `min_support` or `min_count`, or set `top` or `max_size`"


def find_itemsets(transactions: Transactions, query: ItemsetQuery, runner: Runner) -> Answer:
    rows = len(transactions)
    scope = Scope(transactions, query, query.min_count(rows))

    def batches(finish: Finish, takes_cubes: bool = False) -> Iterator[Any]:
        root = scope.root(query.kind)
        walk = partial(Walk, root, query.sizes)
        if not query.is_ranked:
            return streamed(root, walk, partial(_with_rows, finish, takes_cubes, rows), runner)
        ranking = Ranking(query.places)
        fill(ranking, root, walk, runner, in_bands=query.kind != "maximal")
        return (finish((items, supports, rows)) for items, _, supports, *_ in best_first(ranking))

    fields = {"items": scope.names, **_FIGURES}
    return Answer("itemsets", _ADVICE, fields, batches, partial(batches, takes_cubes=True))


def _with_rows(finish: Finish, takes_cubes: bool, rows: int, found: Arrays) -> Any:
    return finish((*(found if takes_cubes else as_sets(found)), rows))


def find_changes(
    now: Transactions, before: Transactions, query: ItemsetQuery, runner: Runner | None = None
) -> Answer:
    """The sets that are frequent on either side, by the difference of their two shares.

    A set is closed if no superset has the same two supports, and maximal if no superset is frequent
    on either side.
    """
    from orepipe.miners.itemsets.contrast_walk import ContrastWalk, MaximalContrastWalk

    both = Transactions.concat([now, before])
    least = query.min_count(len(now)), query.min_count(len(before))
    scope = Scope(both, query, min(least))
    spans, runner = (range(len(now)), range(len(now), len(both))), runner or Runner(1)

    def ranked() -> Ranking:
        ranking = Ranking(query.places)
        if query.kind != "maximal":
            root, columns = scope.root(query.kind), scope.columns(spans[0])
            walk = partial(ContrastWalk, root, query.sizes, columns, len(before), least)
            fill(ranking, root, walk, runner, in_bands=True)
            return ranking
        # A few rows make a greater share of the shorter side, which so sets the higher bar.
        for own, other in sorted([(0, 1), (1, 0)], key=lambda sides: len(spans[sides[0]])):
            root, ranking.least = scope.root("maximal", spans[own], least[own]), 0
            sides = len(spans[own]), scope.columns(spans[other]), least[other], own == 0
            walk = partial(MaximalContrastWalk, root, query.sizes, *sides)
            fill(ranking, root, walk, runner, in_bands=False)
        return ranking

    return ranked_changes(scope.names, ranked, len(now), len(before))


def ranked_changes(
    names: list[str], ranked: Callable[[], Ranking], rows_now: int, rows_before: int
) -> Answer:
    def batches(finish: Finish) -> Iterator[Any]:
        for items, _, supports, earlier, _ in best_first(ranked()):
            yield finish((items, supports, rows_now, earlier, rows_before))

    return Answer("itemsets", _ADVICE, {"items": names, **_FIGURES, **_BEFORE}, batches)


def count_itemsets(
    transactions: Transactions,
    sets: Transactions,
    query: ItemsetQuery,
    runner: Runner,
    before: Transactions | None = None,
) -> Answer:
    """The supports of the given sets, in their order. Of the query, only what is set applies."""
    from orepipe.miners.core.reshape import picked
    from orepipe.miners.core.row_index import RowIndex
    from orepipe.miners.core.vectors import relabelled, take

    names = sorted(set(sets.names))
    places = {name: place for place, name in enumerate(names)}
    bodies = [transactions] if before is None else [transactions, before]
    named = query.required + query.without_items
    check_items([*names, *(name for body in bodies for name in body.names)], named)

    def over_names(rows: Transactions) -> Any:
        return relabelled(rows.rows, array("i", (places.get(name, -1) for name in rows.names)))

    items = over_names(sets)
    supports = [RowIndex(over_names(body), len(names)).supports(items, runner) for body in bodies]
    sizes = list(map(len, bodies))
    if vars(query) != vars(ItemsetQuery(limit=query.limit, kind=query.kind)):
        chosen = _chosen([[names[item] for item in row] for row in items], supports, sizes, query)
        items, supports = picked(items, chosen), [take(column, chosen) for column in supports]
    batch = (items, *(column for pair in zip(supports, sizes, strict=True) for column in pair))
    fields = {"items": names, **_FIGURES, **({} if before is None else _BEFORE)}
    return Answer("itemsets", "count fewer", fields, lambda finish: iter([finish(batch)]))


def _chosen(
    sets: list[list[str]], supports: list[array[int]], rows: list[int], query: ItemsetQuery
) -> array[int]:
    least = [query.min_count(size) if query.threshold else 0 for size in rows]
    chosen = [
        place
        for place, items in enumerate(sets)
        if len(items) in query.sizes
        and set(items).issuperset(query.required)
        and set(items).isdisjoint(query.without_items)
        and any(column[place] >= count for column, count in zip(supports, least, strict=True))
    ]

    def rank(place: int) -> tuple[Any, ...]:
        gain = supports[0][place] * max(1, rows[-1]) - supports[-1][place] * max(1, rows[0])
        return -abs(gain), -supports[0][place], sets[place]

    return array("i", chosen if query.top is None else sorted(chosen, key=rank)[: query.places])
