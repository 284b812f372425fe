# cython: language_level=3
# mypy: disable-error-code=attr-defined
"""Asks a `RowIndex` about one set at a time, for the figures that a walk does not meet on its way.

A set of rows is a bitset of which only the words that are not zero are kept, as `Block`s in
ascending order. So it costs no more than a list on sparse data, and little more than a bitset on
dense data. An extent is that of its prefix, cut down by the last item. The sets that a walk asks
for in a row have prefixes in common, so the recent ones are remembered.

`core/intersect.py` reads the same index, but needs all of its sets beforehand, sorted. It cannot be
replaced by this either: `itemsets --count` would take 1.7 times as long to count on sparse data,
and a δ-cover, which asks only for the first few rows, would take over a quarter longer in all.
"""

from typing import Any

import cython
from cython.cimports.libc.string import memcmp
from cython.cimports.libcpp.algorithm import lower_bound, remove
from cython.cimports.libcpp.bit import countr_zero, popcount
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import ints, longs
from cython.cimports.orepipe.miners.core.bits import Word
from cython.cimports.orepipe.miners.core.hashing import MIXER
from cython.cimports.orepipe.miners.itemsets.extents import Block, Extent

RECENT_BITS = cython.declare(cython.int, 4)  # 16 extents of each size are remembered
TAIL_WORDS = 1 << 19  # 4 MB, which stay in the cache


