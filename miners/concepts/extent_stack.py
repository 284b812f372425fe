# cython: language_level=3
"""The extents of sets of attributes that come in depth-first order, and what lies just below each.

Rows are taken in *blocks* of 64, one machine word each. A *cell* is the rows of one block that have
one attribute. Empty blocks and cells are never stored, so work follows what is left of the context.

An `ExtentStack` follows a `path` of attributes. The invariant: each extent on it is the rows that
have every attribute of some prefix of the path, and so is a part of the extent under it. Once its
attributes are counted, it also has its cells, the context cut down to its rows. The next extent is
cut from those, so sets that share a prefix pay for it once.

Take the rows 0: ab, 1: abc, 2: ac and 3: b, all in one block:

    call                        rows of the top   its cells
                                0123              a: 012, b: 013, c: 12
    push(a), count_attributes   012               a: 012, b: 01, c: 12    (pruning then drops a)
    push(c), count_attributes   12                b: 1, c: 12
    move_to(a, b)               01                (c's extent is popped, and a's is kept)

`Matrix` finds the cell of an attribute and a block through a *rank directory*. For each superblock
of 64 blocks in which the attribute occurs, an entry has a bit for every block with a cell. If bits
1, 4 and 6 are set, the cell of block 6 lies two words after the entry's first.

`descent.pxd` describes the arrays. `out += keep` keeps what was just written to `out`, with no
branch to mispredict.
"""

from typing import Any

import cython
from cython.cimports.libcpp.bit import countr_zero, popcount
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.concepts.extent_stack import (
    Block,
    Cell,
    Column,
    Count,
    DirectoryEntry,
    Extent,
)
from cython.cimports.orepipe.miners.core.arrays import ints, longs
from cython.cimports.orepipe.miners.core.bits import Word

from orepipe.miners.core.ragged import Ragged

ONE = cython.declare(Word, 1)
# Down a long chain of concepts, every extent would hold nearly the whole context.
MAX_KEPT_EXTENTS = cython.declare(cython.int, 20)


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
        column = cython.declare(Extent)
        column.blocks.resize(root.block_count)
        attribute: cython.int
        block: cython.int
        for attribute in range(self.width):
            self.copy_column(root, attribute, cython.address(column))
            for block in range(column.block_count):
                found: Block = column.blocks[block]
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

    def rows_with(self: Any, attribute: cython.int, block: cython.int) -> Word:
        """The rows of a block that have an attribute."""
        return rows_in(self.column(attribute), block)

    def column(self: Any, attribute: cython.int) -> Column:
        first: cython.size_t = self.first_entries[attribute]
        count: cython.int = self.first_entries[attribute + 1] - first
        return Column(self.words.data(), self.directory.data() + first, count)


