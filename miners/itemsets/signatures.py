# cython: language_level=3
"""Shows that a child of the root can do without its guards.

Half of what a child reads are guards, and in sparse rows with a high threshold hardly any is in all
rows of a set. So the child is made from its candidates alone, and each set of its branch is tested.
A row's signature has a bit for each of its guards, modulo 63. A guard can be in all rows of a set
only if their signatures have a bit in common, and the first few rows nearly always show that they
have none.
"""

import cython
from cython.cimports.libcpp.bit import countr_zero, popcount
from cython.cimports.orepipe.miners.core.bits import Word
from cython.cimports.orepipe.miners.itemsets.node import Node, Search
from cython.cimports.orepipe.miners.itemsets.selection import Selection

# Each takes a word for 64 rows, so a larger branch would cost more to test than to guard.
MOST_TESTS = cython.declare(cython.int, 2048)
EVERY = cython.declare(Word, 2**64 - 1)
KNOWN = cython.declare(Word, 2**63)  # the one bit of a signature that stands for no guard


def may_need_guards(
    search: cython.pointer[Search],
    selection: cython.pointer[Selection],
    child: cython.pointer[Node],
) -> cython.int:
    """The child has under 64 candidates, each with a bitset over the selected rows."""
    search.within.assign(child.rows, 0)
    search.spare.assign((child.candidates + 2) * child.words, EVERY)
    search.spare[child.words - 1] >>= -child.rows & 63
    candidates: Word = (cython.cast(Word, 1) << child.candidates) - 1
    return tests_left(search, selection, child, search.spare.data(), candidates, MOST_TESTS) < 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def tests_left(
    search: cython.pointer[Search],
    selection: cython.pointer[Selection],
    child: cython.pointer[Node],
    rows: cython.pointer[Word],
    candidates: Word,
    tests: cython.int,
) -> cython.int:
    """Test the set that has these rows, and those that add some of the candidates.

    Returns a negative number if one leaves a doubt, or if more than `tests` are counted.
    """
    if common_bits(search, selection, rows):
        return -1
    words: cython.Py_ssize_t = child.words
    fewer: cython.pointer[Word] = rows + words
    frequent: Word = 0
    word: cython.Py_ssize_t
    while candidates and tests >= 0:
        column: cython.pointer[Word] = child.bits.data() + countr_zero(candidates) * words
        count: cython.longlong = 0
        for word in range(words):
            fewer[word] = rows[word] & column[word]
            count += popcount(fewer[word])
        tests -= 1
        if count >= search.min_count:
            tests = tests_left(search, selection, child, fewer, frequent, tests)
            frequent |= candidates & -candidates
        candidates &= candidates - 1
    return tests


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def common_bits(
    search: cython.pointer[Search], selection: cython.pointer[Selection], rows: cython.pointer[Word]
) -> Word:
    signatures: cython.pointer[Word] = search.within.data()
    common: Word = ~KNOWN
    word: cython.Py_ssize_t
    at: cython.longlong
    for word in range((selection.size + 63) // 64):
        left: Word = rows[word]
        while left:
            row: cython.int = 64 * word + countr_zero(left)
            if not signatures[row]:
                start: cython.p_longlong = selection.row_starts + selection.rows[row]
                signatures[row] = KNOWN
                for at in range(start[0] + selection.prefixes[row] + 1, start[1]):
                    signatures[row] |= cython.cast(Word, 1) << selection.cells[at] % 63
            common &= signatures[row]
            if not common:
                return 0
            left &= left - 1
    return common
