# cython: language_level=3
"""Splits frequent itemsets into rules, looking the support of each side up by its hash.

Agrawal and Srikant, "Fast Algorithms for Mining Association Rules", VLDB 1994, section 3.

A set's hash is the XOR of its items' random keys. Only frequent sets are ever looked up, and the
keys are drawn again until no two of those collide, so a look-up is exact.

A split is a bit mask over a set's items, 1 for those on the `then` side. Moving an item to that
side cannot raise the confidence, so the supersets of a split that fails are skipped.
"""

from array import array
from random import Random
from typing import Any

import cython
from cython.cimports.libcpp.bit import countr_zero
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import (
    double_array,
    int_array,
    ints,
    long_array,
    longs,
)
from cython.cimports.orepipe.miners.core.bits import Word
from cython.cimports.orepipe.miners.core.hashing import KeyTable

from orepipe.miners.core.ragged import Ragged


@cython.final
@cython.cclass
class RuleTable:
    """Holds every non-empty frequent set. Any number of threads may read it at once.

    `ceilings[i]` is the greatest support of an `if` side that leaves set `i` enough confidence.
    """

    arguments: tuple[Any, ...]
    items: cython.p_int
    starts: cython.p_longlong
    supports: cython.p_longlong
    ceilings: cython.p_longlong
    rows: cython.longlong
    keys: vector[Word]
    numbers: KeyTable  # of the sets, by their hashes

    def __init__(self, sets: Ragged, supports: Any, ceilings: Any, rows: int, items: int) -> None:
        self.arguments = sets, supports, ceilings, rows, items
        self.items, self.starts = ints(sets.values), longs(sets.offsets)
        self.supports, self.ceilings, self.rows = longs(supports), longs(ceilings), rows
        random = Random(0)
        while True:
            self.keys = array("Q", random.randbytes(8 * items))
            if self.fill(len(sets)):
                break

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleTable, self.arguments

    @cython.cfunc
    @cython.exceptval(-1)
    def fill(self, sets: cython.size_t) -> cython.int:
        """Returns whether all hashes differ."""
        self.numbers = KeyTable(sets)
        index: cython.size_t
        for index in range(sets):
            self.numbers.add(self.hash_of(index))
        return self.numbers.keys.size() == sets

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def hash_of(self, index: cython.Py_ssize_t) -> Word:
        hashed: Word = 0
        at: cython.longlong
        for at in range(self.starts[index], self.starts[index + 1]):
            hashed ^= self.keys[self.items[at]]
        return hashed

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def support_of(self, hashed: Word) -> cython.longlong:
        return self.supports[self.numbers.find(hashed)]


@cython.final
@cython.cclass
class Splitter:
    """Makes the rules of a table's sets in order, from split `split` of set `index` on."""

    table: RuleTable
    index = cython.declare(cython.Py_ssize_t, visibility="readonly")
    split = cython.declare(Word, visibility="readonly")
    if_items: vector[cython.int]
    if_offsets: vector[cython.longlong]
    then_items: vector[cython.int]
    then_offsets: vector[cython.longlong]
    supports: vector[cython.longlong]
    confidences: vector[cython.double]
    lifts: vector[cython.double]

    def __init__(self, table: RuleTable, index: int, split: int) -> None:
        self.table, self.index, self.split = table, index, split
        self.if_offsets.push_back(0)
        self.then_offsets.push_back(0)

    def run(self, stop: cython.Py_ssize_t, rules: cython.size_t) -> None:
        """Go on up to the set `stop`, or until there are that many rules."""
        with cython.nogil:
            while self.index < stop and self.supports.size() < rules:
                if self.split_set(rules):
                    self.index += 1
                    self.split = 1

    def found(self) -> tuple[Ragged, Ragged, Any, Any, Any]:
        return (
            Ragged(int_array(self.if_items), long_array(self.if_offsets)),
            Ragged(int_array(self.then_items), long_array(self.then_offsets)),
            long_array(self.supports),
            double_array(self.confidences),
            double_array(self.lifts),
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def split_set(self, rules: cython.size_t) -> cython.int:
        """Returns whether the set is finished."""
        items: cython.p_int = self.table.items + self.table.starts[self.index]
        size: cython.int = self.table.starts[self.index + 1] - self.table.starts[self.index]
        whole: Word = self.table.hash_of(self.index)
        while self.split < (cython.cast(Word, 1) << size) - 1:
            if self.supports.size() >= rules:
                return False
            then_hash: Word = 0
            left: Word = self.split
            while left:
                then_hash ^= self.table.keys[items[countr_zero(left)]]
                left &= left - 1
            if_support: cython.longlong = self.table.support_of(whole ^ then_hash)
            if if_support <= self.table.ceilings[self.index]:
                self.record(items, size, if_support, self.table.support_of(then_hash))
                self.split += 1
            else:
                self.split += self.split & -self.split
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def record(
        self,
        items: cython.p_int,
        size: cython.int,
        if_support: cython.double,
        then_support: cython.double,
    ) -> cython.int:
        every_item: Word = (cython.cast(Word, 1) << size) - 1
        append_chosen(cython.address(self.if_items), items, self.split ^ every_item)
        append_chosen(cython.address(self.then_items), items, self.split)
        self.if_offsets.push_back(self.if_items.size())
        self.then_offsets.push_back(self.then_items.size())
        support: cython.longlong = self.table.supports[self.index]
        self.supports.push_back(support)
        self.confidences.push_back(support / if_support)
        self.lifts.push_back(support * self.table.rows / (if_support * then_support))
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
def append_chosen(
    side: cython.pointer[vector[cython.int]], items: cython.p_int, chosen: Word
) -> cython.int:
    while chosen:
        side.push_back(items[countr_zero(chosen)])
        chosen &= chosen - 1
    return 0
