# cython: language_level=3
# mypy: disable-error-code=attr-defined
"""Walks a bounded stretch of the itemset search tree, depth first (see `node.py`).

The root is only read, so any number of threads can walk below it. A place in the tree is a path of
child positions, and a walk rebuilds the nodes on its path. So a task is a few integers.
"""

from typing import Any

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, long_array
from cython.cimports.orepipe.miners.core.bits import MOST_OPTIONAL
from cython.cimports.orepipe.miners.itemsets.bitsets import descend_bitsets, enter_bitsets
from cython.cimports.orepipe.miners.itemsets.lists import descend_lists
from cython.cimports.orepipe.miners.itemsets.masks import (
    descend_masks,
    masks_from_bitsets,
    suits_masks,
)
from cython.cimports.orepipe.miners.itemsets.node import (
    ALL,
    BITSETS,
    LISTS,
    MAXIMAL,
    Node,
    Search,
    extend_itemset,
)
from cython.cimports.orepipe.miners.itemsets.ranking import Ranking, Ratio
from cython.cimports.orepipe.miners.itemsets.root import Root

from orepipe.miners.core.ragged import Cubes, Ragged
from orepipe.miners.parallel.branches import Branch

# In a line of output, the keys and figures take about as much room as this many items.
ITEMS_PER_SET = cython.declare(cython.int, 8)
STEPS_PER_NODE = cython.declare(cython.int, 16)


