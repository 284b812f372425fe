# cython: language_level=3
"""The extents of sets of attributes that come in depth-first order, and what lies just below each.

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

`matrix.py` explains blocks and cells, and `extent_stack.pxd` the arrays. `out += keep` keeps what
was just written to `out`, with no branch to mispredict.
"""

from typing import Any

import cython
from cython.cimports.libcpp.bit import popcount
from cython.cimports.orepipe.miners.concepts.extent_stack import Count
from cython.cimports.orepipe.miners.concepts.matrix import Block, Cell, Extent, Matrix
from cython.cimports.orepipe.miners.core.bits import Word

# Down a long chain of concepts, every extent would hold nearly the whole context.
MAX_KEPT_EXTENTS = cython.declare(cython.int, 20)


class ExtentStack:
    """For one thread at a time. Count the attributes of every extent when it is new, or of none."""

    def __init__(self: Any, matrix: Matrix, seed: int = 0) -> None:
        """Fingerprints are made only with a `seed` above 0."""
        self.matrix, self.seed = matrix, seed
        self.is_wanted.resize(self.matrix.width)
        self.lacking.resize(self.matrix.width + 1)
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
        out: cython.p_int = self.lacking.data()
        for at in range(size):
            attribute = attributes[at]
            out[0] = attribute
            out += is_wanted[attribute]
            is_wanted[attribute] = False
        return self.push(self.lacking.data(), out - self.lacking.data())

    def push(self: Any, attributes: cython.p_int, size: cython.Py_ssize_t) -> Any:
        """Add these attributes to the path, and put the extent of the whole path on top."""
        at: cython.int
        for at in range(size):
            self.path.push_back(attributes[at])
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
                self.matrix.intersect(source, self.path[step], extent)
            source = extent
        for at in range(extent.block_count):
            extent.size += popcount(extent.blocks[at].rows)
        return extent

    def pop(self: Any) -> None:
        self.depth -= 1
        while self.path.size() > self.top().path_size:
            self.path.pop_back()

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
        has_fingerprints: cython.bint = self.seed != 0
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
                if has_fingerprints:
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
