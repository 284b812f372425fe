# cython: language_level=3
"""The parts of a line, made ready for `render`, and the room that they need."""

from typing import Any

import cython
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.libcpp.bit import bit_width
from cython.cimports.orepipe.formats.output.parts import LONGEST_NUMBER, Part
from cython.cimports.orepipe.miners.core.arrays import doubles, ints, longs
from cython.cimports.orepipe.miners.core.bits import ITEM_BITS

from orepipe.formats.output.columns import BLOCK


def describe(entry: Any, padded_text: bytes, rows: cython.Py_ssize_t) -> Part:
    part = cython.declare(Part)
    memset(cython.address(part), 0, cython.sizeof(Part))
    part.text, part.text_size = padded_text, len(padded_text) - BLOCK
    part.is_column = not isinstance(entry, bytes)
    if isinstance(entry, bytes):
        return part
    if (len(entry.values) if entry.offsets is None else len(entry.offsets) - 1) < rows:
        raise ValueError("a column has too few rows")
    if entry.offsets is not None:
        part.offsets = longs(entry.offsets)
    view = memoryview(entry.values)
    if entry.names is not None:
        names: bytes = entry.names.text
        part.names, part.name_offsets = names, longs(entry.names.offsets)
        part.ints = ints(view)
        part.spread_items = 0 if entry.cubes is None else entry.cubes.items
        known = entry.names.slots  # the first entry stays, since another thread may be reading it
        if entry.separator not in known:
            known.setdefault(entry.separator, make_slots(cython.address(part), entry.names))
        slots: bytes
        slots, part.longest_slot = known[entry.separator]
        if slots:
            part.slots = slots
    elif view.format == "d":
        missing: bytes = entry.missing
        part.doubles, part.missing = doubles(view), missing
    elif view.itemsize == 8:
        part.longs = longs(view)
    else:
        part.ints = ints(view)
    return part


@cython.cfunc
def make_slots(part: cython.pointer[Part], table: Any) -> tuple[bytes, int]:
    """If all names are short, give each 16 bytes: it, the separator, and last their length.

    Returns those, and the greatest length.
    """
    names: cython.Py_ssize_t = len(table.offsets) - 1
    slots: bytes = bytes(16 * names + BLOCK)
    slot: cython.p_char = slots
    name: cython.p_longlong = part.name_offsets
    _: cython.Py_ssize_t
    for _ in range(names):
        size: cython.Py_ssize_t = name[1] - name[0] + part.text_size
        if size > 15:
            return b"", 0
        memcpy(slot, part.names + name[0], name[1] - name[0])
        memcpy(slot + name[1] - name[0], part.text, part.text_size)
        slot[15], part.longest_slot = size, max(part.longest_slot, size)
        slot, name = slot + 16, name + 1
    return slots, part.longest_slot


def room_for(
    part: cython.pointer[Part], rows: cython.Py_ssize_t, lines: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """A close bound matters: a buffer that shrinks by half is not reused by the allocator."""
    if not part.is_column:
        return lines * part.text_size
    first: cython.Py_ssize_t = part.offsets[0] if part.offsets else 0
    last: cython.Py_ssize_t = part.offsets[rows] if part.offsets else rows
    values: cython.Py_ssize_t = part.spread_items or (last - first if part.offsets else lines)
    if part.slots:
        return values * part.longest_slot
    room: cython.Py_ssize_t = values * part.text_size
    at: cython.Py_ssize_t
    if part.longs:
        bits: cython.ulonglong = 0
        for at in range(first, last):
            bits |= part.longs[at]
        return room + values * (bit_width(bits) // 3 + 1)
    if not part.names:
        return room + values * LONGEST_NUMBER
    row: cython.Py_ssize_t
    for row in range(rows):
        size: cython.Py_ssize_t = 0  # twice the mean of its sets
        dimensions: cython.int = 0
        first = part.offsets[row] if part.offsets else row
        last = part.offsets[row + 1] if part.offsets else row + 1
        for at in range(first, last):
            name: cython.p_longlong = part.name_offsets + (part.ints[at] & ITEM_BITS)
            size += (name[1] - name[0]) << (part.ints[at] >= 0)
            dimensions += part.ints[at] < 0
        room += size << dimensions >> 1
    return room
