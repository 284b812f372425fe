# cython: language_level=3
"""Whole-array steps for cutting and joining ragged rows, without NumPy's import time."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, long_array, longs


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


def numbered_sets(sets: Iterable[Iterable[Any]]) -> tuple[list[str], Any, Any]:
    """The names, and the values and offsets of the rows. An item is a string or a whole number.

    >>> numbered_sets([["a", 7, "7"], [7]])
    (['a', '7'], array('i', [0, 1, 1]), array('q', [0, 2, 3]))
    """
    index: dict[Any, Any] = {}
    names: list[str] = []
    values = cython.declare(vector[cython.int])
    offsets = cython.declare(vector[cython.longlong])
    last_place = cython.declare(vector[cython.longlong])  # of each name in `values`
    offsets.push_back(0)
    for items in sets:
        for item in items:
            known = index.get(item)
            if known is None:
                known = index[item] = index.setdefault(str(item), len(names))
                if known == len(names):
                    names.append(str(item))
                    last_place.push_back(-1)
            number: cython.int = known
            if last_place[number] < offsets.back():
                last_place[number] = values.size()
                values.push_back(number)
        offsets.push_back(values.size())
    return names, int_array(values), long_array(offsets)


def plain_sets(rows: Iterable[Any], mend: Callable[[Any, int], Any]) -> Iterator[Any]:
    """Lists, tuples and sets of such items as they are, and `mend(row, number)` for the others."""
    number: cython.Py_ssize_t
    for number, row in enumerate(rows):
        yield row if is_plain(row) else mend(row, number)


@cython.cfunc
@cython.exceptval(-1)
def is_plain(row: Any) -> cython.bint:
    if type(row) not in (list, tuple, set, frozenset):
        return False
    for item in row:  # noqa: SIM110 (a generator would be slower)
        if type(item) is not str and type(item) is not int:
            return False
    return True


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
