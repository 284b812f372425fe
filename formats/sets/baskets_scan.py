# cython: language_level=3
"""Turns a batch of CSV rows, each a list of items, into sets without the GIL."""

import cython
from cython.cimports.libcpp.string import string
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.formats.csv.scan import Rows
from cython.cimports.orepipe.formats.json.scan import Text
from cython.cimports.orepipe.formats.sets.builder import SetBuilder


def add_baskets(builder: SetBuilder, rows: Rows, first: cython.size_t, ids: list[int]) -> None:
    """From row `first` on. The cells at the places `ids` name a set, and give no item."""
    is_id: vector[cython.char] = [each in ids for each in range(max(ids, default=-1) + 1)]
    id = cython.declare(string)
    cell = cython.declare(Text)
    row: cython.size_t
    place: cython.size_t
    width: cython.size_t
    with cython.nogil:
        for row in range(first, rows.lines.size()):
            id.clear()
            width = rows.starts[row + 1] - rows.starts[row]
            for place in range(width):
                cell = rows.cells[rows.starts[row] + place]
                if place < is_id.size() and is_id[place]:
                    if id.size():
                        id.push_back(32)
                    id.append(cell.start, cell.size)
                elif cell.size:
                    builder.add_name(cell.start, cell.size, 1)
            builder.end_row(Text(id.data(), id.size()) if id.size() else Text(cython.NULL, 0))
