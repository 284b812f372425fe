# cython: language_level=3
"""The form of a node for sparse data: each row lists its columns, and each column its rows.

This is the occurrence deliver of LCM (see `node.py`). A child costs as much as its rows are long,
however many columns there are. Between calls, `search.counts` and `search.places` are zeros.
"""

import cython
from cython.cimports.libc.string import memcmp, memset
from cython.cimports.orepipe.miners.core.bits import Word, prefetch
from cython.cimports.orepipe.miners.itemsets.bitsets import bitsets_from_lists
from cython.cimports.orepipe.miners.itemsets.lists import Selection
from cython.cimports.orepipe.miners.itemsets.masks import masks_from_lists, suits_masks
from cython.cimports.orepipe.miners.itemsets.node import (
    ALL,
    LISTS,
    MAXIMAL,
    Column,
    Node,
    Search,
    sort_candidates,
)

# What a cell of a list, and a child in this form, cost in words of a bitset.
CELL_COST = cython.declare(cython.double, 6)
CHILD_COST = cython.declare(cython.double, 100)
# This many counts are cleared in a block in the time that one is through its cell.
COUNTS_PER_CELL = cython.declare(cython.int, 16)
# With fewer columns for each row than this, it costs less to look for the frequent ones afterwards.
COLUMNS_PER_ROW = cython.declare(cython.int, 8)
# The selected rows are scattered in memory, so each is fetched this many rows before it is read.
ROWS_AHEAD = cython.declare(cython.int, 8)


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
    selection.stop = position if search.goal == ALL else parent.width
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
    return project(search, cython.address(selection), child)


def project(
    search: cython.pointer[Search],
    selection: cython.pointer[Selection],
    child: cython.pointer[Node],
) -> cython.int:
    if search.counts.size() <= cython.cast(cython.size_t, selection.width):
        search.counts.resize(selection.width + 1)
        search.frequent.resize(selection.width + 1)
        search.places.resize(selection.width + 1)
    frequent: cython.int = count_columns(search, selection)
    is_ours: cython.bint = choose_columns(search, selection, frequent, child)
    clear_counts(search, selection)
    if not is_ours or not child.candidates or search.only_counts:
        return is_ours
    sort_candidates(child)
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
@cython.exceptval(check=False)
def count_columns(
    search: cython.pointer[Search], selection: cython.pointer[Selection]
) -> cython.int:
    """Count the selected rows of each column. Returns how many columns are frequent."""
    if selection.size < selection.stop // COLUMNS_PER_ROW:
        return count_cells(search, selection, True)
    count_cells(search, selection, False)
    found: cython.int = 0
    column: cython.int
    for column in range(selection.stop):
        search.frequent[found] = column
        found += search.counts[column] >= search.min_count
    return found


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def count_cells(
    search: cython.pointer[Search], selection: cython.pointer[Selection], notes: cython.bint
) -> cython.int:
    """With `notes`, each column is put among the frequent ones as it becomes one."""
    counts: cython.p_longlong = search.counts.data()
    frequent: cython.p_int = search.frequent.data()
    too_few: cython.longlong = search.min_count - 1
    own: Selection = selection[0]  # a local copy stays in registers
    found: cython.Py_ssize_t = 0
    length: cython.longlong = 0
    index: cython.int
    for index in range(-2 * ROWS_AHEAD, own.size):
        if index + 2 * ROWS_AHEAD < own.size:
            prefetch(own.row_starts + own.rows[index + 2 * ROWS_AHEAD])
        if 0 <= index + ROWS_AHEAD < own.size:
            ahead: cython.p_longlong = own.row_starts + own.rows[index + ROWS_AHEAD]
            prefetch(own.cells + ahead[0])
            prefetch(own.cells + ahead[1] - 1)
        if index < 0:
            continue
        at: cython.longlong = own.row_starts[own.rows[index]]
        end: cython.longlong = own.row_starts[own.rows[index] + 1]
        weight: Word = weight_of(search, selection, index)
        length -= at
        while at < end and own.cells[at] < own.stop:
            column: cython.int = own.cells[at]
            count: cython.longlong = counts[column]
            counts[column] = count + weight
            if notes:
                frequent[found] = column
                found += cython.cast(Word, too_few - count) < weight
            at += 1
        length += at
    selection.length = length
    search.work += 4 * length
    return found


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def clear_counts(
    search: cython.pointer[Search], selection: cython.pointer[Selection]
) -> cython.void:
    counts: cython.p_longlong = search.counts.data()
    if selection.stop // COUNTS_PER_CELL <= selection.length:
        memset(counts, 0, selection.stop * cython.sizeof(cython.longlong))
        return
    index: cython.int
    at: cython.longlong
    for index in range(selection.size):
        row: cython.p_longlong = selection.row_starts + selection.rows[index]
        for at in range(row[0], row[1]):
            if selection.cells[at] >= selection.stop:
                break
            counts[selection.cells[at]] = 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def weight_of(
    search: cython.pointer[Search], selection: cython.pointer[Selection], index: cython.int
) -> cython.int:
    return selection.weights[selection.rows[index]] if search.is_weighted else 1


@cython.cfunc
@cython.nogil
def choose_columns(
    search: cython.pointer[Search],
    selection: cython.pointer[Selection],
    frequent: cython.int,
    child: cython.pointer[Node],
) -> cython.int:
    """Sort the frequent columns into added items, candidates and guards.

    Until `copy_rows`, a column's place is the one that it has in the parent.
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
        column.support = search.counts[column.place]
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
    total: cython.size_t = 1
    index: cython.int
    for index in range(child.width):
        places[child.columns[index].place] = index + 1
        total += min(child.columns[index].support, selection.size)
    if child.cells.size() < total:
        child.cells.resize(total)
    child.row_starts.resize(selection.size + 1)
    child.weights.resize(selection.size)
    cells: cython.p_int = selection.cells
    copied: cython.p_int = child.cells.data()
    starts: cython.p_longlong = child.row_starts.data()
    candidates: cython.uint = child.candidates
    stop: cython.int = selection.stop
    pairs: cython.double = 0
    rows: cython.int = 0
    at: cython.longlong
    for index in range(selection.size):
        row: cython.p_longlong = selection.row_starts + selection.rows[index]
        end: cython.longlong = starts[rows]
        lowest: cython.uint = candidates
        for at in range(row[0], row[1]):
            if cells[at] >= stop:
                break
            place: cython.int = places[cells[at]] - 1
            copied[end] = place
            end += place >= 0
            lowest = min(lowest, cython.cast(cython.uint, place))
        if lowest < candidates:
            pairs += (end - starts[rows]) * (end - starts[rows])
            child.weights[rows] = weight_of(search, selection, index)
            rows += 1
            starts[rows] = end
    child.rows = rows
    for index in range(child.width):
        places[child.columns[index].place] = 0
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
    """Where there are no guards, a child then reads only the start of each row."""
    search.spare.assign(node.row_starts.begin(), node.row_starts.begin() + node.rows)
    ends: cython.pointer[Word] = search.spare.data()
    column: cython.int
    at: cython.longlong
    for column in range(node.width):
        for at in range(node.occurrence_starts[column], node.occurrence_starts[column + 1]):
            node.cells[ends[node.occurrences[at]]] = column
            ends[node.occurrences[at]] += 1
    return 0
