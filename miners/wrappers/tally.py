# cython: language_level=3, infer_types=True
"""Scores every node of a page against several rules in one pass.

A node's score under a rule is the sum of the weights of the clues that they share. `weights` has
a row for each clue that some rule knows, and a column for each rule.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import cython
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.pair import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.wrappers.survey import Survey
from cython.cimports.orepipe.miners.wrappers.words import Word

MIXER = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
# Most clues are known to no rule, and in a sparse table their first probe says so.
SLOTS_PER_CLUE = 8


@cython.final
@cython.cclass
class Tally:
    """Each rule keeps its `limits[i]` best nodes among those that score at least `floors[i]`."""

    slot_clues: vector[Word]
    slot_rows: vector[cython.int]
    shift: cython.int
    weights: vector[cython.double]
    floors: vector[cython.double]
    limits: vector[cython.size_t]

    def __init__(
        self,
        rules: Sequence[Mapping[int, float]],
        floors: Sequence[float],
        limits: Sequence[int],
    ) -> None:
        self.floors = floors
        self.limits = limits
        clues = sorted({clue for rule in rules for clue in rule})
        bits = (SLOTS_PER_CLUE * len(clues) + 1).bit_length()
        self.shift = 64 - bits
        self.slot_clues.resize(1 << bits)
        self.slot_rows.resize(1 << bits)
        for row, clue in enumerate(clues):
            slot: cython.size_t = self.slot_of(clue)
            self.slot_clues[slot] = clue
            self.slot_rows[slot] = row
            for rule in rules:
                self.weights.push_back(rule.get(clue, 0.0))

    def best(self, survey: Survey, elements: cython.bint) -> list[Any]:
        """For each rule, (score, node) of elements or of text nodes: best, then earliest, first."""
        rules: cython.size_t = self.floors.size()
        ranked = cython.declare(vector[vector[pair[cython.double, cython.int]]])
        ranked.resize(rules)
        scores = cython.declare(vector[cython.double])
        counted_for = cython.declare(vector[cython.int])
        counted_for.resize(self.weights.size() // rules if rules else 0, -1)
        node: cython.int
        rule: cython.size_t
        for node in range(len(survey.strings)):
            if not survey.is_candidate(node, elements):
                continue
            survey.collect(node)
            scores.assign(rules, 0.0)
            for clue in survey.found:
                slot: cython.size_t = self.slot_of(clue)
                if self.slot_clues[slot] and counted_for[self.slot_rows[slot]] != node:
                    counted_for[self.slot_rows[slot]] = node
                    for rule in range(rules):
                        scores[rule] += self.weights[self.slot_rows[slot] * rules + rule]
            for rule in range(rules):
                if scores[rule] >= self.floors[rule]:
                    ranked[rule].push_back(pair[cython.double, cython.int](-scores[rule], node))
        best = []
        for rule in range(rules):
            sort(ranked[rule].begin(), ranked[rule].end())
            ranked[rule].resize(min(ranked[rule].size(), self.limits[rule]))
            best.append([(-entry.first, entry.second) for entry in ranked[rule]])
        return best

    @cython.cfunc
    @cython.exceptval(check=False)
    def slot_of(self, clue: Word) -> cython.size_t:
        """Where the clue is, or the empty slot where it would be."""
        slot: cython.size_t = clue * MIXER >> self.shift
        while self.slot_clues[slot] and self.slot_clues[slot] != clue:
            slot = (slot + 1) & (self.slot_clues.size() - 1)
        return slot
