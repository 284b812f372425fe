"""Sets of items in flat arrays: baskets, the objects of a context, words with their features."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.renumber import numbered, renumbered


@dataclass(frozen=True)
class Transactions:
    """Each row holds distinct indexes into `names`, in no set order.

    A name may be in no row (an empty column), and two columns may share a name. `ids` names the
    rows, and `weights` (`array("d")`) runs parallel to `rows.values`; both are read on request.
    So are `times`, the rows' seconds since 1970. Sets that come from a table have `columns`, the
    column behind each name, and with their ids also `cells`, each row as the table has it.

    >>> Transactions.from_sets([["a", "b", "a"], ["b"]]).rows[0]
    [0, 1]
    """

    names: Sequence[str]
    rows: Ragged
    ids: Sequence[str] | None = None
    weights: array[float] | None = None
    times: array[float] | None = None
    columns: Sequence[str] | None = None
    cells: Sequence[Mapping[str, str]] | None = None

    @classmethod
    def from_sets(
        cls, sets: Iterable[Iterable[str]], ids: Sequence[str] | None = None
    ) -> Transactions:
        index: dict[str, int] = defaultdict(count().__next__)
        rows = Ragged.from_rows(dict.fromkeys(map(index.__getitem__, items)) for items in sets)
        return cls(list(index), rows, ids)

    @classmethod
    def concat(cls, parts: Iterable[Transactions]) -> Transactions:
        """The rows of all parts, and nothing else of them. Names are matched by their text.

        >>> parts = Transactions.from_sets([["a"]]), Transactions.from_sets([["b", "a"]])
        >>> list(Transactions.concat(parts).rows)
        [[0], [1, 0]]
        """
        index: dict[str, int] = {}
        whole = Ragged.from_rows(())
        for part in parts:
            numbers, are_distinct = numbered(part.names, index)
            rows = part.rows
            if not are_distinct:
                rows = Ragged.from_rows(
                    {numbers[item]: item for item in row}.values() for row in rows
                )
            whole.extend(Ragged(renumbered(rows.values, numbers), rows.offsets))
        return cls(list(index), whole)

    def slice(self, start: int, stop: int | None = None) -> Transactions:
        """Some of the rows, over the same names.

        >>> list(Transactions.from_sets([["a"], ["b", "c"], []]).slice(1).sets())
        [['b', 'c'], []]
        """
        rows = range(len(self))[start:stop]
        first, last = self.rows.offsets[rows.start], self.rows.offsets[rows.start + len(rows)]
        return Transactions(
            self.names,
            self.rows.slice(rows.start, rows.start + len(rows)),
            None if self.ids is None else self.ids[start:stop],
            None if self.weights is None else self.weights[first:last],
            None if self.times is None else self.times[start:stop],
            self.columns,
        )

    def sets(self) -> Iterator[list[str]]:
        return ([self.names[item] for item in row] for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)
