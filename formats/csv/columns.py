# cython: language_level=3
"""Collects batches of CSV rows as columns of codes, with one object for each distinct cell."""

from typing import Any

import cython
from cython.cimports.libc.string import memchr, memcmp
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.formats.csv.scan import Rows
from cython.cimports.orepipe.formats.json.scan import Text
from cython.cimports.orepipe.miners.core.arrays import int_array, long_array
from cython.cimports.orepipe.miners.core.hashing import Vocabulary

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.tables.cells import NO, YES
from orepipe.miners.tables.table import Column

ROWS_IN_CACHE = cython.declare(cython.Py_ssize_t, 32)


@cython.cclass
class ColumnBuilder:
    """Keeps the columns that `names` has by their places. A row has `fewest` to `most` cells.

    Of the columns at the places `marked`, it keeps only which are set in each row. It `is_stuck`
    once one of them holds something other than a plain mark.
    """

    names: dict[int, str]
    places: vector[cython.Py_ssize_t]
    fewest: cython.Py_ssize_t
    most: cython.Py_ssize_t
    values: list[Any]
    codes: vector[vector[cython.int]]
    size: cython.longlong
    lines: vector[cython.longlong]  # only the first, as long as the others follow it one by one
    marked: vector[cython.Py_ssize_t]
    spellings: Vocabulary
    ways_to_say_yes: cython.int
    marks: vector[cython.int]
    mark_ends: vector[cython.longlong]
    present = cython.declare(cython.longlong, visibility="readonly")
    is_stuck = cython.declare(cython.bint, visibility="readonly")

    def __init__(self, names: dict[int, str], marked: list[int], fewest: int, most: int) -> None:
        self.names, self.marked, self.fewest, self.most = names, marked, fewest, most
        self.values = [Vocabulary() for _ in names]
        self.places = list(names)
        self.codes.resize(len(names))
        self.mark_ends.push_back(0)
        self.spellings = Vocabulary()
        for words in (YES, NO):
            self.ways_to_say_yes = len(self.spellings)
            for word in (*words, *map(str.upper, words), *map(str.title, words)):
                self.spellings.add(word)

    def __len__(self) -> int:
        return self.size

    def add(self, rows: Rows, first: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> int:
        """Returns the first row that has the wrong length or that it is stuck at, or `stop`."""
        end: cython.Py_ssize_t = first
        row: cython.Py_ssize_t
        place: cython.Py_ssize_t
        kept: cython.size_t
        block: cython.Py_ssize_t
        last: cython.Py_ssize_t
        values: Vocabulary
        cell = cython.declare(Text)
        above: Text = Text(b"", 0)
        code: cython.int
        while end < stop and rows.starts[end + 1] - rows.starts[end] >= self.fewest:
            if rows.filled_width(end) > self.most:
                break
            if self.marked.size() and not self.add_marks(rows, end):
                break
            self.add_line(rows.lines[end])
            end += 1
        self.present += rows.starts[end] - rows.starts[first]
        # A few rows at a time, so that their cells stay in the cache from one column to the next.
        for block in range(first, end, ROWS_IN_CACHE):
            last = min(block + ROWS_IN_CACHE, end)
            for kept in range(self.places.size()):
                values, place = self.values[kept], self.places[kept]
                above.size, code = 0, -1
                for row in range(block, last):
                    cell = rows.cell(row, place)
                    # The first column is often an id that many rows repeat.
                    if (
                        kept
                        or cell.size != above.size
                        or memcmp(cell.start, above.start, cell.size)
                    ):
                        above, code = (
                            cell,
                            values.intern(cell.start, cell.size) if cell.size else -1,
                        )
                    self.codes[kept].push_back(code)
        return end

    @cython.cfunc
    @cython.exceptval(-1)
    def add_line(self, line: cython.longlong) -> cython.int:
        if self.lines.size() != 1 or line != self.lines[0] + self.size:
            while cython.cast(cython.longlong, self.lines.size()) < self.size:
                self.lines.push_back(self.lines.back() + 1)
            self.lines.push_back(line)
        self.size += 1
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def add_marks(self, rows: Rows, row: cython.Py_ssize_t) -> cython.int:
        cells: cython.pointer[Text] = rows.cells.data() + rows.starts[row]
        width: cython.Py_ssize_t = rows.starts[row + 1] - rows.starts[row]
        item: cython.size_t
        for item in range(self.marked.size()):
            if self.marked[item] >= width:
                break
            cell: Text = cells[self.marked[item]]
            if cell.size > 1 or (cell.size and cell.start[0] != b"0"):
                spelling: cython.int = self.spellings.find(cell.start, cell.size)
                if spelling < 0:
                    self.marks.resize(self.mark_ends.back())
                    self.is_stuck = True
                    return False
                if spelling < self.ways_to_say_yes:
                    self.marks.push_back(item)
        self.mark_ends.push_back(self.marks.size())
        return True

    def take(self) -> tuple[list[Column], Any, Ragged]:
        """The columns, each row's line, and its marks. The builder forgets them."""
        columns = []
        for kept, name in enumerate(self.names.values()):
            columns.append(Column(name, self.values[kept].names(), int_array(self.codes[kept])))
            self.values[kept] = Vocabulary()
            self.codes[kept].clear()
            self.codes[kept].shrink_to_fit()
        lines = long_array(self.lines)
        if len(lines) == 1:
            lines = range(lines[0], lines[0] + self.size)
        marks = Ragged(int_array(self.marks), long_array(self.mark_ends))
        self.lines.clear()
        self.marks.clear()
        self.mark_ends.resize(1)
        self.size = self.present = 0
        return columns, lines, marks


def unusual_rows(
    rows: Rows, first: int, words: set[str], key: cython.Py_ssize_t, stub: cython.Py_ssize_t
) -> list[int]:
    """A quick sieve for the rows that may not be data, from `first` on.

    Their cell at `key` is empty, or they end within `stub` cells and do not start with a digit
    alone, or the first or last word of their first filled cell is among the `words`.
    """
    known: Vocabulary = Vocabulary()
    for word in words:
        known.add(word)
    found = cython.declare(vector[cython.longlong])
    row: cython.Py_ssize_t
    cell: cython.pointer[Text]
    for row in range(first, len(rows)):
        cell = rows.cells.data() + rows.starts[row]
        while not cell.size:
            cell += 1
        end: cython.Py_ssize_t = cell.size - (cell.start[cell.size - 1] == b":")
        space = cython.cast(cython.p_const_char, memchr(cell.start, 32, end))
        last: cython.Py_ssize_t = end if space else 0
        while last and cell.start[last - 1] != b" ":
            last -= 1
        is_number: cython.bint = not space and b"0" <= cell.start[0] <= b"9"
        if (
            (key >= 0 and not rows.cell(row, key).size)
            or (not is_number and rows.filled_width(row) <= stub)
            or (not is_number and known.find(cell.start + last, end - last) >= 0)
            or (space and known.find(cell.start, space - cell.start) >= 0)
        ):
            found.push_back(row)
    return found
