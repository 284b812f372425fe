# cython: language_level=3
"""The implications found so far, in a trie, for closing sets under them (see `basis.py`).

An implication is filed under the attributes that the search added on its way to the premise, a few
out of the whole premise. Earlier implications supply the rest, so the closures are the same. Paths
ascend, and the children of a node arrive in descending order. Sets are bitsets of `words` words.
"""

from typing import Any

import cython
from cython.cimports.libcpp.bit import popcount
from cython.cimports.orepipe.miners.concepts.descent import Word
from cython.cimports.orepipe.miners.concepts.premises import (
    FINISHED,
    GREW,
    UNCHANGED,
    Growth,
    Outcome,
)

ONE = cython.declare(Word, 1)

# The sets of a node
BRANCHES = cython.declare(cython.int, 0)  # the attributes that lead to its children
PATHS = cython.declare(cython.int, 1)  # the attributes on all paths below it
GIFTS = cython.declare(cython.int, 2)  # what the implications at and below it add to their premises
CLOSURE = cython.declare(cython.int, 3)  # what its own implication gives; empty if it has none
SETS_PER_NODE = cython.declare(cython.int, 4)


class PremiseTrie:
    def __init__(self: Any, words: int) -> None:
        self.words = words
        self.new_node()

    def set_of(self: Any, node: cython.int, which: cython.int) -> Any:
        return (
            self.sets.data()
            + (cython.cast(cython.size_t, node) * SETS_PER_NODE + which) * self.words
        )

    def new_node(self: Any) -> cython.int:
        self.sets.resize(self.sets.size() + SETS_PER_NODE * self.words)
        self.children.resize(self.children.size() + 1)
        return self.children.size() - 1

    def add(self: Any, path: Any, premise: Any, closure: Any) -> cython.int:
        node: cython.int = 0
        step: cython.size_t
        at: cython.size_t
        word: cython.int
        for step in range(path.size()):
            for at in range(step, path.size()):
                self.set_of(node, PATHS)[path[at] >> 6] |= ONE << (path[at] & 63)
            bit: Word = ONE << (path[step] & 63)
            if not self.set_of(node, BRANCHES)[path[step] >> 6] & bit:
                self.set_of(node, BRANCHES)[path[step] >> 6] |= bit
                child: cython.int = self.new_node()
                self.children[node].push_back(child)
            node = self.children[node].back()
            for word in range(self.words):
                self.set_of(node, GIFTS)[word] |= closure[word] & ~premise[word]
        for word in range(self.words):
            self.set_of(node, CLOSURE)[word] = closure[word]
        return 0

    def close(self: Any, growth: Growth) -> None:
        """Apply implications until none adds anything, the goal is met, or `gains_earlier`."""
        self.growth = growth
        while self.fire_below(0, False) == GREW:
            pass

    def fire_below(self: Any, node: cython.int, is_new: cython.bint) -> Outcome:
        """`is_new` says that the node's path does not lie within the start, which is closed."""
        outcome: Outcome = UNCHANGED
        branches: cython.pointer[Word] = self.set_of(node, BRANCHES)
        children: cython.p_int = self.children[node].data() + self.children[node].size()
        word: cython.int
        for word in range(self.words):
            left: Word = branches[word] & self.growth.grown[word]
            while left:
                bit: Word = left & -left
                left ^= bit
                child: cython.int = children[-1 - popcount(branches[word] & (bit - 1))]
                is_child_new: cython.bint = is_new or not self.growth.start[word] & bit
                if self.may_give(child, is_child_new):
                    outcome = max(outcome, self.fire(child))
                    if outcome != FINISHED:
                        outcome = max(outcome, self.fire_below(child, is_child_new))
                    if outcome == FINISHED:
                        return outcome
            children -= popcount(branches[word])
        return outcome

    def may_give(self: Any, node: cython.int, is_new: cython.bint) -> cython.bint:
        growth: Growth = self.growth
        gifts: Word = 0
        news: Word = is_new
        word: cython.int
        for word in range(self.words):
            gifts |= self.set_of(node, GIFTS)[word] & growth.goal[word] & ~growth.grown[word]
            news |= self.set_of(node, PATHS)[word] & growth.grown[word] & ~growth.start[word]
        return (gifts != 0) & (news != 0)

    def fire(self: Any, node: cython.int) -> Outcome:
        growth: Growth = self.growth
        closure: cython.pointer[Word] = self.set_of(node, CLOSURE)
        gained: Word = 0
        lacking: Word = 0
        word: cython.int
        for word in range(self.words):
            gained |= closure[word] & ~growth.grown[word]
            growth.grown[word] |= closure[word]
            lacking |= growth.goal[word] & ~growth.grown[word]
        if not gained:
            return UNCHANGED
        if not lacking or gains_earlier(growth.grown, growth.start, growth.attribute):
            return FINISHED
        return GREW


def gains_earlier(grown: Any, start: Any, attribute: cython.int) -> cython.bint:
    """Whether a set has grown by something before `attribute`, and so belongs to another branch."""
    word: cython.int
    for word in range(attribute >> 6):
        if grown[word] & ~start[word]:
            return True
    word = attribute >> 6
    return grown[word] & ~start[word] & ((ONE << (attribute & 63)) - 1) != 0
