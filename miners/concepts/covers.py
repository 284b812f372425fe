# cython: language_level=3
"""The cover edges among concepts that are already known.

Adding an attribute m to a concept C leads to the concept D whose extent is C's rows that have m.
D is a lower cover of C just if every attribute that it has beyond C's leads to it too:
Lindig, "Fast Concept Analysis", ICCS 2000.

D is found by a 64-bit fingerprint of its extent. That is exact: D is always in the index, and an
index in which two concepts share a fingerprint is refused, to be made again from another seed.

Much of the time goes to waiting for that index. So unlike a `KeyTable`, it has all that is known of
a concept in one slot, and the slots are asked for while the attributes are still being grouped.
"""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.concepts.extent_stack import Count, ExtentStack
from cython.cimports.orepipe.miners.concepts.matrix import Matrix
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, long_array, longs
from cython.cimports.orepipe.miners.core.bits import Word, prefetch

from orepipe.miners.core.ragged import Ragged

# A slot of either table. `count` is the size of an intent, or the number of ways to an extent.
Slot: Any = cython.struct(fingerprint=Word, concept=cython.int, count=cython.int)
EMPTY = cython.declare(cython.int, -1)
# Slots for each attribute in the table of ways, so that they seldom collide.
SPARSENESS = cython.declare(cython.int, 16)
# How far ahead in the fingerprints the slots are asked for, while the index is filled.
AHEAD = cython.declare(cython.int, 32)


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
    slots: vector[Slot]  # by linear probing, which runs on past the end and not round to the start
    homes: cython.size_t  # twice the number of concepts
    is_exact = cython.declare(cython.bint, visibility="readonly")

    def __init__(self, matrix: Matrix, seed: int, batches: Sequence[Any], bottom: int) -> None:
        self.arguments = matrix, seed, batches, bottom
        self.matrix, self.seed, self.bottom = matrix, seed, bottom
        self.homes = sum(map(len, batches))
        self.slots.reserve(self.homes + AHEAD)
        self.slots.assign(self.homes, Slot(0, EMPTY, EMPTY))
        self.is_exact = True
        concept: cython.int = 0
        at: cython.Py_ssize_t
        for batch in batches:
            found: cython.p_longlong = longs(batch)
            size: cython.Py_ssize_t = len(batch)
            for at in range(0, size, 2):
                prefetch(self.slots.data() + home(self.homes, found[min(at + AHEAD, size - 2)]))
                place: cython.size_t = home(self.homes, found[at])
                while place < self.slots.size() and self.slots[place].count != EMPTY:
                    self.is_exact &= self.slots[place].fingerprint != cython.cast(Word, found[at])
                    place += 1
                if place == self.slots.size():
                    self.slots.push_back(Slot(0, EMPTY, EMPTY))
                self.slots[place] = Slot(found[at], concept, found[at + 1])
                concept += 1

    def __reduce__(self) -> tuple[Any, ...]:
        return ConceptIndex, self.arguments

    def lower_covers(self, intents: Ragged) -> Ragged:
        """For each of these concepts, none of them without objects, the numbers of its covers."""
        stack: ExtentStack = ExtentStack(self.matrix, self.seed)
        attributes: cython.p_int = ints(intents.values)
        starts: cython.p_longlong = longs(intents.offsets)
        count: cython.Py_ssize_t = len(intents)
        ways = cython.declare(vector[Slot])
        ways.assign(SPARSENESS * self.matrix.width, Slot(0, EMPTY, EMPTY))
        below = cython.declare(vector[cython.pointer[Slot]])
        below.resize(self.matrix.width + 1)
        covers = cython.declare(vector[cython.int])
        offsets = cython.declare(vector[cython.longlong])
        at: cython.Py_ssize_t
        with cython.nogil:
            offsets.push_back(0)
            for at in range(count):
                size: cython.int = starts[at + 1] - starts[at]
                stack.move_to(attributes + starts[at], size)
                stack.count_attributes()
                extents: cython.int = self.group(stack, ways.data(), below.data())
                self.add_covers(below.data(), extents, size, cython.address(covers))
                if extents == 0 and self.bottom >= 0:
                    covers.push_back(self.bottom)
                offsets.push_back(covers.size())
        return Ragged(int_array(covers), long_array(offsets))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def group(
        self,
        stack: ExtentStack,
        ways: cython.pointer[Slot],
        below: cython.pointer[cython.pointer[Slot]],
    ) -> cython.int:
        """List the frequent extents that one more attribute leads to, with the ways to each."""
        rows: cython.longlong = stack.top().size
        extents: cython.int = 0
        at: cython.int
        for at in range(stack.present_count):
            count: Count = stack.counts[stack.present[at]]
            if self.matrix.min_count <= count.rows < rows:
                prefetch(self.slots.data() + home(self.homes, count.fingerprint))
                slot: cython.pointer[Slot] = slot_of(
                    ways, SPARSENESS * stack.present_count, count.fingerprint
                )
                below[extents] = slot
                is_new: cython.int = slot.count == EMPTY
                extents += is_new
                slot.fingerprint, slot.count = count.fingerprint, slot.count + 1 + is_new
        return extents

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add_covers(
        self,
        below: cython.pointer[cython.pointer[Slot]],
        extents: cython.int,
        size: cython.int,
        covers: cython.pointer[vector[cython.int]],
    ) -> cython.int:
        """Those below an intent of this size that are covers. Their slots are emptied."""
        kept: cython.size_t = covers.size()
        covers.resize(kept + extents)
        at: cython.int
        for at in range(extents):
            found: cython.pointer[Slot] = self.find(below[at].fingerprint)
            covers[0][kept] = found.concept
            kept += found.count == size + below[at].count
            below[at].count = EMPTY
        covers.resize(kept)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def find(self, fingerprint: Word) -> cython.pointer[Slot]:
        """The slot of a concept that is known to be there. The first steps take no branch."""
        slot: cython.pointer[Slot] = self.slots.data() + home(self.homes, fingerprint)
        slot += slot.fingerprint != fingerprint
        slot += slot.fingerprint != fingerprint
        while slot.fingerprint != fingerprint:
            slot += 1
        return slot


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def home(size: cython.size_t, fingerprint: Word) -> cython.size_t:
    """A fingerprint is well mixed already, so its high half is only scaled to the table."""
    return (fingerprint >> 32) * size >> 32


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def slot_of(
    slots: cython.pointer[Slot], size: cython.size_t, fingerprint: Word
) -> cython.pointer[Slot]:
    """The slot that holds a fingerprint, or the empty one where it would go."""
    at: cython.size_t = home(size, fingerprint)
    # One test of both conditions is easier to predict than two.
    while (slots[at].fingerprint ^ fingerprint) * (slots[at].count != EMPTY):
        at = at + 1 if at + 1 < size else 0
    return slots + at
