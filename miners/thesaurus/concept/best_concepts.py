# cython: language_level=3
"""The best concepts for one word and one thesaurus, without building the lattice.

A concept scores 1 if it is *pure*: its known words are all of one class, that is, they have the
same labels. A pure concept holds some known word t, so it lies above the concept that t and the
word generate, and that one is pure too. Such *anchors* are easy to find, and above each only the
largest pure extent matters.

Invariant: `in_best_extent` flags the known words of the largest extents found, which have `size`
words. Only the union of tied concepts counts, so one such extent for each anchor is enough.
"""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, long_array
from cython.cimports.orepipe.miners.thesaurus.concept.branch_and_bound import Block, BranchAndBound
from cython.cimports.orepipe.miners.thesaurus.concept.local_context import LocalContext, lowest_bit

from orepipe.miners.core.ragged import Ragged

ONE = cython.declare(cython.ulonglong, 1)


@cython.final
@cython.cclass
class BestConcepts:
    """`classes` numbers each word's set of labels, and is -1 for an unknown word."""

    largest: BranchAndBound
    context: LocalContext
    class_of: vector[cython.int]
    last_of_class: vector[cython.int]  # with the next, a linked list of each class's words
    previous_of_class: vector[cython.int]
    known: vector[cython.ulonglong]
    size: cython.int
    in_best_extent: vector[cython.char]
    in_best_intent: vector[cython.char]

    def __init__(self, context: LocalContext, classes: Any, class_count: int, steps: int) -> None:
        self.context = context
        self.largest = BranchAndBound(context, steps)
        self.known.resize(context.blocks)
        self.in_best_extent.resize(context.words.size())
        self.in_best_intent.resize(context.features.size())
        class_of: cython.p_int = ints(classes)
        word: cython.size_t
        self.class_of.resize(context.words.size())
        self.previous_of_class.resize(context.words.size())
        self.last_of_class.assign(class_count, -1)
        for word in range(context.words.size()):
            self.class_of[word] = class_of[context.words[word]]
            if self.class_of[word] >= 0:
                self.known[word >> 6] |= ONE << (word & 63)
                self.previous_of_class[word] = self.last_of_class[self.class_of[word]]
                self.last_of_class[self.class_of[word]] = word

    @property
    def exact(self) -> bool:
        return self.largest.exact

    @property
    def steps_left(self) -> int:
        return self.largest.steps_left

    def spend(self, steps: int) -> bool:
        """Count work done elsewhere, and say whether more may follow."""
        self.largest.steps_left -= steps
        return self.largest.may_go_on()

    def search_pure(self) -> bool:
        """Find the best concepts if some concept is pure, and say whether one is."""
        anchor: cython.size_t
        with cython.nogil:
            for anchor in range(self.class_of.size()):
                if self.class_of[anchor] >= 0 and self.is_anchor(anchor):
                    if not self.largest.may_go_on():
                        break
                    self.search_above(anchor)
        return self.size > 0

    def search_around(self, intent: Sequence[int]) -> None:
        """Let the largest concept with just the known words of this local intent compete."""
        features = cython.declare(vector[cython.int], intent)
        self.largest.barred = self.known
        barred: cython.p_ulonglong = self.largest.barred.data()
        block: cython.size_t
        for block in range(self.known.size()):
            barred[block] &= ~self.holders(features.data(), features.size(), block)
        with cython.nogil:
            self.compete(features.data(), features.size(), self.size)

    def known_rows(self) -> tuple[Ragged, int, Any]:
        """The known words' local features, in order of class; how many there are; the classes."""
        features = cython.declare(vector[cython.int])
        ends = cython.declare(vector[cython.longlong], [0])
        classes = cython.declare(vector[cython.int])
        starts: cython.p_longlong = self.context.row_starts.data()
        word: cython.int
        at: cython.longlong
        for word in self.last_of_class:
            while word >= 0:
                for at in range(starts[word], starts[word + 1]):
                    features.push_back(self.context.row_features[at])
                ends.push_back(features.size())
                classes.push_back(self.class_of[word])
                word = self.previous_of_class[word]
        rows = Ragged(int_array(features), long_array(ends))
        return rows, self.context.features.size(), int_array(classes)

    def result(self) -> tuple[list[int], list[int]]:
        """The best concepts' known words, and the features of their intents, rarest first."""
        words, features = [], []
        at: cython.size_t
        for at in range(self.in_best_extent.size()):
            if self.in_best_extent[at]:
                words.append(self.context.words[at])
        for at in range(self.in_best_intent.size()):
            if self.in_best_intent[at]:
                features.append(self.context.features[at])
        return sorted(words), features

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def holders(
        self, features: cython.p_int, count: cython.size_t, block: cython.size_t
    ) -> cython.ulonglong:
        """The known words in one block that have all the features."""
        bits: cython.ulonglong = self.known[block]
        at: cython.size_t
        for at in range(count):
            bits &= self.context.bits[features[at] * self.context.blocks + block]
            if not bits:
                break
        return bits

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_anchor(self, word: cython.size_t) -> cython.bint:
        row: cython.p_longlong = self.context.row_starts.data() + word
        features: cython.p_int = self.context.row_features.data() + row[0]
        block: cython.size_t
        for block in range(self.context.reach[features[0]]):
            bits: cython.ulonglong = self.holders(features, row[1] - row[0], block)
            while bits:
                if self.class_of[block * 64 + lowest_bit(bits)] != self.class_of[word]:
                    return False
                bits &= bits - 1
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def search_above(self, anchor: cython.size_t) -> cython.int:
        row: cython.p_longlong = self.context.row_starts.data() + anchor
        features: cython.p_int = self.context.row_features.data() + row[0]
        self.largest.barred = self.known
        barred: cython.p_ulonglong = self.largest.barred.data()
        word: cython.int = self.last_of_class[self.class_of[anchor]]
        while word >= 0:
            barred[word >> 6] ^= ONE << (word & 63)
            word = self.previous_of_class[word]
        return self.compete(features, row[1] - row[0], self.size + self.in_best_extent[anchor])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def compete(
        self, features: cython.p_int, count: cython.size_t, at_least: cython.int
    ) -> cython.int:
        size: cython.int = self.largest.search(features, count, max(at_least, 1))
        if not size:
            return 0
        if size > self.size:
            self.size = size
            self.in_best_extent.assign(self.in_best_extent.size(), False)
            self.in_best_intent.assign(self.in_best_intent.size(), False)
        block: Block
        for block in self.largest.extent:
            bits: cython.ulonglong = block.bits & self.known[block.index]
            while bits:
                self.in_best_extent[block.index * 64 + lowest_bit(bits)] = True
                bits &= bits - 1
        at: cython.size_t
        for at in range(count):
            self.in_best_intent[features[at]] |= self.covers_extent(features[at])
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def covers_extent(self, feature: cython.int) -> cython.bint:
        block: Block
        for block in self.largest.extent:
            if block.bits & ~self.context.bits[feature * self.context.blocks + block.index]:
                return False
        return True
