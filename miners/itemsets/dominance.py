# cython: language_level=3
"""Thins out a node in bitset form that has far more columns than rows.

A column is dominated if some guard is in all of its rows. As a candidate it can only lead to
children that the guard rejects, and as a guard it rejects nothing new, so it is of no use anywhere
below the node. With few rows, that is true of most columns.
"""

import cython
from cython.cimports.libc.string import memmove
from cython.cimports.orepipe.miners.core.bits import Word
from cython.cimports.orepipe.miners.itemsets.node import Column, Node, Search

# In a smaller or narrower node, the comparisons cost more than they save.
LEAST_CANDIDATES = cython.declare(cython.int, 8)
COLUMNS_PER_ROW = cython.declare(cython.int, 8)
TRIAL_GUARDS = cython.declare(cython.int, 128)


def drop_dominated(search: cython.pointer[Search], node: cython.pointer[Node]) -> cython.void:
    if node.candidates < LEAST_CANDIDATES or node.width // COLUMNS_PER_ROW < node.rows + 8:
        return
    if search.least > search.min_count:  # the bar for maximal sets rejects them more cheaply
        return
    columns: cython.pointer[Column] = node.columns.data()
    guards: cython.pointer[Column] = columns + node.candidates
    kept: cython.int = 0  # none of the first `kept` guards dominates another
    index: cython.int
    for index in range(node.width - node.candidates):
        guard: Column = guards[index]
        if kept >= TRIAL_GUARDS and 2 * kept > index:  # the comparisons would not pay
            memmove(
                guards + kept,
                guards + index,
                (node.width - node.candidates - index) * cython.sizeof(Column),
            )
            node.width -= index - kept
            return
        if not is_dominated(node, guard, guards, kept):
            kept = drop_those_within(node, guard, guards, kept)
            guards[kept] = guard
            kept += 1
    candidates: cython.int = 0
    for index in range(node.candidates):
        if not is_dominated(node, columns[index], guards, kept):
            columns[candidates] = columns[index]
            candidates += 1
    for index in range(kept):
        columns[candidates + index] = guards[index]
    node.candidates, node.width, node.first_child = candidates, candidates + kept, 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_dominated(
    node: cython.pointer[Node], column: Column, guards: cython.pointer[Column], count: cython.int
) -> cython.bint:
    """A guard that dominates moves towards the front, where the next search meets it sooner."""
    index: cython.int
    for index in range(count):
        if is_within(node, column, guards[index]):
            guards[index], guards[index >> 1] = guards[index >> 1], guards[index]
            return True
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def drop_those_within(
    node: cython.pointer[Node], outer: Column, guards: cython.pointer[Column], count: cython.int
) -> cython.int:
    kept: cython.int = 0
    index: cython.int
    for index in range(count):
        guards[kept] = guards[index]
        kept += not is_within(node, guards[index], outer)
    return kept


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_within(node: cython.pointer[Node], inner: Column, outer: Column) -> cython.bint:
    words: cython.Py_ssize_t = node.words
    inner_rows: cython.pointer[Word] = node.bits.data() + inner.place * words
    outer_rows: cython.pointer[Word] = node.bits.data() + outer.place * words
    outside: Word = 0
    word: cython.Py_ssize_t
    for word in range(words):
        outside |= inner_rows[word] & ~outer_rows[word]
    return not outside
