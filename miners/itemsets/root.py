# cython: language_level=3
# mypy: disable-error-code=attr-defined
"""The top of the itemset search tree (see `node.py`), which any number of walks can share."""

from array import array
from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, longs
from cython.cimports.orepipe.miners.core.hashing import Vocabulary
from cython.cimports.orepipe.miners.itemsets.lists import consider_sorting, project
from cython.cimports.orepipe.miners.itemsets.node import (
    ALL,
    CLOSED,
    MAXIMAL,
    Column,
    Node,
    Search,
    extend_itemset,
)
from cython.cimports.orepipe.miners.itemsets.selection import Selection

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import picked
from orepipe.miners.parallel.branches import Branch

GOALS = {"all": ALL, "closed": CLOSED, "maximal": MAXIMAL}
# Weights slow the search down, so they must save this much of the data.
LEAST_SHRINKAGE = cython.declare(cython.int, 4)
LONG_ROW = cython.declare(cython.int, 64)  # from here on, lengths are not told apart


class Root:
    """The top of the search tree. In the results, item `i` of `rows` is called `labels[i]`.

    An item with a negative label is in no result, but counts for closure and maximality. Every
    result starts from the labels in `start`. `weights` is an `array("i")` with a number of at
    least 1 for each row, or None.
    """

    def __init__(
        self: Any,
        rows: Ragged,
        weights: Any,
        labels: Any,
        min_count: int,
        goal: str,
        start: Sequence[int] = (),
        largest: int = 2**31,
    ) -> None:
        self.arguments = rows, weights, labels, min_count, goal, start, largest
        search: cython.pointer[Search] = cython.address(self.search)
        node: cython.pointer[Node] = cython.address(self.node)
        search.goal, search.min_count, search.added = GOALS[goal], min_count, start
        search.largest = largest
        search.most_added = 0 if goal == "all" else len(labels) + 1
        if weights is None:
            rows, weights = without_repeats(rows)
        search.is_weighted = weights is not None
        if weights is None:
            weights = array("i", [1]) * len(rows)
        is_ours: cython.bint = make_root(search, rows, weights, labels, node)
        self.is_empty = not is_ours or node.support < min_count
        if not self.is_empty:
            nothing = cython.declare(Node)
            extend_itemset(search, cython.address(nothing), node)
            with cython.nogil:
                consider_sorting(search, node)
        self.min_count = min_count
        self.commonest = max([node.columns[at].support for at in range(node.candidates)], default=0)
        # A walk starts from a copy of these settings.
        search.work = 0
        search.counts.clear()
        search.frequent.clear()
        search.places.clear()
        search.gathered.clear()
        search.ends.clear()
        search.tallies.clear()
        search.marks.clear()
        search.spare.clear()

    def __reduce__(self: Any) -> tuple[Any, ...]:
        return Root, self.arguments

    def whole(self: Any) -> list[Branch]:
        return [] if self.is_empty else [Branch((0,), 0, self.node.candidates)]


@cython.cfunc
@cython.exceptval(-1)
def make_root(
    search: cython.pointer[Search], rows: Any, weights: Any, labels: Any, root: cython.pointer[Node]
) -> cython.int:
    """The child that selects every row, and may add every column whose label is not negative.

    Returns whether it can lead to a result.
    """
    selection = cython.declare(Selection)
    selection.cells, selection.row_starts = ints(rows.values), longs(rows.offsets)
    selection.weights, selection.size = ints(weights), len(rows)
    selection.width = selection.position = selection.stop = len(labels)
    selection.prefixes = cython.NULL
    selection.readable = len(rows.values)
    every_row: vector[cython.int] = shortest_first(selection.row_starts, selection.size)
    columns = cython.declare(vector[Column])
    columns.resize(selection.width)
    items: cython.p_int = ints(labels)
    index: cython.int
    for index in range(selection.width):
        columns[index].item = items[index]
    selection.rows, selection.columns = every_row.data(), columns.data()
    root.support, search.lightest = 0, 2**31
    for index in range(selection.size):
        root.support += selection.weights[index]
        search.lightest = min(search.lightest, selection.weights[index])
    with cython.nogil:
        return project(search, cython.address(selection), root)


@cython.cfunc
def shortest_first(starts: cython.p_longlong, rows: cython.int) -> vector[cython.int]:
    """In this order of the rows, the processor foresees where a loop over one of them ends."""
    places = cython.declare(vector[cython.int])  # of the next row of each length
    places.resize(LONG_ROW + 2)
    row: cython.int
    for row in range(rows):
        places[min(starts[row + 1] - starts[row], LONG_ROW) + 1] += 1
    length: cython.int
    for length in range(LONG_ROW):
        places[length + 1] += places[length]
    order = cython.declare(vector[cython.int])
    order.resize(rows)
    for row in range(rows):
        length = min(starts[row + 1] - starts[row], LONG_ROW)
        order[places[length]] = row
        places[length] += 1
    return order


def without_repeats(rows: Ragged) -> tuple[Ragged, Any]:
    """The distinct rows and how often each comes; or, if too few repeat, `rows` and None.

    >>> distinct, weights = without_repeats(Ragged.from_rows([[1, 2]] * 9 + [[3]]))
    >>> list(distinct), list(weights)
    ([[1, 2], [3]], [9, 1])
    """
    cells: cython.p_int = ints(rows.values)
    starts: cython.p_longlong = longs(rows.offsets)
    size: cython.size_t = len(rows)
    room: cython.longlong = starts[size] // LEAST_SHRINKAGE
    firsts = cython.declare(vector[cython.int])  # where each distinct row first comes
    weights = cython.declare(vector[cython.int])
    distinct: Vocabulary = Vocabulary()
    row: cython.size_t
    for row in range(size):
        length: cython.longlong = starts[row + 1] - starts[row]
        number: cython.size_t = distinct.intern(cells + starts[row], 4 * length)
        if number == firsts.size():
            room -= length
            if room < 0:
                return rows, None
            firsts.push_back(row)
            weights.push_back(0)
        weights[number] += 1
    return picked(rows, int_array(firsts)), int_array(weights)
