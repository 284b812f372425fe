# cython: language_level=3
"""Lists frequent sets, and many at once where they have the same rows.

This is the hypercube decomposition of LCM (see `node.py`). A perfect extension of a set is an item
that is in all of its rows. Any choice of those can be added, and the support stays the same. The
sets come in the order in which the walk would have visited them, which is that of binary counting.
"""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.orepipe.miners.itemsets.cubes import Listing
from cython.cimports.orepipe.miners.itemsets.node import LISTS, Column, Node

MOST_DIMENSIONS = cython.declare(cython.int, 8)  # keeps a batch near its intended size
LARGEST_SET = cython.declare(cython.int, 56)  # with those, it fills the arrays of `list_cube`


def perfect_extensions(node: cython.pointer[Node]) -> cython.int:
    """How many of the node's first candidates can be listed as a cube."""
    # Below a node in list form, equal candidates change places.
    if node.form == LISTS or node.itemset.size() >= cython.cast(cython.size_t, LARGEST_SET):
        return 0
    count: cython.int = 0
    most: cython.int = min(node.candidates, MOST_DIMENSIONS)
    while count < most and node.columns[count].support == node.support:
        count += 1
    return count


def list_set(listing: cython.pointer[Listing], node: cython.pointer[Node]) -> cython.int:
    size: cython.size_t = node.itemset.size()
    make_room(listing, size)
    memcpy(listing.items.data() + listing.offsets.back(), node.itemset.data(), 4 * size)
    listing.offsets.push_back(listing.offsets.back() + size)
    listing.supports.push_back(node.support)
    return 0


def list_cube(
    listing: cython.pointer[Listing],
    node: cython.pointer[Node],
    columns: cython.pointer[Column],
    count: cython.int,
) -> cython.int:
    """The node's itemset with each non-empty choice of the first `count` columns."""
    items = cython.declare(cython.int[64])  # all of them, ascending
    needs = cython.declare(cython.int[64])  # for each, the bit of a choice that takes it in
    size: cython.int = node.itemset.size()
    index: cython.int
    for index in range(size):
        items[index], needs[index] = node.itemset[index], 0
    for index in range(count):
        at: cython.int = size
        while at and items[at - 1] > columns[index].item:
            items[at], needs[at] = items[at - 1], needs[at - 1]
            at -= 1
        items[at], needs[at] = columns[index].item, 1 << index
        size += 1
    make_room(listing, size << count)
    out: cython.p_int = listing.items.data()
    end: cython.longlong = listing.offsets.back()
    choice: cython.int
    for choice in range(1, 1 << count):
        for index in range(size):
            out[end] = items[index]
            end += not needs[index] & ~choice
        listing.offsets.push_back(end)
        listing.supports.push_back(node.support)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
def make_room(listing: cython.pointer[Listing], more: cython.size_t) -> cython.int:
    needed: cython.size_t = listing.offsets.back() + more + 1
    if listing.items.size() < needed:
        listing.items.resize(needed + 4096)
    return 0
