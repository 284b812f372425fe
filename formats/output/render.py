# cython: language_level=3
"""Writes a batch of results as text at once, so that none of them becomes a Python object."""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.cpython.bytearray import (
    PyByteArray_AS_STRING,
    PyByteArray_FromStringAndSize,
    PyByteArray_Resize,
)
from cython.cimports.libc.math import floor
from cython.cimports.libc.string import memchr, memcpy, memset, strcpy, strlen
from cython.cimports.libcpp.bit import bit_width
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.formats.output.render import to_chars, to_digits
from cython.cimports.orepipe.miners.core.arrays import doubles, ints, longs

from orepipe.formats.output import columns

BLOCK = cython.declare(cython.int, columns.BLOCK)
LONGEST_NUMBER = cython.declare(cython.int, 26)
USES_PER_SLOT = cython.declare(cython.int, 4)  # with fewer, `add_slots` does not repay its cost

# A constant has only `text`. A column has one of the three kinds of value, and `text` is its
# separator.
Part: Any = cython.struct(
    text=cython.p_const_char,
    text_size=cython.Py_ssize_t,
    ints=cython.p_int,
    longs=cython.p_longlong,
    doubles=cython.p_double,
    offsets=cython.p_longlong,
    names=cython.p_const_char,
    name_offsets=cython.p_longlong,
    slots=cython.p_const_char,
    longest_slot=cython.Py_ssize_t,
    missing=cython.p_const_char,
    is_column=cython.bint,
)


def render(rows: cython.Py_ssize_t, layout: Sequence[bytes | columns.Column]) -> bytearray:
    """Each row is the parts of `layout` in turn. Runs without the GIL.

    >>> from array import array
    >>> names = columns.NameTable.json(["a", "b"])
    >>> items = columns.Column(array("i", [0, 1, 1]), array("q", [0, 2, 3]), names)
    >>> bytes(render(2, [b"[", items, b"] ", columns.Column(array("d", [0.5, 2])), b";"]))
    b'["a","b"] 0.5;["b"] 2.0;'
    """
    parts = cython.declare(vector[Part])
    padded = []
    for entry in layout:
        text = entry if isinstance(entry, bytes) else entry.separator
        padded.append(text + bytes(BLOCK))
        part: Part = describe(entry, padded[len(padded) - 1], rows)
        if part.names:
            padded.append(add_slots(cython.address(part), entry))
        parts.push_back(part)

    room: cython.Py_ssize_t = BLOCK
    index: cython.size_t
    row: cython.Py_ssize_t
    with cython.nogil:
        for index in range(parts.size()):
            room += room_for(cython.address(parts[index]), rows)
    result = PyByteArray_FromStringAndSize(cython.NULL, room)
    start: cython.p_char = PyByteArray_AS_STRING(result)
    out: cython.p_char = start
    with cython.nogil:
        for row in range(rows):
            for index in range(parts.size()):
                out = put_part(out, cython.address(parts[index]), row)
    PyByteArray_Resize(result, out - start)
    return result


@cython.cfunc
def describe(entry: bytes | columns.Column, padded_text: bytes, rows: cython.Py_ssize_t) -> Part:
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
    elif view.format == "d":
        missing: bytes = entry.missing
        part.doubles, part.missing = doubles(view), missing
    elif view.itemsize == 8:
        part.longs = longs(view)
    else:
        part.ints = ints(view)
    return part


@cython.cfunc
def add_slots(part: cython.pointer[Part], column: Any) -> bytes:
    """If all names are short, give each 16 bytes: it, the separator, and last their length.

    Returns the memory, which the caller must keep.
    """
    names: cython.Py_ssize_t = len(column.names.offsets) - 1
    if names * USES_PER_SLOT > len(column.values):
        return b""
    slots: bytes = bytes(16 * names + 32)
    slot: cython.p_char = slots
    name: cython.p_longlong = part.name_offsets
    _: cython.Py_ssize_t
    for _ in range(names):
        size: cython.Py_ssize_t = name[1] - name[0] + part.text_size
        if size > 15:
            return b""
        put_text(put_text(slot, part.names + name[0], name[1] - name[0]), part.text, part.text_size)
        slot[15], part.longest_slot = size, max(part.longest_slot, size)
        slot, name = slot + 16, name + 1
    part.slots = slots
    return slots


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def room_for(part: cython.pointer[Part], rows: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """A close bound matters: a buffer that shrinks by half is not reused by the allocator."""
    if not part.is_column:
        return rows * part.text_size
    first: cython.Py_ssize_t = part.offsets[0] if part.offsets else 0
    last: cython.Py_ssize_t = part.offsets[rows] if part.offsets else rows
    if part.slots:
        return (last - first) * part.longest_slot
    room: cython.Py_ssize_t = (last - first) * part.text_size
    at: cython.Py_ssize_t
    if part.longs:
        bits: cython.ulonglong = 0
        for at in range(first, last):
            bits |= part.longs[at]
        return room + (last - first) * (bit_width(bits) // 3 + 1)
    if not part.names:
        return room + (last - first) * LONGEST_NUMBER
    for at in range(first, last):
        room += part.name_offsets[part.ints[at] + 1] - part.name_offsets[part.ints[at]]
    return room


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_part(
    out: cython.p_char, described: cython.pointer[Part], row: cython.Py_ssize_t
) -> cython.p_char:
    if not described.is_column:
        return put_text(out, described.text, described.text_size)
    # A local copy stays in registers: a write through `out` could alias the original.
    part: Part = described[0]
    first: cython.Py_ssize_t = part.offsets[row] if part.offsets else row
    last: cython.Py_ssize_t = part.offsets[row + 1] if part.offsets else row + 1
    at: cython.Py_ssize_t
    name: cython.p_longlong
    if part.slots:
        for at in range(first, last):
            slot: cython.p_const_char = part.slots + 16 * cython.cast(cython.size_t, part.ints[at])
            memcpy(out, slot, 16)
            out += slot[15]
    elif part.names:
        for at in range(first, last):
            name = part.name_offsets + part.ints[at]
            out = put_text(out, part.names + name[0], name[1] - name[0])
            out = put_text(out, part.text, part.text_size)
    else:
        for at in range(first, last):
            if part.doubles:
                out = put_double(out, part.doubles[at], part.missing)
            else:
                out = put_integer(out, part.ints[at] if part.ints else part.longs[at])
            out = put_text(out, part.text, part.text_size)
    return out - part.text_size if last > first else out


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_text(
    out: cython.p_char, text: cython.p_const_char, size: cython.Py_ssize_t
) -> cython.p_char:
    if size <= 16:
        memcpy(out, text, 16)
    else:
        memcpy(out, text, size)
    return out + size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_integer(out: cython.p_char, value: cython.longlong) -> cython.p_char:
    if 0 <= value <= 9:
        out[0] = ord("0") + value
        return out + 1
    return to_digits(out, out + LONGEST_NUMBER, value).ptr


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def put_double(
    out: cython.p_char, value: cython.double, missing: cython.p_const_char
) -> cython.p_char:
    if value != value:
        return strcpy(out, missing) + strlen(missing)
    end: cython.p_char = to_chars(out, out + LONGEST_NUMBER, value).ptr
    if value != floor(value) or memchr(out, ord("e"), end - out):
        return end
    memcpy(end, b".0", 2)
    return end + 2
