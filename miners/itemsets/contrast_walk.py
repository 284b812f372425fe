# cython: language_level=3
"""Ranks the itemsets of two bodies of rows by the difference of their shares.

Bay and Pazzani, "Detecting Group Differences: Mining Contrast Sets", 2001.

The walk is over all rows together. A set is counted once more in the first body, and the rest of
its support is in the second. No superset differs by more than the greater of the set's two shares.
"""

from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.itemsets.extents import Extents
from cython.cimports.orepipe.miners.itemsets.node import Node
from cython.cimports.orepipe.miners.itemsets.ranking import Ranking, Ratio, Result
from cython.cimports.orepipe.miners.itemsets.root import Root
from cython.cimports.orepipe.miners.itemsets.walk import Walk

from orepipe.miners.parallel.branches import Branch


@cython.final
@cython.cclass
class ContrastWalk(Walk):  # type: ignore[misc]
    """`now` and `before` are each a body's `Columns`, and the count that is frequent there.

    A score is the difference of the shares, times the rows of both bodies.
    """

    now: Extents
    before: Extents
    least_now: cython.longlong
    least_before: cython.longlong
    rows_now: cython.longlong
    rows_before: cython.longlong
    only_maximal: cython.bint

    def __init__(
        self,
        root: Root,
        sizes: range,
        now: tuple[Any, int],
        before: tuple[Any, int],
        only_maximal: bool,
        branch: Branch,
        ranking: Ranking,
    ) -> None:
        self.now, self.least_now = Extents(now[0]), now[1]
        self.before, self.least_before = Extents(before[0]), before[1]
        # Where there are no rows, every share is 0.
        self.rows_now, self.rows_before = max(1, now[0].rows), max(1, before[0].rows)
        self.only_maximal = only_maximal
        Walk.__init__(self, root, sizes, branch, ranking)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def record(self, node: cython.pointer[Node]) -> cython.int:
        result: cython.pointer[Result] = cython.address(self.result)
        if not self.count(node):
            return 0
        gain: cython.longlong = (
            result.support * self.rows_before - result.first_count * self.rows_now
        )
        result.score, result.items = Ratio(max(gain, -gain), 1), node.itemset
        if not self.ranking.admits(result) or (self.only_maximal and self.has_superset(node)):
            return 0
        self.ranking.add(result)
        if self.ranking.last():
            self.raise_bar()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def raise_bar(self) -> cython.int:
        return self.require(self.ranking.last().score.over // max(self.rows_now, self.rows_before))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def is_promising(self, node: cython.pointer[Node]) -> cython.int:
        is_counted: cython.bint = node.itemset.size() >= self.min_size and node.support <= self.most
        if is_counted:  # for `record`
            is_frequent: cython.bint = self.is_frequent()
        else:
            is_frequent = self.count(node)
        now: cython.longlong = self.result.support
        most: cython.longlong = max(now * self.rows_before, self.result.first_count * self.rows_now)
        order: cython.int = self.ranking.against_last(Ratio(most, 1), now) if is_frequent else -1
        return order > 0 or (order == 0 and self.may_win_tie(cython.address(node.itemset), node))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def count(self, node: cython.pointer[Node]) -> cython.int:
        """Give the result the node's two supports. Returns whether it is frequent on a side."""
        self.result.support = self.now.support(self.trail.data(), self.trail.size(), node.support)
        self.result.first_count = node.support - self.result.support
        self.search.work += self.now.work
        self.now.work = 0
        return self.is_frequent()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_frequent(self) -> cython.bint:
        return self.result.support >= self.least_now or self.result.first_count >= self.least_before

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def has_superset(self, node: cython.pointer[Node]) -> cython.int:
        """Whether one more item leaves the set frequent on a side."""
        trail: cython.pointer[vector[cython.int]] = cython.address(self.trail)
        itemset: cython.pointer[vector[cython.int]] = cython.address(node.itemset)
        if self.result.support >= self.least_now and self.now.has_superset(
            trail, itemset, self.least_now
        ):
            return True
        return self.result.first_count >= self.least_before and self.before.has_superset(
            trail, itemset, self.least_before
        )
