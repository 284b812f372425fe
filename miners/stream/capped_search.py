"""A search for closed sets that gives up when it finds too many."""

from __future__ import annotations

from array import array
from functools import partial
from itertools import accumulate

from orepipe.miners.core.transactions import Transactions
from orepipe.miners.itemsets.search import Itemsets, closed_itemsets
from orepipe.miners.parallel.tasks import Runner

# Before more sets than this are held, all are counted, which takes no memory.
HELD_ON_TRUST = 3_000_000


def closed_sets_up_to(
    cap: int, rows: Transactions, needed: int, runner: Runner, weights: array[int] | None = None
) -> Itemsets | None:
    """The closed sets with a support of at least `needed`, or None if they are more than `cap`."""
    search = partial(closed_itemsets, rows, needed, runner=runner, weights=weights)
    found = Itemsets.joined(())
    for batch in search():
        before = len(found)
        found.items.extend(batch.items)
        found.supports.extend(batch.supports)
        if len(found) > cap:
            return None
        is_doubtful = before <= HELD_ON_TRUST < len(found)
        if is_doubtful and any(total > cap for total in accumulate(search(finish=len))):
            return None
    return found
