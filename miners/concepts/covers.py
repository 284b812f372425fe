# cython: language_level=3
"""The cover edges among concepts that are already known.

Adding an attribute m to a concept C leads to the concept D whose extent is C's rows that have m.
D is a lower cover of C just if every attribute that it has beyond C's leads to it too:
Lindig, "Fast Concept Analysis", ICCS 2000.

D is found by a 64-bit fingerprint of its extent. That is exact: D is always in the index, and an
index in which two concepts share a fingerprint is refused, to be made again from another seed.
"""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.concepts.extent_stack import Count, ExtentStack, Matrix
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, long_array, longs
from cython.cimports.orepipe.miners.core.hashing import KeyTable

from orepipe.miners.core.ragged import Ragged


def fingerprints(job: tuple[Matrix, int], intents: Ragged) -> Any:
    """Given a matrix and a seed, each concept's fingerprint and then the size of its intent."""
    stack: ExtentStack = ExtentStack(*job)
    attributes: cython.p_int = ints(intents.values)
    starts: cython.p_longlong = longs(intents.offsets)
    count: cython.Py_ssize_t = len(intents)
    found = cython.declare(vector[cython.longlong])
    at: cython.Py_ssize_t
    with cython.nogil:
        for at in range(count):
            stack.move_to(attributes + starts[at], starts[at + 1] - starts[at])
            found.push_back(stack.fingerprint())
            found.push_back(starts[at + 1] - starts[at])
    return long_array(found)


@cython.final
@cython.cclass
class ConceptIndex:
    """Concepts by their `fingerprints`, numbered through the batches. Threads may share it.

    `bottom` is the number of the concept with no objects, or -1 if there is none.
    """

    arguments: tuple[Any, ...]
    matrix: Matrix
    seed: int
    bottom: cython.int
    numbers: KeyTable
    intent_sizes: vector[cython.int]
    is_exact = cython.declare(cython.bint, visibility="readonly")

    def __init__(self, matrix: Matrix, seed: int, batches: Sequence[Any], bottom: int) -> None:
        self.arguments = matrix, seed, batches, bottom
        self.matrix, self.seed, self.bottom = matrix, seed, bottom
        self.numbers = KeyTable(sum(map(len, batches)) // 2)
        at: cython.Py_ssize_t
        for batch in batches:
            found: cython.p_longlong = longs(batch)
            for at in range(0, len(batch), 2):
                self.numbers.add(found[at])
                self.intent_sizes.push_back(found[at + 1])
        self.is_exact = self.numbers.keys.size() == self.intent_sizes.size()

    def __reduce__(self) -> tuple[Any, ...]:
        return ConceptIndex, self.arguments

    def lower_covers(self, intents: Ragged) -> Ragged:
        """For each of these concepts, none of them without objects, the numbers of its covers."""
        stack: ExtentStack = ExtentStack(self.matrix, self.seed)
        attributes: cython.p_int = ints(intents.values)
        starts: cython.p_longlong = longs(intents.offsets)
        count: cython.Py_ssize_t = len(intents)
        below: KeyTable = KeyTable()
        ways = cython.declare(vector[cython.int])
        covers = cython.declare(vector[cython.int])
        offsets = cython.declare(vector[cython.longlong])
        at: cython.Py_ssize_t
        extent: cython.size_t
        with cython.nogil:
            offsets.push_back(0)
            for at in range(count):
                size: cython.int = starts[at + 1] - starts[at]
                stack.move_to(attributes + starts[at], size)
                group_by_extent(stack, below, cython.address(ways))
                for extent in range(ways.size()):
                    concept: cython.int = self.numbers.find(below.keys[extent])
                    if self.intent_sizes[concept] == size + ways[extent]:
                        covers.push_back(concept)
                if ways.empty() and self.bottom >= 0:
                    covers.push_back(self.bottom)
                offsets.push_back(covers.size())
        return Ragged(int_array(covers), long_array(offsets))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def group_by_extent(
    stack: ExtentStack, below: KeyTable, ways: cython.pointer[vector[cython.int]]
) -> cython.int:
    """Number the frequent extents that one more attribute leads to, and count the ways to each."""
    stack.count_attributes()
    size: cython.longlong = stack.top().size
    below.clear(2 * stack.present_count)
    ways.assign(stack.present_count, 0)
    index: cython.int
    for index in range(stack.present_count):
        count: Count = stack.counts[stack.present[index]]
        if stack.matrix.min_count <= count.rows < size:
            ways[0][below.add(count.fingerprint)] += 1
    ways.resize(below.keys.size())
    return 0
