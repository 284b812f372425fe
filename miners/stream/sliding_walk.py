# cython: language_level=3
"""Finds the changes of several overlapping windows in one walk over all of their rows.

A set that is closed in some of the rows is closed in all of them. So the walk meets each result of
each window, and counts it up to every row where a window starts or ends. A set is not closed in a
pair of windows if a superset has the same rows there, and that superset is met too.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import includes, sort
from cython.cimports.libcpp.bit import popcount
from cython.cimports.libcpp.utility import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.bits import Word
from cython.cimports.orepipe.miners.itemsets.extents import Block, Extents
from cython.cimports.orepipe.miners.itemsets.node import Node
from cython.cimports.orepipe.miners.itemsets.ranking import Ranking, Ratio, Result
from cython.cimports.orepipe.miners.itemsets.root import Root
from cython.cimports.orepipe.miners.itemsets.walk import Walk

from orepipe.miners.parallel.branches import Branch

# The rows of a set up to a cut: their number, and the sum of their words, which tells most apart.
Tally: Any = cython.struct(rows=cython.int, words=cython.uint)
# A window and the one before it: three indexes of cuts, and the count that is frequent in each.
Pair: Any = cython.struct(
    start=cython.int,
    middle=cython.int,
    end=cython.int,
    least_before=cython.longlong,
    least_now=cython.longlong,
)


@cython.final
@cython.cclass
class SlidingWalk(Walk):  # type: ignore[misc]
    """`cuts` are row numbers in ascending order, and `pairs` have the fields of a `Pair`.

    Its output is the number of sets that it holds.
    """

    extents: Extents
    cuts: vector[cython.longlong]
    pairs: vector[Pair]
    itemsets: vector[vector[cython.int]]
    tallies: vector[Tally]  # for each of those, one for each cut
    closed: vector[cython.size_t]  # the numbers of those that are results of one pair
    is_frequent: cython.bint  # the newest set, in any window

    def __init__(
        self, root: Root, columns: Any, cuts: list[int], pairs: list[Any], branch: Branch
    ) -> None:
        self.extents, self.cuts, self.pairs = Extents(columns), cuts, pairs
        Walk.__init__(self, root, range(1, 2**31), branch)

    def fill(self, ranking: Ranking, index: cython.int) -> None:
        """Offer it the sets that are frequent and closed in one of the pairs."""
        both: Pair = self.pairs[index]
        rows_now: cython.longlong = self.cuts[both.end] - self.cuts[both.middle]
        rows_before: cython.longlong = self.cuts[both.middle] - self.cuts[both.start]
        result: cython.pointer[Result] = cython.address(self.result)
        number: cython.size_t
        with cython.nogil:
            self.find_closed(both)
            for number in self.closed:
                tallies: cython.pointer[Tally] = self.tallies.data() + number * self.cuts.size()
                result.support = tallies[both.end].rows - tallies[both.middle].rows
                result.first_count = tallies[both.middle].rows - tallies[both.start].rows
                gain: cython.longlong = result.support * rows_before - result.first_count * rows_now
                result.score, result.items = Ratio(max(gain, -gain), 1), self.itemsets[number]
                if ranking.admits(result):
                    ranking.add(result)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def find_closed(self, both: Pair) -> cython.int:
        keyed = cython.declare(vector[pair[Word, Word]])  # alike sets together, the longest first
        number: cython.size_t
        for number in range(self.itemsets.size()):
            tallies: cython.pointer[Tally] = self.tallies.data() + number * self.cuts.size()
            if is_frequent_in(both, tallies):
                rows: Word = tallies[both.end].rows - tallies[both.start].rows
                words: cython.uint = tallies[both.end].words - tallies[both.start].words
                size: Word = self.itemsets[number].size()
                keyed.push_back(pair[Word, Word](rows << 32 | words, ~size << 32 | number))
        sort(keyed.begin(), keyed.end())
        self.closed.clear()
        alike: cython.size_t = 0  # the first of the closed sets that have this key
        at: cython.size_t
        for at in range(keyed.size()):
            if at and keyed[at].first != keyed[at - 1].first:
                alike = self.closed.size()
            number = cython.cast(cython.uint, keyed[at].second)
            other: cython.size_t = alike
            while other < self.closed.size() and not self.is_within(number, self.closed[other]):
                other += 1
            if other == self.closed.size():
                self.closed.push_back(number)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_within(self, inner: cython.size_t, outer: cython.size_t) -> cython.bint:
        sets: cython.pointer[vector[cython.int]] = self.itemsets.data()
        return includes(
            sets[outer].begin(), sets[outer].end(), sets[inner].begin(), sets[inner].end()
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def record(self, node: cython.pointer[Node]) -> cython.int:
        slot: cython.int = self.extents.find(self.trail.data(), self.trail.size())
        block: cython.pointer[Block] = self.extents.recent[slot].blocks.data()
        end: cython.pointer[Block] = block + self.extents.recent[slot].blocks.size()
        first: cython.size_t = self.tallies.size()
        passed: Tally = Tally(0, 0)
        cut: cython.longlong
        for cut in self.cuts:
            while block < end and block.word < cut >> 6:
                passed.rows += popcount(block.bits)
                passed.words += popcount(block.bits) * block.word
                block += 1
            more: cython.int = 0
            if block < end and block.word == cut >> 6:
                more = popcount(block.bits << 1 << (63 - (cut & 63)))
            self.tallies.push_back(Tally(passed.rows + more, passed.words + more * (cut >> 6)))
        self.is_frequent = False
        both: Pair
        for both in self.pairs:
            self.is_frequent |= is_frequent_in(both, self.tallies.data() + first)
        if self.is_frequent:
            self.itemsets.push_back(node.itemset)
            self.output += 1
        else:
            self.tallies.resize(first)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def is_promising(self, node: cython.pointer[Node]) -> cython.int:
        return self.is_frequent


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_frequent_in(both: Pair, tallies: cython.pointer[Tally]) -> cython.bint:
    return (
        tallies[both.end].rows - tallies[both.middle].rows >= both.least_now
        or tallies[both.middle].rows - tallies[both.start].rows >= both.least_before
    )
