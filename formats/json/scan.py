# cython: language_level=3
"""Steps through one line of plain JSON (RFC 8259), for the readers that run without the GIL.

The line is valid UTF-8 and ends in a line feed, which no function passes. Each returns the position
after what it read, or NULL for anything invalid or unusual: that line is then left to orjson.
"""

from typing import Any

import cython
from cython.cimports.libc.string import memcmp, strncmp, strspn
from cython.cimports.orepipe.formats.json.scan import Text

MAX_DIGITS = cython.declare(cython.int, 18)
MAX_DEPTH = cython.declare(cython.int, 32)


def skip_space(at: cython.p_const_char) -> cython.p_const_char:
    while at[0] == b" " or at[0] == b"\t":
        at += 1
    return at


def read_whole(at: cython.p_const_char, value: cython.p_longlong) -> cython.p_const_char:
    """A whole number in its one shortest spelling, so that its text can stand for it."""
    negative: cython.bint = at[0] == b"-"
    digits: cython.p_const_char = at + negative
    number: cython.ulonglong = 0
    at = digits
    while b"0" <= at[0] <= b"9":
        number = number * 10 + (at[0] - 48)
        at += 1
    if at == digits or at - digits > MAX_DIGITS or at[0] in b".eE":
        return cython.NULL
    if digits[0] == b"0" and (negative or at - digits > 1):
        return cython.NULL
    value[0] = -number if negative else number
    return at


def read_text(at: cython.p_const_char, text: Any) -> cython.p_const_char:
    """A string with no escape, or a whole number."""
    number = cython.declare(cython.longlong)
    end: cython.p_const_char
    if at[0] != b'"':
        end = read_whole(at, cython.address(number))
        if end:
            text.start, text.size = at, end - at
        return end
    end = skip_letters(at + 1)
    text.start, text.size = at + 1, end - at - 1
    return end + 1 if end[0] == b'"' else cython.NULL


def read_key(at: cython.p_const_char, key: Any) -> cython.p_const_char:
    """A key with no escape, its colon, and the space before the value."""
    if at[0] != b'"':
        return cython.NULL
    at = read_text(at, key)
    if not at:
        return cython.NULL
    at = skip_space(at)
    return skip_space(at + 1) if at[0] == b":" else cython.NULL


def skip_value(at: cython.p_const_char, depth: cython.int) -> cython.p_const_char:
    if at[0] == b'"':
        return skip_string(at + 1)
    if at[0] in b"[{":
        return skip_members(at, depth + 1) if depth < MAX_DEPTH else cython.NULL
    if not strncmp(at, b"true", 4) or not strncmp(at, b"null", 4):
        return at + 4
    if not strncmp(at, b"false", 5):
        return at + 5
    return skip_number(at)


def is_text(text: Any, word: cython.p_const_char, size: cython.Py_ssize_t) -> cython.bint:
    return text.size == size and not memcmp(text.start, word, size)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def skip_letters(at: cython.p_const_char) -> cython.p_const_char:
    """Up to the next quote, backslash or control character."""
    while at[0] != b'"' and at[0] != b"\\" and cython.cast(cython.uchar, at[0]) >= 32:
        at += 1
    return at


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_string(at: cython.p_const_char) -> cython.p_const_char:
    at = skip_letters(at)
    while at[0] == b"\\":
        if at[1] == b"u":
            is_surrogate: cython.bint = at[2] in b"dD" and at[3] >= b"8"
            if is_surrogate or strspn(at + 2, b"0123456789abcdefABCDEF") < 4:
                return cython.NULL
        elif at[1] not in b'"\\/bfnrt':
            return cython.NULL
        at = skip_letters(at + 2)
    return at + 1 if at[0] == b'"' else cython.NULL


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_number(at: cython.p_const_char) -> cython.p_const_char:
    """An exponent is left unread, so that the caller finds no comma and gives the line up."""
    digits: cython.p_const_char = at + (at[0] == b"-")
    at = skip_digits(digits)
    if at == digits or at - digits > MAX_DIGITS or (digits[0] == b"0" and at - digits > 1):
        return cython.NULL
    if at[0] == b"." and b"0" <= at[1] <= b"9":
        return skip_digits(at + 1)
    return at


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def skip_digits(at: cython.p_const_char) -> cython.p_const_char:
    while b"0" <= at[0] <= b"9":
        at += 1
    return at


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_members(at: cython.p_const_char, depth: cython.int) -> cython.p_const_char:
    key = cython.declare(Text)
    is_object: cython.bint = at[0] == b"{"
    closer: cython.char = b"}" if is_object else b"]"
    at = skip_space(at + 1)
    if at[0] == closer:
        return at + 1
    while True:
        if is_object:
            at = read_key(at, cython.address(key))
        if at:
            at = skip_value(at, depth)
        if not at:
            return cython.NULL
        at = skip_space(at)
        if at[0] != b",":
            return at + 1 if at[0] == closer else cython.NULL
        at = skip_space(at + 1)
