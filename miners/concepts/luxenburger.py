# cython: language_level=3
"""A rule for each cover edge: the upper intent suggests what the lower one adds.

Luxenburger, "Implications partielles dans un contexte", Mathématiques, informatique et sciences
humaines 113, 1991.
"""

from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.concepts.extent_stack import ExtentStack
from cython.cimports.orepipe.miners.concepts.matrix import Matrix
from cython.cimports.orepipe.miners.core.arrays import (
    double_array,
    int_array,
    ints,
    long_array,
    longs,
)
from cython.cimports.orepipe.miners.core.hashing import Vocabulary

from orepipe.miners.concepts.lattice import Concepts
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import picked


@cython.final
@cython.cclass
class EdgeRules:
    """Gathers the rules of some of the edges among `concepts`."""

    concepts: Concepts
    stack: ExtentStack
    intents: cython.p_int
    starts: cython.p_longlong
    concept_supports: cython.p_longlong
    counted: Vocabulary  # few conclusions recur very often
    counted_supports: vector[cython.longlong]
    premises: vector[cython.int]
    conclusions: vector[cython.int]
    offsets: vector[cython.longlong]
    supports: vector[cython.longlong]
    confidences: vector[cython.double]
    lifts: vector[cython.double]

    def __init__(self, matrix: Matrix, concepts: Concepts) -> None:
        self.concepts, self.stack = concepts, ExtentStack(matrix)
        self.intents, self.starts = ints(concepts.intents.values), longs(concepts.intents.offsets)
        self.concept_supports = longs(concepts.supports)
        self.counted = Vocabulary()
        self.offsets.push_back(0)

    def of(self, first: cython.int, upper: Ragged, ceilings: Any) -> tuple[Any, ...]:
        """The rules into the concepts from `first` on, from covers of at most their ceilings."""
        covers: cython.p_int = ints(upper.values)
        cover_starts: cython.p_longlong = longs(upper.offsets)
        ceiling: cython.p_longlong = longs(ceilings)
        count: cython.int = len(upper)
        index: cython.int
        at: cython.longlong
        with cython.nogil:
            for index in range(count):
                for at in range(cover_starts[index], cover_starts[index + 1]):
                    if self.concept_supports[covers[at]] <= ceiling[index]:
                        self.add(covers[at], first + index)
        return (
            picked(self.concepts.intents, int_array(self.premises)),
            Ragged(int_array(self.conclusions), long_array(self.offsets)),
            long_array(self.supports),
            double_array(self.confidences),
            double_array(self.lifts),
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add(self, upper: cython.int, lower: cython.int) -> cython.int:
        shared: cython.longlong = self.starts[upper]
        at: cython.longlong
        for at in range(self.starts[lower], self.starts[lower + 1]):
            if shared < self.starts[upper + 1] and self.intents[shared] == self.intents[at]:
                shared += 1
            else:
                self.conclusions.push_back(self.intents[at])
        both: cython.double = self.concept_supports[lower]
        premise: cython.double = self.concept_supports[upper]
        conclusion: cython.double = self.support_of(
            self.conclusions.data() + self.offsets.back(),
            self.conclusions.size() - self.offsets.back(),
        )
        self.premises.push_back(upper)
        self.offsets.push_back(self.conclusions.size())
        self.supports.push_back(self.concept_supports[lower])
        self.confidences.push_back(both / premise)
        self.lifts.push_back(both * self.stack.matrix.root.size / (premise * conclusion))
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def support_of(self, attributes: cython.p_int, size: cython.size_t) -> cython.longlong:
        number: cython.size_t = self.counted.intern(attributes, size * cython.sizeof(cython.int))
        if number == self.counted_supports.size():
            self.counted_supports.push_back(self.stack.move_to(attributes, size).size)
        return self.counted_supports[number]
