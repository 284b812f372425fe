# cython: language_level=3
"""Renumbers the rows of a node in bitset form once few are left, and marks the heavy ones."""

import cython
from cython.cimports.libcpp.bit import countr_zero, popcount
from cython.cimports.orepipe.miners.core.bits import Word
from cython.cimports.orepipe.miners.itemsets.node import Node, Search


def squeeze(
    search: cython.pointer[Search], node: cython.pointer[Node], cover: cython.pointer[Word]
) -> cython.int:
    """Number the rows of the cover from 0, which makes every bitset below this node shorter."""
    words: cython.Py_ssize_t = node.words
    fewer: cython.Py_ssize_t = (node.rows + 63) // 64
    search.spare.assign(node.width * fewer + 1, 0)
    search.work += node.width * cython.cast(cython.longlong, node.rows)
    place: cython.Py_ssize_t
    word: cython.Py_ssize_t
    for place in range(node.width):
        old: cython.pointer[Word] = node.bits.data() + node.columns[place].place * words
        # Moving costs by the bit, so of a dense column the rows that it lacks are moved.
        is_dense: cython.bint = 2 * node.columns[place].support > node.support
        node.columns[place].place = place
        new: cython.pointer[Word] = search.spare.data() + place * fewer
        row: cython.int = 0
        for word in range(words):
            moved: Word = old[word] ^ cover[word] if is_dense else old[word]
            if moved:
                packed: Word = extract(moved, cover[word])
                new[row >> 6] |= packed << (row & 63)
                new[(row >> 6) + 1] |= packed >> 1 >> (63 - (row & 63))
            row += popcount(cover[word])
        if is_dense:
            for word in range(fewer):
                new[word] = ~new[word]
            new[fewer - 1] &= ~cython.cast(Word, 0) >> (-node.rows & 63)
    node.bits.swap(search.spare)
    node.words = fewer
    return squeeze_weights(search, node, cover, words) if node.heavy else 0


@cython.cfunc
@cython.nogil
def squeeze_weights(
    search: cython.pointer[Search],
    node: cython.pointer[Node],
    cover: cython.pointer[Word],
    words: cython.Py_ssize_t,
) -> cython.int:
    node.weights.clear()
    word: cython.Py_ssize_t
    for word in range(words):
        left: Word = cover[word]
        while left:
            node.weights.push_back(node.row_weights[word * 64 + countr_zero(left)])
            left &= left - 1
    return mark_heavy_rows(search, node)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def extract(bits: Word, cover: Word) -> Word:
    """Each bit moves to its rank among the bits of the cover."""
    packed: Word = 0
    while bits:
        packed |= cython.cast(Word, 1) << popcount(cover << 1 << (63 - countr_zero(bits)))
        bits &= bits - 1
    return packed


def mark_heavy_rows(search: cython.pointer[Search], node: cython.pointer[Node]) -> cython.int:
    node.heavy_rows.assign(node.words, 0)
    node.row_weights, node.heavy = node.weights.data(), node.heavy_rows.data()
    row: cython.int
    for row in range(node.rows):
        node.heavy[row >> 6] |= cython.cast(Word, node.weights[row] > search.lightest) << (row & 63)
    return 0
