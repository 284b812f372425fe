# cython: language_level=3
"""Whole-array steps for cutting and joining ragged rows, without NumPy's import time."""

from array import array
from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import ints, longs


def numbered(names: Any, index: dict[str, int]) -> tuple[Any, bool]:
    """Each name's number in `index`, which gains the new ones; and whether no name stood twice.

    >>> numbered(["b", "a"], {"a": 0})
    (array('i', [1, 0]), True)
    """
    numbers = array("i", [0]) * len(names)
    out: cython.p_int = ints(numbers)
    is_taken = cython.declare(vector[cython.char])
    is_taken.resize(len(index) + len(names))
    repeats: cython.int = 0
    at: cython.Py_ssize_t
    for at, name in enumerate(names):
        number = index.get(name)
        out[at] = index.setdefault(name, len(index)) if number is None else number
        repeats += is_taken[out[at]]
        is_taken[out[at]] = True
    return numbers, not repeats


def renumbered(values: Any, numbers: Any) -> Any:
    """`numbers[value]` for each value.

    >>> renumbered(array("i", [1, 0, 1]), array("i", [7, 9])).tolist()
    [9, 7, 9]
    """
    result = array("i", values)
    out: cython.p_int = ints(result)
    number: cython.p_int = ints(numbers)
    at: cython.Py_ssize_t
    size: cython.Py_ssize_t = len(result)
    with cython.nogil:
        for at in range(size):
            out[at] = number[out[at]]
    return result


def shifted(offsets: Any, by: cython.longlong) -> Any:
    result = array("q", offsets)
    out: cython.p_longlong = longs(result)
    at: cython.Py_ssize_t
    for at in range(len(result)):
        out[at] += by
    return result


def count_up(size: cython.int, first: cython.int = 0) -> Any:
    """`array("i", range(first, first + size))`, at native speed."""
    result = array("i", [0]) * size
    out: cython.p_int = ints(result)
    at: cython.int
    for at in range(size):
        out[at] = first + at
    return result
