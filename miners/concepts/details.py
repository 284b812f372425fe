"""What is told of a concept beyond its intent and its place: its labels, extent and stability."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.lattice import Concepts
from orepipe.miners.concepts.measures import stability_bounds
from orepipe.miners.concepts.owners import ObjectIndex, own_attributes
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.row_index import RowIndex


class Details(NamedTuple):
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

    def tasks(self, batches: Iterable[Concepts]) -> Iterable[Concepts]:
        return chain.from_iterable(map(Concepts.parts, batches)) if self._holders else batches

    def describe(self, batch: Concepts) -> Details:
        return Details(
            batch,
            self._objects.own_objects(batch.intents),
            own_attributes(self._columns, batch.intents, batch.supports),
            self._holders.extents(batch.intents) if self._holders else None,
            stability_bounds(self._matrix, batch.intents) if self._matrix else None,
        )
