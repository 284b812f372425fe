# cython: language_level=3
"""The form of a node for dense data: each column is a bitset over the node's rows.

Zaki, "Scalable Algorithms for Association Mining", IEEE TKDE 12(3), 2000 (Eclat).

The bitset of a column is the `words` words from `bits[place * words]`. A child's bitsets are its
parent's, cut down to the rows of the added column, which are called the cover.
"""

import cython
from cython.cimports.libcpp.algorithm import copy
from cython.cimports.libcpp.bit import countr_zero, popcount
from cython.cimports.orepipe.miners.core.bits import ITEM_BITS, Word
from cython.cimports.orepipe.miners.itemsets.dominance import drop_dominated
from cython.cimports.orepipe.miners.itemsets.node import (
    ALL,
    BITSETS,
    CLOSED,
    MAXIMAL,
    Column,
    Node,
    Search,
    sort_candidates,
)
from cython.cimports.orepipe.miners.itemsets.squeezing import mark_heavy_rows, squeeze

# With fewer candidates, a closed set's branch borrows its guards as they are. No step that needs
# them cut down (squeezing, masks, dominance) is taken for so few.
OWN_GUARDS_CANDIDATES = cython.declare(cython.int, 8)
# With fewer candidates, a branch is too small to repay the renumbering of its rows.
SQUEEZE_CANDIDATES = cython.declare(cython.int, 16)
SHALLOW_SQUEEZE_CANDIDATES = cython.declare(cython.int, 96)


def bitsets_from_lists(search: cython.pointer[Search], node: cython.pointer[Node]) -> cython.int:
    words: cython.Py_ssize_t = (node.rows + 63) // 64
    node.bits.assign(node.width * words, 0)
    cells: cython.p_int = node.cells.data()
    bits: cython.pointer[Word] = node.bits.data()
    row: cython.Py_ssize_t
    at: cython.longlong
    # The sign marks where a row starts, so that one loop with no branch takes all cells.
    for row in range(1, node.rows):
        cells[node.row_starts[row]] |= ~ITEM_BITS
    row = 0
    for at in range(node.row_starts[node.rows]):
        row += cells[at] < 0
        bits[(cells[at] & ITEM_BITS) * words + (row >> 6)] |= cython.cast(Word, 1) << (row & 63)
    return adopt_bitsets(search, node)


def adopt_bitsets(search: cython.pointer[Search], node: cython.pointer[Node]) -> cython.int:
    """Make this the form of a node whose `bits` have been filled."""
    node.form, node.words = BITSETS, (node.rows + 63) // 64
    node.heavy = cython.NULL
    node.borrowed.clear()
    drop_dominated(search, node)
    if search.is_weighted:
        mark_heavy_rows(search, node)
    guards: cython.int = node.candidates
    if search.goal == MAXIMAL and node.candidates and look_ahead(search, node):
        node.width = has_frequent_guard(search, node, guards, search.spare.data())
    return 0


def descend_bitsets(
    search: cython.pointer[Search],
    parent: cython.pointer[Node],
    position: cython.int,
    child: cython.pointer[Node],
) -> cython.int:
    """Make the child at `position`. Returns whether it belongs to this branch."""
    words: cython.Py_ssize_t = parent.words
    cover: cython.pointer[Word] = parent.bits.data() + parent.columns[position].place * words
    search.work += parent.width * words
    child.support = parent.columns[position].support
    if search.least > search.min_count and not parent.heavy:
        child.support = narrow(search, parent, position)
        cover = search.narrowed.data()
        if child.support < search.least:
            return False
    elif search.goal != ALL and has_guard_over(parent, position + 1, cover):
        return False
    if child.columns.size() < cython.cast(cython.size_t, parent.width):
        child.columns.resize(parent.width)
    if child.bits.size() < cython.cast(cython.size_t, parent.width * words):
        child.bits.resize(parent.width * words)
    child.form, child.words, child.width = BITSETS, words, 0
    child.row_weights, child.heavy = parent.row_weights, parent.heavy
    search.cover = cover
    child.rows = count_rows(cover, words) if parent.heavy else child.support
    keep_frequent(search, parent, 0, position, cover, child)
    child.candidates = child.width
    if search.only_counts:
        return True
    if search.goal == MAXIMAL:
        sort_candidates(child)
        if child.candidates and child.columns[0].support < search.least:
            child.candidates = 0  # it is not maximal, and all that is below it is too rare
            return True
    if search.goal == MAXIMAL and (not child.candidates or look_ahead(search, child)):
        # A leaf: all that is still read of its columns is whether there are any.
        leaf: cython.pointer[Word] = search.spare.data() if child.width else cover
        child.width = has_frequent_guard(search, parent, position + 1, leaf)
        return True
    if search.goal == MAXIMAL:
        keep_frequent(search, parent, position + 1, parent.width, cover, child)
    return True


