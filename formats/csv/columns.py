# cython: language_level=3
"""Collects batches of CSV rows as columns of codes, with one object for each distinct cell."""

from typing import Any

import cython
from cython.cimports.libc.string import memchr
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.formats.csv.scan import Rows
from cython.cimports.orepipe.formats.json.scan import Text
from cython.cimports.orepipe.miners.core.arrays import int_array, long_array
from cython.cimports.orepipe.miners.core.hashing import Vocabulary

from orepipe.miners.tables.table import Column

ROWS_IN_CACHE = cython.declare(cython.Py_ssize_t, 32)
# A wide file is mostly 0 and 1, so their codes are kept at hand.
MARKS = cython.declare(cython.int, 2)


@cython.cclass
class ColumnBuilder:
    """Keeps the columns that `names` has by their places. A row has `fewest` to `most` cells."""

    names: dict[int, str]
    places: vector[cython.Py_ssize_t]
    fewest: cython.Py_ssize_t
    most: cython.Py_ssize_t
    values: list[Any]
    codes: vector[vector[cython.int]]
    marks: vector[cython.int]
    lines: vector[cython.longlong]
    present = cython.declare(cython.longlong, visibility="readonly")

    def __init__(self, names: dict[int, str], fewest: int, most: int) -> None:
        self.names, self.fewest, self.most = names, fewest, most
        self.values = [Vocabulary() for _ in names]
        self.places = list(names)
        self.codes.resize(len(names))
        self.marks.assign(MARKS * len(names), -1)

    def __len__(self) -> int:
        return self.lines.size()

    def add(self, rows: Rows, first: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> int:
        """Returns the first row of the wrong length, or else `stop`."""
        end: cython.Py_ssize_t = first
        row: cython.Py_ssize_t
        place: cython.Py_ssize_t
        kept: cython.size_t
        block: cython.Py_ssize_t
        last: cython.Py_ssize_t
        values: Vocabulary
        cell = cython.declare(Text)
        while end < stop and rows.starts[end + 1] - rows.starts[end] >= self.fewest:
            if rows.filled_width(end) > self.most:
                break
            self.lines.push_back(rows.lines[end])
            end += 1
        self.present += rows.starts[end] - rows.starts[first]
        held: cython.Py_ssize_t = self.lines.size() - (end - first)
        for kept in range(self.places.size()):
            self.codes[kept].resize(self.lines.size())
        # A few rows at a time, so that their cells stay in the cache from one column to the next.
        for block in range(first, end, ROWS_IN_CACHE):
            last = min(block + ROWS_IN_CACHE, end)
            for kept in range(self.places.size()):
                values, place = self.values[kept], self.places[kept]
                code: cython.p_int = self.codes[kept].data() + (held + block - first)
                of_digit: cython.p_int = self.marks.data() + MARKS * kept
                for row in range(block, last):
                    at: cython.Py_ssize_t = rows.starts[row] + place
                    cell = rows.cells[at] if at < rows.starts[row + 1] else Text(cython.NULL, 0)
                    if not cell.size:
                        code[row - block] = -1
                    elif cell.size > 1 or not 48 <= cell.start[0] < 48 + MARKS:
                        code[row - block] = values.intern(cell.start, cell.size)
                    else:
                        if of_digit[cell.start[0] - 48] < 0:
                            of_digit[cell.start[0] - 48] = values.intern(cell.start, 1)
                        code[row - block] = of_digit[cell.start[0] - 48]
        return end

    def take(self) -> tuple[list[Column], Any]:
        """The columns and each row's line. The builder forgets them."""
        columns = []
        for kept, name in enumerate(self.names.values()):
            columns.append(Column(name, self.values[kept].names(), int_array(self.codes[kept])))
            self.values[kept] = Vocabulary()
            self.codes[kept].clear()
        lines = long_array(self.lines)
        self.lines.clear()
        self.marks.assign(self.marks.size(), -1)
        self.present = 0
        return columns, lines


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
