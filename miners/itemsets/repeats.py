# cython: language_level=3
"""Turns rows that are mostly repeats into fewer rows with weights."""

from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, longs
from cython.cimports.orepipe.miners.core.hashing import Vocabulary

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import picked

# Weights slow the search down, so they must save this much of the data.
LEAST_SHRINKAGE = cython.declare(cython.int, 4)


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
