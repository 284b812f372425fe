# cython: language_level=3
"""What a context says of given attributes: their closure, and a concept's stability.

The bounds on stability are those of Buzmakov, Kuznetsov and Napoli, "Scalable Estimates of Concept
Stability", ICFCA 2014.
"""

from typing import Any

import cython
from cython.cimports.libc.math import ldexp
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.utility import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.concepts.extent_stack import ExtentStack
from cython.cimports.orepipe.miners.concepts.matrix import Extent, Matrix
from cython.cimports.orepipe.miners.core.arrays import (
    double_array,
    int_array,
    ints,
    long_array,
    longs,
)
from cython.cimports.orepipe.miners.core.bits import Word

from orepipe.miners.core.ragged import Ragged

# A cover that lacks more objects than this moves a bound by less than a double can show.
FAR = cython.declare(cython.int, 90)


def attribute_intents(matrix: Matrix, attributes: Any) -> Ragged:
    """For each of an `array("i")` of attributes, those that all of its rows have, ascending."""
    stack: ExtentStack = ExtentStack(matrix)
    given: cython.p_int = ints(attributes)
    count: cython.Py_ssize_t = len(attributes)
    intents = cython.declare(vector[cython.int])
    offsets = cython.declare(vector[cython.longlong])
    index: cython.Py_ssize_t
    at: cython.int
    with cython.nogil:
        offsets.push_back(0)
        for index in range(count):
            size: cython.longlong = stack.push(given + index, 1).size
            stack.count_attributes()
            for at in range(stack.present_count if size else matrix.width):
                attribute: cython.int = stack.present[at] if size else at
                if stack.counts[attribute].rows == size:
                    intents.push_back(attribute)
            sort(intents.begin() + offsets.back(), intents.end())
            offsets.push_back(intents.size())
            stack.pop()
    return Ragged(int_array(intents), long_array(offsets))


def stability_bounds(matrix: Matrix, intents: Ragged) -> Any:
    """For each concept a lower and then an upper bound, from its covers in the whole lattice.

    A random part of the extent loses the intent just if it lies within a lower cover. For a cover
    that lacks d objects the chance is 2^-d; that for any cover is between the largest and the sum.
    """
    stack: ExtentStack = ExtentStack(matrix)
    attributes: cython.p_int = ints(intents.values)
    starts: cython.p_longlong = longs(intents.offsets)
    count: cython.Py_ssize_t = len(intents)
    near = cython.declare(vector[pair[cython.int, cython.int]])
    bounds = cython.declare(vector[cython.double])
    at: cython.Py_ssize_t
    with cython.nogil:
        for at in range(count):
            size: cython.Py_ssize_t = starts[at + 1] - starts[at]
            rows: cython.longlong = stack.move_to(attributes + starts[at], size).size
            find_near(stack, cython.address(near))
            if near.empty():
                # The only cover that can matter is the concept with no objects.
                bounds.push_back(1 - ldexp(size < matrix.width, -rows))
                bounds.push_back(bounds[bounds.size() - 1])
            else:
                bounds.push_back(1 - chance_in_covers(stack, cython.address(near)))
                bounds.push_back(1 - ldexp(1, -near[0].first))
    return double_array(bounds)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def find_near(
    stack: ExtentStack, near: cython.pointer[vector[pair[cython.int, cython.int]]]
) -> cython.int:
    """The attributes that a few of the extent's rows lack, each after how many: fewest first."""
    stack.count_attributes()
    near.clear()
    at: cython.int
    for at in range(stack.present_count):
        lacking: cython.int = stack.top().size - stack.counts[stack.present[at]].rows
        if 0 < lacking <= FAR:
            near.push_back(pair[cython.int, cython.int](lacking, stack.present[at]))
    sort(near.begin(), near.end())
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def chance_in_covers(
    stack: ExtentStack, near: cython.pointer[vector[pair[cython.int, cython.int]]]
) -> cython.double:
    """The sum over the covers, up to 1. The covers gather at the front of `near`."""
    found: cython.pointer[pair[cython.int, cython.int]] = near.data()
    covers: cython.size_t = 0
    total: cython.double = 0
    at: cython.size_t
    for at in range(near.size()):
        cover: cython.size_t = 0
        while cover < covers and not implies(stack, found[at].second, found[cover].second):
            cover += 1
        if cover == covers:
            found[covers] = found[at]
            covers += 1
            total += ldexp(1, -found[at].first)
            if total >= 1:
                return 1
    return total


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def implies(stack: ExtentStack, one: cython.int, other: cython.int) -> cython.bint:
    """Whether every row of the extent that has one attribute has the other."""
    extent: cython.pointer[Extent] = stack.top()
    at: cython.int
    for at in range(extent.block_count):
        index: cython.int = extent.blocks[at].index
        rows: Word = extent.blocks[at].rows & stack.matrix.rows_with(one, index)
        if rows & ~stack.matrix.rows_with(other, index):
            return False
    return True