def enter_bitsets(
    search: cython.pointer[Search],
    parent: cython.pointer[Node],
    position: cython.int,
    child: cython.pointer[Node],
) -> cython.int:
    """The rest of `descend_bitsets`, which a child needs only for its own children."""
    words: cython.Py_ssize_t = parent.words
    cover: cython.pointer[Word] = search.cover
    child.borrowed.clear()
    if search.goal == CLOSED and child.candidates < OWN_GUARDS_CANDIDATES:
        borrow_guards(parent, position + 1, child)
    elif search.goal == CLOSED:
        keep_frequent(search, parent, position + 1, parent.width, cover, child)
    if search.goal != ALL:
        drop_dominated(search, child)
    while search.goal == MAXIMAL and child.candidates > 1:
        if child.columns[child.candidates - 1].support >= search.least:
            break
        child.candidates -= 1  # it is too rare to be added, so it is a guard
    if child.candidates > 1 and search.goal != MAXIMAL:  # late, when the dominated are gone
        sort_candidates(child)
    enough: cython.int = SHALLOW_SQUEEZE_CANDIDATES if search.is_shallow else SQUEEZE_CANDIDATES
    if child.candidates >= enough and (child.rows + 63) // 64 * 2 <= words:
        squeeze(search, child, cover)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def has_guard_over(
    node: cython.pointer[Node], first: cython.int, cover: cython.pointer[Word]
) -> cython.bint:
    """Whether a column from `first` on is in every row of the cover."""
    words: cython.Py_ssize_t = node.words
    # The cover's fullest word alone rules out nearly every column.
    fullest: cython.Py_ssize_t = 0
    most: cython.int = 0
    word: cython.Py_ssize_t
    for word in range(min(words, 64)):
        if popcount(cover[word]) > most:
            fullest, most = word, popcount(cover[word])
    guard: cython.pointer[Word]
    index: cython.int
    for index in range(first, node.width):
        guard = node.bits.data() + node.columns[index].place * words
        if not cover[fullest] & ~guard[fullest] and is_within(cover, guard, words):
            return True
    for guard in node.borrowed:
        if not cover[fullest] & ~guard[fullest] and is_within(cover, guard, words):
            return True
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def narrow(
    search: cython.pointer[Search], node: cython.pointer[Node], position: cython.int
) -> cython.longlong:
    """Put into `search.narrowed` the rows that a child's best maximal sets can have. Counts them.

    A column that lacks only `slack` of the rows is frequent beside every set below whose support is
    that far above the threshold. So each such set has to hold it, which none can if it is a guard.
    """
    words: cython.Py_ssize_t = node.words
    slack: cython.longlong = search.least - search.min_count
    rows: cython.pointer[Word] = node.bits.data() + node.columns[position].place * words
    search.narrowed.assign(rows, rows + words)
    cover: cython.pointer[Word] = search.narrowed.data()
    support: cython.longlong = node.columns[position].support
    index: cython.int = position
    unchanged: cython.int = 1
    while unchanged < node.width and support >= search.least:
        index = index + 1 if index + 1 < node.width else 0
        rows = node.bits.data() + node.columns[index].place * words
        missed: cython.int = 0
        word: cython.Py_ssize_t = 0
        while word < words and missed <= slack:
            missed += popcount(cover[word] & ~rows[word])
            word += 1
        if missed <= slack and index > position:
            return 0
        if 0 < missed <= slack:
            support, unchanged = intersect(cover, rows, cover, words), 0
        unchanged += 1
    return support


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_within(
    inner: cython.pointer[Word], outer: cython.pointer[Word], words: cython.Py_ssize_t
) -> cython.bint:
    word: cython.Py_ssize_t = 0
    while word < words and not inner[word] & ~outer[word]:
        word += 1
    return word == words


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def borrow_guards(
    parent: cython.pointer[Node], first: cython.int, child: cython.pointer[Node]
) -> cython.int:
    """The parent's columns from `first` on, and those that it has borrowed itself."""
    own: cython.int = parent.width - first
    child.borrowed.resize(own + parent.borrowed.size())
    index: cython.int
    for index in range(own):
        child.borrowed[index] = (
            parent.bits.data() + parent.columns[first + index].place * parent.words
        )
    copy(parent.borrowed.begin(), parent.borrowed.end(), child.borrowed.begin() + own)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
