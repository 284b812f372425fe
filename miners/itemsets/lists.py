# cython: language_level=3
"""The form of a node for sparse data: each row lists its columns, and each column its rows.

This is the occurrence deliver of LCM (see `node.py`). A child costs as much as its rows are long,
however many columns there are.
"""

import cython
from cython.cimports.libc.string import memcmp
from cython.cimports.libcpp.bit import popcount
from cython.cimports.orepipe.miners.core.bits import Word
from cython.cimports.orepipe.miners.itemsets.bitsets import adopt_bitsets, bitsets_from_lists
from cython.cimports.orepipe.miners.itemsets.masks import masks_from_lists, suits_masks
from cython.cimports.orepipe.miners.itemsets.node import (
    ALL,
    CLOSED,
    LISTS,
    MAXIMAL,
    Column,
    Node,
    Search,
    sort_candidates,
)
from cython.cimports.orepipe.miners.itemsets.selection import (
    BLOCK,
    Selection,
    clear_counts,
    copy_blocks,
    count_columns,
    fill_bitsets,
    gather,
)
from cython.cimports.orepipe.miners.itemsets.signatures import may_need_guards

# What a cell of a list, and a child in this form, cost in words of a bitset.
CELL_COST = cython.declare(cython.double, 6)
CHILD_COST = cython.declare(cython.double, 100)
# A child with one word of rows and at most so many columns is always better as bitsets.
NARROW = cython.declare(cython.int, 256)
# Signatures are tried for a child that has at most so many candidates, which must be under 64.
# Under this count, too many of them agree by chance.
FEW_CANDIDATES = cython.declare(cython.int, 48)
SIGNED_COUNT = cython.declare(cython.int, 6)


def descend_lists(
    search: cython.pointer[Search],
    parent: cython.pointer[Node],
    position: cython.int,
    child: cython.pointer[Node],
) -> cython.int:
    """Make the child at `position`. Returns whether it belongs to this branch."""
    selection = cython.declare(Selection)
    selection.cells, selection.row_starts = parent.cells.data(), parent.row_starts.data()
    selection.weights = parent.weights.data()
    starts: cython.p_longlong = parent.occurrence_starts.data() + position
    selection.rows, selection.size = parent.occurrences.data() + starts[0], starts[1] - starts[0]
    selection.columns, selection.width = parent.columns.data(), parent.width
    selection.position = position
    selection.readable = parent.cells.size()
    child.support = parent.columns[position].support
    # Equal columns tend to be neighbours. Without this, one long row takes quadratic time.
    if (
        search.goal != ALL
        and position + 1 < parent.width
        and starts[2] - starts[1] == selection.size
        and not memcmp(
            selection.rows,
            selection.rows + selection.size,
            selection.size * cython.sizeof(cython.int),
        )
    ):
        return False
    if not parent.prefixes.empty():
        selection.stop, selection.prefixes = position, parent.prefixes.data() + starts[0]
        if search.goal == ALL:
            return project(search, cython.address(selection), child)
        if project_without_guards(search, cython.address(selection), child):
            return True
        search.added.resize(1)  # the child is made again, with its guards
    selection.stop = parent.width
    selection.prefixes = cython.NULL
    return project(search, cython.address(selection), child)


def project(
    search: cython.pointer[Search],
    selection: cython.pointer[Selection],
    child: cython.pointer[Node],
) -> cython.int:
    frequent: cython.int = count_columns(search, selection)
    is_ours: cython.bint = choose_columns(search, selection, frequent, child)
    if not is_ours or not child.candidates or search.only_counts:
        clear_counts(search, selection)
        return is_ours
    sort_candidates(child)
    if selection.has_bitsets and child.width <= NARROW:
        fill_bitsets(search, selection, child)
        clear_counts(search, selection)
        adopt_bitsets(search, child)
        return True
    clear_counts(search, selection)
    list_cost: cython.double = copy_rows(search, selection, child)
    words: cython.int = (child.rows + 63) // 64
    bitset_cost: cython.double = cython.cast(cython.double, child.width) * words
    if suits_masks(search, child):
        masks_from_lists(child)
    elif bitset_cost <= list_cost / child.width + CHILD_COST:
        bitsets_from_lists(search, child)
    else:
        deliver_occurrences(child)
        if search.goal == ALL:
            sort_rows(search, child)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def project_without_guards(
    search: cython.pointer[Search],
    selection: cython.pointer[Selection],
    child: cython.pointer[Node],
) -> cython.int:
    """Returns whether the child has few candidates, and its signatures leave no doubt."""
    choose_columns(search, selection, count_columns(search, selection), child)
    has_few: cython.bint = child.candidates <= FEW_CANDIDATES
    if has_few:
        sort_candidates(child)
        fill_bitsets(search, selection, child)
        adopt_bitsets(search, child)
    clear_counts(search, selection)
    return has_few and not may_need_guards(search, selection, child)


