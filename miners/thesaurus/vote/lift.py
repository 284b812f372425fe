# cython: language_level=3
"""How much of a word's company has a label, among all the words of the input, known or not.

A word's company is the other holders of its cues. A word never counts as its own company, so a
known word looks just as it would if it were unknown.
"""

from array import array
from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import doubles, ints, longs
from cython.cimports.orepipe.miners.thesaurus.sparse import View, view_of

from orepipe.miners.thesaurus.matrix import Matrix


def company(
    cues: Matrix, discounts: Any, members: Matrix, words: Any, labels: Any, less: Any, order: Any
) -> array[float]:
    """For each pair of `words` and `labels`: Σ weight × the cue's mass of the label × its discount.

    `members` has each label's known words with their masses, and `less` the mass that each pair
    takes off each cue, which includes the word's own. `order` lists the pairs label by label.
    """
    result = array("d", [0]) * len(words)
    held: View = view_of(cues)
    known: View = view_of(members)
    sums: cython.p_double = doubles(result)
    discount: cython.p_double = doubles(discounts)
    taken: cython.p_double = doubles(less)
    word_of: cython.p_int = ints(words)
    label_of: cython.p_int = ints(labels)
    pairs: cython.p_longlong = longs(order)
    count: cython.Py_ssize_t = len(words)
    masses = cython.declare(vector[cython.double])  # of the label in hand, for each cue
    masses.resize(held.width)
    label: cython.int = -1
    place: cython.Py_ssize_t
    at: cython.longlong
    with cython.nogil:
        for place in range(count):
            pair: cython.longlong = pairs[place]
            if label_of[pair] != label:
                if label >= 0:
                    spread(held, known, label, masses.data(), True)
                label = label_of[pair]
                spread(held, known, label, masses.data(), False)
            for at in range(held.offsets[word_of[pair]], held.offsets[word_of[pair] + 1]):
                others: cython.double = masses[held.columns[at]] - taken[pair] * held.weights[at]
                sums[pair] += held.weights[at] * max(others, 0) * discount[held.columns[at]]
    return result


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def spread(
    held: View, known: View, label: cython.int, masses: cython.p_double, clear: cython.bint
) -> cython.void:
    """Add the label's known words to the masses of their cues, or clear those."""
    member: cython.longlong
    at: cython.longlong
    for member in range(known.offsets[label], known.offsets[label + 1]):
        word: cython.int = known.columns[member]
        for at in range(held.offsets[word], held.offsets[word + 1]):
            mass: cython.double = known.weights[member] * held.weights[at]
            masses[held.columns[at]] = 0 if clear else masses[held.columns[at]] + mass
