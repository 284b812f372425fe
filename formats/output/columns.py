"""What `render.render` writes: columns of flat arrays, and tables of ready-made names."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from typing import Any, NamedTuple

import orjson

from orepipe.miners.core.ragged import Ragged

# A short name is copied as one block of this size, so a table ends in that much padding.
BLOCK = 16


class NameTable(NamedTuple):
    """Names as they are to be written, quotes and escapes included."""

    text: bytes
    offsets: array[int]

    @classmethod
    def of(cls, names: Iterable[bytes]) -> NameTable:
        # One name at a time: each result of orjson holds on to a buffer of some kilobytes.
        text, offsets = bytearray(), array("q", [0])
        for name in names:
            text += name
            offsets.append(len(text))
        return cls(bytes(text) + bytes(BLOCK), offsets)

    @classmethod
    def json(cls, names: Iterable[str]) -> NameTable:
        return cls.of(map(orjson.dumps, names))


class Column(NamedTuple):
    """One value per row, or with `offsets` a list of them. With `names`, values are indexes.

    `values` is any flat buffer of 32-bit or 64-bit integers, or of doubles; indexes are 32-bit.
    """

    values: Any
    offsets: Any = None
    names: NameTable | None = None
    separator: bytes = b","
    missing: bytes = b"null"  # what is written for NaN

    @classmethod
    def lists(cls, rows: Ragged, names: NameTable | None = None, separator: bytes = b",") -> Column:
        return cls(rows.values, rows.offsets, names, separator)
