"""Sets of items in flat arrays: baskets, the objects of a context, words with their features."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from orepipe.miners.ragged import Ragged


@dataclass(frozen=True)
class Transactions:
    """Each row holds distinct indexes into `names`, in no set order.

    A name may be in no row (an empty column), and two columns may share a name. `ids` names the
    rows, and `weights` (`array("d")`) runs parallel to `rows.values`; both are read on request.

    >>> Transactions.from_sets([["a", "b", "a"], ["b"]]).rows[0]
    [0, 1]
    """

    names: Sequence[str]
    rows: Ragged
    ids: Sequence[str] | None = None
    weights: array[float] | None = None

    @classmethod
    def from_sets(
        cls, sets: Iterable[Iterable[str]], ids: Sequence[str] | None = None
    ) -> Transactions:
        index: dict[str, int] = {}
        rows = Ragged.from_rows(
            dict.fromkeys(index.setdefault(item, len(index)) for item in items) for items in sets
        )
        return cls(list(index), rows, ids)

    def __len__(self) -> int:
        return len(self.rows)
