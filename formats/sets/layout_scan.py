# cython: language_level=3
"""Turns batches of CSV rows into sets without the GIL, in each of the four layouts.

`add(builder, rows, first)` reads from row `first` on, and returns the first row that it refuses, or
the number of rows. Nothing of a refused row reaches the builder.
"""

from collections.abc import Iterable
from typing import Any

import cython
from cython.cimports.libcpp.string import string
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.formats.csv.scan import Rows
from cython.cimports.orepipe.formats.json.scan import Text
from cython.cimports.orepipe.formats.sets.builder import SetBuilder
from cython.cimports.orepipe.miners.core.hashing import Vocabulary

# `fewest` and `most` bound a row's cells. `id` is the column of ids, or -1.
Shape: Any = cython.struct(fewest=cython.Py_ssize_t, most=cython.Py_ssize_t, id=cython.Py_ssize_t)

YES = ("x", "1", "true", "yes", "1.0", "×", "✓", "✔")
NO = ("", "0", "false", "no", "0.0", ".", "-")


def add_baskets(builder: SetBuilder, rows: Rows, first: cython.size_t) -> None:
    row: cython.size_t
    cell: cython.Py_ssize_t
    with cython.nogil:
        for row in range(first, rows.lines.size()):
            for cell in range(rows.starts[row], rows.starts[row + 1]):
                if rows.cells[cell].size:
                    builder.add_name(rows.cells[cell].start, rows.cells[cell].size, 1)
            builder.end_row(Text(cython.NULL, 0))


@cython.cclass
class Table:
    """An item is `column=value`. An empty cell gives none."""

    prefixes: vector[string]
    shape: Shape

    def __init__(self, header: Iterable[str], shape: Shape) -> None:
        self.prefixes = [f"{name}=".encode() for name in header]
        self.shape = shape

    def add(self, builder: SetBuilder, rows: Rows, row: cython.size_t) -> int:
        name = cython.declare(string)
        cell = cython.declare(Text)
        column: cython.Py_ssize_t
        with cython.nogil:
            while row < rows.lines.size() and fits(rows, row, self.shape):
                for column in range(rows.filled_width(row)):
                    cell = rows.cell(row, column)
                    if cell.size and column != self.shape.id:
                        name.assign(self.prefixes[column])
                        name.append(cell.start, cell.size)
                        builder.add_name(name.data(), name.size(), 1)
                end_row(builder, rows, row, self.shape.id)
                row += 1
        return row


@cython.final
@cython.cclass
class Cross:
    """An item is a column that is marked."""

    attributes: list[str]
    shape: Shape
    spellings: vector[string]
    is_yes: vector[cython.int]
    marked: vector[cython.int]

    def __init__(self, header: list[str], shape: Shape) -> None:
        self.attributes = [name for column, name in enumerate(header) if column != shape.id]
        self.shape = shape
        words = sorted(YES + NO, key=len)
        self.spellings = [word.encode() for word in words]
        self.is_yes = [word in YES for word in words]

    def add(self, builder: SetBuilder, rows: Rows, row: cython.size_t) -> int:
        items: vector[cython.int] = builder.add_columns(self.attributes)
        attribute: cython.int
        with cython.nogil:
            while row < rows.lines.size() and self.read_marks(rows, row):
                for attribute in self.marked:
                    builder.add_item(items[attribute], 1)
                end_row(builder, rows, row, self.shape.id)
                row += 1
        return row

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def read_marks(self, rows: Rows, row: cython.Py_ssize_t) -> cython.int:
        """Fill `marked`. Returns whether the row is sound."""
        column: cython.Py_ssize_t
        spelling: cython.size_t
        self.marked.clear()
        if not fits(rows, row, self.shape):
            return False
        for column in range(rows.filled_width(row)):
            if column != self.shape.id:
                spelling = self.spelling_of(rows.cell(row, column))
                if spelling == self.spellings.size():
                    return False
                if self.is_yes[spelling]:
                    self.marked.push_back(column - (0 <= self.shape.id < column))
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def spelling_of(self, cell: Text) -> cython.size_t:
        """The cell's place in `spellings`, whatever its case, or else their number."""
        place: cython.size_t
        for place in range(self.spellings.size()):
            if is_spelt(cell, self.spellings[place].data(), self.spellings[place].size()):
                return place
        return self.spellings.size()


@cython.cclass
class Long:
    """A row is one item of one set. A set's rows may stand anywhere, so all wait for `finish`."""

    shape: Shape
    item_column: cython.Py_ssize_t
    ids: Vocabulary
    owners: vector[cython.int]
    items: vector[cython.int]

    def __init__(self, item_column: int, shape: Shape) -> None:
        self.item_column, self.shape = item_column, shape
        self.ids = Vocabulary()

    def add(self, builder: SetBuilder, rows: Rows, row: cython.size_t) -> int:
        id = cython.declare(Text)
        name = cython.declare(Text)
        owner: cython.int
        with cython.nogil:
            while row < rows.lines.size():
                id, name = rows.cell(row, self.shape.id), rows.cell(row, self.item_column)
                if not id.size or not fits(rows, row, self.shape):
                    break
                owner = self.ids.intern(id.start, id.size)
                if name.size:
                    self.owners.push_back(owner)
                    self.items.push_back(builder.names.intern(name.start, name.size))
                row += 1
        return row

    def finish(self, builder: SetBuilder) -> None:
        """Chain each set's rows in their order, and hand the sets over."""
        first = cython.declare(vector[cython.longlong])
        following = cython.declare(vector[cython.longlong])
        id = cython.declare(Text)
        owner: cython.size_t
        row: cython.longlong
        first.assign(len(self.ids), -1)
        following.resize(self.items.size())
        with cython.nogil:
            for row in range(cython.cast(cython.longlong, self.items.size()) - 1, -1, -1):
                following[row] = first[self.owners[row]]
                first[self.owners[row]] = row
            for owner in range(first.size()):
                row = first[owner]
                while row >= 0:
                    builder.add_item(self.items[row], 1)
                    row = following[row]
                id.start = self.ids.text.data() + self.ids.starts[owner]
                id.size = self.ids.starts[owner + 1] - self.ids.starts[owner]
                builder.end_row(id)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def fits(rows: Rows, row: cython.Py_ssize_t, shape: Shape) -> cython.bint:
    cells: cython.Py_ssize_t = rows.starts[row + 1] - rows.starts[row]
    return cells >= shape.fewest and rows.filled_width(row) <= shape.most


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def end_row(
    builder: SetBuilder, rows: Rows, row: cython.Py_ssize_t, id_column: cython.Py_ssize_t
) -> cython.int:
    id: Text = rows.cell(row, max(id_column, 0))
    return builder.end_row(id if id_column >= 0 and id.size else Text(cython.NULL, 0))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_spelt(cell: Text, word: cython.p_const_char, size: cython.Py_ssize_t) -> cython.bint:
    at: cython.Py_ssize_t
    if cell.size != size:
        return False
    for at in range(size):
        if cell.start[at] + (32 if b"A" <= cell.start[at] <= b"Z" else 0) != word[at]:
            return False
    return True
