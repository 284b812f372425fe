# cython: language_level=3
"""Finds the few places in a text where a file's name may end.

A name's *tail* is its last word, with the word before it if a dot joins them: `plot.c`, `Makefile`.
The filter has a flag set for the hash of each tail, so it may pass a stranger but misses no name.
The hash leaves out underscores, so a tail in Markdown's emphasis passes too.
"""

from collections.abc import Iterable

import cython
from cython.cimports.orepipe.miners.core.hashing import MIXER, Key

FLAG_BITS = cython.declare(cython.int, 20)


def make_filter(tails: Iterable[bytes]) -> bytes:
    flags = bytearray(1 << FLAG_BITS)
    tail: bytes
    for tail in tails:
        flags[flag_of(tail, 0, len(tail))] = 1
    return bytes(flags)


def find_tails(flags: bytes, text: bytes) -> list[tuple[int, int]]:
    """
    >>> find_tails(make_filter([b"plot.c"]), b"see x/plot.c, not myplot.c")
    [(6, 12)]
    """
    found = []
    is_set: cython.p_const_char = flags
    letters: cython.p_const_char = text
    size: cython.Py_ssize_t = len(text)
    previous: cython.Py_ssize_t = 0
    start: cython.Py_ssize_t = 0
    end: cython.Py_ssize_t
    while start < size:
        end = start
        while is_in_word(letters[end]):
            end += 1
        if end > start:
            if start and letters[start - 1] == b"." and is_set[flag_of(letters, previous, end)]:
                found.append((previous, end))
            if is_set[flag_of(letters, start, end)]:
                found.append((start, end))
        previous, start = start, end + 1
    return found


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def flag_of(
    text: cython.p_const_char, start: cython.Py_ssize_t, end: cython.Py_ssize_t
) -> cython.uint:
    mixed: Key = 0
    at: cython.Py_ssize_t
    for at in range(start, end):
        if text[at] != b"_":
            mixed = (mixed + text[at]) * MIXER
    return mixed >> (64 - FLAG_BITS)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_in_word(byte: cython.char) -> cython.bint:
    return b"a" <= (byte | 32) <= b"z" or b"0" <= byte <= b"9" or byte == b"_"
