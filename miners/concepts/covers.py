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
from cython.cimports.libcpp.bit import bit_ceil
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.arrays import int_array, ints, long_array, longs
from cython.cimports.orepipe.miners.concepts.descent import Descent, Matrix, Tally, Word

from orepipe.miners.ragged import Ragged

# A slot is empty while its `number` is 0. Concept `i` has the number `i + 1`.
Slot: Any = cython.struct(fingerprint=Word, number=cython.int, intent_size=cython.int)
# An extent below a concept, and how many attributes lead there. `places` is a hash table of them.
Lead: Any = cython.struct(fingerprint=Word, attributes=cython.int)
Leads: Any = cython.struct(found=vector[Lead], places=vector[cython.int])


def fingerprints(job: tuple[Matrix, int], intents: Ragged) -> Any:
    """Given a matrix and a seed, each concept's fingerprint and then the size of its intent."""
    descent: Descent = Descent(*job)
    attributes: cython.p_int = ints(intents.values)
    starts: cython.p_longlong = longs(intents.offsets)
    count: cython.Py_ssize_t = len(intents)
    found = cython.declare(vector[cython.longlong])
    at: cython.Py_ssize_t
    with cython.nogil:
        for at in range(count):
            descent.move_to(attributes + starts[at], starts[at + 1] - starts[at])
            found.push_back(descent.fingerprint())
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
    slots: vector[Slot]
    is_exact = cython.declare(cython.bint, visibility="readonly")

    def __init__(self, matrix: Matrix, seed: int, batches: Sequence[Any], bottom: int) -> None:
        self.arguments = matrix, seed, batches, bottom
        self.matrix, self.seed, self.bottom, self.is_exact = matrix, seed, bottom, True
        self.slots.resize(1 << sum(map(len, batches)).bit_length())
        number: cython.int = 0
        at: cython.Py_ssize_t
        for batch in batches:
            found: cython.p_longlong = longs(batch)
            for at in range(0, len(batch), 2):
                slot: cython.pointer[Slot] = self.slot_of(found[at])
                self.is_exact &= not slot.number
                number += 1
                slot[0] = Slot(found[at], number, found[at + 1])

    def __reduce__(self) -> tuple[Any, ...]:
        return ConceptIndex, self.arguments

    def lower_covers(self, intents: Ragged) -> Ragged:
        """For each of these concepts, none of them without objects, the numbers of its covers."""
        descent: Descent = Descent(self.matrix, self.seed)
        attributes: cython.p_int = ints(intents.values)
        starts: cython.p_longlong = longs(intents.offsets)
        count: cython.Py_ssize_t = len(intents)
        leads = cython.declare(Leads)
        covers = cython.declare(vector[cython.int])
        offsets = cython.declare(vector[cython.longlong])
        at: cython.Py_ssize_t
        lead: Lead
        with cython.nogil:
            offsets.push_back(0)
            for at in range(count):
                size: cython.int = starts[at + 1] - starts[at]
                descent.move_to(attributes + starts[at], size)
                find_leads(descent, cython.address(leads))
                for lead in leads.found:
                    slot: cython.pointer[Slot] = self.slot_of(lead.fingerprint)
                    if slot.intent_size == size + lead.attributes:
                        covers.push_back(slot.number - 1)
                if leads.found.empty() and self.bottom >= 0:
                    covers.push_back(self.bottom)
                offsets.push_back(covers.size())
        return Ragged(int_array(covers), long_array(offsets))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def slot_of(self, fingerprint: Word) -> cython.pointer[Slot]:
        last: cython.size_t = self.slots.size() - 1
        at: cython.size_t = fingerprint & last
        while self.slots[at].fingerprint != fingerprint and self.slots[at].number:
            at = (at + 1) & last
        return self.slots.data() + at


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def find_leads(descent: Descent, leads: cython.pointer[Leads]) -> cython.int:
    """Group the further attributes of the descent's concept by the frequent extent they lead to."""
    descent.tally()
    size: cython.longlong = descent.top().size
    last: cython.size_t = bit_ceil(cython.cast(cython.size_t, 4 * descent.met_count)) - 1
    leads.places.assign(last + 1, -1)
    leads.found.clear()
    places: cython.p_int = leads.places.data()
    index: cython.int
    for index in range(descent.met_count):
        tally: Tally = descent.tallies[descent.met[index]]
        if not descent.matrix.min_count <= tally.count < size:
            continue
        at: cython.size_t = tally.fingerprint & last
        while places[at] >= 0 and leads.found[places[at]].fingerprint != tally.fingerprint:
            at = (at + 1) & last
        if places[at] < 0:
            places[at] = leads.found.size()
            leads.found.push_back(Lead(tally.fingerprint, 0))
        leads.found[places[at]].attributes += 1
    return 0
