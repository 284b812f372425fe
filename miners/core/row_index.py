"""Which of many rows contain each of many sets, with no comparison of all pairs."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass

from orepipe.miners.core import intersect
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import (
    bitsets,
    item_counts,
    lexicographic_order,
    picked,
    transposed,
)
from orepipe.miners.core.vectors import (
    filled,
    inverse,
    ranking,
    relabelled,
    take,
)
from orepipe.miners.parallel.tasks import Runner

# An item that is in one row of this many has a bitset no larger than the list of its rows.
COMMON = 32
SETS_PER_TASK = 8192
EVERY = 2**31 - 1


@dataclass
class Queries:
    """Sets in an index's own numbering and order. `places` are where each stood."""

    sets: Ragged
    places: array[int]

    def __len__(self) -> int:
        return len(self.places)

    def in_given_order(self, answers: array[int]) -> array[int]:
        return take(answers, inverse(self.places))


class RowIndex:
    """Rows of items below `items`. Any number of threads may ask it at once.

    `extents` and `supports` answer in the order asked. For many questions about the same sets, make
    their `queries` once. A set's limit confines its search to that many leading rows.

    >>> index = RowIndex(Ragged.from_rows([[0, 1], [1], [0, 1, 2]]), 3)
    >>> sets = Ragged.from_rows([[2], [0, 1], []])
    >>> list(index.extents(sets)), list(index.supports(sets))
    ([[2], [0, 2], [0, 1, 2]], [1, 2, 3])
    """

    def __init__(self, rows: Ragged, items: int, common: int = COMMON) -> None:
        counts = item_counts(rows, items)
        rarest_first = ranking(counts, descending=False)
        self.numbers = inverse(rarest_first)
        self.first_common = bisect_left(take(counts, rarest_first), len(rows) // common + 1)
        self._hold(Ragged(take(self.numbers, rows.values), rows.offsets))

    def extents(self, sets: Ragged) -> Ragged:
        """The rows that contain each set, ascending."""
        queries = self.queries(sets)
        task = queries.sets, filled("q", len(queries), len(self.rows)), EVERY
        return picked(intersect.list_holders(self, task), inverse(queries.places))

    def supports(self, sets: Ragged, runner: Runner | None = None) -> array[int]:
        queries = self.queries(sets)
        return queries.in_given_order(self.count(queries, runner or Runner(1)))

    def narrowed(self, places: array[int]) -> RowIndex:
        """An index of some of the rows, which answers the same queries."""
        other = copy(self)
        other._hold(picked(self.rows, places))
        return other

    def queries(self, sets: Ragged) -> Queries:
        ranked = relabelled(sets, self.numbers)
        order = lexicographic_order(ranked, len(self.numbers))
        return Queries(picked(ranked, order), order)

    def count(
        self, queries: Queries, runner: Runner, limits: array[int] | None = None
    ) -> array[int]:
        """The number of rows that contain each set."""
        counts = array("q")
        for part in runner.map(intersect.count_holders, self, self._tasks(queries, limits)):
            counts += part
        return counts

    def find(
        self, queries: Queries, runner: Runner, limits: array[int] | None = None, most: int = EVERY
    ) -> Ragged:
        """The first `most` rows that contain each set."""
        tasks = ((*task, most) for task in self._tasks(queries, limits))
        return Ragged.concat(runner.map(intersect.list_holders, self, tasks))

    def _hold(self, rows: Ragged) -> None:
        self.rows = rows
        self.common_bits = bitsets(rows, self.first_common, len(self.numbers))
        self.holders = transposed(rows, self.first_common)

    def _tasks(
        self, queries: Queries, limits: array[int] | None
    ) -> Iterator[tuple[Ragged, array[int]]]:
        bounds = filled("q", len(queries), len(self.rows)) if limits is None else limits
        for start in range(0, len(queries), SETS_PER_TASK):
            stop = min(len(queries), start + SETS_PER_TASK)
            yield queries.sets.slice(start, stop), bounds[start:stop]
