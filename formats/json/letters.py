# cython: language_level=3
"""Spells out the \\u escapes that many JSON writers use for every letter beyond ASCII.

A line means the same afterwards, and is valid exactly if it was, but a scanner finds it plain.
Escapes of ASCII and of surrogates stay.
"""

import cython
from cython.cimports.cpython.bytes import PyBytes_FromStringAndSize


def with_plain_letters(data: bytes) -> bytes:
    r"""
    >>> print(with_plain_letters(rb'"caf\u00e9 \u6771 \\u00e9 \u0022"').decode())
    "café 東 \\u00e9 \u0022"
    """
    if b"\\" not in data:
        return data
    result: bytes = PyBytes_FromStringAndSize(cython.NULL, len(data))
    start: cython.p_char = result
    out: cython.p_char = start
    at: cython.p_const_char = data
    end: cython.p_const_char = at + len(data)
    code: cython.int
    is_escaped: cython.bint = False
    with cython.nogil:
        while at < end:
            is_escaped = at[0] == b"\\" and not is_escaped
            code = hex_value(at + 2) if is_escaped and at[1] == b"u" else -1
            # A byte-order mark stays too, since one would be dropped from the start of a line.
            if code >= 0x80 and not 0xD800 <= code <= 0xDFFF and code != 0xFEFF:
                out = put_letter(out, code)
                at, is_escaped = at + 6, False
            else:
                out[0] = at[0]
                at, out = at + 1, out + 1
    return start[: out - start]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hex_value(at: cython.p_const_char) -> cython.int:
    """Of four digits, or -1."""
    value: cython.int = 0
    place: cython.int
    for place in range(4):
        if not (b"0" <= at[place] <= b"9" or b"a" <= (at[place] | 32) <= b"f"):
            return -1
        value = value << 4 | (at[place] & 15) + 9 * (at[place] >> 6)
    return value


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put_letter(out: cython.p_char, code: cython.int) -> cython.p_char:
    """As two or three bytes of UTF-8."""
    if code < 0x800:
        out[0], out[1] = 0xC0 | code >> 6, 0x80 | code & 63
        return out + 2
    out[0], out[1], out[2] = 0xE0 | code >> 12, 0x80 | code >> 6 & 63, 0x80 | code & 63
    return out + 3
