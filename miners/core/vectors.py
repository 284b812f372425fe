# cython: language_level=3
"""Sorts, selects and renumbers flat arrays, without the time that importing NumPy takes."""

from array import array
from collections.abc import Callable
from typing import Any

import cython
from cython.cimports.libcpp.algorithm import lower_bound, sort, stable_sort
from cython.cimports.libcpp.utility import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, longs
from cython.cimports.orepipe.miners.core.hashing import KeyTable

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.renumber import renumbered


def filled(typecode: str, size: int, value: int = 0) -> Any:
    return array(typecode, [value]) * size


def take(values: Any, places: Any) -> Any:
    """`values[place]` for each place, from an array of 32-bit or 64-bit integers."""
    if values.itemsize == 4:
        return renumbered(places, values)
    result = filled("q", len(places))
    taken: cython.p_longlong = longs(result)
    value: cython.p_longlong = longs(values)
    place: cython.p_int = ints(places)
    at: cython.Py_ssize_t
    for at in range(len(result)):
        taken[at] = value[place[at]]
    return result


def lengths(rows: Ragged) -> Any:
    result = filled("q", len(rows))
    length: cython.p_longlong = longs(result)
    offsets: cython.p_longlong = longs(rows.offsets)
    at: cython.Py_ssize_t
    for at in range(len(result)):
        length[at] = offsets[at + 1] - offsets[at]
    return result


def firsts(rows: Ragged, missing: cython.int) -> Any:
    """Each row's first value, or `missing` for an empty row."""
    result = filled("i", len(rows), missing)
    first: cython.p_int = ints(result)
    values: cython.p_int = ints(rows.values)
    offsets: cython.p_longlong = longs(rows.offsets)
    at: cython.Py_ssize_t
    for at in range(len(result)):
        if offsets[at] < offsets[at + 1]:
            first[at] = values[offsets[at]]
    return result


def added(values: Any, others: Any) -> Any:
    result = values[:]
    total: cython.p_longlong = longs(result)
    other: cython.p_longlong = longs(others)
    at: cython.Py_ssize_t
    for at in range(len(result)):
        total[at] += other[at]
    return result


def mapped(function: Callable[[int], int], values: Any) -> Any:
    """`function` of each 64-bit value, called once for each distinct one."""
    result = filled("q", len(values))
    out: cython.p_longlong = longs(result)
    value: cython.p_longlong = longs(values)
    distinct: KeyTable = KeyTable()
    images = cython.declare(vector[cython.longlong])
    at: cython.Py_ssize_t
    for at in range(len(values)):
        number: cython.size_t = distinct.add(value[at])
        if number == images.size():
            images.push_back(function(value[at]))
        out[at] = images[number]
    return result


def greatest_by_place(places: Any, values: Any, size: int) -> Any:
    """For each place below `size`, the greatest of the 64-bit values that go there, or else 0."""
    result = filled("q", size)
    greatest: cython.p_longlong = longs(result)
    place: cython.p_int = ints(places)
    value: cython.p_longlong = longs(values)
    at: cython.Py_ssize_t
    for at in range(len(places)):
        greatest[place[at]] = max(greatest[place[at]], value[at])
    return result


def places_between(values: Any, least: cython.longlong, most: cython.longlong = 2**63 - 1) -> Any:
    """Where the 64-bit values lie from `least` to `most`."""
    value: cython.p_longlong = longs(values)
    found = cython.declare(vector[cython.int])
    at: cython.Py_ssize_t
    for at in range(len(values)):
        if least <= value[at] <= most:
            found.push_back(at)
    return int_array(found)


def counts_below(ascending: Any, bounds: Any) -> Any:
    """How many of the 32-bit values are below each 64-bit bound."""
    first: cython.p_int = ints(ascending)
    end: cython.p_int = first + len(ascending)
    result = bounds[:]
    count: cython.p_longlong = longs(result)
    at: cython.Py_ssize_t
    for at in range(len(result)):
        count[at] = lower_bound(first, end, cython.cast(cython.int, count[at])) - first
    return result


def ranking(values: Any, descending: cython.bint = True) -> Any:
    """The places of the 64-bit values in sorted order. Equal values keep their order."""
    value: cython.p_longlong = longs(values)
    size: cython.Py_ssize_t = len(values)
    keyed = cython.declare(vector[pair[cython.longlong, cython.int]])
    keyed.resize(size)
    result = filled("i", size)
    order: cython.p_int = ints(result)
    at: cython.Py_ssize_t
    with cython.nogil:
        for at in range(size):
            keyed[at].first = -value[at] if descending else value[at]
            keyed[at].second = at
        stable_sort(keyed.begin(), keyed.end())  # merging suits keys that come in long runs
        for at in range(size):
            order[at] = keyed[at].second
    return result


def places_among(items: Any, size: int) -> Any:
    """For each number below `size`, its place in an `array("i")` of distinct items, or -1."""
    result = filled("i", size, -1)
    place: cython.p_int = ints(result)
    item: cython.p_int = ints(items)
    at: cython.Py_ssize_t
    for at in range(len(items)):
        place[item[at]] = at
    return result


def inverse(order: Any) -> Any:
    return places_among(order, len(order))


def relabelled(rows: Ragged, numbers: Any, sorts: cython.bint = True) -> Ragged:
    """Each row with its items' new numbers, if it `sorts` ascending and once each.

    An item numbered -1 goes.
    """
    size: cython.Py_ssize_t = len(rows)
    number: cython.p_int = ints(numbers)
    source: cython.p_int = ints(rows.values)
    old: cython.p_longlong = longs(rows.offsets)
    values, offsets = filled("i", old[size] - old[0]), filled("q", size + 1)
    target: cython.p_int = ints(values)
    new: cython.p_longlong = longs(offsets)
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    end: cython.Py_ssize_t
    with cython.nogil:
        for row in range(size):
            end = new[row]
            for at in range(old[row], old[row + 1]):
                target[end] = number[source[at]]
                end += target[end] >= 0
            if sorts:
                end = new[row] + sort_distinct(target + new[row], end - new[row])
            new[row + 1] = end
    del values[new[size] :]
    return Ragged(values, offsets)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def sort_distinct(items: cython.p_int, size: cython.Py_ssize_t) -> cython.Py_ssize_t:
    sort(items, items + size)
    kept: cython.Py_ssize_t = 0
    at: cython.Py_ssize_t
    for at in range(size):
        if kept == 0 or items[at] != items[kept - 1]:
            items[kept] = items[at]
            kept += 1
    return kept
