# cython: language_level=3
"""The values of a column as numbers, with no Python code for those that are written plainly."""

from array import array
from typing import Any

import cython
from cython.cimports.cpython.conversion import PyOS_string_to_double
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.libc.math import NAN, isfinite, isnan
from cython.cimports.libcpp.algorithm import sort, upper_bound
from cython.cimports.libcpp.string import string
from cython.cimports.libcpp.utility import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import (
    double_array,
    doubles,
    ints,
    long_array,
    longs,
)

from orepipe.miners.tables.cells import UNKNOWN, readings

POINT = cython.declare(cython.int, 1)
COMMA = cython.declare(cython.int, 2)


@cython.final
@cython.cclass
class Numbers:
    """Each value as `readings` has it, up to the first word past `most_words`. Gaps are no words.

    `mark` is the decimal mark that some values need, unless others need the other. `unclear` is the
    place of the first value that the two marks read differently, or -1.

    >>> numbers = Numbers(["1,5", "2.000", "?", "tea"])
    >>> numbers.mark, numbers.unclear, numbers.words, numbers.under(",").tolist()
    (',', 1, 1, [1.5, 2000.0, nan, nan])
    """

    points: vector[cython.double]
    commas: vector[cython.double]
    mark = cython.declare(object, visibility="readonly")
    unclear = cython.declare(cython.Py_ssize_t, visibility="readonly")
    words = cython.declare(cython.Py_ssize_t, visibility="readonly")

    def __init__(self, values: Any, most_words: cython.Py_ssize_t = 2**62) -> None:
        point: cython.double = 0
        comma: cython.double = 0
        needed: cython.int = 0
        self.unclear = -1
        for value in values:
            if type(value) is not str and not isinstance(value, str):
                point = comma = value
            elif not read_plain(value, cython.address(point), cython.address(comma)):
                point, comma = [NAN if it is None else it for it in readings(value)]
            if isnan(point) != isnan(comma):
                needed |= COMMA if isnan(point) else POINT
            elif isnan(point):
                self.words += value not in UNKNOWN
                if self.words > most_words:
                    break
            elif point != comma and self.unclear < 0:
                self.unclear = self.points.size()
            self.points.push_back(point)
            self.commas.push_back(comma)
        self.mark = {POINT: ".", COMMA: ","}.get(needed)

    def under(self, mark: str) -> Any:
        """NaN is no number. A value that needs the other mark is read with that."""
        first: vector[cython.double] = self.commas if mark == "," else self.points
        at: cython.size_t
        for at in range(first.size()):
            if isnan(first[at]):
                first[at] = self.points[at] if mark == "," else self.commas[at]
        return double_array(first)


@cython.cfunc
@cython.exceptval(-1)
def read_plain(value: Any, point: cython.p_double, comma: cython.p_double) -> cython.int:
    """Whether it is digits, perhaps with a minus, and a mark that cannot part thousands."""
    if not value.isascii():
        return False
    size = cython.declare(cython.Py_ssize_t)
    start: cython.p_const_char = PyUnicode_AsUTF8AndSize(value, cython.address(size))
    text: string = string(start, size)
    mark: cython.Py_ssize_t = -1
    first: cython.Py_ssize_t = start[0] == b"-"
    at: cython.Py_ssize_t
    for at in range(first, size):
        if start[at] in b".," and mark < 0 and at > first:
            mark, text[at] = at, 46
        elif not b"0" <= start[at] <= b"9":
            return False
    if size == first or (mark == size - 4 and 0 < mark - first < 4 and start[first] != b"0"):
        return False
    number: cython.double = PyOS_string_to_double(text.c_str(), cython.NULL, cython.NULL)
    point[0] = NAN if mark > 0 and start[mark] == b"," else number
    comma[0] = NAN if mark > 0 and start[mark] == b"." else number
    return True


def tallied(numbers: Any, counts: Any) -> tuple[Any, Any]:
    """The distinct finite numbers, ascending, and the sum of the counts up to and with each."""
    number: cython.p_double = doubles(numbers)
    count: cython.p_longlong = longs(counts)
    pairs = cython.declare(vector[pair[cython.double, cython.longlong]])
    at: cython.Py_ssize_t
    for at in range(len(numbers)):
        if isfinite(number[at]):
            pairs.push_back(pair[cython.double, cython.longlong](number[at], count[at]))
    sort(pairs.begin(), pairs.end())
    values = cython.declare(vector[cython.double])
    sums = cython.declare(vector[cython.longlong])
    total: cython.longlong = 0
    size: cython.Py_ssize_t = pairs.size()
    for at in range(size):
        total += pairs[at].second
        if at + 1 == size or pairs[at + 1].first != pairs[at].first:
            values.push_back(pairs[at].first)
            sums.push_back(total)
    return double_array(values), long_array(sums)


def ranks(numbers: Any, cuts: vector[cython.double]) -> tuple[Any, list[int]]:
    """How many of the cuts each number reaches, and the places of those that are NaN."""
    number: cython.p_double = doubles(numbers)
    result = array("i", [0]) * len(numbers)
    rank: cython.p_int = ints(result)
    others = []
    at: cython.Py_ssize_t
    for at in range(len(numbers)):
        rank[at] = upper_bound(cuts.begin(), cuts.end(), number[at]) - cuts.begin()
        if isnan(number[at]):
            others.append(at)
    return result, others
