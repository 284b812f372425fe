"""The part of the data that a query can reach, with its items labelled in sorted order."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

from orepipe.miners.core.errors import DataError
from orepipe.miners.core.reshape import item_counts, picked, transposed
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.core.vectors import lengths, places_among, places_between, ranking, take
from orepipe.miners.itemsets.query import Query
from orepipe.miners.itemsets.root import Root

if TYPE_CHECKING:
    from orepipe.miners.core.ragged import Ragged
    from orepipe.miners.core.row_index import RowIndex

NAMES_OFFERED = 3
# An item that is in one row of this many gets a bitset.
COMMON = 256


class Columns(NamedTuple):
    """What `Extents` reads: for each label, its support and its number in the index."""

    rows: int
    supports: array[int]
    index: RowIndex | None = None  # type: ignore[assignment]
    numbers: array[int] | None = None


class Scope:
    """`names` are those of the frequent items and the required ones. A label indexes them."""

    def __init__(self, transactions: Transactions, query: Query, min_count: int) -> None:
        self._rows, self._query, self._min_count = transactions.rows, query, min_count
        names = self._all_names = transactions.names
        check_items(names, query.required + query.without_items)
        counts = self._counts = item_counts(self._rows, len(names))
        items = places_between(counts, min_count).tolist()
        if query.required:
            items = sorted({*items, *map(names.index, query.required)})
        items.sort(key=names.__getitem__)
        self._items, self.names = array("i", items), list(map(names.__getitem__, items))

    def labels(self, names: Iterable[str]) -> list[int]:
        return [self.names.index(name) for name in names]

    def root(self, kind: str, span: range | None = None, min_count: int = 0) -> Root:
        """Every result holds the required items, so only the rows that have them are searched."""
        required = self.labels(self._query.required)
        hidden = {*self._query.required, *self._query.without_items}
        labels = places_among(self._items, len(self._all_names))
        for item in compress(self._items, map(hidden.__contains__, self.names)):
            labels[item] = -1
        rows = self._within(span)
        if required:
            holders = transposed(rows, len(self._all_names))
            first, *others = (holders[self._items[label]] for label in required)
            rows = picked(rows, array("i", sorted(set(first).intersection(*others))))
            if kind != "all":  # closure adds them
                for label in required:
                    labels[self._items[label]] = label
                required = []
        largest = self._query.sizes.stop - 1
        return Root(rows, None, labels, min_count or self._min_count, kind, required, largest)

    def columns(
        self, span: range | None = None, *, indexed: bool = True, by_length: bool = False
    ) -> Columns:
        """Of these rows. Where only single items will be asked about, they need no index."""
        rows = self._within(span)
        counts = self._counts if span is None else item_counts(rows, len(self._all_names))
        supports = take(counts, self._items)
        if not indexed:
            return Columns(len(rows), supports)
        from orepipe.miners.core.row_index import RowIndex

        if by_length:
            rows = picked(rows, ranking(lengths(rows), descending=False))
        index = RowIndex(rows, len(self._all_names), COMMON)
        numbers = take(index.numbers, self._items)
        return Columns(len(rows), supports, index, numbers)

    def _within(self, span: range | None) -> Ragged:
        return self._rows if span is None else self._rows.slice(span.start, span.stop)


def check_items(names: Sequence[str], items: Iterable[str]) -> None:
    for item in items:
        if item not in names:
            offers = " or ".join(map(repr, _nearest(item, names)))
            raise DataError(f"the data has no item {item!r}", offers and f"did you mean {offers}?")


def _nearest(item: str, names: Sequence[str]) -> list[str]:
    """The shortest names that contain it, such as `colour=red` for `red`, and then similar ones."""
    from difflib import get_close_matches

    wanted = item.casefold().strip()
    by_folded = {name.casefold(): name for name in names}
    near = sorted((name for name in by_folded if wanted in name), key=len)[:NAMES_OFFERED]
    near += get_close_matches(wanted, by_folded, NAMES_OFFERED, 0.5)
    return [by_folded[name] for name in dict.fromkeys(near)][:NAMES_OFFERED]
