# cython: language_level=3
"""An index from a line's fingerprint to the files that hold the line.

A fingerprint hashes (FNV-1a, 64 bits) the visible ASCII after any marks of quoting or patching, so
neither indentation nor encoding changes it. Mail and source go through the same function.
The index is two parallel arrays, sorted by fingerprint and then by file.
"""

from collections.abc import Iterable
from typing import Any

import cython
from cython.cimports.libcpp.algorithm import lower_bound, sort, unique
from cython.cimports.libcpp.pair import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, long_array, longs

# Shorter lines, and lines that more files hold, say nothing about where a quote is from.
MIN_LETTERS = cython.declare(cython.int, 5)
MAX_HOLDERS = cython.declare(cython.size_t, 10)
MAX_INITIALS = cython.declare(cython.int, 20)
FNV_START = cython.declare(cython.ulonglong, 0xCBF29CE484222325)
FNV_PRIME = cython.declare(cython.ulonglong, 0x100000001B3)

Line: Any = cython.struct(fingerprint=cython.longlong, size=cython.int, letters=cython.int)


def index_lines(texts: Iterable[bytes]) -> tuple[Any, Any]:
    """The fingerprints, and beside each the number of the text that holds it."""
    entries = cython.declare(vector[pair[cython.longlong, cython.int]])
    entry = cython.declare(pair[cython.longlong, cython.int])
    line = cython.declare(Line)
    text: bytes
    at: cython.p_const_char
    end: cython.p_const_char
    for number, text in enumerate(texts):
        entry.second, at = number, text
        end = at + len(text)
        with cython.nogil:
            while at < end:
                at = read_line(at, end, cython.address(line))
                if line.letters >= MIN_LETTERS:
                    entry.first = line.fingerprint
                    entries.push_back(entry)

    fingerprints = cython.declare(vector[cython.longlong])
    holders = cython.declare(vector[cython.int])
    first: cython.size_t = 0
    last: cython.size_t
    place: cython.size_t
    with cython.nogil:
        sort(entries.begin(), entries.end())
        entries.erase(unique(entries.begin(), entries.end()), entries.end())
        for last in range(1, entries.size() + 1):
            if last == entries.size() or entries[last].first != entries[first].first:
                for place in range(first, last if last - first <= MAX_HOLDERS else first):
                    fingerprints.push_back(entries[place].first)
                    holders.push_back(entries[place].second)
                first = last
    return long_array(fingerprints), int_array(holders)


def find_lines(fingerprints: Any, text: bytes) -> list[tuple[int, int, int, int]]:
    r"""For each indexed line of `text`: its start, its visible size, and its range in the index.

    >>> fingerprints, holders = index_lines([b"x\n", b"  count += 1;\n"])
    >>> find_lines(fingerprints, b"Why\n> +\tcount+=1;"), holders.tolist()
    ([(4, 9, 0, 1)], [1])
    """
    found = []
    line = cython.declare(Line)
    known: cython.p_longlong = longs(fingerprints)
    known_end: cython.p_longlong = known + len(fingerprints)
    first: cython.p_longlong
    last: cython.p_longlong
    start: cython.p_const_char = text
    end: cython.p_const_char = start + len(text)
    at: cython.p_const_char = start
    while at < end:
        position: cython.Py_ssize_t = at - start
        at = read_line(at, end, cython.address(line))
        if line.letters >= MIN_LETTERS:
            first = last = lower_bound(known, known_end, line.fingerprint)
            while last < known_end and last[0] == line.fingerprint:
                last += 1
            if first < last:
                found.append((position, line.size, first - known, last - known))
    return found


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_line(
    at: cython.p_const_char, end: cython.p_const_char, line: cython.pointer[Line]
) -> cython.p_const_char:
    """Returns the start of the next line."""
    fingerprint: cython.ulonglong = FNV_START
    size: cython.int = 0
    letters: cython.int = 0
    at = skip_marks(at)
    while at < end and at[0] != b"\n" and at[0] != b"\r":
        if b" " < at[0] <= b"~":
            fingerprint = (fingerprint ^ at[0]) * FNV_PRIME
            size += 1
            letters += is_letter(at[0])
        at += 1
    line.fingerprint, line.size, line.letters = fingerprint, size, letters
    return at + 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_marks(at: cython.p_const_char) -> cython.p_const_char:
    """Past `> `, `| `, `+`, `Ann> ` and the like. The NUL after any bytes object stops it."""
    initials: cython.int
    while True:
        while at[0] in b" \t>|+-!<":
            at += 1
        initials = 0
        while initials < MAX_INITIALS and is_letter(at[initials]):
            initials += 1
        if at[initials] != b">":
            return at
        at += initials


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_letter(byte: cython.char) -> cython.bint:
    return cython.cast(cython.uchar, (byte | 32) - 97) < 26
