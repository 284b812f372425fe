# cython: language_level=3
"""Collects the rows that the set readers find, as flat arrays over one table of names.

`last_place[item]` is where the item last stood in `values`. It is a repeat within its row exactly
when that place is at or after the row's start.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import cython
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.libcpp.string import to_string
from cython.cimports.orepipe.formats.json.scan import Text
from cython.cimports.orepipe.miners.core.arrays import double_array, int_array, long_array
from cython.cimports.orepipe.miners.core.hashing import Vocabulary

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.transactions import Transactions


class SetBuilder:
    """
    >>> builder = SetBuilder(ids=True)
    >>> builder.add_set(["b", "a", "b"])
    >>> sets = builder.take()
    >>> list(sets.sets()), sets.ids, len(builder)
    ([['b', 'a']], ['1'], 0)
    """

    keeps_ids: bool
    keeps_weights: bool
    namesakes: dict[int, str]

    def __init__(self: Any, ids: bool = False, weights: bool = False, before: int = 0) -> None:
        self.keeps_ids, self.keeps_weights, self.rows_before = ids, weights, before
        self._start_afresh()

    def __len__(self: Any) -> int:
        return self.offsets.size() - 1

    def add_columns(self: Any, names: Iterable[str]) -> list[int]:
        """The item of each column. Columns that share a name stay apart."""
        items, seen = [], Counter[str]()
        for name in names:
            items.append(self.names.add(f"\0{seen[name]}\0{name}" if seen[name] else name))
            if seen[name]:
                self.namesakes[items[len(items) - 1]] = name
            seen[name] += 1
        return items

    def add_set(
        self: Any, names: list[str], id: str | None = None, weights: Sequence[float] | None = None
    ) -> None:
        name = cython.declare(Text)
        place: cython.Py_ssize_t
        for place in range(len(names)):
            name = text_of(names[place])
            self.add_name(name.start, name.size, 1 if weights is None else weights[place])
        self.end_row(Text(cython.NULL, 0) if id is None else text_of(id))

    def add_items(self: Any, items: Iterable[int], id: str) -> None:
        """A row of what `add_columns` returned."""
        for item in items:
            self.add_item(item, 1)
        self.end_row(text_of(id))

    def take(self: Any) -> Transactions:
        """The rows so far. The builder forgets them, and their names too."""
        names = self.names.names()
        for item, name in self.namesakes.items():
            names[item] = name
        ids = [
            self.id_text.data()[self.id_ends[row] : self.id_ends[row + 1]].decode()
            for row in range(self.id_ends.size() - 1)
        ]
        sets = Transactions(
            names,
            Ragged(int_array(self.values), long_array(self.offsets)),
            ids if self.keeps_ids else None,
            double_array(self.weights) if self.keeps_weights else None,
        )
        self._start_afresh()
        return sets

    def _start_afresh(self: Any) -> None:
        self.names = Vocabulary()
        self.namesakes = {}
        self.values.clear()
        self.offsets.assign(1, 0)
        self.last_place.clear()
        self.weights.clear()
        self.id_text.clear()
        self.id_ends.assign(1, 0)

    def add_item(self: Any, item: cython.int, weight: cython.double) -> cython.int:
        if cython.cast(cython.size_t, item) >= self.last_place.size():
            self.last_place.resize(2 * cython.cast(cython.size_t, item) + 1, -1)
        if self.last_place[item] < self.offsets.back():
            self.last_place[item] = self.values.size()
            self.values.push_back(item)
            if self.keeps_weights:
                self.weights.push_back(weight)
        elif self.keeps_weights:
            self.weights[self.last_place[item]] = weight
        return 0

    def add_name(
        self: Any, name: cython.p_const_char, size: cython.Py_ssize_t, weight: cython.double
    ) -> cython.int:
        return self.add_item(self.names.intern(name, size), weight)

    def end_row(self: Any, id: Any) -> cython.int:
        """If the id starts at NULL, the row is named by its number."""
        if self.keeps_ids:
            if id.start:
                self.id_text.append(id.start, id.size)
            else:
                self.id_text.append(to_string(self.rows_before + self.offsets.size()))
            self.id_ends.push_back(self.id_text.size())
        self.offsets.push_back(self.values.size())
        return 0


def text_of(name: str) -> Any:
    text = cython.declare(Text)
    text.start = PyUnicode_AsUTF8AndSize(name, cython.address(text.size))
    return text
