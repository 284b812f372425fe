# cython: language_level=3
"""Reads FIMI, rows of marks and plain JSONL into a `SetBuilder`.

`data` is a `Chunk`'s: valid UTF-8 whose last byte is a line feed.
"""

from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.formats.json.scan import (
    Text,
    is_text,
    read_key,
    read_text,
    read_whole,
    skip_space,
    skip_value,
)
from cython.cimports.orepipe.formats.sets.builder import SetBuilder, text_of
from cython.cimports.orepipe.miners.core.hashing import MIXER

MAX_PLAIN_ITEMS = 1 << 14

Item: Any = cython.struct(name=Text, weight=cython.longlong)
ShortName: Any = cython.struct(spelling=cython.ulonglong, item=cython.int)
RECENT_BITS = cython.declare(cython.int, 14)


def scan_fimi(builder: SetBuilder, data: bytes) -> None:
    """Each line is a row, whose items stand between spaces, tabs or commas."""
    at: cython.p_const_char = data
    end: cython.p_const_char = at + len(data)
    start: cython.p_const_char
    recent = cython.declare(vector[ShortName])  # in front of the builder's table, which is slower
    recent.resize(1 << RECENT_BITS)
    with cython.nogil:
        while at < end:
            start = at
            spelling: cython.ulonglong = 0
            while cython.cast(cython.uchar, at[0]) > 32 and at[0] != b",":
                spelling = spelling << 8 | cython.cast(cython.uchar, at[0])
                at += 1
            if at - start > 8:
                builder.add_name(start, at - start, 1)
            elif at > start:
                name: cython.pointer[ShortName] = recent.data()
                name += spelling * MIXER >> (64 - RECENT_BITS)
                if name.spelling != spelling:
                    name.spelling, name.item = spelling, builder.names.intern(start, at - start)
                builder.add_item(name.item, 1)
            if at[0] == b"\n":
                builder.end_row(Text(cython.NULL, 0))
            at += 1


def scan_marks(builder: SetBuilder, ids: list[str], columns: list[int], marks: bytes) -> None:
    """One row for each id. `marks` holds the rows end to end, with a dot for what a row lacks."""
    items: vector[cython.int] = columns
    at: cython.p_const_char = marks
    item: cython.int
    if len(marks) != len(ids) * len(columns):
        raise ValueError("there must be one mark for each row and column")
    for id in ids:
        for item in items:
            if at[0] != b".":
                builder.add_item(item, 1)
            at += 1
        builder.end_row(text_of(id))


@cython.final
@cython.cclass
class JsonlScanner:
    """A line reaches the builder only once all of it has proved plain."""

    builder: SetBuilder
    id_key: bytes
    items_key: bytes
    needs_id: cython.bint
    keeps_zeros: cython.bint
    id: Text
    items: vector[Item]
    item_count: cython.size_t

    def __init__(
        self,
        builder: SetBuilder,
        id_key: bytes,
        items_key: bytes,
        needs_id: bool,
        keeps_zeros: bool,
    ):
        self.builder, self.keeps_zeros = builder, keeps_zeros
        self.id_key, self.items_key, self.needs_id = id_key, items_key, needs_id
        self.items.resize(MAX_PLAIN_ITEMS)

    def scan(
        self, data: bytes, position: cython.Py_ssize_t, line: cython.Py_ssize_t
    ) -> tuple[int, int]:
        """Read on to the first line that is not plain. Returns its position and its number."""
        start: cython.p_const_char = data
        end: cython.p_const_char = start + len(data)
        at: cython.p_const_char = start + position
        line_end: cython.p_const_char
        id_key: Text = Text(self.id_key, len(self.id_key))
        items_key: Text = Text(self.items_key, len(self.items_key))
        with cython.nogil:
            while at < end:
                line_end = self.read_line(at, id_key, items_key)
                if not line_end:
                    break
                self.add_row()
                at = line_end + 1
                line += 1
        return at - start, line

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add_row(self) -> cython.int:
        item: cython.pointer[Item]
        place: cython.size_t
        for place in range(self.item_count):
            item = cython.address(self.items[place])
            self.builder.add_name(item.name.start, item.name.size, item.weight)
        return self.builder.end_row(self.id)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read_line(
        self, at: cython.p_const_char, id_key: Text, items_key: Text
    ) -> cython.p_const_char:
        self.id.start = cython.NULL
        at = skip_space(at)
        at = self.read_record(at, id_key, items_key) if at[0] == b"{" else self.read_items(at)
        if not at or (self.needs_id and not self.id.start):
            return cython.NULL
        at = skip_space(at)
        return at if at[0] == b"\n" else cython.NULL

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read_record(
        self, at: cython.p_const_char, id_key: Text, items_key: Text
    ) -> cython.p_const_char:
        key = cython.declare(Text)
        has_items: cython.bint = False
        while True:
            at = read_key(skip_space(at + 1), cython.address(key))
            if not at:
                return cython.NULL
            if is_text(cython.address(key), items_key.start, items_key.size):
                at, has_items = self.read_items(at), True
            elif self.builder.keeps_ids and is_text(cython.address(key), id_key.start, id_key.size):
                at = read_text(at, cython.address(self.id))
            else:
                at = skip_value(at, 0)
            if not at:
                return cython.NULL
            at = skip_space(at)
            if at[0] != b",":
                return at + 1 if at[0] == b"}" and has_items else cython.NULL

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read_items(self, at: cython.p_const_char) -> cython.p_const_char:
        """A list of names, or an object of names with whole weights."""
        item = cython.declare(Item)
        item.weight = 1
        is_weighted: cython.bint = at[0] == b"{"
        closer: cython.char = b"}" if is_weighted else b"]"
        if not is_weighted and at[0] != b"[":
            return cython.NULL
        self.item_count = 0
        at = skip_space(at + 1)
        if at[0] == closer:
            return at + 1
        while True:
            if is_weighted:
                at = read_weighted(at, cython.address(item))
            else:
                at = read_text(at, cython.address(item.name))
            if not at or self.item_count == self.items.size():
                return cython.NULL
            self.items[self.item_count] = item
            self.item_count += item.weight != 0 or self.keeps_zeros
            at = after_space(at)
            if at[0] != b",":
                return at + 1 if at[0] == closer else cython.NULL
            at = after_space(at + 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def after_space(at: cython.p_const_char) -> cython.p_const_char:
    """Spares the call into another module where there is no space, which is nearly always."""
    return at if at[0] > 32 else skip_space(at)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_weighted(at: cython.p_const_char, item: cython.pointer[Item]) -> cython.p_const_char:
    at = read_key(at, cython.address(item.name))
    if not at or at[0] == b"-":
        return cython.NULL
    return read_whole(at, cython.address(item.weight))