class Walk:
    """Finds the sets of a branch that have a size in `sizes`: all, or the best for a `ranking`.

    `positions[d]` is the next child of the node at depth `d`, and `ends[d]` the first not to visit.
    The newest node is child `position` of `parent`. Its `trail` is the root's items and then one
    for each step down, and has the same rows as its itemset. Nodes with a support below `least`
    are passed over. A subclass looks for something else through `record` and `is_promising`.
    """

    def __init__(
        self: Any, root: Root, sizes: range, branch: Branch, ranking: Ranking | None = None
    ) -> None:
        self.root, self.ranking = root, ranking
        self.min_size, self.max_size = sizes.start, sizes.stop - 1
        self.search = root.search
        self.ends_of_items.push_back(0)
        self.makes_cubes = type(self) is Walk and ranking is None and self.search.goal == ALL
        self.most = 2**62
        if ranking is not None:
            self.most = ranking.ceiling
            self.rarest_first |= self.search.goal == MAXIMAL  # rare items soon set a high bar
            self.require(0)
        self.trail = root.node.itemset
        self.positions.push_back(branch.path[0])
        self.ends.push_back(0)
        position: cython.int
        for position in branch.path[1:]:
            with cython.nogil:
                next_child(self)
                node: cython.pointer[Node] = self.below.data() + self.positions.size() - 1
                descend(self, node)
                extend_itemset(cython.address(self.search), self.parent, node)
                enter(self, node)
                self.positions.push_back(position)
                self.ends.push_back(node.candidates)
        for depth in range(branch.floor):
            self.ends[depth] = 0
        self.ends[branch.floor] = branch.stop if root.node.itemset.size() < self.max_size else 0
        if branch.path == (0,) and is_wanted(self, cython.address(root.node)):
            self.record(cython.address(root.node))

    def run(
        self: Any, work: cython.longlong, output: cython.longlong, covered: cython.longlong
    ) -> bool:
        """Go on until the steps, the items found or the sum of their supports pass these bounds.

        Returns whether there is more to do.
        """
        work += self.search.work
        with cython.nogil:
            if self.ranking is not None and self.ranking.last():
                self.raise_bar()  # other threads may have moved it
            while not self.positions.empty():
                if self.positions.back() >= self.ends.back():
                    self.positions.pop_back()
                    self.ends.pop_back()
                    continue
                before: cython.longlong = self.search.work
                is_at_top: cython.bint = self.positions.size() == 1
                visit(self)
                self.top_steps += self.search.work - before if is_at_top else 0
                if self.search.work >= work or self.output >= output or self.covered >= covered:
                    break
        return not self.positions.empty()

    def hand_over(self: Any) -> range:
        """Leave to others the children of the root that it has not begun."""
        rest = range(self.positions[0], self.ends[0])
        self.ends[0] = self.positions[0]
        return rest

    def move_to(self: Any, children: range) -> None:
        """Once it is done, go on with these children of the root."""
        self.positions.assign(1, children.start)
        self.ends.assign(1, children.stop)

    def steps(self: Any) -> int:
        return self.search.work

    def found(self: Any) -> tuple[Any, ...]:
        """The sets and their supports. If all sets are listed, they come as `Cubes`."""
        self.items.resize(self.ends_of_items.back())
        rows = int_array(self.items), long_array(self.ends_of_items)
        sets = Cubes(*rows, self.sets, self.items_of_sets) if self.makes_cubes else Ragged(*rows)
        return sets, long_array(self.supports)

    def remaining(self: Any, branch: Branch) -> list[Branch]:
        """What is left of the branch. Above its deepest level, the walk is in the child before."""
        positions, ends = list(self.positions), list(self.ends)
        while positions and positions[len(positions) - 1] >= ends[len(positions) - 1]:
            positions.pop()
        if not positions:
            return []
        last = positions.pop()
        return branch.split((*[position - 1 for position in positions], last), ends)

    def record(self: Any, node: cython.pointer[Node]) -> cython.int:
        if self.search.goal == MAXIMAL and node.width:
            return 0
        if self.ranking is None:
            return list_set(self, node)
        self.result.score, self.result.support = Ratio(node.support, 1), node.support
        self.result.items = node.itemset
        return self.rank() if self.ranking.admits(cython.address(self.result)) else 0

    def rank(self: Any) -> cython.int:
        """Add `result` to the ranking, which has admitted it."""
        self.ranking.add(cython.address(self.result))
        return self.raise_bar() if self.ranking.last() else 0

    def raise_bar(self: Any) -> cython.int:
        """Require the least support that can beat the ranking's last result."""
        return self.require(self.ranking.last().support)

    def is_promising(self: Any, node: cython.pointer[Node]) -> cython.int:
        """Whether there may be a result below the newest node."""
        if self.ranking is None:
            return True
        most: cython.longlong = self.most_below(node)
        return most >= self.search.least and self.may_enter(most, most, node)

    def may_enter(
        self: Any, score: cython.longlong, support: cython.longlong, node: cython.pointer[Node]
    ) -> cython.int:
        """Whether a set below the newest node can enter the ranking, with these figures at best."""
        order: cython.int = self.ranking.against_last(Ratio(score, 1), support)
        return order > 0 or (order == 0 and self.may_win_tie(cython.address(node.itemset), node))

    def most_below(self: Any, node: cython.pointer[Node]) -> cython.longlong:
        """The greatest support that a result below the node can have."""
        most: cython.longlong = node.support
        index: cython.int
        if self.search.goal == MAXIMAL:  # too few of such a set's rows hold any one guard
            for index in range(node.candidates, node.width):
                most = min(
                    most, node.support - node.columns[index].support + self.search.min_count - 1
                )
        return most

    def may_win_tie(
        self: Any, items: cython.pointer[vector[cython.int]], node: cython.pointer[Node]
    ) -> cython.int:
        """Whether `items` can grow, below the newest node, to sort before the ranking's last."""
        self.others.clear()
        index: cython.int
        for index in range(self.position):
            self.others.push_back(self.parent.columns[index].item)
        room: cython.size_t = self.max_size - node.itemset.size()
        return self.ranking.may_win_tie(items, cython.address(self.others), room)

    def require(self: Any, support: cython.longlong) -> cython.int:
        """From now on, nothing rarer is of interest. Maximality keeps its own threshold."""
        self.ranking.least = max(self.ranking.least, support)
        self.search.least = max(self.ranking.least, self.ranking.floor)
        if self.search.goal != MAXIMAL:
            self.search.min_count = max(self.search.min_count, self.search.least)
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def visit(walk: Walk) -> cython.int:
    """Make the next child of the deepest node, record it, and enter it if that can be of use."""
    next_child(walk)
    node: cython.pointer[Node] = walk.below.data() + walk.positions.size() - 1
    # Without closure, a set is known before its rows are, and may turn out not to need them.
    is_closing: cython.bint = walk.search.most_added > 0
    if node.support < walk.search.least or (is_closing and not descend(walk, node)):
        return 0
    extend_itemset(cython.address(walk.search), walk.parent, node)
    size: cython.size_t = node.itemset.size()
    if is_wanted(walk, node):
        walk.record(node)
    most: cython.int = node.candidates if is_closing else walk.position
    if not most or size >= walk.max_size or size + most < walk.min_size:
        return 0
    if not walk.is_promising(node) or not (is_closing or descend(walk, node)):
        return 0
    enter(walk, node)
    if node.first_child < node.candidates:
        walk.positions.push_back(node.first_child)
        walk.ends.push_back(node.candidates)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_wanted(walk: Walk, node: cython.pointer[Node]) -> cython.bint:
    has_size: cython.bint = walk.min_size <= node.itemset.size() <= walk.max_size
    return has_size and walk.search.least <= node.support <= walk.most


