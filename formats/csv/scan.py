# cython: language_level=3
"""Splits CSV (RFC 4180) into cells without the GIL, and without a Python object for any of them.

Row `r` is `cells[starts[r]:starts[r + 1]]`. A cell points into `data`, or if it was quoted into
`text`. The data ends in a line feed.
"""

from typing import Any

import cython
from cython.cimports.cpython.bytearray import PyByteArray_FromStringAndSize
from cython.cimports.orepipe.formats.json.scan import Text


class Rows:
    """The rows from `position` on, up to the first whose quotes are wrong.

    That one starts at `end`, on `next_line`; `in_quotes` says that more data could complete it.
    Cells are stripped of spaces, and a row of empty cells is left out.

    >>> rows = Rows(b'a, "b,c"\\n,\\nd\\n', 0, b",", 1)
    >>> [(rows.line(row), rows.row(row)) for row in range(len(rows))]
    [(1, ['a', 'b,c']), (3, ['d'])]
    """

    end: int
    next_line: int
    in_quotes: bool

    def __init__(
        self: Any, data: bytes, position: cython.Py_ssize_t, separator: bytes, line: int
    ) -> None:
        self.data, self.separator, self.next_line = data, separator[0], line
        self.text = PyByteArray_FromStringAndSize(cython.NULL, len(data) - position)
        self.unquoted = self.text
        self.starts.push_back(0)
        self.cells.reserve(min(len(data) - position, 1 << 21) // 2 + 1)
        start: cython.p_const_char = data
        end: cython.p_const_char = start + len(data)
        at: cython.p_const_char = start + position
        after: cython.p_const_char
        with cython.nogil:
            while at < end:
                after = self.read_row(at, end)
                if not after:
                    break
                at = after
        self.end = at - start

    def __len__(self: Any) -> int:
        return self.lines.size()

    def line(self: Any, row: int) -> int:
        return self.lines.at(row)

    def row(self: Any, row: int) -> list[str]:
        return [
            self.cells[cell].start[: self.cells[cell].size].decode()
            for cell in range(self.starts.at(row), self.starts.at(row + 1))
        ]

    def read_row(self: Any, at: cython.p_const_char, end: cython.p_const_char) -> Any:
        cell = cython.declare(Text)
        separator: cython.char = self.separator
        filled: cython.Py_ssize_t = 0
        lines: cython.Py_ssize_t = 1
        while True:
            while at[0] == b" ":
                at += 1
            if at[0] == b'"':
                at = self.read_quoted(at + 1, end, cython.address(cell))
                if not at:
                    return cython.NULL
                lines += line_feeds(cell)
            else:
                cell.start = at
                while at[0] != separator and at[0] != b"\n":
                    at += 1
                cell.size = at - cell.start
            strip(cython.address(cell))
            self.cells.push_back(cell)
            filled += cell.size
            ends_row: cython.bint = at[0] == b"\n"
            at += 1
            if ends_row:
                break
        if filled:
            self.starts.push_back(self.cells.size())
            self.lines.push_back(self.next_line)
        else:
            self.cells.resize(self.starts.back())
        self.next_line += lines
        return at

    def read_quoted(self: Any, at: cython.p_const_char, end: cython.p_const_char, cell: Any) -> Any:
        """Returns the position of the separator or line feed that must follow the cell."""
        out: cython.p_char = self.unquoted
        while at < end and (at[0] != b'"' or at[1] == b'"'):
            out[0] = at[0]
            out += 1
            at += 2 if at[0] == b'"' else 1
        if at == end:
            self.in_quotes = True
            return cython.NULL
        cell.start, cell.size = self.unquoted, out - self.unquoted
        self.unquoted = out
        at += 1
        while at[0] != self.separator and at[0] in b" \t":
            at += 1
        return at if at[0] == self.separator or at[0] == b"\n" else cython.NULL

    def cell(self: Any, row: cython.Py_ssize_t, column: cython.Py_ssize_t) -> Any:
        """A cell past the row's end is empty."""
        if self.starts[row] + column < self.starts[row + 1]:
            return self.cells[self.starts[row] + column]
        return Text(b"", 0)

    def filled_width(self: Any, row: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """The number of cells up to the last that holds something."""
        end: cython.Py_ssize_t = self.starts[row + 1]
        while not self.cells[end - 1].size:
            end -= 1
        return end - self.starts[row]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def strip(cell: cython.pointer[Text]) -> cython.void:
    while cell.size and cell.start[cell.size - 1] in b" \t\n":
        cell.size -= 1
    while cell.size and cell.start[0] in b" \t\n":
        cell.start += 1
        cell.size -= 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def line_feeds(cell: Text) -> cython.Py_ssize_t:
    count: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    for at in range(cell.size):
        count += cell.start[at] == b"\n"
    return count
