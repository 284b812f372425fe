# cython: language_level=3
"""Numbers names in order of first sight, for the readers that run without the GIL."""

from typing import Any

import cython
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.formats.vocabulary import Slot

MIXER = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


class Vocabulary:
    """An open-addressing hash table. One thread at a time may use it.

    >>> names = Vocabulary()
    >>> [names.add(name) for name in ("b", "a", "b")], names.names()
    ([0, 1, 0], ['b', 'a'])
    """

    def __init__(self: Any) -> None:
        self.shift = 64 - 7
        self.starts.push_back(0)
        self.grow()

    def __len__(self: Any) -> int:
        return self.starts.size() - 1

    def add(self: Any, name: str) -> int:
        encoded = name.encode()
        return self.intern(encoded, len(encoded))

    def names(self: Any) -> list[str]:
        return [
            self.text.data()[self.starts[index] : self.starts[index + 1]].decode()
            for index in range(self.starts.size() - 1)
        ]

    def intern(self: Any, name: cython.p_const_char, size: cython.Py_ssize_t) -> cython.int:
        key: cython.ulonglong = key_of(name, size)
        at: cython.size_t = (key * MIXER) >> self.shift
        slot: cython.pointer[Slot] = cython.address(self.slots[at])
        while slot.index >= 0:
            if (
                slot.key == key
                and slot.size == size
                and (
                    size <= 8 or not memcmp(self.text.data() + self.starts[slot.index], name, size)
                )
            ):
                return slot.index
            at = (at + 1) & (self.slots.size() - 1)
            slot = cython.address(self.slots[at])
        index: cython.int = self.starts.size() - 1
        slot.key, slot.size, slot.index = key, size, index
        self.text.append(name, size)
        self.starts.push_back(self.text.size())
        if self.starts.size() * 3 > self.slots.size():
            self.grow()
        return index

    def grow(self: Any) -> cython.int:
        old = cython.declare(vector[Slot])
        old.swap(self.slots)
        slot = cython.declare(Slot)
        slot.key, slot.size, slot.index = 0, 0, -1
        self.shift -= 1
        self.slots.assign(cython.cast(cython.size_t, 1) << (64 - self.shift), slot)
        at: cython.size_t
        for slot in old:
            if slot.index >= 0:
                at = (slot.key * MIXER) >> self.shift
                while self.slots[at].index >= 0:
                    at = (at + 1) & (self.slots.size() - 1)
                self.slots[at] = slot
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def key_of(name: cython.p_const_char, size: cython.Py_ssize_t) -> cython.ulonglong:
    """A name of up to eight bytes is its own key; a longer one is hashed."""
    key: cython.ulonglong = 0
    word: cython.ulonglong = 0
    at: cython.Py_ssize_t = 0
    if size <= 8:
        for at in range(size):
            key = key << 8 | cython.cast(cython.uchar, name[at])
        return key
    while at < size:
        memcpy(cython.address(word), name + min(at, size - 8), 8)
        key = (key ^ word) * MIXER
        key ^= key >> 29
        at += 8
    return key
