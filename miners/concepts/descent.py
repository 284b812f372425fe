# cython: language_level=3
"""Follows given sets of attributes through a context, and measures what lies just below each.

Rows are taken in blocks of 64, and an extent is the blocks in which it has any row. A `Descent` is
a stack of levels, each the extent of the attributes on the `path` so far, and so a part of the
level before. A level's cells are the context cut down to its extent. Sets that come in depth-first
order share their levels, so each costs about as much as its own few cells.
"""

from typing import Any

import cython
from cython.cimports.libcpp.bit import countr_zero, popcount
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.arrays import ints, longs
from cython.cimports.orepipe.miners.concepts.descent import Block, Cell, Level, Shelf, Tally, Word

from orepipe.miners.ragged import Ragged

ONE = cython.declare(Word, 1)
# Down a long chain of concepts, every level would hold nearly the whole context.
MAX_KEPT_LEVELS = cython.declare(cython.int, 20)


class Matrix:
    """A context as words of 64 rows, with no room spent on empty words. Threads may share it.

    Attributes in fewer than `min_count` rows of an extent are not followed below it.
    """

    def __init__(self: Any, columns: Ragged, height: int, min_count: int = 1) -> None:
        self.arguments = columns, height, min_count
        self.width, self.min_count = len(columns), min_count
        self.shelves_per_attribute = (height + 4095) // 4096
        self.shelves.resize(self.width * self.shelves_per_attribute)
        rows: cython.p_int = ints(columns.values)
        starts: cython.p_longlong = longs(columns.offsets)
        attribute: cython.int
        for attribute in range(self.width):
            size: cython.longlong = starts[attribute + 1] - starts[attribute]
            self.add_column(attribute, rows + starts[attribute], size)
        self.words.push_back(0)  # `word` reads before it knows that there is one
        self.make_root(height)

    def __reduce__(self: Any) -> tuple[Any, ...]:
        return Matrix, self.arguments

    def add_column(
        self: Any, attribute: cython.int, rows: cython.p_int, size: cython.longlong
    ) -> cython.int:
        shelves: cython.pointer[Shelf] = self.shelves.data()
        at: cython.longlong
        for at in range(size):
            block: cython.int = rows[at] >> 6
            if not at or block != rows[at - 1] >> 6:
                shelf: cython.pointer[Shelf] = (
                    shelves + attribute * self.shelves_per_attribute + (block >> 6)
                )
                if not shelf.filled:
                    shelf.first_word = self.words.size()
                shelf.filled |= ONE << (block & 63)
                self.words.push_back(0)
            self.words[self.words.size() - 1] |= ONE << (rows[at] & 63)
        return 0

    def make_root(self: Any, height: cython.longlong) -> cython.int:
        root: cython.pointer[Level] = cython.address(self.root)
        root.size, root.block_count = height, (height + 63) // 64
        by_block = cython.declare(vector[vector[Cell]])
        by_block.resize(root.block_count)
        root.blocks.resize(root.block_count)
        column = cython.declare(Level)
        column.blocks.resize(root.block_count)
        attribute: cython.int
        block: cython.int
        for attribute in range(self.width):
            self.start(attribute, cython.address(column))
            for block in range(column.block_count):
                found: Block = column.blocks[block]
                by_block[found.index].push_back(Cell(found.rows, attribute))
        for block in range(root.block_count):
            rows: Word = ~cython.cast(Word, 0) >> max(0, 64 * (block + 1) - height)
            root.blocks[block] = Block(rows, block, by_block[block].size(), root.cells.size())
            root.cells.insert(root.cells.end(), by_block[block].begin(), by_block[block].end())
        return 0

    def start(self: Any, attribute: cython.int, level: Any) -> None:
        """Give a level the root's blocks for one attribute, without visiting the others."""
        level.block_count = 0
        at: cython.int
        for at in range(self.shelves_per_attribute):
            shelf: Shelf = self.shelves[attribute * self.shelves_per_attribute + at]
            while shelf.filled:
                index: cython.int = at * 64 + countr_zero(shelf.filled)
                block: cython.pointer[Block] = level.blocks.data() + level.block_count
                block[0] = self.root.blocks[index]
                block.rows, block.index = self.words[shelf.first_word], index
                level.block_count += 1
                shelf.first_word += 1
                shelf.filled &= shelf.filled - 1

    def word(self: Any, attribute: cython.int, block: cython.int) -> Word:
        """The rows of a block that have an attribute."""
        shelf: Shelf = self.shelves[attribute * self.shelves_per_attribute + (block >> 6)]
        before: cython.int = popcount(shelf.filled & ((ONE << (block & 63)) - 1))
        return self.words[shelf.first_word + before] & -(shelf.filled >> (block & 63) & 1)


