# cython: language_level=3
# mypy: disable-error-code=attr-defined
"""The supports of an itemset's subsets, which are the sides of its rules.

A subset is a bit mask over the sorted items. A walk meets every subset of a set before the set
itself, unless a constraint or the start of a task skips it. So most are in a hash table by then,
and the rest are counted. A set is known there by 96 bits, the XOR of its items' hashes. Where the
counting stopped early, the table has the negative of how far it came.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import lower_bound
from cython.cimports.libcpp.bit import countr_zero
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.bits import Word, prefetch
from cython.cimports.orepipe.miners.core.hashing import MIXER
from cython.cimports.orepipe.miners.itemsets.extents import Extents
from cython.cimports.orepipe.miners.itemsets.subsets import Known

MOST_SLOTS = cython.declare(cython.size_t, 2**23)  # 128 MB; then the table starts again
# Counting goes this many times as far as was asked, which settles most later questions as well.
COUNT_AHEAD = cython.declare(cython.longlong, 4)


class Subsets:
    """Answers one thread, about sets of fewer than 64 items."""

    def __init__(self: Any, columns: Any) -> None:
        self.extents = Extents(columns)
        self.singles, self.rows = self.extents.supports, columns.rows
        self.table.resize(1024)

    def of(
        self: Any,
        itemset: cython.pointer[vector[cython.int]],
        trail: cython.pointer[vector[cython.int]],
    ) -> cython.void:
        """Turn to another set. `trail` has its items in the order that the walk added them."""
        self.itemset, self.trail, self.has_keys = itemset, trail, False

    def support(self: Any, subset: Word, most: cython.longlong) -> cython.Py_ssize_t:
        """The subset's support, or any number above `most` if it is above."""
        if not subset & (subset - 1):
            return self.singles[self.itemset[0][countr_zero(subset)]] if subset else self.rows
        support: cython.longlong = slot_of(self, key_of(self, subset)).support
        if support > 0 or -support > most:
            return max(support, -support)
        items = cython.declare(cython.int[64])
        first: cython.p_int = self.itemset.data()
        size: cython.size_t = 0
        item: cython.int
        for item in self.trail[0]:
            items[size] = item
            size += subset >> (lower_bound(first, first + self.itemset.size(), item) - first) & 1
        support = self.extents.support(items, size, COUNT_AHEAD * most)
        self.remember(subset, support if support <= COUNT_AHEAD * most else -support)
        return support

    def expect(
        self: Any, itemset: cython.pointer[vector[cython.int]], item: cython.int
    ) -> cython.void:
        """Fetch from memory the slots of the sets that have the item for one of the itemset's."""
        keys = cython.declare(Word[64])
        whole: Word = scrambled(item)
        index: cython.size_t
        for index in range(itemset.size()):
            keys[index] = scrambled(itemset[0][index])
            whole ^= keys[index]
        for index in range(itemset.size()):
            prefetch(self.table.data() + ((whole ^ keys[index]) & (self.table.size() - 1)))

    def remember(self: Any, subset: Word, support: cython.longlong) -> cython.int:
        known: Known = key_of(self, subset)
        slot: cython.pointer[Known] = slot_of(self, known)
        self.filled += not slot.support
        known.support = support
        slot[0] = known
        return make_room(self) if 3 * self.filled > 2 * self.table.size() else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def key_of(subsets: Subsets, subset: Word) -> Known:
    index: cython.size_t
    if not subsets.has_keys:
        subsets.has_keys = True
        for index in range(subsets.itemset.size()):
            subsets.keys[index] = scrambled(subsets.itemset[0][index])
            subsets.checks[index] = scrambled(subsets.keys[index])
    known: Known = Known(0, 0, 0)
    while subset:
        known.key ^= subsets.keys[countr_zero(subset)]
        known.check ^= subsets.checks[countr_zero(subset)]
        subset &= subset - 1
    return known


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def scrambled(value: Word) -> Word:
    value = (value + 1) * MIXER
    value = (value ^ value >> 32) * MIXER
    value = (value ^ value >> 29) * MIXER
    return value ^ value >> 32


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def slot_of(subsets: Subsets, known: Known) -> cython.pointer[Known]:
    """The slot that holds the set, or the empty one where it would go."""
    table: cython.pointer[Known] = subsets.table.data()
    last: cython.size_t = subsets.table.size() - 1
    at: cython.size_t = known.key & last
    while table[at].support and (table[at].key != known.key or table[at].check != known.check):
        at = (at + 1) & last
    return table + at


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def make_room(subsets: Subsets) -> cython.int:
    if subsets.table.size() == MOST_SLOTS:
        subsets.table.assign(MOST_SLOTS, Known(0, 0, 0))
        subsets.filled = 0
        return 0
    old = cython.declare(vector[Known])
    old.swap(subsets.table)
    subsets.table.resize(2 * old.size())
    known: Known
    for known in old:
        if known.support:
            slot_of(subsets, known)[0] = known
    return 0
