# cython: language_level=3
"""Reads the rows that a node in list form passes to a child: counts them, or makes them bitsets.

The rows are first laid end to end in `search.gathered`, so that each pass is one flat loop.
`search.counts` has a word for each of the parent's columns, and is all zeros between children.
Up to 64 rows are counted by setting their bits there, which makes the child's bitsets as well.
"""

import cython
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.libcpp.bit import popcount
from cython.cimports.orepipe.miners.core.bits import Word, prefetch
from cython.cimports.orepipe.miners.itemsets.node import Node, Search
from cython.cimports.orepipe.miners.itemsets.selection import BLOCK, Selection, copy_blocks

# This many counts are cleared in a block in the time that one is through its cell.
COUNTS_PER_CELL = cython.declare(cython.int, 16)
# The selected rows are scattered in memory, so each is fetched this many rows before it is read.
ROWS_AHEAD = cython.declare(cython.int, 16)
# So many rows or cells are gathered at a time.
GATHERED_ROWS = cython.declare(cython.int, 4096)
GATHERED_CELLS = cython.declare(cython.int, 16384)


def gather(
    search: cython.pointer[Search], selection: cython.pointer[Selection], first: cython.int
) -> cython.int:
    """Lay as many rows from `first` on as suit the cache end to end. Returns how many.

    A loop over each row would end in a mispredicted branch, which costs more than its cells do.
    """
    if selection.gathered == selection.size:
        return selection.size
    own: Selection = selection[0]  # a local copy stays in registers
    rows: cython.p_int = own.rows + first
    size: cython.int = min(own.size - first, GATHERED_ROWS)
    cells: cython.p_int = search.gathered.data()
    ends: cython.p_int = search.ends.data()
    room: cython.Py_ssize_t = search.gathered.size() - BLOCK
    end: cython.Py_ssize_t = 0
    index: cython.int
    for index in range(size):
        row: cython.p_longlong = own.row_starts + rows[index]
        length: cython.Py_ssize_t = own.prefixes[first + index] if own.prefixes else row[1] - row[0]
        if end + length > room:
            return index
        if index + 2 * ROWS_AHEAD < size:
            prefetch(own.row_starts + rows[index + 2 * ROWS_AHEAD])
            ahead: cython.p_int = own.cells + own.row_starts[rows[index + ROWS_AHEAD]]
            prefetch(ahead)
            prefetch(ahead + BLOCK - 1)
        if row[0] + length + BLOCK <= own.readable:
            copy_blocks(cells + end, own.cells + row[0], length)
        else:
            memcpy(cells + end, own.cells + row[0], length * cython.sizeof(cython.int))
        end += length
        ends[index + 1] = end
    selection.gathered = size
    return size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def make_room(search: cython.pointer[Search], selection: cython.pointer[Selection]) -> cython.int:
    if search.counts.size() <= cython.cast(cython.size_t, selection.width):
        search.counts.resize(selection.width + 1)
        search.frequent.resize(selection.width + 1)
        search.places.resize(selection.width + 1)
    # No row is longer than the node is wide.
    cells: cython.longlong = selection.size * cython.cast(cython.longlong, selection.stop)
    room: cython.size_t = min(cells, GATHERED_CELLS) + selection.stop + BLOCK
    if search.gathered.size() < room:
        search.gathered.resize(room)
        search.tallies.resize(room)
        search.marks.resize(room)
        search.ends.resize(GATHERED_ROWS + 1)
    selection.gathered, selection.length, selection.has_bitsets = -1, 0, False
    return 0


