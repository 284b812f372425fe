# cython: language_level=3
"""The canonical basis of Guigues and Duquenne (1986), by a depth-first search for pseudo-intents.

Janostik, Konecny and Krajča, "LinCbO: fast algorithm for computation of the Duquenne-Guigues
basis", Information Sciences 572, 2021. Their counters are replaced by the trie of `premises.py`.

The search goes in lectic order, so a set is met after every pseudo-intent that it holds. A step
adds an attribute to an intent and closes the result under the implications so far. If that brings
in an earlier attribute, the set belongs to another branch. If not, and it falls short of its
closure in the context, it is a pseudo-intent. What a step reached is `known` to all steps below
its intent that add the same attribute, and settles most of them at once.

Bitsets number the attributes by their place in `order`.
"""

from typing import Any

import cython
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.bit import countr_zero
from cython.cimports.libcpp.utility import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.arrays import int_array, long_array
from cython.cimports.orepipe.miners.concepts.descent import Descent, Matrix, Word
from cython.cimports.orepipe.miners.concepts.premises import Growth, PremiseTrie, gains_earlier

from orepipe.miners.ragged import Ragged

ONE = cython.declare(Word, 1)

# An intent on the path. It and what its steps reached lie in `pool` from `intent` on, and the
# attributes that it has yet to add lie in `waiting` from `first_waiting` on.
Frame: Any = cython.struct(
    intent=cython.size_t, first_waiting=cython.size_t, undo_size=cython.size_t
)


