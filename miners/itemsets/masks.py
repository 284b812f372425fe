# cython: language_level=3
"""The form of a node for many dense rows of few columns: each row is one word, with a weight.

This is the database reduction of LCM (see `node.py`). Rows that agree on the candidates stay
together in the whole branch, so they are merged: the weights add up, and a guard's bit stays only
if each of them has it. A node with k candidates then has about 2^k rows at most.

The first candidate has the highest bit, and the rows start sorted. A child's candidates are higher
than the column that it adds, so the rows that it can merge are neighbours.
"""

import cython
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.bit import countr_zero
from cython.cimports.orepipe.miners.core.bits import Word
from cython.cimports.orepipe.miners.itemsets.node import (
    ALL,
    MASKS,
    MAXIMAL,
    Column,
    MergedRow,
    Node,
    Search,
)

LEAST_ROWS = cython.declare(cython.int, 512)
LEAST_CANDIDATES = cython.declare(cython.int, 10)
LEAST_DENSITY = cython.declare(cython.double, 0.8)


def suits_masks(search: cython.pointer[Search], node: cython.pointer[Node]) -> cython.bint:
    """Whether a node has many rows, and a branch so deep that most of them will merge."""
    # Maximality needs the support of the guards, which merging loses.
    if node.width > 64 or search.goal == MAXIMAL:
        return False
    if node.rows < LEAST_ROWS or node.candidates < LEAST_CANDIDATES:
        return False
    is_dense: cython.bint = (
        node.columns[LEAST_CANDIDATES - 1].support >= LEAST_DENSITY * node.support
    )
    is_deep: cython.bint = search.largest >= cython.cast(cython.size_t, LEAST_CANDIDATES)
    return (is_dense and is_deep) or search.is_weighted  # weights slow bitsets down, but not masks


def masks_from_lists(node: cython.pointer[Node]) -> cython.int:
    node.merged.resize(node.rows)
    row: cython.int
    at: cython.longlong
    for row in range(node.rows):
        mask: Word = 0
        for at in range(node.row_starts[row], node.row_starts[row + 1]):
            mask |= bit(63 - node.cells[at])
        node.merged[row].mask, node.merged[row].weight = mask, node.weights[row]
    return sort_and_merge(node)


def masks_from_bitsets(node: cython.pointer[Node]) -> cython.int:
    words: cython.Py_ssize_t = node.words
    node.rows = words * 64
    node.merged.clear()
    node.merged.resize(node.rows)
    index: cython.int
    word: cython.Py_ssize_t
    for index in range(node.width):
        for word in range(words):
            rows: Word = node.bits[node.columns[index].place * words + word]
            while rows:
                row: cython.int = word * 64 + countr_zero(rows)
                node.merged[row].mask |= bit(63 - index)
                node.merged[row].weight = node.row_weights[row] if node.heavy else 1
                rows &= rows - 1
    return sort_and_merge(node)


@cython.cfunc
@cython.nogil
def sort_and_merge(node: cython.pointer[Node]) -> cython.int:
    node.form, node.common = MASKS, 0
    index: cython.int
    for index in range(node.width):
        node.columns[index].place = 63 - index
    sort(node.merged.data(), node.merged.data() + node.rows, is_lower)
    merge_rows(node, mask_of(node.columns.data(), node.candidates))
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_lower(one: MergedRow, other: MergedRow) -> cython.bint:
    return one.mask < other.mask


def descend_masks(
    search: cython.pointer[Search],
    parent: cython.pointer[Node],
    position: cython.int,
    child: cython.pointer[Node],
) -> cython.int:
    """Make the child at `position`. Returns whether it belongs to this branch."""
    columns: cython.pointer[Column] = parent.columns.data()
    if child.merged.size() <= cython.cast(cython.size_t, parent.rows):
        child.merged.resize(parent.rows + 1)
    select_rows(parent, columns[position].place, child)
    common: Word = merge_rows(child, mask_of(columns, position))
    search.work += 4 * parent.rows + position * child.rows
    # The guards are the bits below the added column's.
    if search.goal != ALL and common & ~parent.common & (bit(columns[position].place) - 1):
        return False
    if child.columns.size() < 64:
        child.columns.resize(64)
    kept: cython.pointer[Column] = child.columns.data()
    width: cython.int = 0
    index: cython.int
    for index in range(position):
        if common & bit(columns[index].place) and search.added.size() < search.most_added:
            search.added.push_back(columns[index].item)
        else:
            kept[width] = columns[index]
            kept[width].support = weigh(child, columns[index].place)
            width += kept[width].support >= search.min_count
    child.form, child.common, child.support = MASKS, common, columns[position].support
    child.candidates, child.width = width, width
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def select_rows(
    parent: cython.pointer[Node], place: cython.int, child: cython.pointer[Node]
) -> cython.void:
    rows: cython.pointer[MergedRow] = parent.merged.data()
    kept: cython.pointer[MergedRow] = child.merged.data()
    selected: cython.Py_ssize_t = 0
    index: cython.Py_ssize_t
    for index in range(parent.rows):
        kept[selected] = rows[index]
        selected += rows[index].mask >> place & 1
    child.rows = selected


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def merge_rows(node: cython.pointer[Node], key: Word) -> Word:
    """Merge neighbours that agree on the bits of `key`. Returns the bits that all rows have.

    It chooses by arithmetic, since a branch could not be predicted.
    """
    kept: cython.pointer[MergedRow] = node.merged.data()
    index: cython.Py_ssize_t
    mask: Word = kept[0].mask
    common: Word = mask
    weight: cython.longlong = kept[0].weight
    last: cython.Py_ssize_t = 0
    for index in range(1, node.rows):
        row: MergedRow = kept[index]
        differs: Word = ((row.mask ^ mask) & key) != 0
        last += differs
        mask = row.mask & (mask | -differs)
        weight = row.weight + (weight & (differs - 1))
        kept[last].mask, kept[last].weight = mask, weight
        common &= row.mask
    node.rows = last + 1
    return common


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def weigh(node: cython.pointer[Node], place: cython.int) -> cython.longlong:
    rows: cython.pointer[MergedRow] = node.merged.data()
    support: Word = 0
    index: cython.Py_ssize_t
    for index in range(node.rows):
        support += rows[index].weight & -(rows[index].mask >> place & 1)
    return support


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mask_of(columns: cython.pointer[Column], count: cython.int) -> Word:
    mask: Word = 0
    index: cython.int
    for index in range(count):
        mask |= bit(columns[index].place)
    return mask


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def bit(place: cython.int) -> Word:
    return cython.cast(Word, 1) << place