def count_columns(
    search: cython.pointer[Search], selection: cython.pointer[Selection]
) -> cython.int:
    """The first pass. Lists the frequent columns in `search.frequent`, and returns their number."""
    make_room(search, selection)
    counts: cython.p_longlong = search.counts.data()
    frequent: cython.p_int = search.frequent.data()
    cells: cython.p_int = search.gathered.data()
    ends: cython.p_int = search.ends.data()
    too_few: cython.longlong = search.min_count - 1
    notes: cython.bint = False
    found: cython.Py_ssize_t = 0
    first: cython.int = 0
    row: cython.int
    while first < selection.size:
        rows: cython.int = gather(search, selection, first)
        if rows == selection.size <= 64 and not search.is_weighted:
            selection.has_bitsets, selection.length = True, ends[rows]
            search.work += 4 * selection.length
            return set_bits(search, ends, 0, rows, True)
        if not first:  # with more cells than columns, looking through those afterwards costs less
            notes = ends[rows] * cython.cast(cython.double, selection.size) / rows < selection.stop
            # In a wide root many supports tie, and the order of the notes keeps like ones together.
            notes |= selection.size < selection.position == selection.width
        if search.is_weighted:
            for row in range(rows):
                weight: Word = selection.weights[selection.rows[first + row]]
                found = count(search, cells + ends[row], cells + ends[row + 1], weight, True, found)
        elif notes:
            found = count(search, cells, cells + ends[rows], 1, True, found)
        else:
            count(search, cells, cells + ends[rows], 1, False, 0)
        selection.length += ends[rows]
        first += rows
    search.work += 4 * selection.length
    column: cython.int
    if not notes:
        found = 0
        for column in range(selection.stop):
            frequent[found] = column
            found += counts[column] > too_few
    return found


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def count(
    search: cython.pointer[Search],
    cell: cython.p_int,
    end: cython.p_int,
    weight: Word,
    notes: cython.bint,
    found: cython.Py_ssize_t,
) -> cython.Py_ssize_t:
    """With `notes`, each column is put among the `found` frequent ones as it becomes one."""
    counts: cython.p_longlong = search.counts.data()
    frequent: cython.p_int = search.frequent.data()
    too_few: cython.longlong = search.min_count - 1
    while cell < end:
        column: cython.int = cell[0]
        before: cython.longlong = counts[column]
        counts[column] = before + weight
        if notes:
            frequent[found] = column
            found += cython.cast(Word, too_few - before) < weight
        cell += 1
    return found


def clear_counts(
    search: cython.pointer[Search], selection: cython.pointer[Selection]
) -> cython.void:
    counts: cython.p_longlong = search.counts.data()
    if selection.stop // COUNTS_PER_CELL <= selection.length:
        memset(counts, 0, selection.stop * cython.sizeof(cython.longlong))
        return
    cells: cython.p_int = search.gathered.data()
    first: cython.int = 0
    at: cython.Py_ssize_t
    while first < selection.size:
        rows: cython.int = gather(search, selection, first)
        for at in range(search.ends[rows]):
            counts[cells[at]] = 0
        first += rows


def fill_bitsets(
    search: cython.pointer[Search],
    selection: cython.pointer[Selection],
    child: cython.pointer[Node],
) -> cython.int:
    """Give each of the child's columns a bitset over all of the selected rows."""
    words: cython.Py_ssize_t = (selection.size + 63) // 64
    child.rows = selection.size
    child.bits.assign(child.width * words, 0)
    bits: cython.pointer[Word] = child.bits.data()
    held: cython.p_longlong = search.counts.data()
    index: cython.int
    for index in range(child.width):
        bits[index] = held[child.columns[index].place] if selection.has_bitsets else 0
        held[child.columns[index].place] = 0
    first: cython.int = 0
    while first < selection.size and child.width and not selection.has_bitsets:
        row: cython.int = first
        stop: cython.int = first + gather(search, selection, first)
        while row < stop:
            last: cython.int = min(stop, (row | 63) + 1)
            set_bits(search, search.ends.data() + (row - first), row & 63, last - row, False)
            for index in range(child.width):
                bits[index * words + (row >> 6)] |= held[child.columns[index].place]
                held[child.columns[index].place] = 0
            row = last
        first = stop
    for index in range(child.width):
        child.columns[index].place = index
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def set_bits(
    search: cython.pointer[Search],
    ends: cython.p_int,
    first_bit: cython.int,
    rows: cython.int,
    notes: cython.bint,
) -> cython.Py_ssize_t:
    """Each of these gathered rows sets its bit in the counts of its columns. See `count`."""
    frequent: cython.p_int = search.frequent.data()
    too_few: cython.longlong = search.min_count - 1
    found: cython.Py_ssize_t = 0
    held: cython.p_longlong = search.counts.data()
    cells: cython.p_int = search.gathered.data()
    marks: cython.p_uchar = search.marks.data()  # a row's bit at its first cell, and elsewhere 0
    row: cython.int
    for row in range(rows):
        marks[ends[row]] = first_bit + row
    bit: cython.uint = 0
    at: cython.Py_ssize_t
    for at in range(ends[0], ends[rows]):
        bit = max(bit, marks[at])
        column: cython.int = cells[at]
        before: Word = held[column]
        held[column] = before | cython.cast(Word, 1) << bit
        if notes:
            frequent[found] = column
            found += popcount(before) == too_few
    memset(marks + ends[0], 0, ends[rows] - ends[0] + 1)
    return found
