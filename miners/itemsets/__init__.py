"""Frequent itemsets and association rules, exact and streamed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import TYPE_CHECKING, Literal, NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.results import limited, named, records

if TYPE_CHECKING:
    from array import array

    from orepipe.miners.core.transactions import Transactions
    from orepipe.miners.itemsets.rules import Rules

    Rows = Iterable[Iterable[object]] | Transactions

__all__ = ["Itemset", "Rule", "association_rules", "frequent_itemsets"]

MIN_CONFIDENCE = Fraction(4, 5)


class Itemset(NamedTuple):
    """Sorted items, and the number of rows that hold them all."""

    items: tuple[str, ...]
    support: int


class Rule(NamedTuple):
    """`support` rows hold both sides, which is the share `confidence` of those with the first."""

    antecedent: tuple[str, ...]
    consequent: tuple[str, ...]
    support: int
    confidence: float
    lift: float


def frequent_itemsets(
    rows: Rows,
    min_support: str | float | Fraction | None = None,
    *,
    min_count: int | None = None,
    kind: Literal["all", "closed", "maximal"] = "all",
    limit: int = checks.DEFAULT_LIMIT,
    jobs: int | None = None,
) -> Iterator[Itemset]:
    """The non-empty sets that enough rows hold, found as they are asked for. Items become text.

    >>> sorted(frequent_itemsets([["a", "b"], ["b", "a", "c"], ["b"]], "50%", kind="closed"))
    [Itemset(items=('a', 'b'), support=2), Itemset(items=('b',), support=3)]
    """
    from orepipe.miners.itemsets.search import KINDS, itemsets
    from orepipe.miners.parallel.tasks import Runner

    goal = checks.choice(kind, "kind", KINDS)
    limit, runner = checks.LIMIT(limit, "limit"), Runner(jobs)
    sets, least, names, labels = _read(rows, min_support, min_count)
    found = chain.from_iterable(
        records(Itemset, named(batch.items, names), batch.supports)
        for batch in itemsets(sets, least, goal, runner=runner, labels=labels)
    )
    return limited(found, limit, "itemsets", "raise `min_support` or `min_count`")


def association_rules(
    rows: Rows,
    min_support: str | float | Fraction | None = None,
    *,
    min_count: int | None = None,
    min_confidence: str | float | Fraction = MIN_CONFIDENCE,
    limit: int = checks.DEFAULT_LIMIT,
    jobs: int | None = None,
) -> Iterator[Rule]:
    """Each split of a frequent set into two non-empty sides that has at least `min_confidence`.

    >>> list(association_rules([["a", "b"], ["b"], ["c"]], min_count=1, min_confidence=0.8))
    [Rule(antecedent=('a',), consequent=('b',), support=1, confidence=1.0, lift=1.5)]
    """
    from orepipe.miners.itemsets.rules import frequent_sets, rules
    from orepipe.miners.parallel.tasks import Runner

    confidence = checks.SHARE(min_confidence, "min_confidence")
    limit, runner = checks.LIMIT(limit, "limit"), Runner(jobs)
    sets, least, names, labels = _read(rows, min_support, min_count)
    frequent = frequent_sets(sets, least, labels, limit, runner)
    found = named_rules(rules(frequent, len(sets), len(names), confidence, runner=runner), names)
    return limited(found, limit, "rules", "raise `min_confidence`, `min_support` or `min_count`")


def named_rules(batches: Iterable[Rules], names: Sequence[str]) -> Iterator[Rule]:
    return chain.from_iterable(
        records(
            Rule,
            named(batch.ifs, names),
            named(batch.thens, names),
            batch.supports,
            batch.confidences,
            batch.lifts,
        )
        for batch in batches
    )


def _read(
    rows: Rows, min_support: str | float | Fraction | None, min_count: int | None
) -> tuple[Transactions, int, list[str], array[int]]:
    """The rows, the count that makes a set frequent, and the frequent items' names and labels."""
    from orepipe.miners.core.rows import as_transactions
    from orepipe.miners.core.threshold import Threshold
    from orepipe.miners.itemsets.search import labels_by_name

    threshold = Threshold.of(min_support, min_count)
    transactions = as_transactions(rows, "rows")
    least = threshold.rows_needed(len(transactions))
    return transactions, least, *labels_by_name(transactions, least)
