# cython: language_level=3
"""Finds the rows that contain each of many sets, by intersecting bitsets along shared prefixes.

Items are numbered rarest first, and the sets come in lexicographic order. Level d holds the
non-zero words of the bitset of the rows with the first d items of the current set. It is complete
below the word of level d - 1 at which its cursor stands, and is extended only as far as a set asks,
so a search among the leading rows never pays for the rest.

A common item has a bitset over all rows. For a set that starts with a rare item, bitsets are made
over that item's rows alone. Either way they take about as much room as the rows themselves.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import lower_bound
from cython.cimports.libcpp.bit import countr_zero, popcount
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, long_array, longs

from orepipe.miners.core.ragged import Ragged

ONE = cython.declare(cython.ulonglong, 1)

SparseWord: Any = cython.struct(bits=cython.ulonglong, place=cython.int)
Level: Any = cython.struct(column=cython.p_ulonglong, size=cython.int, cursor=cython.int)


def count_holders(index: Any, task: tuple[Ragged, Any]) -> Any:
    """For each set of `(sets, limits)`, how many of its first `limit` rows contain it."""
    intersection: Intersection = Intersection(index, *task)
    counts = cython.declare(vector[cython.longlong])
    query: cython.int
    with cython.nogil:
        for query in range(intersection.queries):
            counts.push_back(intersection.count(intersection.enter(query)))
    return long_array(counts)


def list_holders(index: Any, task: tuple[Ragged, Any, int]) -> Ragged:
    """For each set of `(sets, limits, most)`, the first `most` of those rows."""
    intersection: Intersection = Intersection(index, task[0], task[1])
    most: cython.Py_ssize_t = task[2]
    offsets = cython.declare(vector[cython.longlong])
    query: cython.int
    with cython.nogil:
        offsets.push_back(0)
        for query in range(intersection.queries):
            intersection.collect(intersection.enter(query), most)
            offsets.push_back(intersection.found.size())
    return Ragged(int_array(intersection.found), long_array(offsets))


@cython.final
@cython.cclass
class Intersection:
    row_items: cython.p_int
    row_offsets: cython.p_longlong
    rows: cython.int
    holders: cython.p_int
    holder_offsets: cython.p_longlong
    common_bits: cython.p_ulonglong
    first_common: cython.int
    items: cython.p_int
    offsets: cython.p_longlong
    limits: cython.p_longlong
    queries: cython.int
    # The rows in view: those of the rare item `root`, or all when it is `first_common`.
    root: cython.int
    view: cython.p_int
    view_size: cython.int
    view_words: cython.Py_ssize_t
    view_bits: vector[cython.ulonglong]
    slots: vector[cython.int]
    slotted: vector[cython.int]
    levels: vector[Level]
    words: vector[vector[SparseWord]]
    depth: cython.int
    found: vector[cython.int]

    def __init__(self, index: Any, sets: Ragged, limits: Any) -> None:
        self.row_items, self.row_offsets = ints(index.rows.values), longs(index.rows.offsets)
        self.holders, self.holder_offsets = ints(index.holders.values), longs(index.holders.offsets)
        self.common_bits = cython.cast(cython.p_ulonglong, longs(index.common_bits))
        self.rows, self.first_common = len(index.rows), index.first_common
        self.items, self.offsets, self.limits = (
            ints(sets.values),
            longs(sets.offsets),
            longs(limits),
        )
        self.queries = len(sets)
        self.slots.assign(len(index.numbers), -1)
        self.root = -1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def enter(self, query: cython.int) -> cython.int:
        """Make `query` the current set, and return how many rows in view are within its limit."""
        items: cython.p_int = self.items + self.offsets[query]
        size: cython.int = self.offsets[query + 1] - self.offsets[query]
        if self.levels.size() <= cython.cast(cython.size_t, size):
            self.levels.resize(size + 1)
            self.words.resize(size + 1)
        shared: cython.int = 0
        root: cython.int = min(items[0], self.first_common) if size else self.first_common
        if root != self.root:
            self.root = root
            self.change_view(query)
        else:
            while shared < min(size, self.depth) and items[shared] == items[shared - self.depth]:
                shared += 1
        at: cython.int
        for at in range(shared, size):
            self.levels[at + 1] = Level(self.column(items[at]), 0, 0)
        self.depth = size
        limit: cython.int = self.limits[query]
        if not self.view:
            return limit
        return lower_bound(self.view, self.view + self.view_size, limit) - self.view

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def column(self, item: cython.int) -> cython.p_ulonglong:
        if self.view:
            return self.view_bits.data() + self.slots[item] * self.view_words
        return self.common_bits + (item - self.first_common) * self.view_words

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def change_view(self, query: cython.int) -> cython.int:
        self.view = cython.NULL
        self.view_size = self.rows
        if self.root < self.first_common:
            self.view = self.holders + self.holder_offsets[self.root]
            self.view_size = self.holder_offsets[self.root + 1] - self.holder_offsets[self.root]
        self.view_words = (self.view_size + 63) // 64
        self.words[0].clear()
        place: cython.int
        for place in range(self.view_words):
            self.words[0].push_back(SparseWord(~(ONE - 1), place))
        self.levels[0].size = self.view_words
        if self.root < self.first_common:
            self.give_slots(query)
            self.fill_slots()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def give_slots(self, query: cython.int) -> cython.int:
        """Only the items of the sets that start with the root get a bitset."""
        item: cython.int
        at: cython.Py_ssize_t
        for item in self.slotted:
            self.slots[item] = -1
        self.slotted.clear()
        while query < self.queries and self.items[self.offsets[query]] == self.root:
            for at in range(self.offsets[query], self.offsets[query + 1]):
                if self.slots[self.items[at]] < 0:
                    self.slots[self.items[at]] = self.slotted.size()
                    self.slotted.push_back(self.items[at])
            query += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def fill_slots(self) -> cython.int:
        self.view_bits.assign(self.slotted.size() * self.view_words, 0)
        place: cython.int
        at: cython.Py_ssize_t
        span: cython.p_longlong
        for place in range(self.view_size):
            span = self.row_offsets + self.view[place]
            for at in range(span[0], span[1]):
                if self.slots[self.row_items[at]] >= 0:
                    self.column(self.row_items[at])[place >> 6] |= ONE << (place & 63)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def extend(self, words: cython.int) -> cython.int:
        """Complete the first `words` words of every level."""
        depth: cython.int
        for depth in range(1, self.depth + 1):
            level: Level = self.levels[depth]
            above: cython.int = self.levels[depth - 1].size
            if self.words[depth].size() < cython.cast(cython.size_t, above):
                self.words[depth].resize(above)
            source: cython.pointer[SparseWord] = self.words[depth - 1].data()
            target: cython.pointer[SparseWord] = self.words[depth].data()
            while level.cursor < above and source[level.cursor].place < words:
                word: SparseWord = source[level.cursor]
                word.bits &= level.column[word.place]
                target[level.size] = word
                level.size += word.bits != 0
                level.cursor += 1
            self.levels[depth] = level
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def count(self, limit: cython.int) -> cython.int:
        self.extend((limit + 63) // 64)
        total: cython.int = 0
        at: cython.int
        for at in range(self.levels[self.depth].size):
            total += popcount(within(self.words[self.depth][at], limit))
        return total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def collect(self, limit: cython.int, most: cython.Py_ssize_t) -> cython.int:
        """Look a little further each time, since the first few rows may be all that is wanted."""
        done: cython.int = 0
        at: cython.int = 0
        row: cython.int
        while most and done * 64 < limit:
            done = min((limit + 63) // 64, 3 * done + 16)
            self.extend(done)
            while most and at < self.levels[self.depth].size:
                word: SparseWord = self.words[self.depth][at]
                word.bits = within(word, limit)
                while most and word.bits:
                    row = word.place * 64 + countr_zero(word.bits)
                    self.found.push_back(self.view[row] if self.view else row)
                    word.bits &= word.bits - 1
                    most -= 1
                at += 1
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def within(word: SparseWord, limit: cython.int) -> cython.ulonglong:
    if word.place < limit >> 6:
        return word.bits
    return word.bits & ((ONE << (limit & 63)) - 1) if word.place == limit >> 6 else 0
