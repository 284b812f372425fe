# cython: language_level=3, infer_types=True
"""Scores every node of a page against several rules in one pass.

A node's score under a rule is the sum of the weights of the clues that they share. `weights` has
a row for each clue that some rule knows, and a column for each rule. Whether a clue is known
cannot be predicted, so the inner loops do not branch on it.

Most nodes are ruled out by the weighty kinds of clue alone: with every light one too, they would
stay below the floor. Search engines know this as MaxScore.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import cython
from cython.cimports.libcpp.algorithm import binary_search, count, partial_sort
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.wrappers.collector import Collector
from cython.cimports.orepipe.miners.wrappers.survey import Survey
from cython.cimports.orepipe.miners.wrappers.tally import LANES, Entry
from cython.cimports.orepipe.miners.wrappers.words import Word

from orepipe.miners.wrappers.sifting import sorted_kinds

# Most clues are known to no rule, and in a sparse table their first probe says so.
SLOTS_PER_KEY = 24
ROUNDING = cython.declare(cython.double, 1e-9)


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
    """Up to `limit` scores with their nodes: the best first, and of equal ones the earliest.

    A node needs `floor`, or only `favoured_floor` if it is among the `favoured`, which ascend.
    """

    def __init__(
        self: Any,
        floor: cython.double,
        limit: cython.size_t,
        favoured: Sequence[int] = (),
        favoured_floor: cython.double = 0,
    ) -> None:
        self.floor = floor
        self.limit = limit
        self.favoured = favoured
        self.favoured_floor = favoured_floor

    def __iter__(self: Any) -> Iterator[tuple[float, int]]:
        return iter([(-entry.first, entry.second) for entry in self.entries])

    def clear(self: Any) -> cython.void:
        self.entries.clear()

    def favours(self: Any, node: cython.int) -> cython.bint:
        return binary_search(self.favoured.begin(), self.favoured.end(), node)

    def offer(self: Any, score: cython.double, node: cython.int) -> cython.int:
        if score >= self.floor or (score >= self.favoured_floor and self.favours(node)):
            self.entries.push_back(Entry(-score, node))
        return 0

    def close(self: Any) -> cython.void:
        kept: cython.size_t = min(self.limit, self.entries.size())
        partial_sort(self.entries.begin(), self.entries.begin() + kept, self.entries.end())
        self.entries.erase(self.entries.begin() + kept, self.entries.end())


class Tally:
    """`usual_floors` only decide which kinds of clue are light, and change no result."""

    def __init__(
        self: Any, rules: Sequence[Mapping[int, float]], usual_floors: Sequence[float]
    ) -> None:
        self.rows = Index(list({clue: None for rule in rules for clue in rule}))
        self.width = (len(rules) + LANES - 1) // LANES * LANES
        self.weights.resize(self.rows.keys.size() * self.width)
        for column, rule in enumerate(rules):
            for clue, weight in rule.items():
                self.weights[self.rows.number_of(clue) * self.width + column] = weight
        self.known_kinds, self.weighty_kinds, self.light_weights = sorted_kinds(rules, usual_floors)

    def fill(self: Any, shortlists: list[Shortlist], survey: Survey, elements: cython.bint) -> None:
        """Each rule's shortlist, from among the elements or the text nodes."""
        sums: _Sums = _Sums(self)
        needed = cython.declare(vector[cython.double])
        is_favoured = cython.declare(vector[cython.char])
        is_favoured.resize(survey.nodes.size())
        shortlist: Shortlist
        for shortlist, light in zip(shortlists, self.light_weights, strict=True):
            shortlist.clear()
            needed.push_back(shortlist.floor - light - ROUNDING)
            for node in shortlist.favoured:
                is_favoured[node] = True
        weighty: Collector = Collector(survey, self.weighty_kinds)
        known: Collector = Collector(survey, self.known_kinds)
        for node in survey.candidates(elements):
            if not is_favoured[node] and self.weighty_kinds != self.known_kinds:
                sums.take(weighty, node)
                if not sums.reach_any(cython.address(needed)):
                    continue
            sums.take(known, node)
            for rule in range(needed.size()):
                shortlist = shortlists[rule]
                shortlist.offer(sums.scores[rule], node)
        for shortlist in shortlists:
            shortlist.close()


@cython.final
@cython.cclass
class _Sums:
    """One node's score under each rule."""

    tally = cython.declare(Tally)
    scores: vector[cython.double]
    rows: vector[cython.int]
    # For each row, the last turn in which it counted.
    turns: vector[cython.longlong]
    turn: cython.longlong

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.scores.resize(tally.width)
        self.rows.resize(self.tally.rows.keys.size())
        self.turns.resize(self.rows.size())

    @cython.cfunc
    @cython.exceptval(-1)
    def take(self, collector: Collector, node: cython.int) -> cython.int:
        collector.collect(node)
        shared: cython.size_t = self.find_rows(cython.address(collector.found))
        lanes = cython.declare(cython.double[LANES])
        for group in range(self.tally.width // LANES):
            for lane in range(LANES):
                lanes[lane] = 0
            for at in range(shared):
                row = self.tally.weights.data() + self.rows[at] * self.tally.width + group * LANES
                for lane in range(LANES):
                    lanes[lane] += row[lane]
            for lane in range(LANES):
                self.scores[group * LANES + lane] = lanes[lane]
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def find_rows(self, clues: cython.pointer[vector[Word]]) -> cython.size_t:
        """Fills in the `rows` of the known clues, each once, and says how many they are."""
        index: Index = self.tally.rows
        self.turn += 1
        turn, turns, rows = self.turn, self.turns.data(), self.rows.data()
        turns[0] = turn
        size: cython.size_t = 0
        for clue in clues[0]:
            row: cython.int = index.number_of(clue)
            rows[size] = row
            size += turns[row] != turn
            turns[row] = turn
        return size

    @cython.cfunc
    @cython.exceptval(check=False)
    def reach_any(self, needed: cython.pointer[vector[cython.double]]) -> cython.bint:
        reached: cython.bint = False
        for rule in range(needed.size()):
            reached |= self.scores[rule] >= needed[0][rule]
        return reached
