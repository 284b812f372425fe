"""Frequent itemsets and association rules, exact and streamed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from fractions import Fraction

    from orepipe.miners.itemsets.search import Itemsets
    from orepipe.miners.ragged import Ragged
    from orepipe.miners.tasks import Runner

__all__ = ["Itemset", "Rule", "association_rules", "frequent_itemsets"]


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
        _records(Itemset, _named(batch.items, found.names), batch.supports)
        for batch in found.batches
    )


def association_rules(
    rows: Iterable[Iterable[object]],
    min_support: str | float | Fraction | None = None,
    *,
    min_count: int | None = None,
    min_confidence: str | float | Fraction,
    jobs: int | None = None,
) -> Iterator[Rule]:
    """Each split of a frequent set into two non-empty sides that has at least `min_confidence`.

    >>> list(association_rules([["a", "b"], ["b"], ["c"]], min_count=1, min_confidence=0.8))
    [Rule(antecedent=('a',), consequent=('b',), support=1, confidence=1.0, lift=1.5)]
    """
    from orepipe.miners.itemsets.rules import rules
    from orepipe.miners.itemsets.search import Itemsets
    from orepipe.miners.threshold import exact_share

    confidence = exact_share(min_confidence)
    if not 0 <= confidence <= 1:
        raise ValueError("min_confidence must be from 0 to 1")
    names, size, runner, batches = _search(rows, min_support, min_count, "all", jobs)
    return chain.from_iterable(
        _records(
            Rule,
            _named(batch.ifs, names),
            _named(batch.thens, names),
            batch.supports,
            batch.confidences,
            batch.lifts,
        )
        for batch in rules(Itemsets.joined(batches), size, len(names), confidence, runner=runner)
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
    transactions = Transactions.from_sets(map(_as_text, rows))
    needed = threshold.rows_needed(len(transactions))
    names, labels = labels_by_name(transactions, needed)
    runner = Runner(jobs)
    batches = itemsets(transactions, needed, kind, runner=runner, labels=labels)
    return _Search(names, len(transactions), runner, batches)


def _as_text(row: Iterable[object]) -> Iterator[str]:
    # Iterating over a DataFrame or a file gives strings, whose letters are not the items meant.
    if isinstance(row, str | bytes):
        raise TypeError(f"a row is a collection of items, not the text {row[:40]!r}")
    return map(str, row)


def _named(sets: Ragged, names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    flat = tuple(map(names.__getitem__, sets.values))
    return map(flat.__getitem__, map(slice, sets.offsets, sets.offsets[1:]))


def _records(kind: Any, *fields: Iterable[object]) -> Iterator[Any]:
    # What `kind(...)` does, without running Python code for each of millions of results.
    return map(tuple.__new__, repeat(kind), zip(*fields, strict=True))