def keep_frequent(
    search: cython.pointer[Search],
    parent: cython.pointer[Node],
    first: cython.int,
    last: cython.int,
    cover: cython.pointer[Word],
    child: cython.pointer[Node],
) -> cython.int:
    """Hand the child those of the parent's columns that are frequent within the cover."""
    words: cython.Py_ssize_t = parent.words
    bits: cython.pointer[Word] = parent.bits.data()
    columns: cython.pointer[Column] = parent.columns.data()
    kept_bits: cython.pointer[Word] = child.bits.data()
    kept: cython.pointer[Column] = child.columns.data()
    everywhere: cython.longlong = child.support
    min_count: cython.longlong = search.min_count
    width: cython.Py_ssize_t = child.width
    index: cython.int
    for index in range(first, last):
        both: cython.pointer[Word] = kept_bits + width * words
        count: cython.int = intersect(cover, bits + columns[index].place * words, both, words)
        support: cython.longlong = weigh(search, parent, both, count)
        if support == everywhere and search.added.size() < search.most_added:
            search.added.push_back(columns[index].item)
        else:
            # Written in any case and kept by counting it, since a branch would be mispredicted.
            kept[width].item = columns[index].item
            kept[width].support, kept[width].place = support, width
            width += support >= min_count
    child.width = width
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def intersect(
    one: cython.pointer[Word],
    other: cython.pointer[Word],
    both: cython.pointer[Word],
    words: cython.Py_ssize_t,
) -> cython.int:
    if words == 1:
        both[0] = one[0] & other[0]
        return popcount(both[0])
    count: cython.int = 0
    first: cython.Py_ssize_t = 0
    word: cython.Py_ssize_t
    while first + 8 <= words:  # the compiler unrolls the inner loop
        for word in range(8):
            both[first + word] = one[first + word] & other[first + word]
            count += popcount(both[first + word])
        first += 8
    for word in range(first, words):
        both[word] = one[word] & other[word]
        count += popcount(both[word])
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def count_rows(rows: cython.pointer[Word], words: cython.Py_ssize_t) -> cython.int:
    count: cython.int = 0
    word: cython.Py_ssize_t
    for word in range(words):
        count += popcount(rows[word])
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def weigh(
    search: cython.pointer[Search],
    node: cython.pointer[Node],
    rows: cython.pointer[Word],
    count: cython.int,
) -> cython.longlong:
    """The support of `count` rows. Only the heavy ones are visited."""
    if not node.heavy:
        return count
    support: cython.longlong = count * search.lightest
    word: cython.Py_ssize_t
    for word in range(node.words):
        heavy: Word = rows[word] & node.heavy[word]
        while heavy:
            support += node.row_weights[word * 64 + countr_zero(heavy)] - search.lightest
            heavy &= heavy - 1
    return support


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def look_ahead(search: cython.pointer[Search], node: cython.pointer[Node]) -> cython.int:
    """If the first candidates are frequent together, no smaller set of them is maximal.

    If that holds for all of them, the node becomes the leaf that has them all, and its rows are
    left in `search.spare`. Returns whether it does.

    Bayardo, "Efficiently Mining Long Patterns from Databases", SIGMOD 1998.
    """
    words: cython.Py_ssize_t = node.words
    search.spare.resize(words)
    cover: cython.pointer[Word] = node.bits.data() + node.columns[0].place * words
    support: cython.longlong = node.columns[0].support
    index: cython.int
    for index in range(node.candidates):
        rows: cython.pointer[Word] = node.bits.data() + node.columns[index].place * words
        count: cython.int = intersect(cover, rows, search.spare.data(), words)
        cover = search.spare.data()
        support = weigh(search, node, cover, count)
        if support < search.min_count:
            node.first_child = index - 1
            return False
    for index in range(node.candidates):
        search.added.push_back(node.columns[index].item)
    node.support, node.candidates = support, 0
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def has_frequent_guard(
    search: cython.pointer[Search],
    node: cython.pointer[Node],
    first: cython.int,
    cover: cython.pointer[Word],
) -> cython.int:
    """Whether a column from `first` on is frequent within the cover."""
    words: cython.Py_ssize_t = node.words
    search.within.resize(words)
    index: cython.int
    for index in range(first, node.width):
        guard: cython.pointer[Word] = node.bits.data() + node.columns[index].place * words
        count: cython.int = intersect(cover, guard, search.within.data(), words)
        if weigh(search, node, search.within.data(), count) >= search.min_count:
            return True
    return False
