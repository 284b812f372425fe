"""Association rules, streamed in batches and made in parallel (see `rule_table.py`)."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from orepipe.miners.core.checks import DEFAULT_LIMIT
from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.itemsets.rule_table import RuleTable, Splitter
from orepipe.miners.itemsets.search import Itemsets, batch_size, itemsets
from orepipe.miners.parallel.tasks import Runner

TASK_SETS = 20_000
TASK_RULES = 10_000


@dataclass(frozen=True)
class Rules:
    """A batch of rules: of the rows that hold `ifs[i]`, `supports[i]` hold `thens[i]` too."""

    ifs: Ragged
    thens: Ragged
    supports: array[int]
    confidences: array[float]
    lifts: array[float]

    def __len__(self) -> int:
        return len(self.supports)


class _Stretch(NamedTuple):
    sets: range
    first_split: int = 1


def frequent_sets(
    transactions: Transactions, min_count: int, labels: array[int], limit: int, runner: Runner
) -> Itemsets:
    """Rules need every frequent set in memory, so the sets are first counted, which needs none."""
    search = partial(itemsets, transactions, min_count, "all", runner=runner, labels=labels)
    most = max(limit, DEFAULT_LIMIT)
    if limit and any(count > most for count in accumulate(search(finish=len))):
        raise LimitError(
            f"more than {most:,} frequent itemsets to make rules from",
            "raise --min-support or --min-count, or raise --limit",
        )
    return Itemsets.joined(search())


def rules(
    frequent: Itemsets,
    rows: int,
    items: int,
    min_confidence: Fraction,
    *,
    runner: Runner | None = None,
    finish: Callable[[Rules], Any] | None = None,
) -> Iterator[Any]:
    """Every split of a frequent set into two non-empty sides that has enough confidence.

    `frequent` is all the non-empty frequent sets of `rows` rows, whose items are below `items`.
    """
    ceilings = premise_ceilings(frequent.supports, rows, min_confidence)
    table = RuleTable(frequent.items, frequent.supports, ceilings, rows, items)
    sets = range(len(frequent))
    stretches = (_Stretch(sets[start : start + TASK_SETS]) for start in sets[::TASK_SETS])
    runner = runner or Runner()
    return runner.search(_split_sets, (table, batch_size(TASK_RULES, runner), finish), stretches)


def premise_ceilings(supports: array[int], rows: int, min_confidence: Fraction) -> array[int]:
    """For each support of a rule, the most that its premise may have, in exact arithmetic."""
    ceiling = {
        support: min(rows, support // min_confidence) if min_confidence else rows
        for support in set(supports)
    }
    return array("q", map(ceiling.__getitem__, supports))


def _split_sets(
    job: tuple[RuleTable, int, Callable[[Rules], Any] | None], stretch: _Stretch
) -> tuple[Any, list[_Stretch]]:
    table, size, finish = job
    splitter = Splitter(table, stretch.sets.start, stretch.first_split)
    splitter.run(stretch.sets.stop, size)
    batch = Rules(*splitter.found())
    left = range(splitter.index, stretch.sets.stop)
    middle = (len(left) + 1) // 2
    rest = [_Stretch(left[:middle], splitter.split), _Stretch(left[middle:])]
    return finish(batch) if finish else batch, [part for part in rest if part.sets]
