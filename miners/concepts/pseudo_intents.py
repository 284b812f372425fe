# cython: language_level=3
"""The canonical basis of Guigues and Duquenne (1986), by a depth-first search for pseudo-intents.

Janostik, Konecny and Krajča, "LinCbO: fast algorithm for computation of the Duquenne-Guigues
basis", Information Sciences 572, 2021. Their counters are replaced by `premise_trie.py`.

The search goes in lectic order, so a set is met after every pseudo-intent that it holds. A step
adds an attribute to an intent and closes the result under the implications so far. If that brings
in an earlier attribute, the set belongs to another branch. If not, and it falls short of its
closure in the context, it is a pseudo-intent. What a step reached is `known` to all steps below
its intent that add the same attribute, and settles most of them at once.

Bitsets number the attributes by their place in `order`. Only `intent`, `grown` and `closure` have a
word for every 64 attributes, and a step visits just the words in which its closure has any. Stored
sets leave the other words out, so nothing costs more because the context is wide.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.bit import countr_zero
from cython.cimports.libcpp.utility import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.concepts.extent_stack import ExtentStack
from cython.cimports.orepipe.miners.concepts.matrix import Matrix
from cython.cimports.orepipe.miners.concepts.premise_trie import (
    Growth,
    PremiseTrie,
    earlier,
    gains_earlier,
    is_complete,
)
from cython.cimports.orepipe.miners.core.arrays import int_array, long_array
from cython.cimports.orepipe.miners.core.bits import Word

from orepipe.miners.core.ragged import Ragged

ONE = cython.declare(Word, 1)

# A stored set is `pool[first:last]`, its words that are not empty.
Bits: Any = cython.struct(bits=Word, word=cython.int)
Stored: Any = cython.struct(first=cython.size_t, last=cython.size_t)
# An intent on the path. What its steps reached follows it in `pool`, and the attributes that it has
# yet to add lie in `waiting` from `first_waiting` on. It adds the last of them first.
Frame: Any = cython.struct(intent=Stored, first_waiting=cython.size_t, undo_size=cython.size_t)


@cython.final
@cython.cclass
class BasisSearch:
    """Finds the implications whose support is at least `min_count`, which may be 0."""

    stack: ExtentStack
    trie: PremiseTrie
    min_count: cython.longlong
    words: cython.int
    order: vector[cython.int]
    places: vector[cython.int]
    frames: vector[Frame]
    path: vector[cython.int]
    waiting: vector[cython.int]
    pool: vector[Bits]
    known: vector[Stored]  # for each attribute
    undo: vector[pair[cython.int, Stored]]
    intent: vector[Word]  # that of the last frame
    grown: vector[Word]
    closure: vector[Word]
    used: vector[cython.int]
    growth: Growth  # of the step in hand: points to the four above
    attributes: vector[cython.int]  # a premise, its conclusion, the next premise...
    offsets: vector[cython.longlong]
    supports: vector[cython.longlong]
    intents_met = cython.declare(cython.longlong, visibility="readonly")

    def __init__(self, matrix: Matrix, order: list[int], min_count: int) -> None:
        self.stack, self.min_count, self.order = ExtentStack(matrix), min_count, order
        self.words = matrix.width // 64 + 1
        self.trie = PremiseTrie(self.words)
        self.places.resize(matrix.width)
        self.known.resize(matrix.width)
        self.intent.resize(self.words)
        self.grown.resize(self.words)
        self.closure.resize(self.words)
        self.used.resize(self.words + 1)
        self.growth = Growth(
            self.intent.data(), 0, self.grown.data(), self.closure.data(), self.used.data(), 0
        )
        self.offsets.push_back(0)
        place: cython.int
        for place in range(matrix.width):
            self.places[self.order[place]] = place
        support: cython.longlong = self.stack.push(cython.NULL, 0).size
        if support >= self.min_count:
            self.close_in_context(Stored(0, 0))
            if not is_complete(cython.address(self.growth)):
                self.record(support)
            top = cython.declare(Stored)
            self.store(self.closure.data(), cython.address(top))
            self.enter(top, 0)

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
                self.step(attribute)
        found = Ragged(int_array(self.attributes), long_array(self.offsets))
        supports = long_array(self.supports)
        self.attributes.clear()
        self.offsets.resize(1)
        self.supports.clear()
        return found, supports

    def is_finished(self) -> bool:
        return self.frames.empty()

    def bytes_held(self) -> int:
        return self.trie.bytes_held + self.pool.size() * cython.sizeof(Bits)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def step(self, attribute: cython.int) -> cython.int:
        known: Stored = self.known[attribute]
        pool: cython.pointer[Bits] = self.pool.data()
        at: cython.size_t
        for at in range(known.first, known.last):
            if pool[at].bits & ~self.intent[pool[at].word] & earlier(pool[at].word, attribute):
                return 0
        support: cython.longlong = self.stack.push(self.order.data() + attribute, 1).size
        self.close_in_context(self.frames.back().intent)
        growth: cython.pointer[Growth] = cython.address(self.growth)
        growth.attribute = attribute
        for at in range(known.first, known.last):
            self.grown[pool[at].word] |= pool[at].bits
        self.grown[attribute >> 6] |= ONE << (attribute & 63)
        if not is_complete(growth):
            self.trie.close(self.growth)
        self.path.push_back(attribute)
        is_ours: cython.bint = not gains_earlier(growth)
        if is_ours and not is_complete(growth):
            self.record(support)
            self.trie.add(self.path, self.growth)
            for at in range(cython.cast(cython.size_t, growth.used_count)):
                self.grown[self.used[at]] = self.closure[self.used[at]]
            is_ours = not gains_earlier(growth)
        self.undo.push_back(pair[cython.int, Stored](attribute, known))
        self.store(growth.grown, self.known.data() + attribute)
        if is_ours:
            return self.enter(self.known[attribute], attribute + 1)
        self.path.pop_back()
        self.stack.pop()
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def close_in_context(self, intent: Stored) -> cython.int:
        """Start `grown` at an intent, and set `closure` to that of the extent just below it."""
        closure: cython.pointer[Word] = self.closure.data()
        used: cython.p_int = self.used.data()
        at: cython.int
        for at in range(self.growth.used_count):
            self.grown[used[at]] = closure[used[at]] = 0
        count: cython.int = intent.last - intent.first
        for at in range(count):
            part: Bits = self.pool[intent.first + at]
            used[at] = part.word
            self.grown[part.word] = closure[part.word] = part.bits
        support: cython.longlong = self.stack.top().size
        self.stack.count_attributes()
        for at in range(self.stack.present_count):
            attribute: cython.int = self.stack.present[at]
            is_common: Word = self.stack.counts[attribute].rows == support
            place: cython.int = self.places[attribute]
            used[count] = place >> 6
            count += is_common & (closure[place >> 6] == 0)
            closure[place >> 6] |= is_common << (place & 63)
        if support == 0:
            count = self.words
            for at in range(count):
                used[at], closure[at] = at, earlier(at, self.order.size())
        self.growth.used_count = count
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def store(self, bitset: cython.pointer[Word], stored: cython.pointer[Stored]) -> cython.int:
        stored.first = self.pool.size()
        at: cython.int
        for at in range(self.growth.used_count):
            if bitset[self.used[at]]:
                self.pool.push_back(Bits(bitset[self.used[at]], self.used[at]))
        stored.last = self.pool.size()
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def load_intent(self, stored: Stored) -> cython.void:
        at: cython.size_t
        for at in range(stored.first, stored.last):
            self.intent[self.pool[at].word] = self.pool[at].bits

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def enter(self, intent: Stored, first: cython.int) -> cython.int:
        """Go on from `closure`, just stored, with the frequent attributes from `first` on."""
        self.load_intent(intent)
        self.frames.push_back(Frame(intent, self.waiting.size(), self.undo.size()))
        self.intents_met += 1
        at: cython.int
        if not self.min_count:
            for at in range(first, cython.cast(cython.int, self.order.size())):
                if not self.closure[at >> 6] >> (at & 63) & 1:
                    self.waiting.push_back(at)
            return 0
        for at in range(self.stack.present_count):
            attribute: cython.int = self.stack.present[at]
            count: cython.longlong = self.stack.counts[attribute].rows
            if self.places[attribute] >= first and self.min_count <= count < self.stack.top().size:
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
        left: Stored = self.frames.back().intent
        at: cython.size_t
        for at in range(left.first, left.last):
            self.intent[self.pool[at].word] = 0
        self.pool.resize(left.last)
        self.frames.pop_back()
        if not self.frames.empty():
            self.load_intent(self.frames.back().intent)
            self.path.pop_back()
        self.stack.pop()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def record(self, support: cython.longlong) -> cython.int:
        """Note that `grown` implies the rest of `closure`."""
        self.supports.push_back(support)
        side: cython.int
        at: cython.int
        for side in range(2):
            for at in range(self.growth.used_count):
                word: cython.int = self.used[at]
                left: Word = self.closure[word] & ~self.grown[word] if side else self.grown[word]
                while left:
                    self.attributes.push_back(self.order[word * 64 + countr_zero(left)])
                    left &= left - 1
            sort(self.attributes.begin() + self.offsets.back(), self.attributes.end())
            self.offsets.push_back(self.attributes.size())
        return 0
