# cython: language_level=3
"""Finds the largest extent that holds none of the barred words, by branch and bound.

The intent is a non-empty subset of given features, and for each barred word it needs one that the
word lacks: a hitting set. A node has the allowed and the barred words that hold all the features
chosen so far, and the features still on offer. It takes one barred word and branches on the
features that would shut it out, each branch doing without the ones before it. A feature that would
leave fewer than `needed` allowed words is dropped.

Sets of words are runs of non-empty 64-bit blocks on the stack `blocks`, and sets of features are
runs of (-support, feature) on the stack `choices`. A step is one block looked at.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.pair import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.thesaurus.concept.branch_and_bound import Block, StackRange
from cython.cimports.orepipe.miners.thesaurus.concept.local_context import LocalContext, popcount


class BranchAndBound:
    def __init__(self: Any, context: LocalContext, steps: int) -> None:
        self.context = context
        self.steps_left = steps
        self.exact = context.complete

    def may_go_on(self: Any) -> cython.bint:
        """Ask before more work. A refusal makes the result inexact."""
        self.exact &= self.steps_left >= 0
        return self.steps_left >= 0

    def search(
        self: Any, features: cython.p_const_int, count: cython.size_t, at_least: cython.int
    ) -> cython.int:
        """The size of the largest extent, left in `extent`, or 0 if none has `at_least` words.

        No word of `barred` may hold all the features, which come rarest first.
        """
        allowed = cython.declare(StackRange)
        barred = cython.declare(StackRange)
        offered = cython.declare(StackRange)
        block = cython.declare(Block)
        choice = cython.declare(pair[cython.int, cython.int])
        reach: cython.size_t = self.context.reach[features[count - 1]]
        at: cython.size_t
        side: cython.int
        self.blocks.clear()
        self.choices.clear()
        for side in range(2):
            allowed, barred.start = barred, self.blocks.size()
            for at in range(reach):
                block.index, block.bits = at, self.barred[at] if side else ~self.barred[at]
                if block.bits:
                    self.blocks.push_back(block)
            barred.stop = self.blocks.size()
        smallest: StackRange = allowed
        for at in range(count):
            choice.first, choice.second = 0, features[at]
            self.choices.push_back(choice)
            self.narrow(smallest, features[at], cython.address(smallest))
        offered.start, offered.stop = 0, count
        self.needed = at_least
        # The whole intent gives an answer at once, in case the steps run out.
        self.keep(smallest, self.support(smallest, features[0]))
        self.branch(allowed, barred, offered, True)
        return self.needed - 1 if self.needed > at_least else 0

    def branch(
        self: Any,
        allowed: StackRange,
        barred: StackRange,
        offered: StackRange,
        at_root: cython.bint,
    ) -> cython.int:
        if not self.may_go_on():
            return 0
        size: cython.int = 0
        at: cython.size_t
        for at in range(allowed.start, allowed.stop):
            size += popcount(self.blocks[at].bits)
        viable = cython.declare(StackRange)
        viable.start = self.choices.size()
        for at in range(offered.start, offered.stop):
            choice = self.choices[at]
            support: cython.int = self.support(allowed, choice.second)
            if support == size and not at_root:
                self.narrow(barred, choice.second, cython.address(barred))
            elif support >= self.needed:
                choice.first = -support
                self.choices.push_back(choice)
        viable.stop = self.choices.size()
        if barred.start == barred.stop and not at_root:
            self.keep(allowed, size)
        else:
            sort(self.choices.begin() + viable.start, self.choices.end())
            for at in range(viable.start, viable.start + self.hardest_first(barred, viable)):
                offered.start, offered.stop = at + 1, viable.stop
                if -self.choices[at].first >= self.needed:
                    self.choose(self.choices[at].second, allowed, barred, offered)
        self.choices.resize(viable.start)
        return 0

    def choose(
        self: Any, feature: cython.int, allowed: StackRange, barred: StackRange, offered: StackRange
    ) -> cython.int:
        top: cython.size_t = self.blocks.size()
        self.narrow(allowed, feature, cython.address(allowed))
        self.narrow(barred, feature, cython.address(barred))
        self.branch(allowed, barred, offered, False)
        self.blocks.resize(top)
        return 0

    def keep(self: Any, allowed: StackRange, size: cython.int) -> cython.int:
        if size >= self.needed:
            self.needed = size + 1
            self.extent.assign(
                self.blocks.begin() + allowed.start, self.blocks.begin() + allowed.stop
            )
        return 0

    def hardest_first(self: Any, barred: StackRange, viable: StackRange) -> cython.size_t:
        """Move to the front the features that one barred word lacks, and count them.

        The word is one that holds as many of the best features as can be, so that the branches are
        few and poor. With no barred word, every feature is a branch.
        """
        held = cython.declare(vector[pair[cython.int, cython.int]])
        holders = cython.declare(StackRange)
        front: cython.size_t = viable.start
        at: cython.size_t
        for at in range(viable.start, viable.stop):
            choice = self.choices[at]
            if self.narrow(barred, choice.second, cython.address(holders)):
                barred = holders
                held.push_back(choice)
            else:
                self.choices[front] = choice
                front += 1
        for at in range(held.size()):
            self.choices[front + at] = held[at]
        return front - viable.start

    def narrow(
        self: Any, words: StackRange, feature: cython.int, result: cython.pointer[StackRange]
    ) -> cython.int:
        """Put those of the words that have the feature on the stack, and say if there are any."""
        column: cython.p_ulonglong = self.context.bits.data() + feature * self.context.blocks
        top: cython.size_t = self.blocks.size()
        result.start = top
        self.blocks.resize(top + words.stop - words.start)
        blocks: cython.pointer[Block] = self.blocks.data()
        at: cython.size_t
        for at in range(words.start, words.stop):
            blocks[top].index = blocks[at].index
            blocks[top].bits = blocks[at].bits & column[blocks[at].index]
            top += blocks[top].bits != 0
        self.blocks.resize(top)
        result.stop = top
        self.steps_left -= words.stop - words.start + 1
        return result.start < top

    def support(self: Any, words: StackRange, feature: cython.int) -> cython.int:
        column: cython.p_ulonglong = self.context.bits.data() + feature * self.context.blocks
        total: cython.int = 0
        at: cython.size_t
        for at in range(words.start, words.stop):
            total += popcount(self.blocks[at].bits & column[self.blocks[at].index])
        self.steps_left -= words.stop - words.start + 1
        return total