@cython.cfunc
@cython.inline
@cython.nogil
def list_set(walk: Walk, node: cython.pointer[Node]) -> cython.int:
    size: cython.size_t = node.itemset.size()
    start: cython.size_t = walk.ends_of_items.back()
    if walk.items.size() <= start + size:
        walk.items.resize(start + size + 4096)
    memcpy(walk.items.data() + start, node.itemset.data(), 4 * size)
    walk.ends_of_items.push_back(start + size)
    walk.supports.push_back(node.support)
    optional: cython.size_t = size - walk.trail.size() if walk.makes_cubes else 0
    walk.sets += 1 << optional
    walk.items_of_sets += (2 * size - optional) << optional >> 1
    # A cube's sets cost less to write, so that a task of the same size would not repay its start.
    walk.output = (walk.items_of_sets + ITEMS_PER_SET * walk.sets) >> walk.makes_cubes
    walk.covered += node.support
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def next_child(walk: Walk) -> cython.int:
    """Move on to the next child of the deepest node. So far it has only its support."""
    depth: cython.size_t = walk.positions.size() - 1
    if walk.below.size() <= depth:
        walk.below.resize(depth + 1)
    child: cython.pointer[Node] = walk.below.data() + depth
    walk.parent = child - 1 if depth else cython.address(walk.root.node)
    walk.position = walk.positions[depth]
    walk.positions[depth] += 1
    if walk.rarest_first and not depth:
        walk.position = walk.parent.candidates - 1 - walk.position
    item: cython.int = walk.parent.columns[walk.position].item
    child.support = walk.parent.columns[walk.position].support
    walk.search.work += STEPS_PER_NODE
    walk.search.added.clear()
    walk.search.added.push_back(item)
    walk.trail.resize(walk.root.node.itemset.size() + depth)
    walk.trail.push_back(item)
    if walk.makes_cubes:  # but only where every set below has a size that is asked for
        size: cython.size_t = walk.parent.itemset.size() + 1
        fits: cython.bint = walk.min_size <= walk.trail.size()
        fits &= size < size + walk.position <= walk.max_size
        walk.search.most_added = 1 + MOST_OPTIONAL - (size - walk.trail.size()) if fits else 0
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def descend(walk: Walk, child: cython.pointer[Node]) -> cython.int:
    """Give the newest node its rows and columns. Returns whether it belongs to this branch."""
    search: cython.pointer[Search] = cython.address(walk.search)
    search.only_counts = search.goal == ALL and walk.trail.size() + 1 == walk.max_size
    search.is_shallow = walk.trail.size() + 2 >= walk.max_size
    child.first_child = 0
    if walk.parent.form == LISTS:
        return descend_lists(search, walk.parent, walk.position, child)
    if walk.parent.form == BITSETS:
        return descend_bitsets(search, walk.parent, walk.position, child)
    return descend_masks(search, walk.parent, walk.position, child)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def enter(walk: Walk, node: cython.pointer[Node]) -> cython.int:
    """Make the newest node ready for its children."""
    search: cython.pointer[Search] = cython.address(walk.search)
    if search.only_counts or not node.candidates:
        return 0
    if walk.parent.form == BITSETS:
        enter_bitsets(search, walk.parent, walk.position, node)
    if node.form == BITSETS and suits_masks(search, node):
        masks_from_bitsets(node)
    return 0
