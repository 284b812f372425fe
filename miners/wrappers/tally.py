# cython: language_level=3, infer_types=True
"""Scores every node of a page against several rules in one pass.

A node's score under a rule is the sum of the weights of the clues that they share. `weights` has
a row for each clue that some rule knows, and a column for each rule.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import cython
from cython.cimports.libcpp.algorithm import partial_sort
from cython.cimports.libcpp.pair import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.wrappers.survey import Survey
from cython.cimports.orepipe.miners.wrappers.tally import Slot
from cython.cimports.orepipe.miners.wrappers.words import Word

# Most clues are known to no rule, and in a sparse table their first probe says so.
SLOTS_PER_KEY = 16


class Index:
    """Numbers words or clues in their order. An open-addressing hash table."""

    def __init__(self: Any, keys: Sequence[int]) -> None:
        bits = (SLOTS_PER_KEY * len(keys) + 1).bit_length()
        self.shift = 64 - bits
        self.slots.resize(1 << bits, Slot(0, -1))
        for number, key in enumerate(keys):
            self.slots[self.slot_of(key)] = Slot(key, number)

    def among_phrases(self: Any, survey: Survey) -> set[int]:
        return {word for word in survey.phrases if self.number_of(word) >= 0}

    def among_attributes(self: Any, survey: Survey) -> set[int]:
        return {word for word in survey.attributes if self.number_of(word) >= 0}

    def number_of(self: Any, key: Word) -> cython.int:
        return self.slots[self.slot_of(key)].number

    def slot_of(self: Any, key: Word) -> cython.size_t:
        """Where the key is, or the empty slot where it would be."""
        slot: cython.size_t = key >> self.shift ^ key & (self.slots.size() - 1)
        # One test in place of two, since whether a key is known cannot be predicted.
        while min(self.slots[slot].key, self.slots[slot].key ^ key):
            slot = (slot + 1) & (self.slots.size() - 1)
        return slot


@cython.final
@cython.cclass
class Tally:
    """Each rule keeps its `limits[i]` best nodes among those that score at least `floor`."""

    rows: Index
    weights: vector[cython.double]
    floor: cython.double
    limits: vector[cython.size_t]

    def __init__(
        self, rules: Sequence[Mapping[int, float]], floor: float, limits: Sequence[int]
    ) -> None:
        clues = sorted({clue for rule in rules for clue in rule})
        self.rows = Index(clues)
        self.weights = [rule.get(clue, 0.0) for clue in clues for rule in rules]
        self.floor = floor
        self.limits = limits

    def best(self, survey: Survey, elements: cython.bint) -> list[Any]:
        """For each rule, (score, node) of elements or of text nodes: best, then earliest, first."""
        rules: cython.size_t = self.limits.size()
        ranked = cython.declare(vector[vector[pair[cython.double, cython.int]]])
        ranked.resize(rules)
        scores = cython.declare(vector[cython.double])
        counted_for = cython.declare(vector[cython.int])
        counted_for.resize(self.weights.size() // rules if rules else 0, -1)
        node: cython.int
        rule: cython.size_t
        for node in range(len(survey.page)):
            if not survey.is_candidate(node, elements):
                continue
            survey.collect(node)
            scores.assign(rules, 0.0)
            for clue in survey.found:
                row = self.rows.number_of(clue)
                if row >= 0 and counted_for[row] != node:
                    counted_for[row] = node
                    for rule in range(rules):
                        scores[rule] += self.weights[row * rules + rule]
            for rule in range(rules):
                if scores[rule] >= self.floor:
                    ranked[rule].push_back(pair[cython.double, cython.int](-scores[rule], node))
        best = []
        for rule in range(rules):
            kept = min(ranked[rule].size(), self.limits[rule])
            partial_sort(ranked[rule].begin(), ranked[rule].begin() + kept, ranked[rule].end())
            ranked[rule].resize(kept)
            best.append([(-entry.first, entry.second) for entry in ranked[rule]])
        return best
