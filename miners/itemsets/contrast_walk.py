# cython: language_level=3
"""Ranks the itemsets of two bodies of rows by the difference of their shares.

Bay and Pazzani, "Detecting Group Differences: Mining Contrast Sets", 2001.

No superset differs by more than the greater of a set's two shares. A score is the difference of the
shares, times the rows of both bodies.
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
    """`now` is that body's `Columns`. The counts that are frequent in each are the `least`.

    The walk is over all rows together. A set is counted once more in the first body, and the rest
    of its support is in the second.
    """

    now: Extents
    least_now: cython.longlong
    least_before: cython.longlong
    rows_now: cython.longlong
    rows_before: cython.longlong

    def __init__(
        self,
        root: Root,
        sizes: range,
        now: Any,
        rows_before: int,
        least: tuple[int, int],
        branch: Branch,
        ranking: Ranking,
    ) -> None:
        self.now, (self.least_now, self.least_before) = Extents(now), least
        # Where there are no rows, every share is 0.
        self.rows_now, self.rows_before = max(1, now.rows), max(1, rows_before)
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
        return self.rank() if self.ranking.admits(result) else 0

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
        return is_frequent and self.may_enter(most, now, node)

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


@cython.final
@cython.cclass
class MaximalContrastWalk(Walk):  # type: ignore[misc]
    """Walks the maximal sets of one body, which has `rows`, and counts each in the `other`.

    A set with no frequent superset in either body is maximal in each where it is frequent. If that
    is both, it belongs to the walk of the one where its share is greater, or on a tie to `now`.
    """

    other: Extents
    least_other: cython.longlong
    rows: cython.longlong
    rows_other: cython.longlong
    is_now: cython.bint
    best_loss: cython.longlong  # the greatest score of a set whose share is lower here

    def __init__(
        self,
        root: Root,
        sizes: range,
        rows: int,
        other: Any,
        least_other: int,
        is_now: bool,
        branch: Branch,
        ranking: Ranking,
    ) -> None:
        self.other, self.least_other, self.is_now = Extents(other), least_other, is_now
        self.rows, self.rows_other = max(1, rows), max(1, other.rows)
        self.best_loss = (least_other - 1) * self.rows - root.min_count * self.rows_other
        Walk.__init__(self, root, sizes, branch, ranking)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def record(self, node: cython.pointer[Node]) -> cython.int:
        if node.width:
            return 0
        result: cython.pointer[Result] = cython.address(self.result)
        items: cython.pointer[vector[cython.int]] = cython.address(node.itemset)
        there: cython.longlong = self.other.support(items.data(), items.size(), self.rows_other)
        gain: cython.longlong = node.support * self.rows_other - there * self.rows
        self.search.work += self.other.work
        self.other.work = 0
        result.score, result.items = Ratio(max(gain, -gain), 1), node.itemset
        result.support = node.support if self.is_now else there
        result.first_count = there if self.is_now else node.support
        if not self.ranking.admits(result):
            return 0
        if there >= self.least_other and (
            gain + self.is_now <= 0 or self.other.has_superset(items, self.least_other)
        ):
            return 0
        return self.rank()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def raise_bar(self) -> cython.int:
        score: cython.longlong = self.ranking.last().score.over
        return self.require(score // self.rows_other if score > self.best_loss else 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def is_promising(self, node: cython.pointer[Node]) -> cython.int:
        most: cython.longlong = self.most_below(node)
        if most < self.search.least:
            return False
        if self.ranking.last() and self.ranking.last().score.over <= self.best_loss:
            return True
        return self.may_enter(most * self.rows_other, most * self.is_now, node)
