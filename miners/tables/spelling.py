# cython: language_level=3
"""Lays names end to end as Arrow's strings are. For short names, Arrow's own `take` is slower."""

from typing import Any

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.orepipe.miners.core.arrays import address, ints, longs

# A short name is copied as one block, so the names and the result end in this much padding.
BLOCK = 16


def spelt_out(items: Any, text: bytes, starts: Any, allocate: Any) -> tuple[Any, Any]:
    """The offsets and the bytes. Name `i` is `text[starts[i]:starts[i + 1]]`."""
    size: cython.Py_ssize_t = len(items)
    item: cython.p_int = ints(items)
    start: cython.p_longlong = longs(starts)
    names: cython.p_const_char = text
    offsets = allocate(size + 1, "q")
    offset: cython.p_longlong = longs(offsets)
    end: cython.longlong = 0
    at: cython.Py_ssize_t
    offset[0] = 0
    for at in range(size):
        end += start[item[at] + 1] - start[item[at]]
        offset[at + 1] = end
    data = allocate(end + BLOCK, "B")
    out: cython.p_char = cython.cast(cython.p_char, address(data, "B", 1))
    for at in range(size):
        if offset[at + 1] - offset[at] <= 16:
            memcpy(out + offset[at], names + start[item[at]], 16)
        else:
            memcpy(out + offset[at], names + start[item[at]], offset[at + 1] - offset[at])
    return offsets, data