class Descent:
    """One thread at a time may use it. Either every level is tallied when it is new, or none."""

    def __init__(self: Any, matrix: Matrix, seed: int = 0) -> None:
        self.matrix, self.seed = matrix, seed
        self.wanted.resize(self.matrix.width)
        self.tallies.resize(self.matrix.width)
        self.met.resize(self.matrix.width + 1)

    def top(self: Any) -> Any:
        if self.depth:
            return self.levels.data() + self.depth - 1
        return cython.address(self.matrix.root)

    def move_to(self: Any, attributes: cython.p_int, size: cython.Py_ssize_t) -> Any:
        """Make the extent of these attributes the top level, keeping the levels that lead there."""
        wanted: cython.p_char = self.wanted.data()
        at: cython.Py_ssize_t
        for at in range(size):
            wanted[attributes[at]] = True
        shared: cython.size_t = 0
        while shared < self.path.size() and wanted[self.path[shared]]:
            shared += 1
        while self.path.size() > shared or self.depth > MAX_KEPT_LEVELS:
            self.pop()
        attribute: cython.int
        for attribute in self.path:
            wanted[attribute] = False
        for at in range(size):
            if wanted[attributes[at]]:
                wanted[attributes[at]] = False
                self.path.push_back(attributes[at])
        return self.push(cython.NULL, 0)

    def push(self: Any, attributes: cython.p_int, size: cython.Py_ssize_t) -> Any:
        """Add a level for these attributes, and any others that wait at the end of the path."""
        self.path.insert(self.path.end(), attributes, attributes + size)
        if self.levels.size() == cython.cast(cython.size_t, self.depth):
            self.levels.resize(self.depth + 1)
        source: cython.pointer[Level] = self.top()
        if source.needs_pruning:
            self.prune(source)
        level: cython.pointer[Level] = self.levels.data() + self.depth
        self.depth += 1
        level.path_size, level.needs_pruning, level.size = self.path.size(), False, 0
        level.blocks.resize(
            max(level.blocks.size(), cython.cast(cython.size_t, source.block_count))
        )
        if source.path_size == level.path_size:
            level.blocks, level.block_count = source.blocks, source.block_count
        step: cython.size_t
        for step in range(source.path_size, level.path_size):
            if source == cython.address(self.matrix.root):
                self.matrix.start(self.path[step], level)
            else:
                self.narrow(source, self.path[step], level)
            source = level
        at: cython.int
        for at in range(level.block_count):
            level.size += popcount(level.blocks[at].rows)
        return level

    def pop(self: Any) -> None:
        self.depth -= 1
        while self.path.size() > self.top().path_size:
            self.path.pop_back()

    def narrow(self: Any, source: Any, attribute: cython.int, level: Any) -> None:
        blocks: cython.pointer[Block] = source.blocks.data()
        out: cython.pointer[Block] = level.blocks.data()
        at: cython.int
        for at in range(source.block_count):
            block: Block = blocks[at]
            block.rows &= self.matrix.word(attribute, block.index)
            out[0] = block
            out += block.rows != 0
        level.block_count = out - level.blocks.data()

    def tally(self: Any) -> cython.int:
        """Give the top level its cells, and count and fingerprint the rows of each attribute there.

        The attributes are `met[:met_count]`. Those that the level before pruned are not among them.
        """
        tallies: cython.pointer[Tally] = self.tallies.data()
        met: cython.p_int = self.met.data()
        at: cython.longlong
        for at in range(self.met_count):
            tallies[met[at]] = Tally(0, 0)
        level: cython.pointer[Level] = self.top()
        source: cython.pointer[Level] = (
            level - 1 if self.depth > 1 else cython.address(self.matrix.root)
        )
        level.cells.resize(max(level.cells.size(), cells_in(level)))
        out: cython.pointer[Cell] = level.cells.data()
        index: cython.int
        for index in range(level.block_count):
            block: cython.pointer[Block] = level.blocks.data() + index
            first: cython.pointer[Cell] = out
            out = cut(source.cells.data() + block.first_cell, block.cell_count, block.rows, out)
            block.first_cell, block.cell_count = first - level.cells.data(), out - first
            salt: Word = mixed(self.seed << 32 | block.index)
            for at in range(out - first):
                cell: Cell = first[at]
                met[0] = cell.attribute
                met += tallies[cell.attribute].count == 0
                tallies[cell.attribute].count += popcount(cell.rows)
                tallies[cell.attribute].fingerprint += mixed(cell.rows + salt)
        self.met_count = met - self.met.data()
        level.needs_pruning = True
        return 0

    def prune(self: Any, level: Any) -> None:
        """Drop the cells of attributes that all or too few rows have. Leaves never pay for it."""
        cells: cython.pointer[Cell] = level.cells.data()
        out: cython.pointer[Cell] = cells
        index: cython.int
        at: cython.longlong
        for index in range(level.block_count):
            block: cython.pointer[Block] = level.blocks.data() + index
            first: cython.pointer[Cell] = out
            for at in range(block.first_cell, block.first_cell + block.cell_count):
                count: cython.longlong = self.tallies[cells[at].attribute].count
                out[0] = cells[at]
                out += (count >= self.matrix.min_count) & (count < level.size)
            block.first_cell, block.cell_count = first - cells, out - first
        level.needs_pruning = False

    def fingerprint(self: Any) -> Word:
        """That of the top level's extent, as `tally` gives it to an attribute of all its rows."""
        level: cython.pointer[Level] = self.top()
        total: Word = 0
        at: cython.int
        for at in range(level.block_count):
            block: Block = level.blocks[at]
            total += mixed(block.rows + mixed(self.seed << 32 | block.index))
        return total


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cells_in(level: cython.pointer[Level]) -> cython.size_t:
    total: cython.size_t = 0
    at: cython.int
    for at in range(level.block_count):
        total += level.blocks[at].cell_count
    return total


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
