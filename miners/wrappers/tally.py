# cython: language_level=3, infer_types=True
"""Scores every node of a page against several rules in one pass.

A node's score under a rule is the sum of the weights of the clues that they share. `weights` has
a row for each clue that some rule knows, and a column for each rule. Whether a clue is known
cannot be predicted, so the inner loops do not branch on it.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import cython
from cython.cimports.libcpp.algorithm import count, partial_sort, sort
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.wrappers.survey import Survey
from cython.cimports.orepipe.miners.wrappers.tally import Entry
from cython.cimports.orepipe.miners.wrappers.words import Word

# Most clues are known to no rule, and in a sparse table their first probe says so.
SLOTS_PER_KEY = 24
# Columns are summed this many at a time, in registers.
LANES = cython.declare(cython.size_t, 8)


class Index:
    """Numbers words or clues from 1, in their order. Others have 0. An open-addressing table."""

    def __init__(self: Any, keys: Sequence[int]) -> None:
        bits = (SLOTS_PER_KEY * len(keys) + 1).bit_length()
        self.shift = 64 - bits
        self.slots.resize(1 << bits)
        self.keys = [0, *keys]
        for number in range(1, self.keys.size()):
            self.slots[self.slot_of(self.keys[number])] = number

    def count_phrases(self: Any, survey: Survey) -> int:
        present = self.present(cython.address(survey.phrases))
        return count(present.begin() + 1, present.end(), 1)

    def count_attributes(self: Any, survey: Survey) -> int:
        present = self.present(cython.address(survey.attributes))
        return count(present.begin() + 1, present.end(), 1)

    def number_of(self: Any, key: Word) -> cython.int:
        return self.slots[self.slot_of(key)]

    def slot_of(self: Any, key: Word) -> cython.size_t:
        """Where the key is, or the empty slot where it would be."""
        slot: cython.size_t = key >> self.shift ^ key & (self.slots.size() - 1)
        while min(self.keys[self.slots[slot]], self.keys[self.slots[slot]] ^ key):
            slot = (slot + 1) & (self.slots.size() - 1)
        return slot

    def present(self: Any, words: cython.pointer[vector[Word]]) -> vector[cython.char]:
        """For each number, whether its key is among the words."""
        present = cython.declare(vector[cython.char])
        present.resize(self.keys.size())
        for word in words[0]:
            present[self.number_of(word)] = 1
        return present


class Shortlist:
    """Scores with their nodes: the best first, and of equal ones the earliest."""

    def __iter__(self: Any) -> Iterator[tuple[float, int]]:
        return iter([(-entry.first, entry.second) for entry in self.entries])


class Tally:
    """Each rule keeps its `limits[i]` best nodes among those that score at least `floor`."""

    def __init__(
        self: Any, rules: Sequence[Mapping[int, float]], floor: float, limits: Sequence[int]
    ) -> None:
        self.rows = Index(list({clue: None for rule in rules for clue in rule}))
        self.width = (len(rules) + LANES - 1) // LANES * LANES
        self.weights.resize(self.rows.keys.size() * self.width)
        for column, rule in enumerate(rules):
            for clue, weight in rule.items():
                self.weights[self.rows.number_of(clue) * self.width + column] = weight
        self.floor = floor
        self.limits = limits

    def best(self: Any, survey: Survey, elements: cython.bint) -> list[Shortlist]:
        """For each rule, among the elements or among the text nodes."""
        ranked = cython.declare(vector[vector[Entry]])
        ranked.resize(self.limits.size())
        counted_for = cython.declare(vector[cython.int])
        counted_for.resize(self.rows.keys.size(), -1)
        rows = cython.declare(vector[cython.int])
        rows.resize(self.rows.keys.size())
        scores = cython.declare(cython.double[8])
        node: cython.int
        for node in range(len(survey.page)):
            if not survey.is_candidate(node, elements):
                continue
            survey.collect(node)
            shared = self.find_rows(survey, node, counted_for.data(), rows.data())
            first: cython.size_t = 0
            while first < self.width:
                for lane in range(8):
                    scores[lane] = 0
                for at in range(shared):
                    weights = self.weights.data() + rows[at] * self.width + first
                    for lane in range(8):
                        scores[lane] += weights[lane]
                for rule in range(first, min(first + LANES, ranked.size())):
                    if scores[rule - first] >= self.floor:
                        ranked[rule].push_back(Entry(-scores[rule - first], node))
                first += LANES
        return [
            shortlist(cython.address(ranked[rule]), self.limits[rule])
            for rule in range(ranked.size())
        ]

    def find_rows(
        self: Any, survey: Survey, node: cython.int, counted_for: cython.p_int, rows: cython.p_int
    ) -> cython.size_t:
        """Fills in the rows of the clues just collected, each once, and says how many they are."""
        index: Index = self.rows
        counted_for[0] = node
        size: cython.size_t = 0
        for clue in survey.found:
            row: cython.int = index.number_of(clue)
            rows[size] = row
            size += counted_for[row] != node
            counted_for[row] = node
        return size


@cython.cfunc
def shortlist(entries: cython.pointer[vector[Entry]], limit: cython.size_t) -> Shortlist:
    if limit < entries.size():
        partial_sort(entries.begin(), entries.begin() + limit, entries.end())
        entries.resize(limit)
    else:
        sort(entries.begin(), entries.end())
    result: Shortlist = Shortlist.__new__(Shortlist)
    result.entries.swap(entries[0])
    return result
