"""What `render.render` writes: columns of flat arrays, and tables of ready-made names."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from typing import Any, NamedTuple

import orjson

from orepipe.miners.core.ragged import Cubes, Ragged

# Short text is copied in whole blocks, so what is read or written ends in this much padding.
BLOCK = 32


class NameTable(NamedTuple):
    """Names as they are to be written, quotes and escapes included."""

    text: bytes
    offsets: array[int]
    slots: dict[bytes, tuple[bytes, int]]  # what `render` has made of them, for each separator

    @classmethod
    def of(cls, names: Iterable[bytes]) -> NameTable:
        # One name at a time: each result of orjson holds on to a buffer of some kilobytes.
        text, offsets = bytearray(), array("q", [0])
        for name in names:
            text += name
            offsets.append(len(text))
        return cls(bytes(text) + bytes(BLOCK), offsets, {})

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
    cubes: Cubes | None = None  # if the lists are these, each of their sets gets a line

    @classmethod
    def lists(
        cls, rows: Ragged | Cubes, names: NameTable | None = None, separator: bytes = b","
    ) -> Column:
        cubes = rows if isinstance(rows, Cubes) else None
        return cls(rows.values, rows.offsets, names, separator, cubes=cubes)