class ExtentStack:
    """For one thread at a time. Count the attributes of every extent when it is new, or of none."""

    def __init__(self: Any, matrix: Matrix, seed: int = 0) -> None:
        self.matrix, self.seed = matrix, seed
        self.is_wanted.resize(self.matrix.width)
        self.counts.resize(self.matrix.width)
        self.present.resize(self.matrix.width + 1)

    def top(self: Any) -> Any:
        if self.depth == 0:
            return cython.address(self.matrix.root)
        return self.extents.data() + self.depth - 1

    def move_to(self: Any, attributes: cython.p_int, size: cython.Py_ssize_t) -> Any:
        """Put the extent of just these attributes on top, keeping the extents that lead there."""
        is_wanted: cython.p_char = self.is_wanted.data()
        at: cython.Py_ssize_t
        for at in range(size):
            is_wanted[attributes[at]] = True
        shared: cython.size_t = 0
        while shared < self.path.size() and is_wanted[self.path[shared]]:
            shared += 1
        while self.path.size() > shared or self.depth > MAX_KEPT_EXTENTS:
            self.pop()
        attribute: cython.int
        for attribute in self.path:
            is_wanted[attribute] = False
        for at in range(size):
            if is_wanted[attributes[at]]:
                is_wanted[attributes[at]] = False
                self.path.push_back(attributes[at])
        return self.push(cython.NULL, 0)

    def push(self: Any, attributes: cython.p_int, size: cython.Py_ssize_t) -> Any:
        """Add these attributes to the path, and put the extent of the whole path on top."""
        self.path.insert(self.path.end(), attributes, attributes + size)
        if self.extents.size() == cython.cast(cython.size_t, self.depth):
            self.extents.resize(self.depth + 1)
        source: cython.pointer[Extent] = self.top()
        if source.needs_pruning:
            self.prune(source)
        extent: cython.pointer[Extent] = self.extents.data() + self.depth
        self.depth += 1
        extent.path_size, extent.needs_pruning, extent.size = self.path.size(), False, 0
        if extent.blocks.size() < cython.cast(cython.size_t, source.block_count):
            extent.blocks.resize(source.block_count)
        if source.path_size == extent.path_size:
            extent.blocks, extent.block_count = source.blocks, source.block_count
        step: cython.size_t
        for step in range(source.path_size, extent.path_size):
            if step == 0:
                self.matrix.copy_column(source, self.path[step], extent)
            else:
                self.intersect(source, self.path[step], extent)
            source = extent
        at: cython.int
        for at in range(extent.block_count):
            extent.size += popcount(extent.blocks[at].rows)
        return extent

    def pop(self: Any) -> None:
        self.depth -= 1
        while self.path.size() > self.top().path_size:
            self.path.pop_back()

    def intersect(self: Any, source: Any, attribute: cython.int, extent: Any) -> None:
        """Give `extent`, which may be `source` itself, the rows of `source` with an attribute."""
        column: Column = self.matrix.column(attribute)
        blocks: cython.pointer[Block] = source.blocks.data()
        out: cython.pointer[Block] = extent.blocks.data()
        at: cython.int
        for at in range(source.block_count):
            block: Block = blocks[at]
            block.rows &= rows_in(column, block.index)
            out[0] = block
            out += block.rows != 0
        extent.block_count = out - extent.blocks.data()

    def count_attributes(self: Any) -> cython.int:
        """Give the top extent its cells, and set `counts` and `present` from them.

        The attributes that were pruned from the extent under it are not present.
        """
        counts: cython.pointer[Count] = self.counts.data()
        present: cython.p_int = self.present.data()
        at: cython.longlong
        for at in range(self.present_count):
            counts[present[at]] = Count(0, 0)
        extent: cython.pointer[Extent] = self.top()
        source: cython.pointer[Extent] = (
            extent - 1 if self.depth > 1 else cython.address(self.matrix.root)
        )
        most_cells: cython.size_t = 0
        index: cython.int
        for index in range(extent.block_count):
            most_cells += extent.blocks[index].cell_count
        if extent.cells.size() < most_cells:
            extent.cells.resize(most_cells)
        out: cython.pointer[Cell] = extent.cells.data()
        for index in range(extent.block_count):
            block: cython.pointer[Block] = extent.blocks.data() + index
            first: cython.pointer[Cell] = out
            out = cut(source.cells.data() + block.first_cell, block.cell_count, block.rows, out)
            block.first_cell, block.cell_count = first - extent.cells.data(), out - first
            salt: Word = self.salt(block.index)
            for at in range(out - first):
                cell: Cell = first[at]
                present[0] = cell.attribute
                present += counts[cell.attribute].rows == 0
                counts[cell.attribute].rows += popcount(cell.rows)
                counts[cell.attribute].fingerprint += mixed(cell.rows + salt)
        self.present_count = present - self.present.data()
        extent.needs_pruning = True
        return 0

    def prune(self: Any, extent: Any) -> None:
        """Drop the cells of attributes that all or too few rows have.

        This waits for the next `push`, so that a leaf of the search never pays for it.
        """
        cells: cython.pointer[Cell] = extent.cells.data()
        out: cython.pointer[Cell] = cells
        index: cython.int
        at: cython.longlong
        for index in range(extent.block_count):
            block: cython.pointer[Block] = extent.blocks.data() + index
            first: cython.pointer[Cell] = out
            for at in range(block.first_cell, block.first_cell + block.cell_count):
                rows: cython.longlong = self.counts[cells[at].attribute].rows
                out[0] = cells[at]
                out += (rows >= self.matrix.min_count) & (rows < extent.size)
            block.first_cell, block.cell_count = first - cells, out - first
        extent.needs_pruning = False

    def fingerprint(self: Any) -> Word:
        """That of the top extent, which `counts` has for any attribute of all its rows."""
        extent: cython.pointer[Extent] = self.top()
        total: Word = 0
        at: cython.int
        for at in range(extent.block_count):
            total += mixed(extent.blocks[at].rows + self.salt(extent.blocks[at].index))
        return total

    def salt(self: Any, block: cython.int) -> Word:
        return mixed(self.seed << 32 | block)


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


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cut(
    cells: cython.pointer[Cell], count: cython.int, rows: Word, out: cython.pointer[Cell]
) -> cython.pointer[Cell]:
    """Copy the cells that have any of these rows, and return the end of the copy."""
    at: cython.int
    for at in range(count):
        left: Word = cells[at].rows & rows
        out.rows, out.attribute = left, cells[at].attribute
        out += left != 0
    return out


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mixed(word: Word) -> Word:
    """The finaliser of SplitMix64."""
    word = (word ^ word >> 30) * cython.cast(Word, 0xBF58476D1CE4E5B9)
    word = (word ^ word >> 27) * cython.cast(Word, 0x94D049BB133111EB)
    return word ^ word >> 31
