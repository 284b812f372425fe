# cython: language_level=3
"""The form of a node for sparse data: each row lists its columns, and each column its rows.

This is the occurrence deliver of LCM (see `node.py`). A child costs as much as its rows are long,
however many columns there are. Between calls, `search.counts` are zeros.

Half of what a child reads are guards, and in sparse rows with a high threshold hardly any is in all
rows of a set. There the root has signatures: 32 bits for the rest of a row, with one for each of
its columns. A child then reads only its candidates, unless the signatures leave a doubt.
"""

import cython
from cython.cimports.libc.string import memcmp, memcpy, memset
from cython.cimports.orepipe.miners.core.bits import Word, prefetch
from cython.cimports.orepipe.miners.itemsets.bitsets import bitsets_from_lists
from cython.cimports.orepipe.miners.itemsets.lists import BLOCK, Selection
from cython.cimports.orepipe.miners.itemsets.masks import (
    masks_from_groups,
    masks_from_lists,
    suits_masks,
)
from cython.cimports.orepipe.miners.itemsets.node import (
    ALL,
    CLOSED,
    LISTS,
    MAXIMAL,
    Column,
    MergedRow,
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
ROWS_AHEAD = cython.declare(cython.int, 16)
# So many rows or cells are gathered at a time.
GATHERED_ROWS = cython.declare(cython.int, 4096)
GATHERED_CELLS = cython.declare(cython.int, 16384)
# Signatures can stand in for the guards of a child that has at most so many candidates. Under this
# count, too many of them agree by chance.
FEW_CANDIDATES = cython.declare(cython.int, 10)
SIGNED_COUNT = cython.declare(cython.int, 32)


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
    selection.signatures = cython.NULL
    if search.goal == ALL or not parent.signatures.empty():
        selection.stop, selection.prefixes = position, parent.prefixes.data() + starts[0]
        if search.goal == ALL:
            return project(search, cython.address(selection), child)
        selection.signatures = parent.signatures.data() + starts[0]
        if project(search, cython.address(selection), child):
            return True
        search.added.resize(1)  # the child is made again, with its guards
    selection.stop = parent.width
    selection.prefixes = cython.NULL
    selection.signatures = cython.NULL
    # Equal columns tend to be neighbours. Without this, one long row takes quadratic time.
    if (
        position + 1 < parent.width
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
    # No row is longer than the node is wide.
    room: cython.size_t = (
        min(selection.size * cython.cast(cython.longlong, selection.stop), GATHERED_CELLS)
        + selection.stop
        + BLOCK
    )
    if search.gathered.size() < room:
        search.gathered.resize(room)
        search.tallies.resize(room)
        search.ends.resize(GATHERED_ROWS + 1)
    selection.gathered = -1
    frequent: cython.int = count_columns(search, selection)
    is_ours: cython.bint = choose_columns(search, selection, frequent, child)
    clear_counts(search, selection)
    if selection.signatures:
        return child.candidates <= FEW_CANDIDATES and merge_selection(search, selection, child)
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
@cython.exceptval(-1)
def count_columns(
    search: cython.pointer[Search], selection: cython.pointer[Selection]
) -> cython.int:
    """Count the selected rows of each column. Returns how many columns are frequent."""
    counts: cython.p_longlong = search.counts.data()
    frequent: cython.p_int = search.frequent.data()
    too_few: cython.longlong = search.min_count - 1
    notes: cython.bint = selection.size < selection.stop // COLUMNS_PER_ROW
    found: cython.Py_ssize_t = 0
    first: cython.int = 0
    row: cython.int
    selection.length = 0
    while first < selection.size:
        rows: cython.int = gather(search, selection, first)
        cells: cython.p_int = search.gathered.data()
        ends: cython.p_int = search.ends.data()
        if search.is_weighted:
            for row in range(rows):
                weight: Word = selection.weights[selection.rows[first + row]]
                found = count(search, cells + ends[row], cells + ends[row + 1], weight, True, found)
        elif notes:
            found = count(search, cells, cells + ends[rows], 1, True, found)
        else:
            count(search, cells, cells + ends[rows], 1, False, 0)
        selection.length += ends[rows]
        first += rows
    search.work += 4 * selection.length
    column: cython.int
    if not notes:
        found = 0
        for column in range(selection.stop):
            frequent[found] = column
            found += counts[column] > too_few
    return found


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def count(
    search: cython.pointer[Search],
    cell: cython.p_int,
    end: cython.p_int,
    weight: Word,
    notes: cython.bint,
    found: cython.Py_ssize_t,
) -> cython.Py_ssize_t:
    """With `notes`, each column is put among the `found` frequent ones as it becomes one."""
    counts: cython.p_longlong = search.counts.data()
    frequent: cython.p_int = search.frequent.data()
    too_few: cython.longlong = search.min_count - 1
    while cell < end:
        column: cython.int = cell[0]
        before: cython.longlong = counts[column]
        counts[column] = before + weight
        if notes:
            frequent[found] = column
            found += cython.cast(Word, too_few - before) < weight
        cell += 1
    return found


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def gather(
    search: cython.pointer[Search], selection: cython.pointer[Selection], first: cython.int
) -> cython.int:
    """Lay as many rows from `first` on as suit the cache end to end. Returns how many.

    A loop over each row would end in a mispredicted branch, which costs more than its cells do.
    """
    if selection.gathered == selection.size:
        return selection.size
    own: Selection = selection[0]  # a local copy stays in registers
    rows: cython.p_int = own.rows + first
    size: cython.int = min(own.size - first, GATHERED_ROWS)
    cells: cython.p_int = search.gathered.data()
    ends: cython.p_int = search.ends.data()
    room: cython.Py_ssize_t = search.gathered.size() - BLOCK
    end: cython.Py_ssize_t = 0
    index: cython.int
    for index in range(size):
        row: cython.p_longlong = own.row_starts + rows[index]
        length: cython.Py_ssize_t = own.prefixes[first + index] if own.prefixes else row[1] - row[0]
        if end + length > room:
            return index
        if index + 2 * ROWS_AHEAD < size:
            prefetch(own.row_starts + rows[index + 2 * ROWS_AHEAD])
            ahead: cython.p_int = own.cells + own.row_starts[rows[index + ROWS_AHEAD]]
            prefetch(ahead)
            prefetch(ahead + BLOCK - 1)
        if row[0] + length + BLOCK <= own.readable:
            copy_blocks(cells + end, own.cells + row[0], length)
        else:
            memcpy(cells + end, own.cells + row[0], length * cython.sizeof(cython.int))
        end += length
        ends[index + 1] = end
    selection.gathered = size
    return size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def copy_blocks(target: cython.p_int, source: cython.p_int, size: cython.Py_ssize_t) -> cython.void:
    at: cython.Py_ssize_t = 0
    while True:
        memcpy(target + at, source + at, BLOCK * cython.sizeof(cython.int))
        at += BLOCK
        if at >= size:
            return


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def clear_counts(
    search: cython.pointer[Search], selection: cython.pointer[Selection]
) -> cython.int:
    counts: cython.p_longlong = search.counts.data()
    if selection.stop // COUNTS_PER_CELL <= selection.length:
        memset(counts, 0, selection.stop * cython.sizeof(cython.longlong))
        return 0
    first: cython.int = 0
    at: cython.Py_ssize_t
    while first < selection.size:
        rows: cython.int = gather(search, selection, first)
        cells: cython.p_int = search.gathered.data()
        for at in range(search.ends[rows]):
            counts[cells[at]] = 0
        first += rows
    return 0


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
@cython.exceptval(-1)
def merge_selection(
    search: cython.pointer[Search],
    selection: cython.pointer[Selection],
    child: cython.pointer[Node],
) -> cython.int:
    """Group the rows by their candidates. Returns whether the child can do without guards."""
    sort_candidates(child)
    child.merged.assign(1 << child.candidates, MergedRow(~cython.cast(Word, 0), 0))
    groups: cython.pointer[MergedRow] = child.merged.data()
    bits: cython.p_longlong = search.counts.data()
    index: cython.int
    for index in range(child.candidates):
        bits[child.columns[index].place] = 1 << (child.candidates - 1 - index)
    first: cython.int = 0
    at: cython.Py_ssize_t
    while first < selection.size:
        size: cython.int = gather(search, selection, first)
        cells: cython.p_int = search.gathered.data()
        ends: cython.p_int = search.ends.data()
        tallies: cython.pointer[Word] = search.tallies.data()
        tally: Word = 0
        for at in range(ends[size]):
            tally += bits[cells[at]]
            tallies[at + 1] = tally
        for index in range(size):
            group: cython.pointer[MergedRow] = groups + (
                tallies[ends[index + 1]] - tallies[ends[index]]
            )
            group.mask &= selection.signatures[first + index]
            group.weight += (
                selection.weights[selection.rows[first + index]] if search.is_weighted else 1
            )
        first += size
    for index in range(child.candidates):
        bits[child.columns[index].place] = 0
    return masks_from_groups(search, child)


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


def sign_rows(search: cython.pointer[Search], root: cython.pointer[Node]) -> cython.int:
    """Give the root signatures, if the child that stands midway by cells has few candidates."""
    if search.goal != CLOSED or search.min_count < SIGNED_COUNT:
        return 0
    if not root.candidates or root.form != LISTS:
        return 0
    starts: cython.p_longlong = root.occurrence_starts.data()
    midway: cython.int = 0
    while 2 * starts[midway + 1] < starts[root.candidates]:
        midway += 1
    child = cython.declare(Node)
    is_ours: cython.bint = descend_lists(search, root, midway, cython.address(child))
    if not is_ours or child.candidates > FEW_CANDIDATES:
        return 0
    sort_rows(search, root)
    root.signatures.resize(root.occurrences.size())
    search.spare.assign(root.rows, 0)
    signatures: cython.pointer[Word] = search.spare.data()
    column: cython.int
    at: cython.longlong
    for column in range(root.width - 1, -1, -1):
        for at in range(starts[column], starts[column + 1]):
            root.signatures[at] = signatures[root.occurrences[at]]
            signatures[root.occurrences[at]] |= cython.cast(Word, 1) << (column & 31)
    return 0
