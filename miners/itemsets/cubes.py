# cython: language_level=3
"""Spreads cubes out into the sets that they stand for (see `Cubes`)."""

from array import array
from typing import Any

import cython
from cython.cimports.orepipe.miners.core.arrays import ints, longs
from cython.cimports.orepipe.miners.core.bits import ITEM_BITS

from orepipe.miners.core.ragged import Cubes, Ragged


def spread(cubes: Cubes, supports: Any) -> tuple[Ragged, Any]:
    """
    >>> cube = Ragged.from_rows([[1 - 2**31, 2, 3 - 2**31]])
    >>> list(spread(Cubes(cube.values, cube.offsets, 4, 8), array("q", [7]))[0])
    [[2], [1, 2], [2, 3], [1, 2, 3]]
    """
    sets = Ragged(array("i", [0]) * (cubes.items + 1), array("q", [0]) * (cubes.sets + 1))
    repeated = array("q", [0]) * cubes.sets
    items: cython.p_int = ints(cubes.values)
    starts: cython.p_longlong = longs(cubes.offsets)
    support: cython.p_longlong = longs(supports)
    out: cython.p_int = ints(sets.values)
    ends: cython.p_longlong = longs(sets.offsets)
    out_support: cython.p_longlong = longs(repeated)
    size: cython.Py_ssize_t = len(supports)
    done: cython.Py_ssize_t = 0
    end: cython.longlong = 0
    cube: cython.Py_ssize_t
    choice: cython.int
    at: cython.longlong
    with cython.nogil:
        for cube in range(size):
            dimensions: cython.int = 0
            for at in range(starts[cube], starts[cube + 1]):
                dimensions += items[at] < 0
            for choice in range(1 << dimensions):
                unread: cython.uint = choice
                for at in range(starts[cube], starts[cube + 1]):
                    is_optional: cython.uint = items[at] < 0
                    out[end] = items[at] & ITEM_BITS
                    end += 1 - (is_optional & ~unread)
                    unread >>= is_optional
                out_support[done], ends[done + 1] = support[cube], end
                done += 1
    sets.values.pop()  # room for an item that was written and then not taken
    return sets, repeated
