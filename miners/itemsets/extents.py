# cython: language_level=3
# mypy: disable-error-code=attr-defined
"""The rows of any itemset, for the figures that a walk does not meet on its way.

A set of rows is a bitset of which only the words that are not zero are kept, as `Block`s in
ascending order. So it costs no more than a list on sparse data, and little more than a bitset on
dense data. An extent is that of its prefix, cut down by the last item. The sets that a walk asks
for in a row have prefixes in common, so the recent ones are remembered.
"""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.libc.string import memcmp
from cython.cimports.libcpp.bit import popcount
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import ints, longs
from cython.cimports.orepipe.miners.core.bits import Word
from cython.cimports.orepipe.miners.core.hashing import MIXER
from cython.cimports.orepipe.miners.itemsets.extents import Block, Extent

from orepipe.miners.core.ragged import Ragged

# A column also gets a whole bitset if that has at most this many words for each of its blocks.
WORDS_PER_BLOCK = cython.declare(cython.int, 8)
RECENT_BITS = cython.declare(cython.int, 4)  # 16 extents of each size are remembered
NO_BITSET = cython.declare(cython.int, -1)


class Columns:
    """From the rows that hold each item, ascending. Any number of threads may read it at once.

    Where only single items will be asked about, their `supports` do in place of the `holders`.
    """

    def __init__(self: Any, holders: Ragged, rows: int, supports: Sequence[int] = ()) -> None:
        self.arguments, self.supports = (holders, rows, supports), supports
        self.rows, self.words = rows, (rows + 63) // 64
        values: cython.p_int = ints(holders.values)
        offsets: cython.p_longlong = longs(holders.offsets)
        self.starts.push_back(0)
        item: cython.Py_ssize_t
        for item in range(len(holders)):
            add_column(self, values + offsets[item], offsets[item + 1] - offsets[item])

    def __reduce__(self: Any) -> tuple[Any, ...]:
        return Columns, self.arguments


@cython.cfunc
@cython.exceptval(-1)
def add_column(columns: Columns, rows: cython.p_int, size: cython.Py_ssize_t) -> cython.int:
    first: cython.Py_ssize_t = columns.blocks.size()
    at: cython.Py_ssize_t
    for at in range(size):
        if not at or rows[at] >> 6 != rows[at - 1] >> 6:
            columns.blocks.push_back(Block(0, rows[at] >> 6))
        columns.blocks[columns.blocks.size() - 1].bits |= cython.cast(Word, 1) << (rows[at] & 63)
    end: cython.Py_ssize_t = columns.blocks.size()
    columns.starts.push_back(end)
    columns.supports.push_back(size)
    if (end - first) * WORDS_PER_BLOCK < columns.words:
        columns.bitset_starts.push_back(NO_BITSET)
        return 0
    start: cython.size_t = columns.bitsets.size()
    columns.bitset_starts.push_back(start)
    columns.bitsets.resize(start + columns.words)
    for at in range(first, end):
        columns.bitsets[start + columns.blocks[at].word] = columns.blocks[at].bits
    return 0


class Extents:
    """Answers one thread. It is fastest if the rarest item of a set comes first."""

    def __init__(self: Any, columns: Columns) -> None:
        self.columns = columns

    def support(
        self: Any, items: cython.p_int, size: cython.size_t, most: cython.longlong
    ) -> cython.Py_ssize_t:
        """The number of rows that hold the items, or any number above `most` if it is above."""
        if size < 2:
            return self.columns.supports[items[0]] if size else self.columns.rows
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
            blocks: cython.pointer[Block] = self.columns.blocks.data()
            starts: cython.p_longlong = self.columns.starts.data() + item
            extent.blocks.assign(blocks + starts[0], blocks + starts[1])
            extent.support = self.columns.supports[item]
        else:
            prefix: cython.int = self.find(items, size - 1)
            parent: cython.pointer[Extent] = self.recent.data() + prefix
            extent.support = intersect(self, parent, item, self.columns.rows, extent)
        extent.items.assign(items, items + size)
        return slot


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
    bitset_start: cython.longlong = extents.columns.bitset_starts[item]
    bitsets: cython.pointer[Word] = extents.columns.bitsets.data()
    other: cython.pointer[Block] = extents.columns.blocks.data() + extents.columns.starts[item]
    end: cython.pointer[Block] = extents.columns.blocks.data() + extents.columns.starts[item + 1]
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
        if bitset_start != NO_BITSET:
            block.bits &= bitsets[bitset_start + block.word]
        else:
            while other < end and other.word < block.word:
                other += 1
            block.bits &= other.bits if other < end and other.word == block.word else 0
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

    def __init__(self: Any, columns: Columns) -> None:
        self.extents = Extents(columns)
        self.bitset.resize(columns.words)

    def add_if_new(self: Any, items: list[int]) -> bool:
        listed: vector[cython.int] = items
        if self.has_one_like(listed.data(), listed.size(), self.extents.columns.rows):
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
