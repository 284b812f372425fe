# cython: language_level=3
"""Finds the few places in a text where a file's name may end.

A name's *tail* is its last word, with the word before it if a dot joins them: `plot.c`, `Makefile`.
The filter has a flag set for the hash of each tail, so it may pass a stranger but misses no name.
The hash leaves out underscores, so a tail in Markdown's emphasis passes too.
After these flags come those for the last two bytes of a tail, which spare most words the hash.
"""

from collections.abc import Iterable

import cython
from cython.cimports.orepipe.miners.core.hashing import MIXER, Key

FLAG_BITS = cython.declare(cython.int, 20)
IN_WORD = cython.declare(bytes, bytes(bytes([n]).isalnum() or n == ord("_") for n in range(256)))


def make_filter(tails: Iterable[bytes]) -> bytes:
    flags = bytearray((1 << FLAG_BITS) + (1 << 16))
    ends = memoryview(flags)[1 << FLAG_BITS :]
    ends[ord("_") :: 256] = b"\1" * 256
    tail: bytes
    for tail in tails:
        flags[flag_of(tail, 0, len(tail))] = 1
        for before in tail[-2:-1] or range(256):
            ends[before << 8 | tail[len(tail) - 1]] = 1
    return bytes(flags)


def find_tails(flags: bytes, text: bytes) -> list[tuple[int, int]]:
    """
    >>> find_tails(make_filter([b"plot.c"]), b"see x/plot.c, not myplot.c")
    [(6, 12)]
    """
    found = []
    is_set: cython.p_const_char = flags
    may_end: cython.p_const_char = is_set + (1 << FLAG_BITS)
    in_word: cython.p_const_char = IN_WORD
    letters: cython.p_const_uchar = text
    last_two: cython.ushort = 0
    end: cython.Py_ssize_t
    for end in range(1, len(text) + 1):
        last_two = last_two << 8 | letters[end - 1]
        if may_end[last_two] > in_word[letters[end]]:  # one branch, which is seldom taken
            start: cython.Py_ssize_t = word_start(letters, end)
            if start and letters[start - 1] == b".":
                previous: cython.Py_ssize_t = word_start(letters, start - 1)
                if is_set[flag_of(letters, previous, end)]:
                    found.append((previous, end))
            if is_set[flag_of(letters, start, end)]:
                found.append((start, end))
    return found


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def word_start(text: cython.p_const_uchar, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    while at and IN_WORD[text[at - 1]]:
        at -= 1
    return at


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def flag_of(
    text: cython.p_const_uchar, start: cython.Py_ssize_t, end: cython.Py_ssize_t
) -> cython.uint:
    mixed: Key = 0
    at: cython.Py_ssize_t
    for at in range(start, end):
        if text[at] != b"_":
            mixed = (mixed + text[at]) * MIXER
    return mixed >> (64 - FLAG_BITS)
