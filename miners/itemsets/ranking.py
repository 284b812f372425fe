# cython: language_level=3
"""The best results so far, whose last one is the bar that prunes a search for the top k.

Results are ordered by score, then by support, then by their items. A score is a ratio of integers,
so ties are exact. The two other counts of a result are the supports of a rule's sides, or what a
set had before.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import make_heap, partial_sort, pop_heap, push_heap, sort
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, long_array
from cython.cimports.orepipe.miners.itemsets.ranking import BETWEEN_SIDES, Ratio, Result, compare

from orepipe.miners.core.ragged import Ragged


class Ranking:
    """Keeps the best `room` results. Once it is full, they are a heap with the worst on top.

    No result with a support below `least` can enter any more. The walks that fill it look only at
    supports from `floor` to `ceiling`. A thread's own ranking also has the `bar` of the one that
    it reports to, which is that one's last result, or has no items.
    """

    def __init__(self: Any, room: int) -> None:
        self.room, self.ceiling = room, 2**62

    def __len__(self: Any) -> int:
        return self.heap.size()

    def forget(self: Any) -> None:
        """Drop the results, but not what they showed about `least`."""
        self.heap.clear()

    def report_to(self: Any, whole: Any) -> None:
        """Move the results there, and take its bounds. Only the holder of the GIL touches it."""
        index: cython.size_t
        for index in range(self.heap.size()):
            if whole.admits(self.heap.data() + index):
                whole.add(self.heap.data() + index)
        self.heap.clear()
        if whole.last():
            self.bar = whole.last()[0]
        self.least = whole.least = max(self.least, whole.least)
        self.floor, self.ceiling = whole.floor, whole.ceiling

    def finish(self: Any) -> None:
        """Put the best first."""
        with cython.nogil:
            sort(self.heap.begin(), self.heap.end(), is_better)

    def part(self: Any, start: cython.size_t, size: cython.size_t) -> tuple[Any, ...]:
        batch: Batch = Batch()
        index: cython.size_t
        for index in range(start, min(start + size, self.heap.size())):
            batch.add(self.heap.data() + index)
        return batch.arrays()

    def last(self: Any) -> cython.pointer[Result]:
        """The result to beat, or NULL while there is room."""
        if self.heap.size() == self.room:
            return self.heap.data()
        if self.bar.items.empty():
            return cython.NULL
        return cython.address(self.bar)

    def against_last(self: Any, score: Ratio, support: cython.longlong) -> cython.int:
        """1 if these figures beat the last result's, 0 if they tie, and -1 if they lose."""
        last: cython.pointer[Result] = self.last()
        if not last:
            return 1
        return compare(score, last.score) or (support > last.support) - (support < last.support)

    def admits(self: Any, result: cython.pointer[Result]) -> cython.bint:
        return not self.last() or is_better(result[0], self.last()[0])

    def add(self: Any, result: cython.pointer[Result]) -> cython.int:
        """Take in a result that it admits."""
        if self.heap.size() == self.room:
            pop_heap(self.heap.begin(), self.heap.end(), is_better)
            self.heap[self.room - 1] = result[0]
            push_heap(self.heap.begin(), self.heap.end(), is_better)
        else:
            self.heap.push_back(result[0])
            if self.heap.size() == self.room:
                make_heap(self.heap.begin(), self.heap.end(), is_better)
        return 0

    def may_win_tie(
        self: Any,
        items: cython.pointer[vector[cython.int]],
        others: cython.pointer[vector[cython.int]],
        room: cython.size_t,
    ) -> cython.int:
        """Whether `items`, with up to `room` of the `others`, can sort before the last result."""
        room = min(room, others.size())
        partial_sort(others.begin(), others.begin() + room, others.end())
        self.earliest = items[0]
        index: cython.size_t
        for index in range(room):
            if self.earliest.empty() or (not items.empty() and others[0][index] < items.back()):
                self.earliest.push_back(others[0][index])
        sort(self.earliest.begin(), self.earliest.end())
        return self.earliest < self.last().items


def is_better(one: Any, other: Any) -> cython.bint:
    order: cython.int = compare(one.score, other.score)
    if order:
        return order > 0
    if one.support != other.support:
        return one.support > other.support
    return one.items < other.items


class Batch:
    """Results as flat arrays."""

    def __init__(self: Any) -> None:
        self.first_ends.push_back(0)
        self.second_ends.push_back(0)

    def add(self: Any, result: cython.pointer[Result]) -> cython.int:
        side: cython.pointer[vector[cython.int]] = cython.address(self.firsts)
        index: cython.size_t
        for index in range(result.items.size()):
            if result.items[index] == BETWEEN_SIDES:
                side = cython.address(self.seconds)
            else:
                side.push_back(result.items[index])
        self.first_ends.push_back(self.firsts.size())
        self.second_ends.push_back(self.seconds.size())
        self.supports.push_back(result.support)
        self.first_counts.push_back(result.first_count)
        self.second_counts.push_back(result.second_count)
        return 0

    def arrays(self: Any) -> tuple[Any, ...]:
        """The two sides, the supports, and the two other counts."""
        return (
            Ragged(int_array(self.firsts), long_array(self.first_ends)),
            Ragged(int_array(self.seconds), long_array(self.second_ends)),
            long_array(self.supports),
            long_array(self.first_counts),
            long_array(self.second_counts),
        )
