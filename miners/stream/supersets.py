"""Which of many rows contain each of many sets, with no comparison of all pairs."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Iterator

from orepipe.miners.itemsets.walk import item_counts
from orepipe.miners.ragged import Ragged
from orepipe.miners.reshape import picked, transposed
from orepipe.miners.stream import intersect
from orepipe.miners.stream.tables import (
    filled,
    inverse,
    ranking,
    relabelled,
    take,
)
from orepipe.miners.tasks import Runner

# An item that is in one row of this many has a bitset no larger than the list of its rows.
COMMON = 32
SETS_PER_TASK = 8192
EVERY = 2**31 - 1


class SupersetIndex:
    """Rows of items below `items`. A set's limit confines its search to that many leading rows.

    >>> index = SupersetIndex(Ragged.from_rows([[0, 1], [1], [0, 1, 2]]), 3)
    >>> sets = Ragged.from_rows([[1], [0, 1]])
    >>> list(index.count(sets, Runner())), list(index.find(sets, Runner(), most=2))
    ([3, 2], [[0, 1], [0, 2]])
    """

    def __init__(self, rows: Ragged, items: int) -> None:
        counts = item_counts(rows, items)
        rarest_first = ranking(counts, descending=False)
        self.numbers = inverse(rarest_first)
        self.rows = Ragged(take(self.numbers, rows.values), rows.offsets)
        self.first_common = bisect_left(take(counts, rarest_first), len(rows) // COMMON + 1)
        self.common_bits = intersect.bitsets(self.rows, self.first_common, items)
        self.holders = transposed(self.rows, self.first_common)

    def count(self, sets: Ragged, runner: Runner, limits: array[int] | None = None) -> array[int]:
        """The number of rows that contain each set, none of which may be empty."""
        places, tasks = self._tasks(sets, limits)
        counts = array("q")
        for part in runner.map(intersect.count_holders, self, tasks):
            counts += part
        return take(counts, places)

    def find(
        self, sets: Ragged, runner: Runner, limits: array[int] | None = None, most: int = EVERY
    ) -> Ragged:
        """The first `most` rows that contain each set."""
        places, tasks = self._tasks(sets, limits)
        parts = runner.map(intersect.list_holders, self, ((*task, most) for task in tasks))
        return picked(Ragged.concat(parts), places)

    def _tasks(
        self, sets: Ragged, limits: array[int] | None
    ) -> tuple[array[int], Iterator[tuple[Ragged, array[int]]]]:
        """Where each set stands in lexicographic order, and the sets in runs of that order."""
        ranked = relabelled(sets, self.numbers)
        order = intersect.lexicographic_order(ranked, len(self.numbers))
        bounds = filled("i", len(sets), len(self.rows)) if limits is None else limits
        runs = (order[at : at + SETS_PER_TASK] for at in range(0, len(order), SETS_PER_TASK))
        return inverse(order), ((picked(ranked, run), take(bounds, run)) for run in runs)
