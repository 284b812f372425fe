"""The exact modes of `streamcompress`: closed, maximal or all frequent itemsets, or rules."""

from collections.abc import Mapping
from fractions import Fraction

from orepipe.cli.baskets import write_answer
from orepipe.cli.run import Run
from orepipe.formats.sets.itemsets import RULE_FIGURES
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.itemsets.defaults import MIN_CONFIDENCE
from orepipe.miners.itemsets.query import ItemsetQuery, RuleQuery
from orepipe.miners.itemsets.sets import find_itemsets

_RAISE = "raise --min-support or --min-count"
_ADVICE = {
    "all": f"{_RAISE}, use --emit closed or --emit maximal",
    "closed": f"{_RAISE}, use --emit maximal or a --delta above 0",
    "maximal": _RAISE,
}


def write_exact(
    run: Run,
    transactions: Transactions,
    min_count: int,
    emit: str,
    *,
    limit: int,
    min_confidence: Fraction | None = None,
    summary_keys: bool = False,
    extra: Mapping[str, int | str] | None = None,
    header: bool = True,
) -> None:
    """With `summary_keys`, an itemset has `support_max` and `seen`, as a representative does."""
    threshold = Threshold(count=min_count)
    if emit == "rules":
        from orepipe.miners.itemsets.rules import find_rules

        confidence = MIN_CONFIDENCE if min_confidence is None else min_confidence
        query = RuleQuery.every_split(threshold, min_confidence=confidence, limit=limit)
        answer, keys = find_rules(transactions, query, run.runner), ["if", "then", *RULE_FIGURES]
    else:
        answer = find_itemsets(transactions, ItemsetQuery(threshold, kind=emit), run.runner)
        answer, keys = answer._replace(advice=_ADVICE[emit]), ["items", "support"]
    if summary_keys:
        extra = {"support_max": "support", "seen": len(transactions), **(extra or {})}
    write_answer(run, answer, limit, keys=keys, extra=extra, header=header)
