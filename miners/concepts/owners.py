# cython: language_level=3
"""The reduced labels of concepts: the objects and the attributes that each one introduces."""

from typing import Any

import cython
from cython.cimports.libc.string import memcmp
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.arrays import int_array, ints, long_array, longs

from orepipe.miners.ragged import Ragged


def own_attributes(columns: Ragged, intents: Ragged, supports: Any) -> Ragged:
    """The attributes of each concept that no object outside it has."""
    column_starts: cython.p_longlong = longs(columns.offsets)
    attributes: cython.p_int = ints(intents.values)
    starts: cython.p_longlong = longs(intents.offsets)
    support: cython.p_longlong = longs(supports)
    count: cython.Py_ssize_t = len(intents)
    owned = cython.declare(vector[cython.int])
    offsets = cython.declare(vector[cython.longlong])
    concept: cython.Py_ssize_t
    at: cython.longlong
    with cython.nogil:
        offsets.push_back(0)
        for concept in range(count):
            for at in range(starts[concept], starts[concept + 1]):
                attribute: cython.int = attributes[at]
                if column_starts[attribute + 1] - column_starts[attribute] == support[concept]:
                    owned.push_back(attribute)
            offsets.push_back(owned.size())
    return Ragged(int_array(owned), long_array(offsets))


@cython.final
@cython.cclass
class ObjectIndex:
    """The objects by their rows, each of which ascends. Threads may share it.

    `first[bucket]` starts a chain of objects in ascending order, and `following` continues it.
    """

    rows: Ragged
    first: vector[cython.int]
    following: vector[cython.int]

    def __init__(self, rows: Ragged) -> None:
        self.rows = rows
        self.first.assign(4 << len(rows).bit_length(), -1)
        self.following.resize(len(rows))
        cells: cython.p_int = ints(rows.values)
        starts: cython.p_longlong = longs(rows.offsets)
        row: cython.int
        for row in range(len(rows) - 1, -1, -1):
            bucket: cython.size_t = self.bucket(cells + starts[row], starts[row + 1] - starts[row])
            self.following[row], self.first[bucket] = self.first[bucket], row

    def __reduce__(self) -> tuple[Any, ...]:
        return ObjectIndex, (self.rows,)

    def own_objects(self, intents: Ragged) -> Ragged:
        """The objects of each concept that have nothing but its intent."""
        cells: cython.p_int = ints(self.rows.values)
        row_starts: cython.p_longlong = longs(self.rows.offsets)
        attributes: cython.p_int = ints(intents.values)
        starts: cython.p_longlong = longs(intents.offsets)
        count: cython.Py_ssize_t = len(intents)
        owned = cython.declare(vector[cython.int])
        offsets = cython.declare(vector[cython.longlong])
        at: cython.Py_ssize_t
        with cython.nogil:
            offsets.push_back(0)
            for at in range(count):
                intent: cython.p_int = attributes + starts[at]
                size: cython.Py_ssize_t = starts[at + 1] - starts[at]
                row: cython.int = self.first[self.bucket(intent, size)]
                while row >= 0:
                    if row_starts[row + 1] - row_starts[row] == size and not memcmp(
                        cells + row_starts[row], intent, size * cython.sizeof(cython.int)
                    ):
                        owned.push_back(row)
                    row = self.following[row]
                offsets.push_back(owned.size())
        return Ragged(int_array(owned), long_array(offsets))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def bucket(self, attributes: cython.p_int, size: cython.Py_ssize_t) -> cython.size_t:
        key: cython.ulonglong = size
        at: cython.Py_ssize_t
        for at in range(size):
            key = (key + attributes[at]) * cython.cast(cython.ulonglong, 0x9E3779B97F4A7C15)
        return (key ^ key >> 32) & (self.first.size() - 1)
