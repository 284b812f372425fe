# cython: language_level=3
"""Counts the rows that hold each pair of a few items, from a word for each item and 64 rows."""

from array import array
from typing import Any

import cython
from cython.cimports.libcpp.bit import popcount
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import ints, longs
from cython.cimports.orepipe.miners.core.bits import Word

from orepipe.miners.core.ragged import Ragged


def add_pair_counts(counts: Any, rows: Ragged, numbers: Any, size: cython.int) -> None:
    """`counts` follow the `combinations` of the `size` numbers. An item numbered -1 is left out."""
    number: cython.p_int = ints(numbers)
    item: cython.p_int = ints(rows.values)
    start: cython.p_longlong = longs(rows.offsets)
    height: cython.longlong = len(rows)
    all_counts: cython.p_longlong = longs(counts)
    words = cython.declare(vector[Word])
    first: cython.longlong
    row: cython.longlong
    at: cython.longlong
    a: cython.int
    b: cython.int
    with cython.nogil:
        for first in range(0, height, 64):
            words.assign(size + 1, 0)
            word: cython.pointer[Word] = words.data() + 1
            for row in range(first, min(first + 64, height)):
                for at in range(start[row], start[row + 1]):
                    word[number[item[at]]] |= cython.cast(Word, 1) << (row - first)
            count: cython.p_longlong = all_counts
            for a in range(size):
                for b in range(a + 1, size if word[a] else 0):
                    count[b - a - 1] += popcount(word[a] & word[b])
                count += size - a - 1


def carried_over(counts: Any, size: cython.int, places: Any, bounds: Any) -> Any:
    """The counts for other items. `places` has their old numbers, ascending, or -1 for new ones.

    A pair with a new item starts from the lower of the two items' `bounds`.
    """
    old: cython.p_longlong = longs(counts)
    place: cython.p_int = ints(places)
    bound: cython.p_longlong = longs(bounds)
    items: cython.int = len(places)
    result = array("q", [0]) * (items * (items - 1) // 2)
    new: cython.p_longlong = longs(result)
    a: cython.int
    b: cython.int
    for a in range(items):
        before: cython.int = place[a] * (2 * size - place[a] - 1) // 2 - place[a] - 1
        for b in range(a + 1, items):
            is_known: cython.bint = place[a] >= 0 and place[b] >= 0
            new[0] = old[before + place[b]] if is_known else min(bound[a], bound[b])
            new += 1
    return result
