# cython: language_level=3
"""An index from a line's fingerprint to the files that hold the line.

A fingerprint hashes (to 64 bits) the visible ASCII after any marks of quoting or patching, so
neither indentation nor encoding changes it. Mail and source go through the same function.
The index is two parallel arrays, sorted by fingerprint and then by file. A Bloom filter with
one byte to look at spares most of a mail's lines the search, whose steps would miss the cache.
"""

from array import array
from collections.abc import Callable, Iterable
from typing import Any

import cython
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.libcpp.algorithm import lower_bound, sort, unique
from cython.cimports.libcpp.pair import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, long_array, longs
from cython.cimports.orepipe.miners.core.hashing import MIXER, Key

# Shorter lines, and lines that more files hold, say nothing about where a quote is from.
MIN_LETTERS = cython.declare(cython.int, 5)
MAX_HOLDERS = cython.declare(cython.size_t, 10)
MAX_INITIALS = cython.declare(cython.int, 20)

Line: Any = cython.struct(fingerprint=cython.longlong, size=cython.int, letters=cython.int)


def index_lines(texts: Iterable[bytes]) -> tuple[Any, Any]:
    """The fingerprints, and beside each the number of the text that holds it."""
    entries = cython.declare(vector[pair[cython.longlong, cython.int]])
    entry = cython.declare(pair[cython.longlong, cython.int])
    line = cython.declare(Line)
    visible = cython.declare(vector[cython.char])
    text: bytes
    at: cython.p_const_char
    end: cython.p_const_char
    for number, text in enumerate(texts):
        text += b"\n"
        entry.second, at = number, text
        end = at + len(text)
        visible.resize(len(text) + 8)
        with cython.nogil:
            while at < end:
                at = read_line(at, visible.data(), cython.address(line))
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


def bloom_filter(fingerprints: Any) -> bytes:
    flags = bytearray(1 << len(fingerprints).bit_length())
    bits: cython.p_uchar = flags
    mask: cython.size_t = len(flags) - 1
    fingerprint: cython.longlong
    for fingerprint in fingerprints:
        bits[fingerprint & mask] |= flag_bits(fingerprint)
    return bytes(flags)


def find_lines(fingerprints: Any, flags: bytes, text: bytes) -> list[tuple[int, int, int, int]]:
    r"""For each indexed line of `text`: its start, its visible size, and its range in the index.

    >>> fingerprints, holders = index_lines([b"x\n", b"  count += 1;\n"])
    >>> flags = bloom_filter(fingerprints)
    >>> find_lines(fingerprints, flags, b"Why\n> +\tcount+=1;"), holders.tolist()
    ([(4, 9, 0, 1)], [1])
    """
    found = []
    line = cython.declare(Line)
    known: cython.p_longlong = longs(fingerprints)
    known_end: cython.p_longlong = known + len(fingerprints)
    first: cython.p_longlong
    last: cython.p_longlong
    bits: cython.p_const_uchar = flags
    mask: cython.size_t = len(flags) - 1
    text += b"\n"
    visible = cython.declare(vector[cython.char])
    visible.resize(len(text) + 8)
    start: cython.p_const_char = text
    end: cython.p_const_char = start + len(text)
    at: cython.p_const_char = start
    while at < end:
        position: cython.Py_ssize_t = at - start
        at = read_line(at, visible.data(), cython.address(line))
        wanted: cython.uchar = flag_bits(line.fingerprint)
        if line.letters >= MIN_LETTERS and bits[line.fingerprint & mask] & wanted == wanted:
            first = last = lower_bound(known, known_end, line.fingerprint)
            while last < known_end and last[0] == line.fingerprint:
                last += 1
            if first < last:
                found.append((position, line.size, first - known, last - known))
    return found


def checksums(text: bytes, undated: Callable[[bytes], bytes]) -> array[int]:
    r"""One for each distinct line that has more than digits and blanks, which are left out.

    A line that may hold a year goes through `undated` first.

    >>> len(checksums(b"run 1\n run22\n3\nwalk\nWALK 1999", bytes.lower))
    2
    """
    sums = cython.declare(vector[cython.int])
    line: bytes
    for line in text.split(b"\n"):
        has_year: cython.bint = False
        checksum: Key = checksum_of(line, cython.address(has_year))
        if has_year:
            checksum = checksum_of(undated(line), cython.address(has_year))
        if checksum:
            sums.push_back(checksum >> 32)
    sort(sums.begin(), sums.end())
    sums.erase(unique(sums.begin(), sums.end()), sums.end())
    return int_array(sums)


@cython.cfunc
@cython.exceptval(check=False)
def checksum_of(line: bytes, has_year: cython.pointer[cython.bint]) -> Key:
    checksum: Key = 0
    digits: cython.int = 0
    byte: cython.uchar
    for byte in line:
        digits = digits + 1 if b"0" <= byte <= b"9" else 0
        if digits == 4:
            has_year[0] = True
        if not digits and byte not in b" \t\r":
            checksum = (checksum ^ (checksum >> 32) ^ (byte + 1)) * MIXER
    return checksum


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def flag_bits(fingerprint: cython.ulonglong) -> cython.uchar:
    return 1 << (fingerprint >> 61) | 1 << (fingerprint >> 58 & 7)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_line(
    at: cython.p_const_char, visible: cython.p_char, line: cython.pointer[Line]
) -> cython.p_const_char:
    """Returns the start of the next line. `visible` is scratch space, 8 bytes longer than it.

    A line feed must follow. No branch depends on where the spaces are, which cannot be predicted.
    """
    size: cython.Py_ssize_t = 0
    letters: cython.Py_ssize_t = 0
    at = skip_marks(at)
    while at[0] != b"\n" and at[0] != b"\r":
        byte: cython.char = at[0]
        visible[size] = byte
        size += cython.cast(cython.uchar, byte - 33) < 94
        letters += is_letter(byte)
        at += 1
    memset(visible + size, 0, 8)
    fingerprint: Key = 0
    word: Key = 0
    start: cython.Py_ssize_t
    for start in range(0, size, 8):
        memcpy(cython.address(word), visible + start, 8)
        fingerprint = (fingerprint ^ word) * MIXER
        fingerprint ^= fingerprint >> 32
    line.fingerprint, line.size, line.letters = fingerprint, size, letters
    return at + 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_marks(at: cython.p_const_char) -> cython.p_const_char:
    """Past `> `, `| `, `+`, `Ann> ` and the like. A line feed stops it."""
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
