# cython: language_level=3
"""A context as machine words, from which extents are cut.

Rows are taken in *blocks* of 64, one machine word each. A *cell* is the rows of one block that have
one attribute. Empty blocks and cells are never stored, so work follows what is left of the context.

`Matrix` finds the cell of an attribute and a block through a *rank directory*. For each superblock
of 64 blocks in which the attribute occurs, an entry has a bit for every block with a cell. If bits
1, 4 and 6 are set, the cell of block 6 lies two words after the entry's first. An attribute that
fills a good share of the blocks also has a plain word for every block, which is quicker to read.

`matrix.pxd` describes the arrays.
"""

from typing import Any

import cython
from cython.cimports.libcpp.bit import countr_zero, popcount
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.concepts.matrix import (
    Block,
    Cell,
    Column,
    DirectoryEntry,
    Extent,
)
from cython.cimports.orepipe.miners.core.arrays import ints, longs
from cython.cimports.orepipe.miners.core.bits import Word

from orepipe.miners.core.ragged import Ragged

ONE = cython.declare(Word, 1)
# A dense attribute has cells in at least one block of this many.
DENSE = cython.declare(cython.int, 4)


class Matrix:
    """A context, from the ascending rows of each attribute. Threads may share it.

    Attributes in fewer than `min_count` rows of an extent are not followed below it.
    """

    def __init__(self: Any, columns: Ragged, height: int, min_count: int = 1) -> None:
        self.arguments = columns, height, min_count
        self.width, self.min_count = len(columns), min_count
        rows: cython.p_int = ints(columns.values)
        starts: cython.p_longlong = longs(columns.offsets)
        self.first_entries.push_back(0)
        attribute: cython.int
        for attribute in range(self.width):
            self.add_column(rows + starts[attribute], starts[attribute + 1] - starts[attribute])
        self.words.push_back(0)  # `rows_in` reads a word before it knows that there is one
        self.make_root(height)

    def __reduce__(self: Any) -> tuple[Any, ...]:
        return Matrix, self.arguments

    def add_column(self: Any, rows: cython.p_int, size: cython.longlong) -> cython.int:
        previous: cython.int = -1
        at: cython.longlong
        for at in range(size):
            block: cython.int = rows[at] >> 6
            if block >> 6 != previous >> 6:
                self.directory.push_back(DirectoryEntry(0, self.words.size(), block >> 6))
            if block != previous:
                self.directory[self.directory.size() - 1].filled |= ONE << (block & 63)
                self.words.push_back(0)
            self.words[self.words.size() - 1] |= ONE << (rows[at] & 63)
            previous = block
        self.first_entries.push_back(self.directory.size())
        return 0

    def make_root(self: Any, height: cython.longlong) -> cython.int:
        root: cython.pointer[Extent] = cython.address(self.root)
        root.size, root.block_count = height, (height + 63) // 64
        by_block = cython.declare(vector[vector[Cell]])
        by_block.resize(root.block_count)
        root.blocks.resize(root.block_count)
        self.dense.resize(self.width)
        column = cython.declare(Extent)
        column.blocks.resize(root.block_count)
        attribute: cython.int
        block: cython.int
        for attribute in range(self.width):
            self.copy_column(root, attribute, cython.address(column))
            is_dense: cython.bint = DENSE * column.block_count >= root.block_count
            self.dense[attribute].resize(root.block_count * is_dense)
            for block in range(column.block_count):
                found: Block = column.blocks[block]
                if is_dense:
                    self.dense[attribute][found.index] = found.rows
                by_block[found.index].push_back(Cell(found.rows, attribute))
        for block in range(root.block_count):
            past_the_end: cython.int = max(0, 64 * (block + 1) - height)
            rows: Word = ~cython.cast(Word, 0) >> past_the_end
            root.blocks[block] = Block(rows, block, by_block[block].size(), root.cells.size())
            root.cells.insert(root.cells.end(), by_block[block].begin(), by_block[block].end())
        return 0

    def copy_column(self: Any, whole: Any, attribute: cython.int, extent: Any) -> None:
        """`intersect` for an extent of all rows, which visits only the attribute's blocks."""
        out: cython.pointer[Block] = extent.blocks.data()
        at: cython.size_t
        for at in range(self.first_entries[attribute], self.first_entries[attribute + 1]):
            entry: DirectoryEntry = self.directory[at]
            word: cython.longlong = entry.first_word
            left: Word = entry.filled
            while left != 0:
                index: cython.int = entry.superblock * 64 + countr_zero(left)
                out[0] = whole.blocks[index]
                out.rows, out.index = self.words[word], index
                out += 1
                word += 1
                left &= left - 1
        extent.block_count = out - extent.blocks.data()

    def intersect(self: Any, source: Any, attribute: cython.int, extent: Any) -> None:
        """Give `extent`, which may be `source` itself, the rows of `source` with an attribute."""
        column: Column = self.column(attribute)
        dense: cython.pointer[Word] = self.dense[attribute].data()
        is_dense: cython.bint = not self.dense[attribute].empty()
        blocks: cython.pointer[Block] = source.blocks.data()
        out: cython.pointer[Block] = extent.blocks.data()
        at: cython.int
        count: cython.int = source.block_count
        for at in range(count):
            block: Block = blocks[at]
            block.rows &= dense[block.index] if is_dense else rows_in(column, block.index)
            out[0] = block
            out += block.rows != 0
        extent.block_count = out - extent.blocks.data()

    def rows_with(self: Any, attribute: cython.int, block: cython.int) -> Word:
        """The rows of a block that have an attribute."""
        if not self.dense[attribute].empty():
            return self.dense[attribute][block]
        return rows_in(self.column(attribute), block)

    def column(self: Any, attribute: cython.int) -> Column:
        first: cython.size_t = self.first_entries[attribute]
        count: cython.int = self.first_entries[attribute + 1] - first
        return Column(self.words.data(), self.directory.data() + first, count)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def rows_in(column: Column, block: cython.int) -> Word:
    """An attribute that occurs in every superblock needs no search for its entry."""
    superblock: cython.int = block >> 6
    entry: cython.pointer[DirectoryEntry] = column.entries
    count: cython.int = column.entry_count
    if superblock < count and entry[superblock].superblock == superblock:
        entry += superblock
    else:
        while count > 1:
            half: cython.int = count // 2
            entry += half if entry[half].superblock <= superblock else 0
            count -= half
        if count == 0 or entry.superblock != superblock:
            return 0
    rank: cython.int = popcount(entry.filled & ((ONE << (block & 63)) - 1))
    is_filled: Word = entry.filled >> (block & 63) & 1
    return column.words[entry.first_word + rank] * is_filled
