# cython: language_level=3
"""Writes a batch of results as text at once, so that none of them becomes a Python object."""

from collections.abc import Sequence

import cython
from cython.cimports.cpython.bytearray import (
    PyByteArray_AS_STRING,
    PyByteArray_FromStringAndSize,
    PyByteArray_Resize,
)
from cython.cimports.libc.math import floor
from cython.cimports.libc.string import memchr, memcpy, memmove, strcpy, strlen
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.formats.output.parts import LONGEST_NUMBER, Part, describe, room_for
from cython.cimports.orepipe.formats.output.render import Cube, to_chars, to_digits
from cython.cimports.orepipe.miners.core.bits import ITEM_BITS

from orepipe.formats.output import columns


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
    lines: cython.Py_ssize_t = rows
    for entry in layout:
        text = entry if isinstance(entry, bytes) else entry.separator
        padded.append(text + bytes(columns.BLOCK))
        parts.push_back(describe(entry, padded[len(padded) - 1], rows))
        if parts.back().spread_items:
            lines = len(entry.cubes)  # type: ignore[union-attr, arg-type]

    room: cython.Py_ssize_t = columns.BLOCK
    index: cython.size_t
    row: cython.Py_ssize_t
    with cython.nogil:
        for index in range(parts.size()):
            room += room_for(cython.address(parts[index]), rows, lines)
    result = PyByteArray_FromStringAndSize(cython.NULL, room)
    start: cython.p_char = PyByteArray_AS_STRING(result)
    out: cython.p_char = start
    cube = cython.declare(Cube)
    with cython.nogil:
        for row in range(rows):
            line: cython.p_char = out
            cube.dimensions = 0
            for index in range(parts.size()):
                if parts[index].spread_items:
                    out = put_base(out, parts.data() + index, row, cython.address(cube))
                else:
                    out = put_part(out, parts.data() + index, row)
            if cube.dimensions:
                out = put_other_sets(line, out, cython.address(cube))
    PyByteArray_Resize(result, out - start)
    return result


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
    if part.names:
        for at in range(first, last):
            out = put_name(out, cython.address(part), part.ints[at])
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
def put_base(
    out: cython.p_char,
    described: cython.pointer[Part],
    row: cython.Py_ssize_t,
    cube: cython.pointer[Cube],
) -> cython.p_char:
    """A cube's items that are not optional."""
    part: Part = described[0]
    dimensions: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    for at in range(part.offsets[row], part.offsets[row + 1]):
        item: cython.int = part.ints[at]
        cube.items[dimensions], cube.cuts[dimensions] = item & ITEM_BITS, out
        dimensions += item < 0
        end: cython.p_char = put_name(out, cython.address(part), item & ITEM_BITS)
        out += (end - out) & ~(item >> 31)  # a branch would be mispredicted
    cube.part, cube.dimensions, cube.end_of_list = described, dimensions, out - part.text_size
    return cube.end_of_list


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_other_sets(
    first: cython.p_char, out: cython.p_char, cube: cython.pointer[Cube]
) -> cython.p_char:
    """Each optional item doubles the lines: each is copied, with a new ending from there on."""
    sizes: cython.pointer[cython.Py_ssize_t] = cube.sizes
    sizes[0] = out - first
    part: Part = cube.part[0]
    dimension: cython.int
    line: cython.int
    for dimension in range(cube.dimensions):
        cut: cython.p_char = min(cube.cuts[dimension], cube.end_of_list)
        rest: cython.Py_ssize_t = first + sizes[0] - cut
        ending: cython.p_char = put_blocks(out, first, cut - first)
        put_text(ending, part.text, part.text_size)
        is_last: cython.Py_ssize_t = cut == cube.end_of_list
        out = put_name(
            ending + is_last * part.text_size, cython.address(part), cube.items[dimension]
        )
        out = put_blocks(out - is_last * part.text_size, cut, rest)
        ending_size: cython.Py_ssize_t = out - ending
        lines: cython.int = 1 << dimension
        sizes[lines] = sizes[0] - rest + ending_size
        source: cython.p_char = first + sizes[0]
        for line in range(1, lines):
            out = put_blocks(put_blocks(out, source, sizes[line] - rest), ending, ending_size)
            sizes[lines + line] = sizes[line] - rest + ending_size
            source += sizes[line]
    return out


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_blocks(out: cython.p_char, text: cython.p_char, size: cython.Py_ssize_t) -> cython.p_char:
    at: cython.Py_ssize_t = 0
    while True:
        memmove(out + at, text + at, 16)
        memmove(out + at + 16, text + at + 16, 16)
        at += 32
        if at >= size:
            return out + size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_name(out: cython.p_char, part: cython.pointer[Part], index: cython.size_t) -> cython.p_char:
    """With the separator."""
    if part.slots:
        memcpy(out, part.slots + 16 * index, 16)
        return out + part.slots[16 * index + 15]
    name: cython.p_longlong = part.name_offsets + index
    out = put_text(out, part.names + name[0], name[1] - name[0])
    return put_text(out, part.text, part.text_size)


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
