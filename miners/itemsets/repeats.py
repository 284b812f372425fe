# cython: language_level=3
"""Turns rows that are mostly repeats into fewer rows with weights."""

from typing import Any

import cython
from cython.cimports.libc.string import memcmp
from cython.cimports.libcpp.bit import bit_ceil
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.arrays import int_array, ints, longs

from orepipe.miners.ragged import Ragged
from orepipe.miners.reshape import picked

# Weights slow the search down, so they must save this much of the data.
LEAST_SHRINKAGE = cython.declare(cython.int, 4)
MIXER = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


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
    slots = cython.declare(vector[cython.int])  # a hash table of indexes into those two
    slots.assign(bit_ceil(cython.cast(cython.size_t, size + size // 2 + 1)), -1)
    row: cython.size_t
    for row in range(size):
        at: cython.size_t = hash_of(cells, starts + row) & (slots.size() - 1)
        while slots[at] >= 0 and not are_equal(cells, starts + row, starts + firsts[slots[at]]):
            at = (at + 1) & (slots.size() - 1)
        if slots[at] < 0:
            room -= starts[row + 1] - starts[row]
            if room < 0:
                return rows, None
            slots[at] = firsts.size()
            firsts.push_back(row)
            weights.push_back(0)
        weights[slots[at]] += 1
    return picked(rows, int_array(firsts)), int_array(weights)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def hash_of(cells: cython.p_int, row: cython.p_longlong) -> cython.ulonglong:
    hashed: cython.ulonglong = 0
    at: cython.longlong
    for at in range(row[0], row[1]):
        hashed = (hashed + cells[at] + 1) * MIXER
    return hashed >> 31


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def are_equal(cells: cython.p_int, one: cython.p_longlong, other: cython.p_longlong) -> cython.bint:
    size: cython.longlong = one[1] - one[0]
    return size == other[1] - other[0] and not memcmp(cells + one[0], cells + other[0], 4 * size)
