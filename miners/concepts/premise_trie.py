# cython: language_level=3
"""The implications found so far, in a trie, for closing sets under them (see `pseudo_intents.py`).

An implication is filed under the attributes that the search added on its way to the premise, a few
out of the whole premise. Earlier implications supply the rest, so the closures are the same. Paths
ascend, and the children of a node arrive in descending order.

A node keeps only the words of its bitsets that are not empty, so an implication takes room by its
own size, however many attributes the context has.
"""

from typing import Any

import cython
from cython.cimports.libcpp.bit import popcount
from cython.cimports.orepipe.miners.concepts.premise_trie import (
    FINISHED,
    GREW,
    UNCHANGED,
    Growth,
    Outcome,
    Slice,
    TrieNode,
    earlier,
)
from cython.cimports.orepipe.miners.core.bits import Word

ONE = cython.declare(Word, 1)


class PremiseTrie:
    def __init__(self: Any, words: int) -> None:
        self.nodes.resize(words)

    def slice_of(self: Any, node: Any, word: cython.int) -> Any:
        """Makes the slice if the node lacks it, which moves the node's other slices."""
        low: cython.size_t = 0
        high: cython.size_t = node.slices.size()
        while low < high:
            middle: cython.size_t = (low + high) // 2
            if node.slices[middle].word < word:
                low = middle + 1
            else:
                high = middle
        if low == node.slices.size() or node.slices[low].word != word:
            node.slices.insert(node.slices.begin() + low, Slice(0, 0, 0, 0, word))
            self.bytes_held += cython.sizeof(Slice)
        return node.slices.data() + low

    def add(self: Any, path: Any, premise: Growth) -> cython.int:
        """File the implication from `premise.grown` to `premise.goal`."""
        node: cython.pointer[TrieNode] = self.nodes.data() + (path[0] >> 6)
        part: cython.pointer[Slice]
        step: cython.size_t
        later: cython.size_t
        at: cython.int
        for step in range(path.size()):
            part = self.slice_of(node, path[step] >> 6)
            bit: Word = ONE << (path[step] & 63)
            if not part.branches & bit:
                part.branches |= bit
                node.children.push_back(self.nodes.size())
            child: cython.size_t = node.children.back()
            if child == self.nodes.size():
                self.nodes.resize(child + 1)
                self.bytes_held += cython.sizeof(TrieNode)
            node = self.nodes.data() + child
            for later in range(step + 1, path.size()):
                part = self.slice_of(node, path[later] >> 6)
                part.paths |= ONE << (path[later] & 63)
            for at in range(premise.used_count):
                word: cython.int = premise.used[at]
                gifts: Word = premise.goal[word] & ~premise.grown[word]
                if gifts:
                    part = self.slice_of(node, word)
                    part.gifts |= gifts
        for at in range(premise.used_count):
            part = self.slice_of(node, premise.used[at])
            part.closure = premise.goal[premise.used[at]]
        return 0

    def close(self: Any, growth: Growth) -> None:
        """Apply implications until none adds anything, the goal is met, or `gains_earlier`."""
        self.growth = growth
        outcome: Outcome = GREW
        at: cython.int
        while outcome == GREW:
            outcome = UNCHANGED
            for at in range(growth.used_count):
                outcome = max(outcome, self.fire_below(self.nodes.data() + growth.used[at], False))
                if outcome == FINISHED:
                    return

    def fire_below(self: Any, node: Any, is_new: cython.bint) -> Outcome:
        """`is_new` says that the node's path does not lie within the start, which is closed."""
        outcome: Outcome = UNCHANGED
        children: cython.p_int = node.children.data() + node.children.size()
        part: cython.pointer[Slice] = node.slices.data()
        while children != node.children.data():
            left: Word = part.branches & self.growth.grown[part.word]
            while left:
                bit: Word = left & -left
                left ^= bit
                rank: cython.int = popcount(part.branches & (bit - 1))
                child: cython.pointer[TrieNode] = self.nodes.data() + children[-1 - rank]
                is_child_new: cython.bint = is_new or not self.growth.start[part.word] & bit
                if self.may_give(child, is_child_new):
                    outcome = max(outcome, self.fire(child))
                    if outcome != FINISHED:
                        outcome = max(outcome, self.fire_below(child, is_child_new))
                    if outcome == FINISHED:
                        return outcome
            children -= popcount(part.branches)
            part += 1
        return outcome

    def may_give(self: Any, node: Any, is_new: cython.bint) -> cython.bint:
        growth: Growth = self.growth
        gifts: Word = 0
        news: Word = is_new
        part: Slice
        for part in node.slices:
            gifts |= part.gifts & growth.goal[part.word] & ~growth.grown[part.word]
            news |= part.paths & growth.grown[part.word] & ~growth.start[part.word]
        return (gifts != 0) & (news != 0)

    def fire(self: Any, node: Any) -> Outcome:
        grown: cython.pointer[Word] = self.growth.grown
        gained: Word = 0
        part: Slice
        for part in node.slices:
            gained |= part.closure & ~grown[part.word]
            grown[part.word] |= part.closure
        if not gained:
            return UNCHANGED
        if is_complete(cython.address(self.growth)) or gains_earlier(cython.address(self.growth)):
            return FINISHED
        return GREW


def is_complete(growth: Any) -> cython.bint:
    lacking: Word = 0
    at: cython.int
    for at in range(growth.used_count):
        lacking |= growth.goal[growth.used[at]] & ~growth.grown[growth.used[at]]
    return lacking == 0


def gains_earlier(growth: Any) -> cython.bint:
    """Whether a set has grown by something before `attribute`, and so belongs to another branch."""
    gained: Word = 0
    at: cython.int
    for at in range(growth.used_count):
        word: cython.int = growth.used[at]
        gained |= growth.grown[word] & ~growth.start[word] & earlier(word, growth.attribute)
    return gained != 0
