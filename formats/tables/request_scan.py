# cython: language_level=3
"""Collects the lines of an access log as columns. A line has this form:

    SITE CLIENT IDENT USER [TIME] "METHOD PATH?QUERY PROTOCOL" STATUS BYTES "REFERRER" "AGENT" EXTRA

The site, and all after the bytes, may be absent. A dash stands for no value. Each `read_` method
fills some of `cells`, and returns the place after them, or NULL if the line has another form.
"""

from typing import Any

import cython
from cython.cimports.libc.string import strcspn, strspn
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.formats.json.scan import Text
from cython.cimports.orepipe.miners.core.arrays import int_array, long_array
from cython.cimports.orepipe.miners.core.hashing import Vocabulary

from orepipe.miners.tables.table import Column

COLUMNS = (
    "site client user time method path query protocol status bytes referrer agent extra".split()
)
Cells: Any = cython.struct(
    site=Text, client=Text, user=Text, time=Text, method=Text, path=Text, query=Text,
    protocol=Text, status=Text, size=Text, referrer=Text, agent=Text, extra=Text,
)  # fmt: skip
NOTHING = cython.declare(Text, Text(cython.NULL, 0))
DIGITS = cython.declare(cython.p_const_char, b"0123456789")


@cython.final
@cython.cclass
class RequestScanner:
    cells: Cells
    values: list[Any]
    codes: vector[vector[cython.int]]
    lines: vector[cython.longlong]

    def __init__(self) -> None:
        self.values = [Vocabulary() for _ in COLUMNS]
        self.codes.resize(len(self.values))

    def __len__(self) -> int:
        return self.lines.size()

    def scan(
        self, data: bytes, position: cython.Py_ssize_t, line: cython.Py_ssize_t
    ) -> tuple[int, int]:
        """Read on to the first line that is no request. Returns its position and its number."""
        start: cython.p_const_char = data
        cell: cython.pointer[Text] = cython.address(self.cells.site)
        values: Vocabulary
        text: Text
        column: cython.size_t
        while position < len(data):
            end: cython.p_const_char = self.read_line(start + position)
            if not end:
                break
            for column in range(self.codes.size()):
                values, text = self.values[column], cell[column]
                code: cython.int = values.intern(text.start, text.size) if text.size else -1
                self.codes[column].push_back(code)
            self.lines.push_back(line)
            position, line = end + 1 - start, line + 1
        return position, line

    def column(self, name: str) -> Column:
        place: cython.size_t = COLUMNS.index(name)
        return Column(name, self.values[place].names(), int_array(self.codes[place]))

    def line_numbers(self) -> Any:
        return long_array(self.lines)

    @cython.cfunc
    def read_line(self, start: cython.p_const_char) -> cython.p_const_char:
        self.cells.site = NOTHING
        at: cython.p_const_char = self.read_sender(start)
        if not at:
            at = read(start, strcspn(start, b" ,\n"), cython.address(self.cells.site))
            at = self.read_sender(at + 1) if at != start and at[0] == b" " else cython.NULL
        at = self.read_time(at) if at else at
        at = self.read_request(at) if at else at
        return self.read_response(at) if at else at

    @cython.cfunc
    def read_sender(self, start: cython.p_const_char) -> cython.p_const_char:
        """The client may be a list of proxies. A user has spaces only if there is no ident."""
        at: cython.p_const_char = start + strcspn(start, b" ,\n")
        while at != start and at[0] == b",":
            at += 1 + (at[1] == b" ")
            if at[0] in b" ,\n":
                return cython.NULL
            at += strcspn(at, b" ,\n")
        if at == start or at[0] != b" " or at[1] in b" \n":
            return cython.NULL
        self.cells.client = Text(start, at - start)
        user: cython.p_const_char = at + 1 + strcspn(at + 1, b" \n")
        if user[0] != b" ":
            return cython.NULL
        size: cython.Py_ssize_t = strcspn(user + 1, b"[\n") - 1
        is_word: cython.bint = size == cython.cast(cython.Py_ssize_t, strcspn(user + 1, b" \n"))
        if size < 1 or not starts(user + 1 + size, b" [") or not (is_word or starts(at, b" - ")):
            return cython.NULL
        self.cells.user = unless_dash(user + 1, size)
        return user + size + 3

    @cython.cfunc
    def read_time(self, start: cython.p_const_char) -> cython.p_const_char:
        """Such as 10/Oct/2026:13:55:36 +0200. The month may be in any language."""
        if strspn(start, DIGITS) != 2 or start[2] != b"/":
            return cython.NULL
        at: cython.p_const_char = start + 3
        while at[0] & 128 or b"a" <= at[0] | 32 <= b"z" or b"0" <= at[0] <= b"9":
            at += 1
        size: cython.size_t = strspn(at + 1, b"0123456789:") if at[0] == b"/" else 0
        if not size or at == start + 3:
            return cython.NULL
        at += 1 + size
        if not (at[0] == b" " and at[1] in b"+-" and strspn(at + 2, DIGITS) == 4):
            return cython.NULL
        self.cells.time = Text(start, at + 6 - start)
        return at + 9 if starts(at + 6, b'] "') else cython.NULL

    @cython.cfunc
    def read_request(self, start: cython.p_const_char) -> cython.p_const_char:
        """A request that is no HTTP gives no method, path or protocol."""
        self.cells.query = self.cells.protocol = NOTHING
        letters: cython.size_t = strspn(start, b"ABCDEFGHIJKLMNOPQRSTUVWXYZ-")
        at: cython.p_const_char = read(start, letters, cython.address(self.cells.method))
        if letters and at[0] == b" ":
            at = read_escaped(at + 1, b' ?"\\\n', cython.address(self.cells.path))
            if at[0] == b"?":
                at = read_escaped(at + 1, b' "\\\n', cython.address(self.cells.query))
            if starts(at, b" HTTP/") and (version := strspn(at + 6, b"0123456789.")):
                at = read(at + 1, 5 + version, cython.address(self.cells.protocol))
            if at[0] == b'"':
                return at + 1
        at = read_escaped(start, b'"\\\n', cython.address(self.cells.path))
        self.cells.method = self.cells.path = self.cells.query = self.cells.protocol = NOTHING
        return at + 1 if at[0] == b'"' else cython.NULL

    @cython.cfunc
    def read_response(self, at: cython.p_const_char) -> cython.p_const_char:
        if at[0] != b" " or strspn(at + 1, DIGITS) != 3 or at[4] != b" ":
            return cython.NULL
        self.cells.status = Text(at + 1, 3)
        size: cython.size_t = 1 if at[5] == b"-" else strspn(at + 5, DIGITS)
        self.cells.size = unless_dash(at + 5, size)
        at += 5 + size
        after: cython.p_const_char = read_quoted(at, cython.address(self.cells.referrer))
        after = read_quoted(after, cython.address(self.cells.agent)) if after else after
        if after and ends_field(after):
            at = after
        else:
            self.cells.referrer = self.cells.agent = NOTHING
        if not (size and ends_field(at)):
            return cython.NULL
        end: cython.p_const_char = at + strcspn(at, b"\n")
        size = end - at
        while size and at[size - 1] in b" \t":
            size -= 1
        self.cells.extra = Text(at + 1, size - 1) if size else NOTHING
        return end


