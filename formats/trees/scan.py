# cython: language_level=3, infer_types=True
"""Reads plain, valid tree records without the GIL. Any other line is left to `trees.parse_tree`."""

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.string import memcmp
from cython.cimports.orepipe.formats.json.scan import (
    Text,
    is_text,
    read_key,
    read_text,
    read_whole,
    skip_space,
    skip_value,
)
from cython.cimports.orepipe.formats.trees.builder import Mark, TreeBuilder

LABELS = cython.declare(cython.int, 1)
PARENTS = cython.declare(cython.int, 2)
MARKS = cython.declare(cython.int, 4)
PER_NODE = cython.declare(cython.int, 8)  # `texts` or `attrs`, of which only the length matters


@cython.final
@cython.cclass
class TreeScanner:
    builder: TreeBuilder
    id_name: bytes  # owns the text that `id_key` points into
    id_key: Text
    id: Text
    needs_id: cython.bint
    at: cython.p_const_char
    length: cython.longlong  # of the record's lists, or -1 before the first

    def __init__(self, builder: TreeBuilder, id_key: bytes) -> None:
        self.builder = builder
        self.id_name = id_key
        self.id_key = Text(id_key, len(id_key))
        self.needs_id = builder.keeps_ids and id_key != b"id"

    def scan(
        self, data: bytes, position: cython.Py_ssize_t, line: cython.longlong
    ) -> tuple[int, int]:
        """Read on to the first line that is not plain. Returns its position and its number."""
        start: cython.p_const_char = data
        end: cython.p_const_char = start + len(data)
        at: cython.p_const_char = start + position
        with cython.nogil:
            while at < end:
                self.at = at
                if not (self.read_record() and self.is_valid()):
                    self.builder.roll_back()
                    break
                self.builder.commit(line, self.id)
                at = self.at
                line += 1
        return at - start, line

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def read_record(self) -> cython.int:
        key = cython.declare(Text)
        seen: cython.int = 0
        self.id.start = cython.NULL
        self.length = -1
        more: cython.bint = self.take(b"{")
        while more:
            self.at = read_key(past_space(self.at), cython.address(key))
            if not self.at:
                return False
            kind: cython.int = kind_of(cython.address(key))
            if seen & kind & ~PER_NODE or not self.read_value(key, kind):
                return False
            seen |= kind
            more = self.take(b",")
        if self.needs_id and not self.id.start:
            return False
        return seen & LABELS and seen & PARENTS and self.take(b"}") and self.take(b"\n")

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def read_value(self, key: Text, kind: cython.int) -> cython.int:
        if kind == MARKS:
            return self.read_marks()
        if kind:
            return self.read_list(kind)
        if self.builder.keeps_ids and is_text(
            cython.address(key), self.id_key.start, self.id_key.size
        ):
            self.at = read_text(self.at, cython.address(self.id))
        else:
            self.at = skip_value(self.at, 0)
        return self.at != cython.NULL

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def read_list(self, kind: cython.int) -> cython.int:
        label = cython.declare(Text)
        parent: cython.longlong = 0
        length: cython.longlong = 0
        more: cython.bint = self.take(b"[")
        while more:
            at: cython.p_const_char = past_space(self.at)
            if kind == LABELS:
                self.at = read_text(at, cython.address(label))
                if self.at:
                    self.builder.labels.push_back(
                        self.builder.names.intern(label.start, label.size)
                    )
            elif kind == PARENTS:
                self.at = read_whole(at, cython.address(parent))
                self.builder.parents.push_back(parent if -1 <= parent < length else -2)
            else:
                self.at = skip_value(at, 0)
            if not self.at:
                return False
            length += 1
            more = self.take(b",")
        is_even: cython.bint = self.length < 0 or self.length == length
        self.length = length
        return is_even and length > 0 and self.take(b"]")

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def read_marks(self) -> cython.int:
        name = cython.declare(Text)
        node: cython.longlong = 0
        if not self.take(b"{"):
            return False
        more: cython.bint = True
        while more:
            self.at = read_key(past_space(self.at), cython.address(name))
            if self.at:
                self.at = read_whole(self.at, cython.address(node))
            if not self.at or not 0 <= node <= INT_MAX:
                return False
            number: cython.int = self.builder.mark_names.intern(name.start, name.size)
            self.builder.marks.push_back(Mark(self.builder.lines.size(), number, node))
            more = self.take(b",")
        return self.take(b"}")

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_valid(self) -> cython.bint:
        """As `Tree.check`."""
        parents: cython.p_int = self.builder.parents.data() + self.builder.offsets.back()
        for node in range(1, self.length):
            above: cython.int = node - 1
            while above > max(parents[node], 0):
                above = parents[above]
            if above != parents[node]:
                return False
        for at in range(cython.cast(cython.longlong, self.builder.marks.size()) - 1, -1, -1):
            if self.builder.marks[at].tree != cython.cast(cython.int, self.builder.lines.size()):
                break
            if self.builder.marks[at].node >= self.length:
                return False
        return parents[0] == -1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def take(self, wanted: cython.char) -> cython.bint:
        at: cython.p_const_char = past_space(self.at)
        self.at = at + (at[0] == wanted)
        return at[0] == wanted


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def kind_of(key: cython.pointer[Text]) -> cython.int:
    if key.size == 6 and not memcmp(key.start, b"labels", 6):
        return LABELS
    if key.size == 7 and not memcmp(key.start, b"parents", 7):
        return PARENTS
    if key.size == 5 and not memcmp(key.start, b"marks", 5):
        return MARKS
    if key.size == 5 and not (memcmp(key.start, b"texts", 5) and memcmp(key.start, b"attrs", 5)):
        return PER_NODE
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def past_space(at: cython.p_const_char) -> cython.p_const_char:
    """Spares the call into another module for no space or one, which is nearly always."""
    at += at[0] == b" "
    return at if at[0] > 32 else skip_space(at)
