# cython: language_level=3
"""Splits each frequent set into rules as the walk meets it, and prunes what cannot give any.

Agrawal and Srikant, "Fast Algorithms for Mining Association Rules", VLDB 1994, section 3.

A split is a bit mask over a set's sorted items, 1 for those on the `then` side. Every rule below a
node extends one of the node's splits, on either side or both. So a branch is of no use once none of
those splits can grow into a rule that is good enough and not redundant.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import lower_bound
from cython.cimports.libcpp.bit import countr_zero, popcount
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.bits import Word
from cython.cimports.orepipe.miners.itemsets.extents import Families
from cython.cimports.orepipe.miners.itemsets.measures import Standard
from cython.cimports.orepipe.miners.itemsets.node import Node
from cython.cimports.orepipe.miners.itemsets.ranking import BETWEEN_SIDES, Batch, Ranking, Result
from cython.cimports.orepipe.miners.itemsets.root import Root
from cython.cimports.orepipe.miners.itemsets.subsets import Subsets
from cython.cimports.orepipe.miners.itemsets.walk import Walk

from orepipe.miners.parallel.branches import Branch

# In a line of output, a rule's keys and figures take about as much room as this many items.
ITEMS_PER_RULE = cython.declare(cython.int, 16)
STEPS_PER_SPLIT = cython.declare(cython.int, 16)
SIBLINGS_AHEAD = cython.declare(cython.int, 4)


@cython.final
@cython.cclass
class RuleWalk(Walk):  # type: ignore[misc]
    """`shape` is a `RuleShape`. With `families`, it leaves out the rules that are like one of them.

    If it is `only_certain`, the walk is over the `if` sides alone, and finds the rules with a
    confidence of 1 from the items that all of a side's rows share. That saves its deepest level.

    Of the newest set, `every` has all bits, and `on_if` and `on_then` those with a fixed side.
    """

    subsets: Subsets
    standard: Standard
    families: Families
    batch: Batch
    if_items: vector[cython.int]
    then_items: vector[cython.int]
    max_then: cython.int
    keeps_redundant: cython.bint
    least_then: cython.longlong  # of all rules
    every: Word
    on_if: Word
    on_then: Word
    rarest: vector[vector[cython.longlong]]  # at each depth, among the parent's first columns
    side: vector[cython.int]
    only_certain: cython.bint
    labels: vector[cython.int]  # of the index's numbers; -1 for an item that is in no result
    whole: Node

    def __init__(
        self,
        root: Root,
        sizes: range,
        branch: Branch,
        shape: Any,
        subsets: Subsets,
        ranking: Ranking | None = None,
        families: Families | None = None,
        only_certain: bool = False,
    ) -> None:
        self.only_certain = only_certain
        index: cython.int
        if only_certain:
            sizes = range(sizes.start - 1, sizes.stop - 1)
            self.labels.assign(subsets.extents.counts.size(), -1)
            for index in range(root.node.candidates):
                label: cython.int = root.node.columns[index].item
                self.labels[subsets.extents.numbers[label]] = label
        self.subsets, self.batch = subsets, Batch()
        self.families = families and families.copy()
        self.standard = Standard(
            subsets.rows, shape.sort, shape.min_confidence, shape.min_lift, ranking
        )
        self.if_items, self.then_items = shape.if_items, shape.then_items
        self.max_then, self.keeps_redundant = shape.max_then, shape.redundant
        self.least_then = root.search.min_count
        if len(shape.then_items) == shape.max_then:
            self.least_then = subsets.extents.support(
                self.then_items.data(), self.then_items.size(), subsets.rows
            )
        elif ranking is not None and shape.sort == "lift":
            self.rarest_first = True  # the highest lifts are those of rare items
        Walk.__init__(self, root, sizes, branch, ranking)

    def found(self) -> tuple[Any, ...]:
        return self.batch.arrays()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def record(self, node: cython.pointer[Node]) -> cython.int:
        if self.only_certain:
            return self.record_certain(node)
        self.turn_to(node)
        if node.itemset.size() > 2 and self.parent:
            later: cython.int = min(self.position + SIBLINGS_AHEAD, self.parent.candidates - 1)
            self.subsets.expect(
                cython.address(self.parent.itemset), self.parent.columns[later].item
            )
        if node.itemset.size() < self.max_size:
            self.subsets.remember(self.every, node.support)
        free: Word = self.every & ~self.on_if & ~self.on_then
        moved: Word = 0
        while True:
            then: Word = moved | self.on_then
            may_grow: cython.bint = popcount(then) < self.max_then
            if then and then != self.every:
                may_grow &= self.try_rule(node, then)
            moved = next_subset(moved, free, may_grow)
            if not moved:
                break
        self.search.work += self.subsets.extents.work
        self.subsets.extents.work = 0
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def record_certain(self, node: cython.pointer[Node]) -> cython.int:
        self.subsets.extents.find_shared(cython.address(self.trail))
        items: cython.pointer[vector[cython.int]] = cython.address(self.whole.itemset)
        number: cython.int
        for number in self.subsets.extents.shared:
            if self.labels[number] >= 0:
                self.whole.itemset, self.whole.support = node.itemset, node.support
                place: cython.int = (
                    lower_bound(items.begin(), items.end(), self.labels[number]) - items.begin()
                )
                items.insert(items.begin() + place, self.labels[number])
                self.trail.push_back(self.labels[number])
                self.turn_to(cython.address(self.whole))
                self.subsets.remember(self.every, node.support)
                self.subsets.remember(self.every ^ cython.cast(Word, 1) << place, node.support)
                self.try_rule(cython.address(self.whole), cython.cast(Word, 1) << place)
                self.trail.pop_back()
        self.search.work += self.subsets.extents.work
        self.subsets.extents.work = 0
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def turn_to(self, node: cython.pointer[Node]) -> cython.void:
        self.subsets.of(cython.address(node.itemset), cython.address(self.trail))
        self.every = (cython.cast(Word, 1) << node.itemset.size()) - 1
        self.on_if = bits_of(node, cython.address(self.if_items))
        self.on_then = bits_of(node, cython.address(self.then_items))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def try_rule(self, node: cython.pointer[Node], then: Word) -> cython.int:
        """Returns False if it lacks confidence, as it then does with more items on `then`."""
        self.search.work += STEPS_PER_SPLIT
        both: cython.longlong = node.support
        most: cython.longlong = self.subsets.rows
        if self.ranking is not None:  # nearly all fall short, which the first few rows can show
            most = self.standard.most_if(both, self.subsets.support(then, most))
            if most < both:
                return True
        first: cython.longlong = self.subsets.support(self.every ^ then, most)
        if not self.standard.is_confident(both, first):
            return False
        if first > most:
            return True
        second: cython.longlong = self.subsets.support(then, self.subsets.rows)
        if not self.standard.has_lift(both, first, second):
            return True
        rule: cython.pointer[Result] = cython.address(self.result)
        rule.score, rule.support = self.standard.score(both, first, second), both
        rule.first_count, rule.second_count = first, second
        rule.items.clear()
        append_chosen(cython.address(rule.items), node, self.every ^ then)
        rule.items.push_back(BETWEEN_SIDES)
        append_chosen(cython.address(rule.items), node, then)
        if self.ranking is not None and not self.ranking.admits(rule):
            return True
        if (self.keeps_redundant or not self.is_redundant(then)) and not self.is_in_a_family(both):
            self.keep(rule)
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def keep(self, rule: cython.pointer[Result]) -> cython.int:
        if self.ranking is None:
            self.output += rule.items.size() + ITEMS_PER_RULE
            return self.batch.add(rule)
        return self.rank()

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def is_in_a_family(self, least: cython.longlong) -> cython.int:
        """Whether the newest set is, and so is each superset that has `least` rows or more."""
        if self.families is None:
            return False
        is_in: cython.bint = self.families.has_one_like(self.trail.data(), self.trail.size(), least)
        self.search.work += self.families.extents.work
        self.families.extents.work = 0
        return is_in

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def raise_bar(self) -> cython.int:
        return self.require(self.standard.least_support(self.least_then))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def is_redundant(self, then: Word) -> cython.int:
        """Whether a part of the result's `if` side has at least its confidence."""
        whole: Word = self.every ^ then
        part: Word = 0
        while part != whole:
            both: cython.longlong = self.subsets.support(part | then, self.subsets.rows)
            first: cython.longlong = self.subsets.support(part, self.subsets.rows)
            if both * self.result.first_count >= self.result.support * first:
                return True
            self.search.work += STEPS_PER_SPLIT
            part = next_subset(part, whole, True)
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def is_promising(self, node: cython.pointer[Node]) -> cython.int:
        if self.rarest.size() <= self.positions.size():
            self.rarest.resize(self.positions.size() + 1)
        self.rarest[self.positions.size()].clear()
        if self.standard.prospect(node.support, self.least_then) < 0:
            return False
        if self.only_certain:
            self.turn_to(node)
            return self.may_extend(node, 0) and not self.is_in_a_family(self.search.min_count)
        if self.max_size <= 3 or self.max_then == 1:  # one side is a single item
            rarest: cython.longlong = self.rarest_candidate()
            item: cython.int
            for item in node.itemset:
                rarest = min(rarest, self.subsets.singles[item])
            if self.standard.prospect(node.support, rarest) < 0:
                return False
        self.turn_to(node)
        free: Word = self.every & ~self.on_if & ~self.on_then
        moved: Word = 0
        while not self.may_extend(node, moved | self.on_then):
            moved = next_subset(moved, free, popcount(moved | self.on_then) < self.max_then)
            if not moved:
                return False
        return not self.is_in_a_family(self.search.min_count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def may_extend(self, node: cython.pointer[Node], then: Word) -> cython.int:
        """Whether more items can turn this split into a result."""
        is_full: cython.bint = popcount(then) == self.max_then
        least_then: cython.longlong = max(self.least_then, self.search.least)
        if is_full:
            least_then = self.subsets.support(then, self.subsets.rows)
        elif self.max_then == 1 and not self.only_certain:
            least_then = self.rarest_candidate()
        prospect: cython.int = self.standard.prospect(node.support, least_then)
        first: Word = self.every ^ then
        if prospect == 0:
            self.side.clear()
            append_chosen(cython.address(self.side), node, first)
            prospect = 1 if self.may_win_tie(cython.address(self.side), node) else -1
        if prospect < 0 or self.keeps_redundant:
            return prospect > 0
        # No item improves on a confidence of 1, and one that the other items imply adds nothing.
        support: cython.longlong = node.support
        if then:
            support = self.subsets.support(first, self.subsets.rows)
        if is_full and support == node.support:
            return False
        left: Word = first
        while left:
            if self.subsets.support(first ^ (left & -left), self.subsets.rows) == support:
                return False
            left &= left - 1
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def rarest_candidate(self) -> cython.longlong:
        """The least support, among all rows, of an item that the newest node may add."""
        rarest: cython.pointer[vector[cython.longlong]] = (
            self.rarest.data() + self.positions.size() - 1
        )
        while rarest.size() < cython.cast(cython.size_t, self.position):
            support: cython.longlong = self.subsets.singles[self.parent.columns[rarest.size()].item]
            rarest.push_back(support if rarest.empty() else min(support, rarest.back()))
        return rarest[0][self.position - 1]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def next_subset(subset: Word, whole: Word, may_grow: cython.bint) -> Word:
    """The next in ascending order, or 0 at the end. Unless `may_grow`, skip the next supersets."""
    return ((subset | ~whole) + (1 if may_grow else subset & -subset)) & whole


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def bits_of(node: cython.pointer[Node], items: cython.pointer[vector[cython.int]]) -> Word:
    bits: Word = 0
    item: cython.int
    index: cython.size_t
    for item in items[0]:
        for index in range(node.itemset.size()):
            bits |= cython.cast(Word, node.itemset[index] == item) << index
    return bits


@cython.cfunc
@cython.inline
@cython.nogil
def append_chosen(
    side: cython.pointer[vector[cython.int]], node: cython.pointer[Node], chosen: Word
) -> cython.int:
    while chosen:
        side.push_back(node.itemset[countr_zero(chosen)])
        chosen &= chosen - 1
    return 0
