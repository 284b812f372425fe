"""Frequent itemsets and association rules, exact and streamed."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Unpack

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.core.results import Results
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.itemsets.defaults import MIN_CONFIDENCE
from orepipe.miners.itemsets.records import Change, Itemset, MeasuredRule, Rule, rule_among
from orepipe.miners.tables.reading import Reading, ReadingOptions

if TYPE_CHECKING:
    from orepipe.miners.core.transactions import Transactions

    Rows = Iterable[Iterable[object]] | Transactions
    Share = str | float | Fraction
    Items = str | int | Iterable[str | int] | None

__all__ = [
    "MIN_CONFIDENCE",
    "Change",
    "Itemset",
    "Rule",
    "association_rules",
    "frequent_itemsets",
]


def frequent_itemsets(
    rows: Rows,
    min_support: Share | None = None,
    *,
    min_count: int | None = None,
    top: int | None = None,
    kind: Literal["all", "closed", "maximal"] | None = None,
    min_size: int = 1,
    max_size: int | None = None,
    with_items: Items = None,
    without_items: Items = None,
    count: Rows | None = None,
    against: Rows | None = None,
    limit: int = checks.DEFAULT_LIMIT,
    jobs: int | None = None,
    **reading: Unpack[ReadingOptions],
) -> Results[Any]:
    """The sets of items that come together, as `orepipe itemsets` finds them. Items become text.

    With a threshold, and neither `top` nor `against`, the default `kind` is "all". Otherwise it is
    "closed". The results are `Itemset`s, or with `against`, `Change`s.

    >>> list(frequent_itemsets([["a", "b"], ["b", "a", "c"], ["b"]]))
    [Itemset(items=('b',), support=3), Itemset(items=('a', 'b'), support=2)]
    """
    from orepipe.miners.core.rows import as_transactions, read_together
    from orepipe.miners.itemsets.query import ItemsetQuery
    from orepipe.miners.itemsets.sets import count_itemsets, find_changes, find_itemsets
    from orepipe.miners.parallel.tasks import Runner

    if kind is not None and count is not None:
        raise ArgumentError("`kind` does not go with `count`, whose sets are counted as they are")
    threshold, runner = _threshold(min_support, min_count), Runner(jobs)
    is_listing = threshold is not None and top is None and against is None
    asked = {"kind": kind, "with_items": with_items, "without_items": without_items}
    options = {"kind": "all" if is_listing else "closed", **_given(asked)}
    query = ItemsetQuery(threshold, top, min_size, max_size, limit=limit, **options)
    sets = None if count is None else as_transactions(count, "count")
    inputs = {"rows": rows} if against is None else {"rows": rows, "against": against}
    reads = [partial(as_transactions, each, name) for name, each in inputs.items()]
    with Reading.of(**reading).of_several(len(reads)) as how:
        how.counted = sets.names if sets else ()
        now, before, *_ = *read_together(reads, how), None
    if sets is not None:
        answer = count_itemsets(now, sets, query, runner, before)
    elif before is not None:
        answer = find_changes(now, before, query, runner)
    else:
        answer = find_itemsets(now, query, runner)
    return answer.results(Itemset if before is None else Change, rows, query.limit)


def association_rules(
    rows: Rows,
    min_support: Share | None = None,
    *,
    min_count: int | None = None,
    top: int | None = None,
    sort: Literal["leverage", "lift", "confidence", "support"] | None = None,
    min_confidence: Share | None = None,
    min_lift: Share | None = None,
    min_size: int | None = None,
    max_size: int | None = None,
    max_then: int | None = None,
    if_items: Items = None,
    then_items: Items = None,
    with_items: Items = None,
    without_items: Items = None,
    redundant: bool | None = None,
    distinct: bool = False,
    limit: int = checks.DEFAULT_LIMIT,
    jobs: int | None = None,
    **reading: Unpack[ReadingOptions],
) -> Results[MeasuredRule]:
    """The best rules, as `orepipe rules` finds them, and with its defaults.

    With a threshold, and none of `top`, `sort` and `distinct`, it lists rules in the classic way:
    every split of every frequent set, redundant or not, that has a confidence of 0.8. The keywords
    change each of those defaults.

    >>> list(association_rules([["a", "b"], ["b"], ["c"]], min_count=1))
    [Rule(antecedent=('a',), consequent=('b',), support=1, confidence=1.0, lift=1.5)]
    """
    from orepipe.miners.core.rows import as_transactions
    from orepipe.miners.itemsets.rule_query import RuleQuery
    from orepipe.miners.itemsets.rules import find_rules
    from orepipe.miners.parallel.tasks import Runner

    threshold, runner = _threshold(min_support, min_count), Runner(jobs)
    asked = {
        "top": top,
        "sort": sort,
        "min_confidence": min_confidence,
        "min_lift": min_lift,
        "min_size": min_size,
        "max_size": max_size,
        "max_then": max_then,
        "if_items": if_items,
        "then_items": then_items,
        "with_items": with_items,
        "without_items": without_items,
        "redundant": redundant,
        "distinct": distinct,
    }
    if threshold is not None and top is None and sort is None and not distinct:
        query = RuleQuery.every_split(threshold, limit=limit, **_given(asked))
    else:
        query = RuleQuery(threshold, limit=limit, **_given(asked))
    transactions = as_transactions(rows, "rows", Reading.of(**reading))
    answer = find_rules(transactions, query, runner)
    return answer.results(rule_among(len(transactions)), rows, query.limit)


def _threshold(min_support: Share | None, min_count: int | None) -> Threshold | None:
    is_given = min_support is not None or min_count is not None
    return Threshold.of(min_support, min_count) if is_given else None


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
