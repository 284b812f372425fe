"""What is told of a concept beyond its intent and its place: its labels, extent and stability."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.lattice import Concepts
from orepipe.miners.concepts.measures import stability_bounds
from orepipe.miners.concepts.owners import ObjectIndex, own_attributes
from orepipe.miners.itemsets.extents import RowIndex
from orepipe.miners.ragged import Ragged

TASK_EXTENT_ROWS = 500_000


@dataclass(frozen=True)
class Details:
    """A row for each of `concepts`. `stability` has a lower and then an upper bound for each."""

    concepts: Concepts
    own_objects: Ragged
    own_attributes: Ragged
    extents: Ragged | None
    stability: array[float] | None


class Describer:
    """Works out the details of any batch of a context's concepts. It can be sent to workers."""

    def __init__(self, context: Context, *, extents: bool, stability: bool) -> None:
        self._columns = context.columns
        self._objects = ObjectIndex(context.rows)
        self._holders = RowIndex(context.rows, len(context.columns)) if extents else None
        self._matrix = context.matrix() if stability else None

    def tasks(self, batches: Iterable[Concepts]) -> Iterator[Concepts]:
        """The batches, cut up where their extents would be too much to hold."""
        for batch in batches:
            if self._holders is None:
                yield batch
                continue
            before = list(accumulate(batch.supports, initial=0))
            start = 0
            while start < len(batch):
                stop = min(len(batch), bisect_right(before, before[start] + TASK_EXTENT_ROWS))
                yield batch.part(start, stop)
                start = stop

    def describe(self, batch: Concepts) -> Details:
        return Details(
            batch,
            self._objects.own_objects(batch.intents),
            own_attributes(self._columns, batch.intents, batch.supports),
            self._holders.extents(batch.intents) if self._holders else None,
            stability_bounds(self._matrix, batch.intents) if self._matrix else None,
        )
