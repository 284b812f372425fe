"""Sets of items in flat arrays: baskets, the objects of a context, words with their features."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.renumber import numbered, numbered_sets, renumbered

# Gives the texts of a run of rows, column by column. Few jobs ask for them.
Cells = Callable[[], dict[str, list[str]]]


@dataclass
class Transactions:
    """Each row holds distinct indexes into `names`, in no set order.

    A name may be in no row (an empty column), and two columns may share a name. `ids` names the
    rows, and `weights` (`array("d")`) runs parallel to `rows.values`; both are read on request.
    So are `times`, the rows' seconds since 1970. Sets that come from a table have `columns`, the
    column behind each name, and with their ids also `cells`, the rows as the table has them.

    >>> Transactions.from_sets([["a", "b", "a"], ["b"]]).rows[0]
    [0, 1]
    """

    names: Sequence[str]
    rows: Ragged
    ids: Sequence[str] | None = None
    weights: array[float] | None = None
    times: array[float] | None = None
    columns: Sequence[str] | None = None
    cells: Sequence[Cells] | None = None
    titles: Mapping[str, str] | None = None  # the words to show for some names

    @classmethod
    def from_sets(
        cls, sets: Iterable[Iterable[str]], ids: Sequence[str] | None = None
    ) -> Transactions:
        names, values, offsets = numbered_sets(sets)
        return cls(names, Ragged(values, offsets), ids)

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

    @classmethod
    def joined(cls, parts: Sequence[Transactions], weights: bool = False) -> Transactions:
        """The rows of all parts with all that they have. Names that stand twice in one stay two."""
        whole = parts[0] if len(parts) == 1 else cls._joined(parts)
        if not weights or whole.weights is not None:
            return whole
        ones = array("d", [1])
        each = (part.weights or ones * len(part.rows.values) for part in parts)
        return replace(whole, weights=array("d", chain.from_iterable(each)))

    @classmethod
    def _joined(cls, parts: Sequence[Transactions]) -> Transactions:
        index: dict[tuple[str, int], int] = {}
        columns: dict[int, str] = {}
        rows = Ragged.from_rows(())
        for part in parts:
            seen: dict[str, Iterator[int]] = defaultdict(count)
            keys = ((name, next(seen[name])) for name in part.names)
            numbers = array("i", (index.setdefault(key, len(index)) for key in keys))
            columns.update(zip(numbers, part.columns or (), strict=False))
            rows.extend(Ragged(renumbered(part.rows.values, numbers), part.rows.offsets))

        def all_of(field: str) -> Any:
            values = [getattr(part, field) for part in parts if len(part)]
            return None if not values or None in values else list(chain.from_iterable(values))

        times = all_of("times")
        return cls(
            [name for name, _ in index],
            rows,
            all_of("ids"),
            times=times and array("d", times),
            columns=[columns[at] for at in range(len(index))]
            if len(columns) == len(index)
            else None,
            cells=all_of("cells"),
        )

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
