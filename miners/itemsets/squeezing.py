# cython: language_level=3
"""Renumbers the rows of a node in bitset form once few are left, and marks the heavy ones."""

import cython
from cython.cimports.libcpp.bit import countr_zero, popcount
from cython.cimports.orepipe.miners.core.bits import Word
from cython.cimports.orepipe.miners.itemsets.node import Column, Node, Search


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
    moves = cython.declare(Word[6])
    row: cython.int = 0
    width: cython.Py_ssize_t = node.width
    columns: cython.pointer[Column] = node.columns.data()
    for word in range(words):
        if not cover[word]:
            continue
        plan_moves(cover[word], moves)
        old: cython.pointer[Word] = node.bits.data() + word
        new: cython.pointer[Word] = search.spare.data() + (row >> 6)
        for place in range(width):
            packed: Word = extract(old[columns[place].place * words], moves)
            new[place * fewer] |= packed << (row & 63)
            new[place * fewer + 1] |= packed >> 1 >> (63 - (row & 63))
        row += popcount(cover[word])
    for place in range(width):
        columns[place].place = place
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
def plan_moves(cover: Word, moves: cython.pointer[Word]) -> cython.void:
    """A bit has to move down by the number of gaps below it, which it does digit by digit.

    `moves[d]` has the places of the bits that move by 2^d, once they have made the shorter moves.
    """
    gaps: Word = ~cover << 1
    step: cython.int
    shift: cython.int
    for step in range(6):
        odd: Word = gaps  # becomes the places with an odd number of gaps below them
        for shift in range(6):
            odd ^= odd << (1 << shift)
        moves[step] = odd & cover
        cover = cover ^ moves[step] | moves[step] >> (1 << step)
        gaps &= ~odd


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def extract(bits: Word, moves: cython.pointer[Word]) -> Word:
    """Each bit moves to its rank among the bits of the cover, with no branch to mispredict."""
    step: cython.int
    for step in range(6):
        moved: Word = bits & moves[step]
        bits = bits ^ moved | moved >> (1 << step)
    return bits


def mark_heavy_rows(search: cython.pointer[Search], node: cython.pointer[Node]) -> cython.int:
    node.heavy_rows.assign(node.words, 0)
    node.row_weights, node.heavy = node.weights.data(), node.heavy_rows.data()
    row: cython.int
    for row in range(node.rows):
        node.heavy[row >> 6] |= cython.cast(Word, node.weights[row] > search.lightest) << (row & 63)
    return 0
