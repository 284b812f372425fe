# cython: language_level=3
"""Ragged rows counted, transposed, picked out, subtracted, sorted or grouped by equality."""

from array import array
from typing import Any

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.utility import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, long_array, longs

from orepipe.miners.core.ragged import Ragged

ONE = cython.declare(cython.ulonglong, 1)
Tie: Any = cython.struct(start=cython.int, stop=cython.int, depth=cython.int)


def item_counts(rows: Ragged, items: int) -> Any:
    """How often each value below `items` stands in the rows, which hold no other."""
    result = array("q", [0]) * items
    counts: cython.p_longlong = longs(result)
    values: cython.p_int = ints(rows.values)
    at: cython.Py_ssize_t
    size: cython.Py_ssize_t = len(rows.values)
    with cython.nogil:
        for at in range(size):
            counts[values[at]] += 1
    return result


def transposed(rows: Ragged, width: cython.Py_ssize_t) -> Ragged:
    """For each value below `width`, the rows that hold it, in ascending order.

    >>> list(transposed(Ragged.from_rows([[2, 0], [2]]), 3))
    [[0], [], [0, 1]]
    """
    values: cython.p_int = ints(rows.values)
    starts: cython.p_longlong = longs(rows.offsets)
    height: cython.int = len(rows)
    offsets = array("q", [0]) * (width + 1)
    places: cython.p_longlong = longs(offsets)
    at: cython.longlong
    row: cython.int
    # The other values go to one spare place, since a branch on them would be mispredicted.
    with cython.nogil:
        for at in range(starts[height]):
            places[min(values[at], width)] += 1
        places[width] = 0
        for at in range(width):
            places[at + 1] += places[at]
    result = Ragged(array("i", [0]) * (places[width] + 1), offsets)
    out: cython.p_int = ints(result.values)
    with cython.nogil:
        # Each column is filled from its end, which leaves its place at its start.
        for row in range(height - 1, -1, -1):
            for at in range(starts[row], starts[row + 1]):
                value: cython.Py_ssize_t = min(values[at], width)
                place: cython.longlong = places[value] - (value < width)
                places[value], out[place] = place, row
    result.values.pop()
    return result


def picked(rows: Ragged, indexes: Any) -> Ragged:
    """The rows that an `array("i")` names, in its order.

    >>> list(picked(Ragged.from_rows([[5], [6, 7]]), array("i", [1, 1, 0])))
    [[6, 7], [6, 7], [5]]
    """
    values: cython.p_int = ints(rows.values)
    starts: cython.p_longlong = longs(rows.offsets)
    wanted: cython.p_int = ints(indexes)
    size: cython.Py_ssize_t = len(indexes)
    offsets = array("q", [0]) * (size + 1)
    places: cython.p_longlong = longs(offsets)
    at: cython.Py_ssize_t
    for at in range(size):
        places[at + 1] = places[at] + starts[wanted[at] + 1] - starts[wanted[at]]
    result = Ragged(array("i", [0]) * places[size], offsets)
    out: cython.p_int = ints(result.values)
    with cython.nogil:
        for at in range(size):
            memcpy(out + places[at], values + starts[wanted[at]], 4 * (places[at + 1] - places[at]))
    return result


def differences(rows: Ragged, others: Ragged, width: int) -> Ragged:
    """Each row without the values of the rows that `others` lists for it. All are below `width`.

    >>> list(differences(Ragged.from_rows([[0, 1, 2], [1]]), Ragged.from_rows([[1], []]), 3))
    [[0, 2], [1]]
    """
    values: cython.p_int = ints(rows.values)
    starts: cython.p_longlong = longs(rows.offsets)
    dropped_from = cython.declare(vector[cython.int], vector[cython.int](width, -1))
    kept = cython.declare(vector[cython.int])
    offsets = array("q", [0])
    at: cython.longlong
    row: cython.int
    other: cython.int
    for row, listed in enumerate(others):
        for other in listed:
            for at in range(starts[other], starts[other + 1]):
                dropped_from[values[at]] = row
        for at in range(starts[row], starts[row + 1]):
            if dropped_from[values[at]] != row:
                kept.push_back(values[at])
        offsets.append(kept.size())
    return Ragged(int_array(kept), offsets)


