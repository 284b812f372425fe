# cython: language_level=3
"""Operations on a whole sparse matrix, and the way in which kernels read and write one."""

from array import array
from typing import Any

import cython
from cython.cimports.libc.math import log1p, sqrt
from cython.cimports.libcpp.algorithm import nth_element
from cython.cimports.libcpp.pair import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import (
    double_array,
    doubles,
    int_array,
    ints,
    long_array,
    longs,
)
from cython.cimports.orepipe.miners.thesaurus.sparse import View

from orepipe.miners.core import reshape
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.thesaurus.matrix import Matrix

# Keeps the ratio of the largest count to the smallest within the range of a double.
LEAST_COUNT = cython.declare(cython.double, 1e-100)


def view_of(matrix: Any) -> View:
    view = cython.declare(View)
    view.columns, view.offsets = ints(matrix.rows.values), longs(matrix.rows.offsets)
    view.weights, view.height, view.width = doubles(matrix.weights), len(matrix), matrix.width
    return view


class Builder:
    """Makes a matrix row by row."""

    def __init__(self: Any) -> None:
        self.offsets.push_back(0)

    def add(self: Any, column: cython.int, weight: cython.double) -> cython.int:
        self.columns.push_back(column)
        self.weights.push_back(weight)
        return 0

    def end_row(self: Any) -> cython.int:
        self.offsets.push_back(self.columns.size())
        return 0

    def matrix(self: Any, width: cython.int) -> Any:
        rows = Ragged(int_array(self.columns), long_array(self.offsets))
        return Matrix(rows, double_array(self.weights), width)


def transposed(matrix: Matrix) -> Matrix:
    rows = reshape.transposed(matrix.rows, matrix.width)
    result = Matrix(rows, array("d", [0]) * len(rows.values), len(matrix))
    source: View = view_of(matrix)
    target: View = view_of(result)
    places = cython.declare(vector[cython.longlong])
    places.assign(target.offsets, target.offsets + target.height)
    at: cython.longlong
    with cython.nogil:
        for at in range(source.offsets[source.height]):
            target.weights[places[source.columns[at]]] = source.weights[at]
            places[source.columns[at]] += 1
    return result


def pruned(matrix: Matrix, longest: cython.int = 0, columns: bytes | None = None) -> Matrix:
    """Without zeros, each row cut to its `longest` heaviest, then to the flagged columns."""
    source: View = view_of(matrix)
    flags = columns or b"\1" * source.width
    kept: cython.p_const_char = flags
    result: Builder = Builder()
    ranks = cython.declare(vector[pair[cython.double, cython.longlong]])
    last = cython.declare(pair[cython.double, cython.longlong])
    row: cython.int
    at: cython.longlong
    with cython.nogil:
        for row in range(source.height):
            last.first, last.second = 0, -1
            if 0 < longest < source.offsets[row + 1] - source.offsets[row]:
                ranks.clear()
                for at in range(source.offsets[row], source.offsets[row + 1]):
                    ranks.push_back(rank_of(source.weights, at))
                nth_element(ranks.begin(), ranks.begin() + longest - 1, ranks.end())
                last = ranks[longest - 1]
            for at in range(source.offsets[row], source.offsets[row + 1]):
                if kept[source.columns[at]] and rank_of(source.weights, at) <= last:
                    result.add(source.columns[at], source.weights[at])
            result.end_row()
    return result.matrix(source.width)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def rank_of(weights: cython.p_double, at: cython.longlong) -> pair[cython.double, cython.longlong]:
    rank = cython.declare(pair[cython.double, cython.longlong])
    rank.first, rank.second = -weights[at], at
    return rank


def association(counts: Matrix) -> Matrix:
    """Rows of unit length that weigh each count by log(1 + observed / expected).

    That is pointwise mutual information, smoothed so that it stays positive. It is taken on the
    square roots of the counts, so that a few very frequent phrases do not outweigh the rest.
    """
    result = Matrix(counts.rows, counts.weights[:], counts.width)
    view: View = view_of(result)
    column_sums = cython.declare(vector[cython.double])
    column_sums.resize(view.width)
    total: cython.double = 0
    row: cython.int
    at: cython.longlong
    with cython.nogil:
        for at in range(view.offsets[view.height]):
            view.weights[at] = sqrt(max(view.weights[at], LEAST_COUNT))
            column_sums[view.columns[at]] += view.weights[at]
            total += view.weights[at]
        for row in range(view.height):
            row_sum: cython.double = 0
            squares: cython.double = 0
            for at in range(view.offsets[row], view.offsets[row + 1]):
                row_sum += view.weights[at]
            for at in range(view.offsets[row], view.offsets[row + 1]):
                lift: cython.double = view.weights[at] / column_sums[view.columns[at]]
                view.weights[at] = log1p(lift * (total / row_sum))
                squares += view.weights[at] * view.weights[at]
            for at in range(view.offsets[row], view.offsets[row + 1]):
                view.weights[at] /= sqrt(squares)
    return result
