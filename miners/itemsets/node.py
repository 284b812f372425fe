# cython: language_level=3
"""A node of the itemset search: an itemset, and the part of the data that holds it.

Uno, Kiyomi and Arimura, "LCM ver. 2: Efficient Mining Algorithms for Frequent/Closed/Maximal
Itemsets", FIMI 2004.

A node's columns are the items that are frequent beside its itemset. The first `candidates` of them
may be added below the node. The rest are guards, which other branches add. Child `i` adds column
`i`, takes its candidates from the columns before `i`, and its guards from those after it.

A candidate that is in all of a child's rows joins the child's itemset, which keeps it closed. If a
guard is in all of them, the child's closure belongs to another branch, and the child is dropped.
So each closed set is reached exactly once, and nothing that was found has to be remembered.

A search for all sets has no guards. There a candidate that is in all rows joins as an optional
item, so that a node stands for a cube of sets with one support: LCM's hypercube decomposition.

The vectors of a node are reused by its siblings and only grow: their sizes are capacities.
"""

import cython
from cython.cimports.libcpp.algorithm import sort, stable_sort
from cython.cimports.orepipe.miners.core.bits import ITEM_BITS
from cython.cimports.orepipe.miners.itemsets.node import ALL, Column, Node, Search

FEW = cython.declare(cython.int, 24)  # up to here, insertion beats the library's sorts


def sort_candidates(node: cython.pointer[Node]) -> cython.int:
    """The commonest first, so that the child with the most candidates has the fewest rows."""
    columns: cython.pointer[Column] = node.columns.data()
    if node.candidates > FEW:
        stable_sort(columns, columns + node.candidates, is_commoner)
        return 0
    index: cython.int
    for index in range(1, node.candidates):
        moved: Column = columns[index]
        at: cython.int = index
        while at and columns[at - 1].support < moved.support:
            columns[at] = columns[at - 1]
            at -= 1
        columns[at] = moved
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_commoner(one: Column, other: Column) -> cython.bint:
    return one.support > other.support


def extend_itemset(
    search: cython.pointer[Search], parent: cython.pointer[Node], child: cython.pointer[Node]
) -> cython.int:
    """The child's itemset is the parent's and `search.added`, in ascending order."""
    added: cython.p_int = search.added.data()
    waiting: cython.Py_ssize_t = search.added.size()
    at: cython.Py_ssize_t
    if waiting > 1:
        own: cython.int = added[0]
        sort(added, added + waiting)
        if search.goal == ALL and search.most_added:
            for at in range(waiting):
                added[at] |= 0 if added[at] == own else ~ITEM_BITS
    inherited: cython.p_int = parent.itemset.data()
    left: cython.Py_ssize_t = parent.itemset.size()
    child.itemset.resize(left + waiting)
    items: cython.p_int = child.itemset.data()
    if waiting == 1:  # the usual case, with no branch to mispredict
        new: cython.int = added[0]
        place: cython.Py_ssize_t = left
        for at in range(left):
            is_later: cython.Py_ssize_t = inherited[at] & ITEM_BITS > new
            items[at + is_later] = inherited[at]
            place -= is_later
        items[place] = new
        return 0
    while waiting:
        waiting -= 1
        while left and inherited[left - 1] & ITEM_BITS > added[waiting] & ITEM_BITS:
            left -= 1
            items[left + waiting + 1] = inherited[left]
        items[left + waiting] = added[waiting]
    for at in range(left):
        items[at] = inherited[at]
    return 0