class Extents:
    """Answers one thread. It is fastest if the rarest item of a set comes first."""

    def __init__(self: Any, columns: Any) -> None:
        self.columns, self.rows, self.supports = columns, columns.rows, longs(columns.supports)
        self.words = (columns.rows + 63) // 64
        if (index := columns.index) is not None:
            self.numbers, self.first_common = ints(columns.numbers), index.first_common
            self.holders, self.starts = ints(index.holders.values), longs(index.holders.offsets)
            self.bitsets = cython.cast(cython.pointer[Word], longs(index.common_bits))
            self.counts.resize(len(index.numbers))
            self.tail_start = max(0, self.words - 1 - TAIL_WORDS // max(1, len(index.numbers)))
            self.cells, self.row_starts = ints(index.rows.values), longs(index.rows.offsets)

    def support(
        self: Any, items: cython.p_int, size: cython.size_t, most: cython.longlong
    ) -> cython.Py_ssize_t:
        """The number of rows that hold the items, or any number above `most` if it is above."""
        if size < 2:
            return self.supports[items[0]] if size else self.rows
        prefix: cython.int = self.find(items, size - 1)
        return intersect(self, self.recent.data() + prefix, items[size - 1], most, cython.NULL)

    def find(self: Any, items: cython.p_int, size: cython.size_t) -> cython.int:
        """Where in `recent` the extent of one or more items is, until the next question."""
        if self.recent.size() < (size + 1) << RECENT_BITS:
            self.recent.resize((size + 1) << RECENT_BITS)
        hashed: Word = 0
        index: cython.size_t
        for index in range(size):
            hashed = (hashed + items[index] + 1) * MIXER
        slot: cython.int = (size << RECENT_BITS) + (hashed >> (64 - RECENT_BITS))
        extent: cython.pointer[Extent] = self.recent.data() + slot
        if not extent.items.empty() and not memcmp(extent.items.data(), items, 4 * size):
            return slot
        item: cython.int = items[size - 1]
        if size == 1:
            fill(self, extent, item)
        else:
            prefix: cython.int = self.find(items, size - 1)
            parent: cython.pointer[Extent] = self.recent.data() + prefix
            extent.support = intersect(self, parent, item, self.rows, extent)
        extent.items.assign(items, items + size)
        return slot

    def find_shared(self: Any, trail: cython.pointer[vector[cython.int]]) -> cython.int:
        """Put into `shared` the numbers of the other items that all of the trail's rows hold.

        It starts from the items of one row. The rows ascend in length, so the words at the end have
        the most of the trail's, and rule out nearly all of those items.
        """
        if self.tail.empty():
            transpose_tail(self)
        slot: cython.int = self.find(trail.data(), trail.size() - (trail.size() > 1))
        blocks: cython.pointer[Block] = self.recent[slot].blocks.data()
        last: cython.int = self.numbers[trail.back()]
        index: cython.size_t = self.recent[slot].blocks.size()
        # The shortest row has the fewest items, but one in the tail is found sooner if it is dense.
        dense: cython.size_t = (self.words - self.tail_start) * 3 // 4 + 1
        first: cython.size_t = 0
        if index >= dense and blocks[index - dense].word >= self.tail_start:
            first = index - dense
        held: Word = blocks[first].bits & word_of(self, last, blocks[first].word)
        while not held:
            first = first + 1 if first + 1 < index else 0
            held = blocks[first].bits & word_of(self, last, blocks[first].word)
        row: cython.p_longlong = self.row_starts + 64 * blocks[first].word + countr_zero(held)
        self.shared.assign(self.cells + row[0], self.cells + row[1])
        shared: cython.p_int = self.shared.data()
        left: cython.size_t = self.shared.size()
        while left > trail.size() and index:
            index -= 1
            block: Block = blocks[index]
            block.bits &= word_of(self, last, block.word)
            if block.bits:
                self.work += left
                left = keep_holders(self, block, shared, left)
        item: cython.int
        for item in trail[0]:
            left = remove(shared, shared + left, self.numbers[item]) - shared
        self.shared.resize(left)
        return 0

    def has_superset(
        self: Any, itemset: cython.pointer[vector[cython.int]], least: cython.longlong
    ) -> cython.int:
        """Whether `least` of the set's rows share another item."""
        slot: cython.int = self.find(itemset.data(), itemset.size())
        item: cython.int
        for item in itemset[0]:
            self.counts[self.numbers[item]] = -self.rows
            self.counted.push_back(self.numbers[item])
        most: cython.int = 0
        block: Block
        at: cython.longlong
        for block in self.recent[slot].blocks:
            while block.bits and most < least:
                row: cython.p_longlong = self.row_starts + 64 * block.word + countr_zero(block.bits)
                block.bits &= block.bits - 1
                for at in range(row[0], row[1]):
                    if not self.counts[self.cells[at]]:
                        self.counted.push_back(self.cells[at])
                    self.counts[self.cells[at]] += 1
                    most = max(most, self.counts[self.cells[at]])
                self.work += row[1] - row[0]
        for item in self.counted:
            self.counts[item] = 0
        self.counted.clear()
        return most >= least


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def word_of(extents: Extents, number: cython.int, word: cython.Py_ssize_t) -> Word:
    if word >= extents.tail_start:
        return extents.tail[(word - extents.tail_start) * extents.counts.size() + number]
    if number >= extents.first_common:
        return extents.bitsets[(number - extents.first_common) * extents.words + word]
    end: cython.p_int = extents.holders + extents.starts[number + 1]
    row: cython.p_int = lower_bound(extents.holders + extents.starts[number], end, 64 * word)
    held: Word = 0
    while row < end and row[0] >> 6 == word:
        held |= cython.cast(Word, 1) << (row[0] & 63)
        row += 1
    return held


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def transpose_tail(extents: Extents) -> cython.int:
    """Nearly every set is tried on the last rows, so there the items' words lie side by side."""
    items: cython.Py_ssize_t = extents.counts.size()
    extents.tail.resize((extents.words - extents.tail_start) * items)
    row: cython.longlong
    at: cython.longlong
    for row in range(64 * extents.tail_start, extents.rows):
        for at in range(extents.row_starts[row], extents.row_starts[row + 1]):
            place: cython.Py_ssize_t = ((row >> 6) - extents.tail_start) * items + extents.cells[at]
            extents.tail[place] |= cython.cast(Word, 1) << (row & 63)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def keep_holders(
    extents: Extents, block: Block, numbers: cython.p_int, size: cython.size_t
) -> cython.size_t:
    """Keep the items that are in all of the block's rows. Returns how many they are."""
    words: cython.pointer[Word] = cython.NULL
    if block.word >= extents.tail_start:
        words = extents.tail.data() + (block.word - extents.tail_start) * extents.counts.size()
    kept: cython.size_t = 0
    at: cython.size_t
    for at in range(size):
        number: cython.int = numbers[at]
        numbers[kept] = number
        kept += not block.bits & ~(words[number] if words else word_of(extents, number, block.word))
    return kept


@cython.cfunc
@cython.inline
@cython.nogil
def fill(extents: Extents, extent: cython.pointer[Extent], item: cython.int) -> cython.int:
    number: cython.int = extents.numbers[item]
    extent.support = extents.supports[item]
    extent.blocks.assign(min(extent.support, extents.words) + 1, Block(0, 0))
    blocks: cython.pointer[Block] = extent.blocks.data()
    size: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    if number >= extents.first_common:
        for at in range(extents.words):
            blocks[size] = Block(
                extents.bitsets[(number - extents.first_common) * extents.words + at], at
            )
            size += blocks[size].bits != 0
    else:
        for at in range(extents.starts[number], extents.starts[number + 1]):
            row: cython.int = extents.holders[at]
            size += not size or blocks[size - 1].word != row >> 6
            blocks[size - 1].bits |= cython.cast(Word, 1) << (row & 63)
            blocks[size - 1].word = row >> 6
    extent.blocks.resize(size)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def intersect(
    extents: Extents,
    extent: cython.pointer[Extent],
    item: cython.int,
    most: cython.longlong,
    both: cython.pointer[Extent],
) -> cython.longlong:
    """Count the extent's rows that hold the item, until past `most`. `both` gets them, if given."""
    number: cython.int = extents.numbers[item]
    bitset: cython.pointer[Word] = cython.NULL
    row: cython.p_int = cython.NULL
    end: cython.p_int = cython.NULL
    if number >= extents.first_common:
        bitset = extents.bitsets + (number - extents.first_common) * extents.words
    else:
        row = extents.holders + extents.starts[number]
        end = extents.holders + extents.starts[number + 1]
    blocks: cython.pointer[Block] = extent.blocks.data()
    size: cython.size_t = extent.blocks.size()
    if both:
        both.blocks.resize(size)
    count: cython.longlong = 0
    kept: cython.size_t = 0
    index: cython.size_t = 0
    while index < size and count <= most:
        block: Block = blocks[index]
        index += 1
        if bitset:
            block.bits &= bitset[block.word]
        else:
            held: Word = 0
            while row < end and row[0] >> 6 <= block.word:
                held |= cython.cast(Word, row[0] >> 6 == block.word) << (row[0] & 63)
                row += 1
            block.bits &= held
        count += popcount(block.bits)
        if both:
            both.blocks[kept] = block
            kept += block.bits != 0
    if both:
        both.blocks.resize(kept)
    extents.work += index
    return count


class Families:
    """Itemsets whose rows differ: no two overlap by a Jaccard index of a half or more."""

    def __init__(self: Any, columns: Any) -> None:
        self.extents = Extents(columns)
        self.bitset.resize(self.extents.words)

    def copy(self: Any) -> Any:
        """For another thread to ask."""
        other: Families = Families(self.extents.columns)
        other.kept = self.kept
        return other

    def add_if_new(self: Any, items: list[int]) -> bool:
        listed: vector[cython.int] = items
        if self.has_one_like(listed.data(), listed.size(), self.extents.rows):
            return False
        self.kept.push_back(self.extents.recent[self.extents.find(listed.data(), listed.size())])
        return True

    def has_one_like(
        self: Any, items: cython.p_int, size: cython.size_t, least: cython.longlong
    ) -> cython.int:
        """Whether one is like the set's rows, and like any `least` or more of them."""
        if self.kept.empty():
            return False
        slot: cython.int = self.extents.find(items, size)
        extent: cython.pointer[Extent] = self.extents.recent.data() + slot
        block: Block
        for block in extent.blocks:
            self.bitset[block.word] = block.bits
        is_alike: cython.bint = False
        index: cython.size_t
        for index in range(self.kept.size()):
            other: cython.pointer[Extent] = self.kept.data() + index
            # Of r rows, d are outside the other's k: (r - d) / (k + d) >= 1/2 if 2r - k >= 3d.
            slack: cython.longlong = 2 * min(least, extent.support) - other.support
            if slack < 3 * max(0, extent.support - other.support):
                continue
            shared: cython.longlong = 0
            for block in other.blocks:
                shared += popcount(block.bits & self.bitset[block.word])
            self.extents.work += other.blocks.size()
            if slack >= 3 * (extent.support - shared):
                is_alike = True
                break
        for block in extent.blocks:
            self.bitset[block.word] = 0
        return is_alike
