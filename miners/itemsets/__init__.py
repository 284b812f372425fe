"""Frequent itemsets and association rules, exact and streamed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import TYPE_CHECKING, Literal, NamedTuple

from orepipe.miners.plain import items_as_text, named, records

if TYPE_CHECKING:
    from orepipe.miners.itemsets.rules import Rules
    from orepipe.miners.itemsets.search import Itemsets
    from orepipe.miners.tasks import Runner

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
    rows: Iterable[Iterable[object]],
    min_support: str | float | Fraction | None = None,
    *,
    min_count: int | None = None,
    kind: Literal["all", "closed", "maximal"] = "all",
    jobs: int | None = None,
) -> Iterator[Itemset]:
    """The non-empty sets that enough rows hold, found as they are asked for. Items become text.

    >>> sorted(frequent_itemsets([["a", "b"], ["b", "a", "c"], ["b"]], "50%", kind="closed"))
    [Itemset(items=('a', 'b'), support=2), Itemset(items=('b',), support=3)]
    """
    if kind not in ("all", "closed", "maximal"):
        raise ValueError(f"kind must be 'all', 'closed' or 'maximal', not {kind!r}")
    found = _search(rows, min_support, min_count, kind, jobs)
    return chain.from_iterable(
        records(Itemset, named(batch.items, found.names), batch.supports) for batch in found.batches
    )


def association_rules(
    rows: Iterable[Iterable[object]],
    min_support: str | float | Fraction | None = None,
    *,
    min_count: int | None = None,
    min_confidence: str | float | Fraction = MIN_CONFIDENCE,
    jobs: int | None = None,
) -> Iterator[Rule]:
    """Each split of a frequent set into two non-empty sides that has at least `min_confidence`.

    >>> list(association_rules([["a", "b"], ["b"], ["c"]], min_count=1, min_confidence=0.8))
    [Rule(antecedent=('a',), consequent=('b',), support=1, confidence=1.0, lift=1.5)]
    """
    from orepipe.miners.itemsets.rules import rules
    from orepipe.miners.itemsets.search import Itemsets
    from orepipe.miners.threshold import confidence_share

    confidence = confidence_share(min_confidence)
    names, size, runner, batches = _search(rows, min_support, min_count, "all", jobs)
    found = rules(Itemsets.joined(batches), size, len(names), confidence, runner=runner)
    return named_rules(found, names)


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


class _Search(NamedTuple):
    names: list[str]
    rows: int
    runner: Runner
    batches: Iterator[Itemsets]


def _search(
    rows: Iterable[Iterable[object]],
    min_support: str | float | Fraction | None,
    min_count: int | None,
    kind: str,
    jobs: int | None,
) -> _Search:
    from orepipe.miners.itemsets.search import itemsets, labels_by_name
    from orepipe.miners.itemsets.transactions import Transactions
    from orepipe.miners.tasks import Runner
    from orepipe.miners.threshold import Threshold

    threshold = Threshold.of(min_support, min_count)
    transactions = Transactions.from_sets(map(items_as_text, rows))
    needed = threshold.rows_needed(len(transactions))
    names, labels = labels_by_name(transactions, needed)
    runner = Runner(jobs)
    batches = itemsets(transactions, needed, kind, runner=runner, labels=labels)
    return _Search(names, len(transactions), runner, batches)