def bitsets(rows: Ragged, first_item: cython.int, items: cython.int) -> Any:
    """One bitset over the rows for each item from `first_item` on, end to end."""
    size: cython.Py_ssize_t = len(rows)
    words: cython.Py_ssize_t = (size + 63) // 64
    result = array("q", [0]) * (words * (items - first_item))
    bits: cython.p_ulonglong = cython.cast(cython.p_ulonglong, longs(result))
    values: cython.p_int = ints(rows.values)
    offsets: cython.p_longlong = longs(rows.offsets)
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    with cython.nogil:
        for row in range(size if first_item < items else 0):
            for at in range(offsets[row], offsets[row + 1]):
                item: cython.Py_ssize_t = values[at] - first_item
                bit: cython.ulonglong = cython.cast(cython.ulonglong, item >= 0) << (row & 63)
                bits[(item & ~(item >> 63)) * words + (row >> 6)] |= bit  # with no branch
    return result


def lexicographic_order(sets: Ragged, items: int) -> Any:
    """Sorts by as many items as fit in one word, and then each run of ties by the next ones."""
    values: cython.p_int = ints(sets.values)
    offsets: cython.p_longlong = longs(sets.offsets)
    width: cython.int = max(1, items.bit_length())
    step: cython.int = 64 // width
    size: cython.int = len(sets)
    keyed = cython.declare(vector[pair[cython.ulonglong, cython.int]])
    order = cython.declare(vector[cython.int])
    ties = cython.declare(vector[Tie])
    tie = cython.declare(Tie)
    at: cython.int
    first: cython.int
    with cython.nogil:
        keyed.resize(size)
        for at in range(size):
            keyed[at].second = at
        ties.push_back(Tie(0, size, 0))
        while not ties.empty():
            tie = ties.back()
            ties.pop_back()
            for at in range(tie.start, tie.stop):
                keyed[at].first = key_of(values, offsets + keyed[at].second, tie.depth, width)
            sort(keyed.begin() + tie.start, keyed.begin() + tie.stop)
            first = tie.start
            for at in range(tie.start + 1, tie.stop + 1):
                if at == tie.stop or keyed[at].first != keyed[first].first:
                    if at - first > 1 and keyed[first].first & ((ONE << width) - 1):
                        ties.push_back(Tie(first, at, tie.depth + step))
                    first = at
        for at in range(size):
            order.push_back(keyed[at].second)
    return int_array(order)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def key_of(
    values: cython.p_int, span: cython.p_longlong, depth: cython.int, width: cython.int
) -> cython.ulonglong:
    key: cython.ulonglong = 0
    at: cython.Py_ssize_t
    for at in range(span[0] + depth, span[0] + depth + 64 // width):
        key = key << width | (values[at] + 1 if at < span[1] else 0)
    return key


# The rows at `start` to `end` of the order agree so far. The first `moved` hold the current column.
Group: Any = cython.struct(start=cython.int, end=cython.int, moved=cython.int)


def equal_rows(columns: Ragged, height: cython.int) -> Ragged:
    """The rows of a table, given by its columns, in groups of equal ones. A group is in no order.

    Of two groups, that which holds the first column where they differ comes first.
    Each column splits the groups that it meets (partition refinement).

    >>> [sorted(group) for group in equal_rows(Ragged.from_rows([[1, 2, 3], [2]]), 4)]
    [[2], [1, 3], [0]]
    """
    rows: cython.p_int = ints(columns.values)
    starts: cython.p_longlong = longs(columns.offsets)
    ordered = array("i", range(height))
    order: cython.p_int = ints(ordered)
    place = cython.declare(vector[cython.int])
    place.assign(order, order + height)
    group_of = cython.declare(vector[cython.int])
    group_of.resize(height)
    groups = cython.declare(vector[Group])
    groups.push_back(Group(0, height, 0))
    met = cython.declare(vector[cython.int])
    group: cython.pointer[Group]
    column: cython.Py_ssize_t
    at: cython.longlong
    index: cython.int
    for column in range(len(columns)):
        for at in range(starts[column], starts[column + 1]):
            row: cython.int = rows[at]
            group = groups.data() + group_of[row]
            if not group.moved:
                met.push_back(group_of[row])
            front: cython.int = group.start + group.moved
            order[place[row]], place[order[front]] = order[front], place[row]
            order[front], place[row] = row, front
            group.moved += 1
        for index in met:
            group = groups.data() + index
            holders: Group = Group(group.start, group.start + group.moved, 0)
            group.moved = 0
            if holders.end < group.end:
                group.start = holders.end
                for at in range(holders.start, holders.end):
                    group_of[order[at]] = groups.size()
                groups.push_back(holders)
        met.clear()
    offsets = cython.declare(vector[cython.longlong])
    offsets.push_back(0)
    while offsets.back() < height:
        offsets.push_back(groups[group_of[order[offsets.back()]]].end)
    return Ragged(ordered, long_array(offsets))