@cython.cfunc
def starts(at: cython.p_const_char, word: cython.p_const_char) -> cython.bint:
    while word[0] and word[0] == at[0]:
        at, word = at + 1, word + 1
    return not word[0]


@cython.cfunc
def ends_field(at: cython.p_const_char) -> cython.bint:
    return at[0] == b" " or at[strspn(at, b" \t")] == b"\n"


@cython.cfunc
def unless_dash(at: cython.p_const_char, size: cython.Py_ssize_t) -> Text:
    return NOTHING if size == 1 and at[0] == b"-" else Text(at, size)


@cython.cfunc
def read(
    at: cython.p_const_char, size: cython.size_t, cell: cython.pointer[Text]
) -> cython.p_const_char:
    cell[0] = Text(at, size)
    return at + size


@cython.cfunc
def read_escaped(
    start: cython.p_const_char, ends: cython.p_const_char, cell: cython.pointer[Text]
) -> cython.p_const_char:
    """Up to one of the `ends`, unless a backslash stands before it."""
    at: cython.p_const_char = start + strcspn(start, ends)
    while at[0] == b"\\" and at[1] != b"\n":
        at += 2 + strcspn(at + 2, ends)
    return read(start, at - start, cell)


@cython.cfunc
def read_quoted(at: cython.p_const_char, cell: cython.pointer[Text]) -> cython.p_const_char:
    if not starts(at, b' "'):
        return cython.NULL
    at = read_escaped(at + 2, b'"\\\n', cell)
    cell[0] = unless_dash(cell.start, cell.size)
    return at + 1 if at[0] == b'"' else cython.NULL
