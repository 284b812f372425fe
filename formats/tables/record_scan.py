# cython: language_level=3
"""Collects lines of JSON objects as columns, each with its distinct cells as they are written.

The keys of nested objects are joined as `flattened` joins them. A line that is not plain is left to
that function.
"""

from array import array
from collections.abc import Iterator
from typing import Any

import cython
from cython.cimports.libcpp.string import string
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.formats.json.scan import Text, read_key, skip_space, skip_value
from cython.cimports.orepipe.miners.core.arrays import ints, long_array
from cython.cimports.orepipe.miners.core.hashing import Vocabulary

from orepipe.miners.tables.records import LONGEST_NAME

Cell: Any = cython.struct(key=cython.int, text=Text)
Entry: Any = cython.struct(row=cython.int, code=cython.int)


@cython.final
@cython.cclass
class RecordScanner:
    """`cells` are those of the line that is being read. `whole` has the keys not to look into."""

    whole: Vocabulary
    keys: Vocabulary
    texts: list[Any]
    entries: vector[vector[Entry]]
    lines: vector[cython.longlong]
    cells: vector[Cell]
    path: string
    longest: cython.size_t
    present = cython.declare(cython.longlong, visibility="readonly")

    def __init__(self, whole: tuple[str, ...]) -> None:
        self.whole, self.keys, self.texts = Vocabulary(), Vocabulary(), []
        self.longest = LONGEST_NAME
        for key in whole:
            self.whole.add(key.encode(errors="replace").decode())

    def __len__(self) -> int:
        return self.lines.size()

    def scan(
        self, data: bytes, position: cython.Py_ssize_t, line: cython.Py_ssize_t
    ) -> tuple[int, int]:
        """Read on to the first line that is not plain. Returns its position and its number."""
        start: cython.p_const_char = data
        at: cython.p_const_char
        while position < len(data):
            self.cells.clear()
            self.path.clear()
            at = skip_space(start + position)
            at = self.read_object(at) if at[0] == b"{" else cython.NULL
            if not at or skip_space(at)[0] != b"\n":
                break
            self.add_row(line)
            position, line = skip_space(at) + 1 - start, line + 1
        return position, line

    def add(self, cells: dict[str, bytes], line: int) -> None:
        self.cells.clear()
        text: bytes
        for key, text in cells.items():
            self.cells.push_back(Cell(self.keys.add(key), Text(text, len(text))))
        self.add_row(line)

    def names(self) -> list[str]:
        return self.keys.names()

    def columns(self) -> Iterator[tuple[int, Any, Any]]:
        """The number of each key that a row has, its distinct cells, and each row's code."""
        for key, texts in enumerate(self.texts):
            if len(texts):
                yield key, texts, self.codes(key)

    def line_numbers(self) -> Any:
        return long_array(self.lines)

    @cython.cfunc
    def codes(self, key: cython.int) -> Any:
        codes = array("i", [-1]) * len(self)
        code: cython.p_int = ints(codes)
        entry: Entry
        for entry in self.entries[key]:
            code[entry.row] = entry.code
        return codes

    @cython.cfunc
    @cython.exceptval(-1)
    def add_row(self, line: cython.longlong) -> cython.int:
        texts: Vocabulary
        cell: Cell
        for cell in self.cells:
            while cell.key >= len(self.texts):
                self.texts.append(Vocabulary())
                self.entries.resize(len(self.texts))
            texts = self.texts[cell.key]
            code: cython.int = texts.intern(cell.text.start, cell.text.size)
            self.entries[cell.key].push_back(Entry(self.lines.size(), code))
        self.present += self.cells.size()
        self.lines.push_back(line)
        return 0

    @cython.cfunc
    @cython.exceptval(check=True)
    def read_object(self, at: cython.p_const_char) -> cython.p_const_char:
        key = cython.declare(Text)
        start: cython.p_const_char
        depth: cython.size_t = self.path.size()
        while True:
            start = read_key(skip_space(at + 1), cython.address(key))
            if not start or depth > self.longest:
                return cython.NULL
            self.path.resize(depth)
            self.path.append(key.start, key.size)
            if start[0] == b"{" and self.whole.find(self.path.data(), self.path.size()) < 0:
                self.path.push_back(46)
                at = self.read_object(start)
            elif start[0] == b"[" and skip_space(start + 1)[0] == b"{":
                return cython.NULL
            else:
                at = skip_value(start, 0)
                column: cython.int = self.keys.intern(self.path.data(), self.path.size())
                self.cells.push_back(Cell(column, Text(start, at - start if at else 0)))
            if not at:
                return cython.NULL
            at = skip_space(at)
            if at[0] != b",":
                return at + 1 if at[0] == b"}" else cython.NULL
