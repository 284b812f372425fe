# cython: language_level=3
"""Finds the rows that hold each of a batch of itemsets.

Every item has its rows as an ascending list. An item in at least one row out of 64 has them as a
bitset too, which then takes at most twice the room of its list.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import binary_search
from cython.cimports.libcpp.bit import countr_zero
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.arrays import int_array, ints, long_array, longs
from cython.cimports.orepipe.miners.itemsets.node import Word

from orepipe.miners.ragged import Ragged


@cython.final
@cython.cclass
class RowIndex:
    """Any number of threads may ask it at once.

    >>> list(RowIndex(Ragged.from_rows([[0, 1], [1]]), 2).extents(Ragged.from_rows([[1], [0, 1]])))
    [[0, 1], [0]]
    """

    arguments: tuple[Any, ...]
    size: cython.int
    words: cython.Py_ssize_t
    lists: vector[vector[cython.int]]
    bitsets: vector[vector[Word]]

    def __init__(self, rows: Ragged, items: int) -> None:
        self.arguments = rows, items
        self.size, self.words = len(rows), (len(rows) + 63) // 64
        self.lists.resize(items)
        self.bitsets.resize(items)
        cells: cython.p_int = ints(rows.values)
        starts: cython.p_longlong = longs(rows.offsets)
        row: cython.int
        at: cython.longlong
        item: cython.size_t
        with cython.nogil:
            for row in range(self.size):
                for at in range(starts[row], starts[row + 1]):
                    self.lists[cells[at]].push_back(row)
            for item in range(self.lists.size()):
                if self.lists[item].size() >= cython.cast(cython.size_t, self.words):
                    self.bitsets[item].resize(self.words)
                    for row in self.lists[item]:
                        self.bitsets[item][row >> 6] |= cython.cast(Word, 1) << (row & 63)

    def __reduce__(self) -> tuple[Any, ...]:
        return RowIndex, self.arguments

    def extents(self, itemsets: Ragged) -> Ragged:
        items: cython.p_int = ints(itemsets.values)
        starts: cython.p_longlong = longs(itemsets.offsets)
        count: cython.Py_ssize_t = len(itemsets)
        rows = cython.declare(vector[cython.int])
        offsets = cython.declare(vector[cython.longlong])
        index: cython.Py_ssize_t
        with cython.nogil:
            offsets.push_back(0)
            for index in range(count):
                first: cython.p_int = items + starts[index]
                size: cython.Py_ssize_t = starts[index + 1] - starts[index]
                rarest: cython.int = self.rarest(first, size)
                if size and self.bitsets[rarest].empty():
                    self.filter_list(rarest, first, size, cython.address(rows))
                else:
                    self.intersect_bitsets(first, size, cython.address(rows))
                offsets.push_back(rows.size())
        return Ragged(int_array(rows), long_array(offsets))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rarest(self, items: cython.p_int, size: cython.Py_ssize_t) -> cython.int:
        rarest: cython.int = items[0] if size else -1
        at: cython.Py_ssize_t
        for at in range(1, size):
            if self.lists[items[at]].size() < self.lists[rarest].size():
                rarest = items[at]
        return rarest

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def filter_list(
        self,
        rarest: cython.int,
        items: cython.p_int,
        size: cython.Py_ssize_t,
        rows: cython.pointer[vector[cython.int]],
    ) -> cython.int:
        row: cython.int
        for row in self.lists[rarest]:
            at: cython.Py_ssize_t = 0
            while at < size and (items[at] == rarest or self.holds(row, items[at])):
                at += 1
            if at == size:
                rows.push_back(row)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def holds(self, row: cython.int, item: cython.int) -> cython.int:
        if self.bitsets[item].empty():
            return binary_search(self.lists[item].begin(), self.lists[item].end(), row)
        return self.bitsets[item][row >> 6] >> (row & 63) & 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def intersect_bitsets(
        self, items: cython.p_int, size: cython.Py_ssize_t, rows: cython.pointer[vector[cython.int]]
    ) -> cython.int:
        words: cython.Py_ssize_t = self.words
        common = cython.declare(vector[Word])
        common.assign(words, ~cython.cast(Word, 0))
        if self.size & 63:
            common[words - 1] >>= 64 - (self.size & 63)
        at: cython.Py_ssize_t
        word: cython.Py_ssize_t
        for at in range(size):
            bitset: cython.pointer[Word] = self.bitsets[items[at]].data()
            for word in range(words):
                common[word] &= bitset[word]
        for word in range(words):
            left: Word = common[word]
            while left:
                rows.push_back(word * 64 + countr_zero(left))
                left &= left - 1
        return 0
