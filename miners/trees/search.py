# cython: language_level=3, infer_types=True
"""Depth-first search over the frequent subtrees, by rightmost extension.

After A. Nakamura and M. Kudo, "Mining Frequent Trees with Node-Inclusion Constraints". Marks are
added in preorder like other nodes, no node may pass a missing mark, and a prefix is entered only if
it stays frequent with the missing marks attached.
"""

from __future__ import annotations

from itertools import pairwise

import cython
from cython.cimports.libcpp.queue import priority_queue
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, long_array, longs
from cython.cimports.orepipe.miners.trees.closure import Closure
from cython.cimports.orepipe.miners.trees.layers import Extension
from cython.cimports.orepipe.miners.trees.projection import (
    EVERYTHING,
    SUPPORTS,
    WAY_TO_MARKS,
    Projection,
    Wanted,
)

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.parallel.branches import Branch
from orepipe.miners.trees.forest import PatternBatch, Reduced
from orepipe.miners.trees.query import Query

# A task ends after about this many steps (some milliseconds), or this many numbers of output.
TASK_WORK = 2_000_000
TASK_OUTPUT = cython.declare(cython.size_t, 100_000)


@cython.final
@cython.cclass
class Search:
    """Explores one branch after another, and keeps what their prefixes have in common."""

    projection: Projection
    closure: Closure  # only if `closed`
    min_count: cython.int
    least: cython.int  # the support that is still of interest; it rises in a search for the `top`
    top: cython.size_t
    best: priority_queue[cython.int]  # the `top` best supports so far, negated
    required: vector[cython.int]
    min_size: cython.int
    max_size: cython.int
    closed: cython.bint
    maximal: cython.bint
    prunes: cython.bint
    with_trees: cython.bint
    mark_count: cython.int
    mark_offsets: cython.p_longlong
    mark_values: cython.p_int

    # The extension taken at each level. The last is the next to try.
    path: vector[cython.int]
    # The prefix, with the number of its unmarked nodes and of the marks that it lacks.
    labels: vector[cython.int]
    parents: vector[cython.int]
    depths: vector[cython.int]
    size: cython.int
    missing: cython.int
    holders: vector[cython.int]

    out_labels: vector[cython.int]
    out_parents: vector[cython.int]
    out_offsets: vector[cython.longlong]
    out_supports: vector[cython.int]
    out_marks: vector[cython.int]
    out_trees: vector[cython.int]
    out_tree_offsets: vector[cython.longlong]

    def __init__(self, reduced: Reduced, query: Query) -> None:
        self.projection = Projection(reduced)
        self.min_count = self.least = reduced.min_count
        self.top, self.required = query.top or 0, reduced.required
        self.mark_count = self.missing = len(reduced.mark_names)
        self.mark_offsets = longs(reduced.marks_of.offsets)
        self.mark_values = ints(reduced.marks_of.values)
        self.size = 0
        self.min_size = query.min_size
        self.max_size = reduced.largest_tree if query.max_size is None else query.max_size
        self.closed = query.closed or query.maximal
        self.maximal = query.maximal
        if self.closed:
            self.closure = Closure(self.projection)
        self.prunes = self.closed and self.max_size >= reduced.largest_tree
        self.with_trees = query.with_trees or query.where
        self.path.push_back(0)
        self.empty_batch()

    def explore(self, branch: Branch, work: int = TASK_WORK) -> tuple[PatternBatch, list[Branch]]:
        """The first patterns of a branch, and the branches that hold the rest of it."""
        start = cython.declare(vector[cython.int], branch.path)
        floor: cython.int = branch.floor
        stop: cython.int = branch.stop
        budget: cython.longlong = work
        with cython.nogil:
            before: cython.longlong = self.work()
            self.move_to(start)
            # Where getting there is costly, it has to be worth it.
            budget = max(budget, min(8 * (self.work() - before), 64 * budget))
            finished: cython.bint = self.run(floor, stop, self.work() + budget)
        return self.take_batch(), [] if finished else self.remaining(branch)

    def advance(self) -> tuple[PatternBatch, bool]:
        """The next patterns of a search that is not cut into branches, and whether it has ended."""
        budget: cython.longlong = TASK_WORK
        with cython.nogil:
            labels: cython.int = self.projection.nodes.label_count
            finished: cython.bint = self.run(0, labels, self.work() + budget)
        return self.take_batch(), finished

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def move_to(self, path: vector[cython.int]) -> cython.int:
        shared: cython.size_t = 0
        while shared + 1 < min(path.size(), self.path.size()) and path[shared] == self.path[shared]:
            shared += 1
        while self.labels.size() > shared:
            self.projection.leave()
            self.pop()
        for level in range(shared, path.size() - 1):
            self.push(self.projection.extension(path[level]))
            if self.closed:
                self.closure.load(path[level], self.labels, self.parents)
            self.projection.enter(path[level], self.wanted())
        self.path = path
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def run(self, floor: cython.int, stop: cython.int, budget: cython.longlong) -> cython.int:
        """Search until `path[floor]` is `stop` (true), or until the budget is spent (false)."""
        while self.path[floor] < stop:
            if self.path.back() == self.projection.extension_count():
                self.path.pop_back()
                self.projection.leave()
                self.pop()
            elif (
                self.work() > budget or self.out_labels.size() + self.out_trees.size() > TASK_OUTPUT
            ):
                return False
            elif self.visit(self.path.back()):
                self.path.push_back(0)
                continue
            self.path[self.path.size() - 1] += 1
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def visit(self, index: cython.int) -> cython.int:
        """Try one extension. True if it was entered."""
        extension: Extension = self.projection.extension(index)
        if extension.support < self.least:
            return False
        self.push(extension)
        lacking: cython.int = self.lacking(False)
        if self.size + lacking > self.max_size or (self.missing and not self.can_complete(index)):
            self.pop()
            return False
        if self.closed or self.with_trees:
            self.projection.holders(index, self.holders)
        is_wanted: cython.bint = not (self.missing or lacking) and self.size >= self.min_size
        if self.size == self.max_size and not self.missing:
            if is_wanted:
                self.emit(extension.support)
            self.pop()
            return False
        if self.closed:
            self.closure.load(index, self.labels, self.parents)
        if self.prunes and self.closure.is_hopeless(self.holders):
            self.pop()
            return False
        self.projection.enter(index, self.wanted())
        # In an embedded pattern, each later node is also an extension of the prefix itself.
        if lacking and not self.projection.nodes.induced and self.lacking(True):
            self.projection.leave()
            self.pop()
            return False
        needed: cython.int = self.min_count if self.maximal else extension.support
        if is_wanted and not (self.closed and self.closure.is_outdone(self.holders, needed)):
            self.emit(extension.support)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def lacking(self, may_extend: cython.bint) -> cython.int:
        """How many required labels are not in the prefix, nor, if it may, among its extensions."""
        lacking: cython.int = 0
        for label in self.required:
            is_found: cython.bint = False
            for own in self.labels:
                is_found |= own == label
            for index in range(self.projection.extension_count() if may_extend else 0):
                is_found |= self.projection.extension(index).label == label
            lacking += not is_found
        return lacking

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def can_complete(self, index: cython.int) -> cython.int:
        """Whether the prefix, whose last node is extension `index`, is frequent with every mark."""
        self.projection.enter(index, WAY_TO_MARKS)
        found: cython.bint = False
        for inner in range(self.projection.extension_count()):
            extension: Extension = self.projection.extension(inner)
            if not found and extension.support >= self.least:
                self.push(extension)
                found = self.size <= self.max_size and (
                    not self.missing or self.can_complete(inner)
                )
                self.pop()
        self.projection.leave()
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def wanted(self) -> Wanted:
        if self.size == self.max_size:
            return WAY_TO_MARKS
        if self.size + 1 == self.max_size and not (self.missing or self.with_trees):
            return SUPPORTS
        return EVERYTHING

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def work(self) -> cython.longlong:
        return self.projection.store.work + (self.closure.work() if self.closed else 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def push(self, extension: Extension) -> cython.int:
        parent: cython.int = cython.cast(cython.int, self.labels.size()) - 1
        while parent >= 0 and self.depths[parent] >= extension.depth:
            parent = self.parents[parent]
        self.labels.push_back(extension.label)
        self.parents.push_back(parent)
        self.depths.push_back(extension.depth)
        self.account(extension.label, 1)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def pop(self) -> cython.void:
        self.account(self.labels.back(), -1)
        self.labels.pop_back()
        self.parents.pop_back()
        self.depths.pop_back()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def account(self, label: cython.int, sign: cython.int) -> cython.void:
        marks: cython.int = self.mark_offsets[label + 1] - self.mark_offsets[label]
        self.missing -= sign * marks
        self.size += sign * (marks == 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def emit(self, support: cython.int) -> cython.int:
        self.out_labels.insert(self.out_labels.end(), self.labels.begin(), self.labels.end())
        self.out_parents.insert(self.out_parents.end(), self.parents.begin(), self.parents.end())
        self.out_offsets.push_back(self.out_labels.size())
        self.out_supports.push_back(support)
        if self.mark_count:
            first: cython.size_t = self.out_marks.size()
            self.out_marks.resize(first + self.mark_count)
            for part in range(self.labels.size()):
                label: cython.int = self.labels[part]
                for at in range(self.mark_offsets[label], self.mark_offsets[label + 1]):
                    self.out_marks[first + self.mark_values[at]] = part
        if self.with_trees:
            self.out_trees.insert(self.out_trees.end(), self.holders.begin(), self.holders.end())
            self.out_tree_offsets.push_back(self.out_trees.size())
        return self.raise_least(support) if self.top else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def raise_least(self, support: cython.int) -> cython.int:
        """Once there are `top` patterns, a further one must beat the worst of them."""
        self.best.push(-support)
        if self.best.size() > self.top:
            self.best.pop()
        if self.best.size() == self.top:
            self.least = 1 - self.best.top()
            if not self.maximal:
                self.projection.nodes.min_count = self.least
        return 0

    def take_batch(self) -> PatternBatch:
        batch = PatternBatch(
            Ragged(int_array(self.out_labels), long_array(self.out_offsets)),
            int_array(self.out_parents),
            int_array(self.out_supports),
            int_array(self.out_marks),
            Ragged(int_array(self.out_trees), long_array(self.out_tree_offsets)),
        )
        self.empty_batch()
        return batch

    def empty_batch(self) -> None:
        self.out_offsets.assign(1, 0)
        self.out_tree_offsets.assign(1, 0)
        self.out_labels.clear()
        self.out_parents.clear()
        self.out_supports.clear()
        self.out_marks.clear()
        self.out_trees.clear()

    def remaining(self, branch: Branch) -> list[Branch]:
        bottoms = [level.bottom.extensions for level in self.projection.levels]
        widths = [
            top - bottom for bottom, top in pairwise([*bottoms, self.projection.top.extensions])
        ]
        return branch.split(tuple(self.path), widths)
