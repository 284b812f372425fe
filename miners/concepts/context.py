"""A formal context: which objects have which attributes.

Ganter and Wille, "Formal Concept Analysis: Mathematical Foundations", Springer 1999.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from orepipe.miners.concepts.extent_stack import Matrix
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import equal_rows, picked, transposed
from orepipe.miners.core.transactions import Transactions


@dataclass(frozen=True)
class Context:
    """`rows` has each object's attributes, and `columns` each attribute's objects. Both ascend."""

    objects: Sequence[str]
    attributes: Sequence[str]
    rows: Ragged
    columns: Ragged

    @classmethod
    def of(cls, sets: Transactions, transpose: bool = False) -> Context:
        """The sets keep their order, and the items are sorted by name."""
        ids = sets.ids or [str(number + 1) for number in range(len(sets))]
        by_name = array("i", sorted(range(len(sets.names)), key=sets.names.__getitem__))
        names = [sets.names[item] for item in by_name]
        columns = picked(transposed(sets.rows, len(names)), by_name)
        context = cls(ids, names, transposed(columns, len(sets)), columns)
        return context.dual() if transpose else context

    def dual(self) -> Context:
        return Context(self.attributes, self.objects, self.columns, self.rows)

    def support(self, attribute: int) -> int:
        return self.columns.offsets[attribute + 1] - self.columns.offsets[attribute]

    def rarest_first(self) -> list[int]:
        return sorted(range(len(self.columns)), key=self.support)

    def matrix(self, min_count: int = 1, *, true_counts: bool = True) -> Matrix:
        """Alike rows stand together in it, so that an extent takes few words.

        Without `true_counts`, equal rows are cut to `min_count`: enough to tell what is frequent.
        """
        by_weight = picked(self.columns, array("i", reversed(self.rarest_first())))
        groups = equal_rows(by_weight, len(self.rows))
        kept = groups.values
        if not true_counts and len(groups) < len(kept):
            kept = array("i", chain.from_iterable(group[:min_count] for group in groups))
        return Matrix(transposed(picked(self.rows, kept), len(self.columns)), len(kept), min_count)
