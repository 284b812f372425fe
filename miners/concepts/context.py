"""A formal context: which objects have which attributes.

Ganter and Wille, "Formal Concept Analysis: Mathematical Foundations", Springer 1999.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from orepipe.miners.concepts.matrix import Matrix
from orepipe.miners.core import checks
from orepipe.miners.core.errors import DataError
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import equal_rows, picked, transposed
from orepipe.miners.core.transactions import Cells, Transactions
from orepipe.miners.core.vectors import inverse


@dataclass(frozen=True)
class Context:
    """`rows` has each object's attributes, and `columns` each attribute's objects. Both ascend.

    For a table, `origins` has the attributes that were made from each of its columns, and `cells`
    has the objects' rows as they are written. `titles` has words to show in place of some names.
    """

    objects: Sequence[str]
    attributes: Sequence[str]
    rows: Ragged
    columns: Ragged
    origins: Mapping[str, Sequence[int]] = field(default_factory=dict)
    cells: Sequence[Cells] | None = None
    titles: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, sets: Transactions, transpose: bool = False) -> Context:
        """The sets keep their order, and the items are sorted by name."""
        ids = sets.ids or list(map(str, range(1, len(sets) + 1)))
        by_name = array("i", sorted(range(len(sets.names)), key=sets.names.__getitem__))
        names = [sets.names[item] for item in by_name]
        columns = picked(transposed(sets.rows, len(names)), by_name)
        origins: dict[str, list[int]] = {}
        for column, attribute in zip(sets.columns or (), inverse(by_name), strict=False):
            origins.setdefault(column, []).append(attribute)
        rows = transposed(columns, len(sets))
        context = cls(ids, names, rows, columns, origins, sets.cells, sets.titles or {})
        return context.dual() if transpose else context

    def __repr__(self) -> str:
        return f"<Context of {len(self.rows):,} objects and {len(self.columns):,} attributes>"

    def extent(self, attributes: Iterable[object]) -> tuple[str, ...]:
        """The objects that have all these attributes."""
        found = self.holders(self.numbers(attributes))
        return tuple(self.objects[at] for at in found)

    def intent(self, objects: Iterable[object]) -> tuple[str, ...]:
        """The attributes that all these objects have. A name stands for every row that bears it."""
        found = self.dual().holders(_numbers(objects, self.objects, "object"))
        return tuple(self.attributes[at] for at in found)

    def numbers(self, attributes: Iterable[object]) -> tuple[int, ...]:
        return _numbers(attributes, self.attributes, "attribute")

    def holders(self, attributes: Sequence[int]) -> array[int]:
        """`extent`, in numbers."""
        if not attributes:
            return array("i", range(len(self.rows)))
        first, *others = (self.columns[at] for at in attributes)
        return array("i", sorted(set(first).intersection(*others)))

    def below(self, attributes: Sequence[int]) -> Context:
        """The objects with these attributes. Its lattice is ours, from their concept down."""
        if not attributes:
            return self
        kept = self.holders(attributes)
        rows = picked(self.rows, kept)
        names, columns = [self.objects[at] for at in kept], transposed(rows, len(self.columns))
        return Context(names, self.attributes, rows, columns)

    def only(self, attributes: Sequence[int]) -> Context:
        """All the objects, with these attributes alone."""
        columns = picked(self.columns, array("i", attributes))
        names = [self.attributes[at] for at in attributes]
        return Context(self.objects, names, transposed(columns, len(self.rows)), columns)

    def dual(self) -> Context:
        return Context(self.attributes, self.objects, self.columns, self.rows, titles=self.titles)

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


def _numbers(wanted: Iterable[object], names: Sequence[str], noun: str) -> tuple[int, ...]:
    given = checks.texts(wanted, f"{noun}s")
    missing = set(given).difference(names)
    if unknown := [name for name in given if name in missing]:
        from difflib import get_close_matches

        nearest = " or ".join(map(repr, get_close_matches(unknown[0], set(names))))
        raise DataError(
            f"there is no {noun} {unknown[0]!r}", nearest and f"did you mean {nearest}?"
        )
    known = set(given)
    return tuple(at for at, name in enumerate(names) if name in known)
