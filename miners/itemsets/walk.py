# cython: language_level=3
"""Walks a bounded stretch of the itemset search tree, depth first (see `node.py`).

The root is only read, so any number of threads can walk below it. A place in the tree is a path of
child positions, and a walk rebuilds the nodes on its path. So a task is a few integers.
"""

from array import array
from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, long_array
from cython.cimports.orepipe.miners.itemsets.bitsets import descend_bitsets, look_ahead
from cython.cimports.orepipe.miners.itemsets.lists import descend_lists, make_root
from cython.cimports.orepipe.miners.itemsets.masks import (
    descend_masks,
    masks_from_bitsets,
    suits_masks,
)
from cython.cimports.orepipe.miners.itemsets.node import (
    ALL,
    BITSETS,
    CLOSED,
    LISTS,
    MAXIMAL,
    Node,
    Search,
    extend_itemset,
)

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.itemsets.repeats import without_repeats
from orepipe.miners.parallel.branches import Branch

GOALS = {"all": ALL, "closed": CLOSED, "maximal": MAXIMAL}
# In a line of output, the keys and figures take about as much room as this many items.
ITEMS_PER_SET = cython.declare(cython.int, 8)


@cython.final
@cython.cclass
class Root:
    """The top of the search tree. In the results, item `i` of `rows` is called `labels[i]`.

    `weights` is an `array("i")` with a number of at least 1 for each row, or None.
    """

    node: Node
    search: Search
    arguments: tuple[Any, ...]

    def __init__(self, rows: Ragged, weights: Any, labels: Any, min_count: int, goal: str) -> None:
        self.arguments = rows, weights, labels, min_count, goal
        self.search.goal, self.search.min_count = GOALS[goal], min_count
        if weights is None:
            rows, weights = without_repeats(rows)
        self.search.is_weighted = weights is not None
        if weights is None:
            weights = array("i", [1]) * len(rows)
        nothing = cython.declare(Node)
        make_root(cython.address(self.search), rows, weights, labels, cython.address(self.node))
        settle(cython.address(self.search), cython.address(nothing), cython.address(self.node))

    def __reduce__(self) -> tuple[Any, ...]:
        return Root, self.arguments

    def children(self) -> int:
        return self.node.candidates

    def support(self) -> int:
        return self.node.support

    def size(self) -> int:
        return self.node.itemset.size()


@cython.final
@cython.cclass
class Walk:
    """Its first step is to the node at the end of `path`.

    `positions[d]` is the next child of the node at depth `d`, and `ends[d]` the first not to visit.
    """

    root: Root
    search: Search
    below: vector[Node]
    positions: vector[cython.int]
    ends: vector[cython.int]
    items: vector[cython.int]
    offsets: vector[cython.longlong]
    supports: vector[cython.longlong]
    covered: cython.longlong

    def __init__(self, root: Root, path: tuple[int, ...], floor: int, stop: int) -> None:
        """The walk ends where the node at depth `floor` of the path reaches its child `stop`."""
        self.root = root
        self.search.goal, self.search.min_count = root.search.goal, root.search.min_count
        self.search.is_weighted = root.search.is_weighted
        self.search.lightest = root.search.lightest
        self.offsets.push_back(0)
        self.positions.push_back(path[0])
        self.ends.push_back(0)
        position: cython.int
        for position in path[1:]:
            with cython.nogil:
                self.visit()
                self.enter(self.newest())
                self.positions[self.positions.size() - 1] = position
        for depth in range(floor):
            self.ends[depth] = 0
        self.ends[floor] = stop

    def record_root(self) -> None:
        self.record(cython.address(self.root.node))

    def run(self, work: cython.longlong, size: cython.size_t, covered: cython.longlong) -> None:
        """Go on until the steps, the items found or the sum of their supports pass these bounds."""
        # On large data, a walk must be long enough to repay the rebuilding of its path.
        work = self.search.work + max(work, 8 * self.search.work)
        with cython.nogil:
            while not self.positions.empty():
                if self.positions.back() >= self.ends.back():
                    self.positions.pop_back()
                    self.ends.pop_back()
                    continue
                if self.visit():
                    self.record(self.newest())
                    if self.newest().candidates:
                        self.enter(self.newest())
                found: cython.size_t = self.items.size() + ITEMS_PER_SET * self.supports.size()
                if self.search.work >= work or found >= size or self.covered >= covered:
                    break

    def found(self) -> tuple[Ragged, Any]:
        return Ragged(int_array(self.items), long_array(self.offsets)), long_array(self.supports)

    def remaining(self, branch: Branch) -> list[Branch]:
        """What is left of the branch. Above its deepest level, the walk is in the child before."""
        positions, ends = list(self.positions), list(self.ends)
        while positions and positions[len(positions) - 1] >= ends[len(positions) - 1]:
            positions.pop()
        if not positions:
            return []
        last = positions.pop()
        return branch.split((*[position - 1 for position in positions], last), ends)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def visit(self) -> cython.int:
        """Make the next child of the deepest node. Returns whether it belongs to this branch."""
        depth: cython.size_t = self.positions.size() - 1
        if self.below.size() <= depth:
            self.below.resize(depth + 1)
        child: cython.pointer[Node] = self.below.data() + depth
        parent: cython.pointer[Node] = child - 1 if depth else cython.address(self.root.node)
        position: cython.int = self.positions[depth]
        self.positions[depth] += 1
        search: cython.pointer[Search] = cython.address(self.search)
        search.added.clear()
        search.added.push_back(parent.columns[position].item)
        is_ours: cython.bint
        if parent.form == LISTS:
            is_ours = descend_lists(search, parent, position, child)
        elif parent.form == BITSETS:
            is_ours = descend_bitsets(search, parent, position, child)
        else:
            is_ours = descend_masks(search, parent, position, child)
        if is_ours:
            settle(search, parent, child)
        return is_ours

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def newest(self) -> cython.pointer[Node]:
        return self.below.data() + self.positions.size() - 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def enter(self, node: cython.pointer[Node]) -> cython.int:
        self.positions.push_back(0)
        self.ends.push_back(node.candidates)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def record(self, node: cython.pointer[Node]) -> cython.int:
        if self.search.goal != MAXIMAL or not node.width:
            self.items.insert(self.items.end(), node.itemset.begin(), node.itemset.end())
            self.offsets.push_back(self.items.size())
            self.supports.push_back(node.support)
            self.covered += node.support
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
def settle(
    search: cython.pointer[Search], parent: cython.pointer[Node], node: cython.pointer[Node]
) -> cython.int:
    """Finish a new node: its last change of form, and its itemset."""
    if node.candidates and node.form == BITSETS:
        if search.goal == MAXIMAL:
            look_ahead(search, node)
        elif suits_masks(search, node):
            masks_from_bitsets(node)
    return extend_itemset(search, parent, node)
