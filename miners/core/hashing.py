# cython: language_level=3
"""The kernels' one hash table, which numbers keys from 0 in order of first sight.

Whatever belongs to a key goes into an array of the caller's, at the key's number. Any number of
threads may `find` at once, as long as none adds.
"""

from typing import Any

import cython
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.orepipe.miners.core.hashing import MIXER, Key

EMPTY = cython.declare(cython.int, -1)
HASHED = cython.declare(cython.ulonglong, 2**63)


class KeyTable:
    """Numbers 64-bit keys. `slots` holds their numbers by open addressing, and is half empty."""

    def __init__(self: Any, expected: int = 0) -> None:
        self.clear(expected)

    def clear(self: Any, expected: cython.size_t) -> cython.int:
        """Forget every key, and make room for that many."""
        self.keys.clear()
        return self.resize(expected)

    def find(self: Any, key: Key) -> cython.int:
        """The key's number, or -1."""
        return self.slot_of(key)[0]

    def add(self: Any, key: Key) -> cython.int:
        """The key's number, which for a new key is the number of keys before it."""
        slot: cython.p_int = self.slot_of(key)
        if slot[0] != EMPTY:
            return slot[0]
        slot[0] = self.keys.size()
        self.keys.push_back(key)
        if 2 * self.keys.size() > self.slots.size():
            self.resize(self.keys.size())
        return self.keys.size() - 1

    def slot_of(self: Any, key: Key) -> cython.p_int:
        """The slot that holds the key, or the empty one where it would go."""
        at: cython.size_t = (key ^ key >> 29) * MIXER >> self.shift
        while self.slots[at] != EMPTY and self.keys[self.slots[at]] != key:
            at = (at + 1) & (self.slots.size() - 1)
        return self.slots.data() + at

    def resize(self: Any, expected: cython.size_t) -> cython.int:
        size: cython.size_t = 16
        self.shift = 64 - 4
        while size < 2 * expected:
            size, self.shift = 2 * size, self.shift - 1
        self.slots.assign(size, EMPTY)
        number: cython.size_t
        for number in range(self.keys.size()):
            self.slot_of(self.keys[number])[0] = number
        return 0


class Vocabulary:
    """Numbers strings of bytes, such as names or rows. `text` holds them end to end.

    >>> names = Vocabulary()
    >>> [names.add(name) for name in ("b", "a", "b")], names.names()
    ([0, 1, 0], ['b', 'a'])
    """

    def __init__(self: Any) -> None:
        self.table = KeyTable()
        self.starts.push_back(0)

    def __len__(self: Any) -> int:
        return self.starts.size() - 1

    def add(self: Any, name: str) -> int:
        encoded: bytes = name.encode()
        return self.intern(cython.cast(cython.p_const_char, encoded), len(encoded))

    def names(self: Any) -> list[str]:
        return [
            self.text.data()[self.starts[number] : self.starts[number + 1]].decode()
            for number in range(self.starts.size() - 1)
        ]

    def find(self: Any, name: cython.p_const_void, size: cython.size_t) -> cython.int:
        key: Key = key_of(cython.cast(cython.p_const_char, name), size)
        number: cython.int = self.table.find(key)
        while number >= 0 and key & HASHED and not self.is_spelt(number, name, size):
            key = (key + 1) | HASHED
            number = self.table.find(key)
        return number

    def intern(self: Any, name: cython.p_const_void, size: cython.size_t) -> cython.int:
        key: Key = key_of(cython.cast(cython.p_const_char, name), size)
        while True:
            number: cython.size_t = self.table.add(key)
            if number == self.starts.size() - 1:
                self.text.append(cython.cast(cython.p_const_char, name), size)
                self.starts.push_back(self.text.size())
                return number
            if not key & HASHED or self.is_spelt(number, name, size):
                return number
            key = (key + 1) | HASHED  # another string has this hash

    def is_spelt(
        self: Any, number: cython.int, name: cython.p_const_void, size: cython.size_t
    ) -> cython.bint:
        start: cython.size_t = self.starts[number]
        return self.starts[number + 1] - start == size and not memcmp(
            self.text.data() + start, name, size
        )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def key_of(name: cython.p_const_char, size: cython.size_t) -> Key:
    """A string of under eight bytes is its own key, after its size. A longer one is hashed."""
    key: Key = size
    word: Key = 0
    at: cython.size_t = 0
    if size < 8:
        for at in range(size):
            key = key << 8 | cython.cast(cython.uchar, name[at])
        return key
    while at < size:
        memcpy(cython.address(word), name + min(at, size - 8), 8)
        key = (key ^ word) * MIXER
        key ^= key >> 29
        at += 8
    return key | HASHED
