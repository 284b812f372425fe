"""The exact modes of `streamcompress`: closed, maximal or all frequent itemsets, or rules."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from fractions import Fraction
from functools import partial

from orepipe.cli.options import DEFAULT_LIMIT
from orepipe.cli.run import LimitedWriter, Run
from orepipe.formats.sets.itemsets import RULE_FIGURES, ItemsetWriter, RuleWriter, rule_lines
from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.itemsets import MIN_CONFIDENCE
from orepipe.miners.itemsets.search import Itemsets, itemsets, labels_by_name

_RAISE = "raise --min-support or --min-count"
_ADVICE = {
    "all": f"{_RAISE}, use --emit closed or --emit maximal",
    "closed": f"{_RAISE}, use --emit maximal or a --delta above 0",
    "maximal": _RAISE,
    "rules": "raise --min-confidence, --min-support or --min-count",
}

Lines = tuple[bytearray, int]


def write_exact(
    run: Run,
    transactions: Transactions,
    min_count: int,
    emit: str,
    *,
    limit: int,
    min_confidence: Fraction | None = None,
    summary_keys: bool = False,
) -> None:
    """With `summary_keys`, an itemset has `support_max` and `seen`, as a representative does."""
    names, labels = labels_by_name(transactions, min_count)
    if emit == "rules":
        from orepipe.miners.itemsets.rules import rules

        frequent = _held_itemsets(run, transactions, min_count, labels, limit)
        rule_writer = RuleWriter(names, run.to)
        run.write(rule_writer.header(RULE_FIGURES))
        batches = rules(
            frequent,
            len(transactions),
            len(names),
            MIN_CONFIDENCE if min_confidence is None else min_confidence,
            runner=run.runner,
            finish=partial(rule_lines, rule_writer),
        )
    else:
        writer = ItemsetWriter(names, run.to)
        run.write(writer.header(["support", *(["support_max", "seen"] if summary_keys else [])]))
        finish = partial(_itemset_lines, writer, len(transactions) if summary_keys else None)
        batches = itemsets(
            transactions, min_count, emit, runner=run.runner, labels=labels, finish=finish
        )
    _write(run, batches, emit, limit)


def _write(run: Run, batches: Iterable[Lines], emit: str, limit: int) -> None:
    output = LimitedWriter(run, "rules" if emit == "rules" else "itemsets", limit, _ADVICE[emit])
    for lines, results in batches:
        output.write(lines, results)


def _held_itemsets(
    run: Run, transactions: Transactions, min_count: int, labels: array[int], limit: int
) -> Itemsets:
    """Rules need every frequent set in memory, so the sets are first counted, which needs none."""
    search = partial(itemsets, transactions, min_count, "all", runner=run.runner, labels=labels)
    if limit:
        most, count = max(limit, DEFAULT_LIMIT), 0
        for found in search(finish=len):
            count += found
            if count > most:
                raise LimitError(
                    f"more than {most:,} frequent itemsets to make rules from",
                    f"{_RAISE}, or raise --limit",
                )
    return Itemsets.joined(search())


def _itemset_lines(writer: ItemsetWriter, seen: int | None, batch: Itemsets) -> Lines:
    bounds = {} if seen is None else {"support_max": batch.supports, "seen": seen}
    return writer.lines(batch.items, {"support": batch.supports, **bounds}), len(batch)
