# cython: language_level=3
"""The reduced labels of concepts: the objects and the attributes that each one introduces."""

from array import array
from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, long_array, longs
from cython.cimports.orepipe.miners.core.hashing import Vocabulary

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import picked, transposed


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
    """The objects by their rows, each of which ascends. Threads may share it."""

    rows: Ragged
    distinct: Vocabulary
    objects: Ragged  # for each distinct row, and then none for an intent that is no row

    def __init__(self, rows: Ragged) -> None:
        self.rows, self.distinct = rows, Vocabulary()
        cells: cython.p_int = ints(rows.values)
        starts: cython.p_longlong = longs(rows.offsets)
        numbers = cython.declare(vector[cython.int])
        row: cython.int
        for row in range(len(rows)):
            size: cython.size_t = 4 * (starts[row + 1] - starts[row])
            numbers.push_back(self.distinct.intern(cells + starts[row], size))
        one_each = Ragged(int_array(numbers), array("q", range(len(rows) + 1)))
        self.objects = transposed(one_each, len(self.distinct) + 1)

    def __reduce__(self) -> tuple[Any, ...]:
        return ObjectIndex, (self.rows,)

    def own_objects(self, intents: Ragged) -> Ragged:
        """The objects of each concept that have nothing but its intent."""
        attributes: cython.p_int = ints(intents.values)
        starts: cython.p_longlong = longs(intents.offsets)
        count: cython.Py_ssize_t = len(intents)
        no_row: cython.int = len(self.distinct)
        numbers = cython.declare(vector[cython.int])
        at: cython.Py_ssize_t
        with cython.nogil:
            for at in range(count):
                size: cython.size_t = 4 * (starts[at + 1] - starts[at])
                number: cython.int = self.distinct.find(attributes + starts[at], size)
                numbers.push_back(number if number >= 0 else no_row)
        return picked(self.objects, int_array(numbers))