@cython.final
@cython.cclass
class BasisSearch:
    """Finds the implications whose support is at least `min_count`, which may be 0."""

    descent: Descent
    trie: PremiseTrie
    min_count: cython.longlong
    words: cython.int
    order: vector[cython.int]
    places: vector[cython.int]
    frames: vector[Frame]
    path: vector[cython.int]
    waiting: vector[cython.int]
    pool: vector[Word]  # starts with the empty set and the set of all attributes
    known: vector[cython.size_t]  # for each attribute, a place in the pool
    undo: vector[pair[cython.int, cython.size_t]]
    grown: vector[Word]
    closure: vector[Word]
    attributes: vector[cython.int]  # a premise, its conclusion, the next premise...
    offsets: vector[cython.longlong]
    supports: vector[cython.longlong]
    intents_met = cython.declare(cython.longlong, visibility="readonly")

    def __init__(self, matrix: Matrix, order: list[int], min_count: int) -> None:
        self.descent, self.min_count, self.order = Descent(matrix), min_count, order
        self.words = matrix.width // 64 + 1
        self.trie = PremiseTrie(self.words)
        self.places.resize(matrix.width)
        self.known.resize(matrix.width)
        self.pool.resize(2 * self.words)
        self.grown.resize(self.words)
        self.closure.resize(self.words)
        self.offsets.push_back(0)
        place: cython.int
        for place in range(matrix.width):
            self.places[self.order[place]] = place
            self.pool[self.words + (place >> 6)] |= ONE << (place & 63)
        support: cython.longlong = self.descent.push(cython.NULL, 0).size
        if support >= self.min_count:
            self.close_in_context(self.pool.data())
            if not self.is_closed():
                self.record(support)
            self.enter(0)

    def run(self, steps: cython.longlong, size: cython.size_t) -> tuple[Ragged, Any]:
        """Take some steps. Gives premises and conclusions in turns, and the supports."""
        with cython.nogil:
            while steps and self.attributes.size() < size and not self.frames.empty():
                steps -= 1
                if self.waiting.size() == self.frames.back().first_waiting:
                    self.leave()
                    continue
                attribute: cython.int = self.waiting.back()
                self.waiting.pop_back()
                self.step(self.pool.data() + self.frames.back().intent, attribute)
        found = Ragged(int_array(self.attributes), long_array(self.offsets))
        supports = long_array(self.supports)
        self.attributes.clear()
        self.offsets.resize(1)
        self.supports.clear()
        return found, supports

    def is_finished(self) -> bool:
        return self.frames.empty()

    def bytes_held(self) -> int:
        return (self.trie.sets.size() + self.pool.size()) * cython.sizeof(Word)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def step(self, intent: cython.pointer[Word], attribute: cython.int) -> cython.int:
        known: cython.pointer[Word] = self.pool.data() + self.known[attribute]
        if gains_earlier(known, intent, attribute):
            return 0
        grown: cython.pointer[Word] = self.grown.data()
        word: cython.int
        for word in range(self.words):
            grown[word] = intent[word] | known[word]
        grown[attribute >> 6] |= ONE << (attribute & 63)
        support: cython.longlong = self.descent.push(self.order.data() + attribute, 1).size
        self.close_in_context(intent)
        if not self.is_closed():
            self.trie.close(Growth(intent, attribute, grown, self.closure.data()))
        self.path.push_back(attribute)
        if not self.is_closed() and not gains_earlier(grown, intent, attribute):
            self.record(support)
            self.trie.add(self.path, grown, self.closure.data())
            memcpy(grown, self.closure.data(), self.words * cython.sizeof(Word))
        is_ours: cython.bint = not gains_earlier(grown, intent, attribute)
        self.undo.push_back(pair[cython.int, cython.size_t](attribute, self.known[attribute]))
        self.known[attribute] = self.pool.size()
        self.pool.insert(self.pool.end(), grown, grown + self.words)
        if is_ours:
            return self.enter(attribute + 1)
        self.path.pop_back()
        self.descent.pop()
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def close_in_context(self, intent: cython.pointer[Word]) -> cython.int:
        """Set `closure` to the intent of the descent's top level, given that of the one before."""
        support: cython.longlong = self.descent.top().size
        start: cython.pointer[Word] = intent if support else self.pool.data() + self.words
        memcpy(self.closure.data(), start, self.words * cython.sizeof(Word))
        self.descent.tally()
        at: cython.int
        for at in range(self.descent.met_count):
            attribute: cython.int = self.descent.met[at]
            is_common: Word = self.descent.tallies[attribute].count == support
            self.closure[self.places[attribute] >> 6] |= is_common << (self.places[attribute] & 63)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_closed(self) -> cython.bint:
        return not memcmp(self.grown.data(), self.closure.data(), self.words * cython.sizeof(Word))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def enter(self, first: cython.int) -> cython.int:
        """Go on from `closure`, with the frequent attributes from `first` on, last first."""
        self.frames.push_back(Frame(self.pool.size(), self.waiting.size(), self.undo.size()))
        self.pool.insert(self.pool.end(), self.closure.begin(), self.closure.end())
        self.intents_met += 1
        at: cython.int
        if not self.min_count:
            for at in range(first, cython.cast(cython.int, self.order.size())):
                if not self.closure[at >> 6] >> (at & 63) & 1:
                    self.waiting.push_back(at)
            return 0
        for at in range(self.descent.met_count):
            attribute: cython.int = self.descent.met[at]
            count: cython.longlong = self.descent.tallies[attribute].count
            if (
                self.places[attribute] >= first
                and self.min_count <= count < self.descent.top().size
            ):
                self.waiting.push_back(self.places[attribute])
        sort(self.waiting.begin() + self.frames.back().first_waiting, self.waiting.end())
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def leave(self) -> cython.int:
        while self.undo.size() > self.frames.back().undo_size:
            self.known[self.undo.back().first] = self.undo.back().second
            self.undo.pop_back()
        self.pool.resize(self.frames.back().intent)
        self.frames.pop_back()
        self.path.resize(self.path.size() - (not self.frames.empty()))
        self.descent.pop()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def record(self, support: cython.longlong) -> cython.int:
        """Note that `grown` implies the rest of `closure`."""
        self.supports.push_back(support)
        side: cython.int
        word: cython.int
        for side in range(2):
            for word in range(self.words):
                left: Word = self.closure[word] & ~self.grown[word] if side else self.grown[word]
                while left:
                    self.attributes.push_back(self.order[word * 64 + countr_zero(left)])
                    left &= left - 1
            sort(self.attributes.begin() + self.offsets.back(), self.attributes.end())
            self.offsets.push_back(self.attributes.size())
        return 0