@cython.cfunc
@cython.nogil
def choose_columns(
    search: cython.pointer[Search],
    selection: cython.pointer[Selection],
    frequent: cython.int,
    child: cython.pointer[Node],
) -> cython.int:
    """Sort the frequent columns into added items, candidates and guards.

    Until the child has its rows, a column's place is the one that it has in the parent.
    """
    if child.columns.size() < cython.cast(cython.size_t, frequent):
        child.columns.resize(frequent)
    columns: cython.pointer[Column] = child.columns.data()
    is_ours: cython.bint = True
    candidates: cython.int = 0
    first_guard: cython.int = frequent
    column = cython.declare(Column)
    index: cython.int
    for index in range(frequent):
        column.place = search.frequent[index]
        counted: Word = search.counts[column.place]
        column.support = popcount(counted) if selection.has_bitsets else counted
        column.item = selection.columns[column.place].item
        is_everywhere: cython.bint = column.support == child.support
        if column.place < selection.position and column.item >= 0:
            if is_everywhere and search.added.size() < search.most_added:
                search.added.push_back(column.item)
            else:
                columns[candidates] = column
                candidates += 1
        elif column.place != selection.position and search.goal != ALL:
            is_ours &= not is_everywhere
            first_guard -= 1
            columns[first_guard] = column
    child.candidates = child.width = candidates
    if candidates or search.goal == MAXIMAL:
        for index in range(first_guard, frequent):
            columns[child.width] = columns[index]
            child.width += 1
    return is_ours


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def copy_rows(
    search: cython.pointer[Search],
    selection: cython.pointer[Selection],
    child: cython.pointer[Node],
) -> cython.double:
    """Copy the rows that hold a candidate. Returns what the children would cost as lists."""
    places: cython.p_int = search.places.data()
    steps: cython.p_longlong = search.counts.data()
    total: cython.size_t = BLOCK
    index: cython.int
    for index in range(child.width):
        places[child.columns[index].place] = index
        steps[child.columns[index].place] = 1 + (cython.cast(Word, index < child.candidates) << 32)
        total += min(child.columns[index].support, selection.size)
    if child.cells.size() < total:
        child.cells.resize(total)
    child.row_starts.resize(selection.size + 1)
    child.weights.resize(selection.size, 1)
    copied: cython.p_int = child.cells.data()
    starts: cython.p_longlong = child.row_starts.data()
    weights: cython.p_int = child.weights.data()
    pairs: cython.longlong = 0
    rows: cython.int = 0
    first: cython.int = 0
    end: cython.longlong = 0
    at: cython.Py_ssize_t
    while first < selection.size:
        size: cython.int = gather(search, selection, first)
        cells: cython.p_int = search.gathered.data()
        ends: cython.p_int = search.ends.data()
        # Before each cell: how many are kept in the low half, and how many are candidates above.
        tallies: cython.pointer[Word] = search.tallies.data()
        tally: Word = 0
        for at in range(ends[size]):
            cell: cython.int = cells[at]
            cells[cython.cast(cython.uint, tally)] = cell
            tally += steps[cell]
            tallies[at + 1] = tally
        for index in range(size):
            before: Word = tallies[ends[index]]
            tally = tallies[ends[index + 1]] - before
            is_kept: cython.longlong = tally >> 32 != 0
            length: cython.longlong = cython.cast(cython.uint, tally) & -is_kept
            copy_blocks(copied + end, cells + cython.cast(cython.uint, before), length)
            if search.is_weighted:
                weights[rows] = selection.weights[selection.rows[first + index]]
            pairs += length * length
            end += length
            starts[rows + 1] = end
            rows += is_kept
        first += size
    child.rows = rows
    for at in range(end):
        copied[at] = places[copied[at]]
    for index in range(child.width):
        steps[child.columns[index].place] = 0
        child.columns[index].place = index
    return pairs * CELL_COST


@cython.cfunc
@cython.nogil
def deliver_occurrences(node: cython.pointer[Node]) -> cython.int:
    node.form = LISTS
    node.occurrence_starts.assign(node.width + 1, 0)
    starts: cython.p_longlong = node.occurrence_starts.data()
    cells: cython.p_int = node.cells.data()
    index: cython.int
    at: cython.longlong
    for at in range(node.row_starts[node.rows]):
        starts[cells[at]] += 1
    for index in range(node.width):
        starts[index + 1] += starts[index]
    if node.occurrences.size() < cython.cast(cython.size_t, starts[node.width]):
        node.occurrences.resize(starts[node.width])
    # Filled from the back, so that each end moves to its start.
    occurrences: cython.p_int = node.occurrences.data()
    for index in range(node.rows - 1, -1, -1):
        for at in range(node.row_starts[index], node.row_starts[index + 1]):
            starts[cells[at]] -= 1
            occurrences[starts[cells[at]]] = index
    return 0


@cython.cfunc
@cython.nogil
def sort_rows(search: cython.pointer[Search], node: cython.pointer[Node]) -> cython.int:
    """A child that needs no guards then reads only the start of each row."""
    search.spare.assign(node.row_starts.begin(), node.row_starts.begin() + node.rows)
    ends: cython.pointer[Word] = search.spare.data()
    if node.prefixes.size() < node.occurrences.size():
        node.prefixes.resize(node.occurrences.size())
    column: cython.int
    at: cython.longlong
    for column in range(node.width):
        for at in range(node.occurrence_starts[column], node.occurrence_starts[column + 1]):
            row: cython.int = node.occurrences[at]
            node.prefixes[at] = ends[row] - node.row_starts[row]
            node.cells[ends[row]] = column
            ends[row] += 1
    return 0


def consider_sorting(search: cython.pointer[Search], root: cython.pointer[Node]) -> cython.int:
    """Let the root's children skip their guards, if the one midway by cells has few columns."""
    if search.goal != CLOSED or search.min_count < SIGNED_COUNT or search.is_weighted:
        return 0
    if not root.candidates or root.form != LISTS:
        return 0
    starts: cython.p_longlong = root.occurrence_starts.data()
    midway: cython.int = 0
    while 2 * starts[midway + 1] < starts[root.candidates]:
        midway += 1
    child = cython.declare(Node)
    is_ours: cython.bint = descend_lists(search, root, midway, cython.address(child))
    if is_ours and child.width <= FEW_CANDIDATES:
        sort_rows(search, root)
    return 0
