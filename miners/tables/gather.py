# cython: language_level=3
"""From the codes of columns to rows of items, with no Python code for each cell.

`owners[row]` is the set that a row of the table belongs to, or -1 if the row is left out. Codes and
offsets are a `Column`'s.
"""

from array import array
from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, long_array, longs
from cython.cimports.orepipe.miners.core.hashing import Key, KeyTable

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.vectors import firsts as first_items
from orepipe.miners.core.vectors import lengths, places_between


def value_counts(column: Any, rows: cython.Py_ssize_t) -> Any:
    """How often each value stands in the first `rows` rows."""
    counts = array("q", [0]) * (len(column.values) + 1)
    count: cython.p_longlong = longs(counts) + 1
    code: cython.p_int = ints(column.codes)
    cells: cython.Py_ssize_t = rows if column.offsets is None else column.offsets[rows]
    cell: cython.Py_ssize_t
    for cell in range(cells):
        count[code[cell]] += 1
    return counts[1:]


def add_counts(counts: dict[Any, int], column: Any, rows: int) -> None:
    """Add `value_counts` to the counts by value."""
    for value, count in zip(column.values, value_counts(column, rows), strict=True):
        if count:
            counts[value] = counts.get(value, 0) + count


def looked_up(codes: Any, numbers: Any, empty: cython.int) -> Any:
    """`numbers[code]` for each code, and `empty` for -1."""
    result = codes[:]
    code: cython.p_int = ints(result)
    number: cython.p_int = ints(numbers)
    at: cython.Py_ssize_t
    for at in range(len(result)):
        code[at] = number[code[at]] if code[at] >= 0 else empty
    return result


def coded(numbers: Any, least: cython.longlong, span: cython.size_t) -> tuple[Any, Any]:
    """The codes and the values of 64-bit integers that are less than `span` above `least`.

    >>> [each.tolist() for each in coded(array("q", [7, 5, 7]), 5, 3)]
    [[0, 1, 0], [7, 5]]
    """
    number: cython.p_longlong = longs(numbers)
    codes = array("i", [0]) * len(numbers)
    code: cython.p_int = ints(codes)
    values = cython.declare(vector[cython.longlong])
    known = cython.declare(vector[cython.int])
    known.assign(span, -1)
    at: cython.Py_ssize_t
    for at in range(len(codes)):
        if known[number[at] - least] < 0:
            known[number[at] - least] = values.size()
            values.push_back(number[at])
        code[at] = known[number[at] - least]
    return codes, long_array(values)


def grouped(kept: Any, keys: list[Any]) -> tuple[Any, Any]:
    """The owners, and each set's first row. Rows whose codes agree in all `keys` are one set.

    With no keys, each row is a set. A row is left out where `kept` is 0.

    >>> [each.tolist() for each in grouped(b"\\1\\0\\1\\1", [array("i", [5, 2, 3, 5])])]
    [[0, -1, 1, 0], [0, 2]]
    """
    rows: cython.int = len(kept)
    is_kept: cython.p_const_char = kept
    if list(map(len, keys)) == [rows] and 0 not in kept and is_in_runs(keys[0]):
        return keys[0], starts_of_runs(keys[0])
    owners = array("i", [0]) * rows
    owner: cython.p_int = ints(owners)
    firsts = cython.declare(vector[cython.int])
    of_code = cython.declare(vector[cython.int])
    groups: KeyTable = KeyTable()
    code: cython.p_int
    row: cython.int
    key: Key
    for codes in keys[:1]:
        code = ints(codes)
        # The first key's codes are few enough to be looked up directly.
        count: cython.int = 0
        for row in range(rows):
            if is_kept[row]:
                if cython.cast(cython.size_t, code[row] + 1) >= of_code.size():
                    of_code.resize(2 * code[row] + 4, -1)
                if of_code[code[row] + 1] < 0:
                    of_code[code[row] + 1], count = count, count + 1
                owner[row] = of_code[code[row] + 1]
    for codes in keys[1:]:
        code = ints(codes)
        groups.clear(0)
        for row in range(rows):
            if is_kept[row]:
                key = cython.cast(Key, owner[row]) << 32 | cython.cast(cython.uint, code[row])
                owner[row] = groups.add(key)
    is_keyed: cython.bint = len(keys) > 0
    for row in range(rows):
        if not is_kept[row]:
            owner[row] = -1
        elif not is_keyed or cython.cast(cython.size_t, owner[row]) == firsts.size():
            owner[row] = firsts.size()
            firsts.push_back(row)
    return owners, int_array(firsts)


def is_in_runs(codes: Any) -> bool:
    """Whether the codes count up from 0 in runs, as the ids of a long table mostly do.

    >>> is_in_runs(array("i", [0, 0, 1])), is_in_runs(array("i", [0, 1, 0]))
    (True, False)
    """
    code: cython.p_int = ints(codes)
    steps: cython.uint = 0
    row: cython.Py_ssize_t
    for row in range(1, len(codes)):
        steps |= code[row] - code[row - 1]
    return len(codes) > 0 and code[0] == 0 and steps <= 1


def starts_of_runs(codes: Any) -> Any:
    code: cython.p_int = ints(codes)
    row: cython.Py_ssize_t = len(codes) - 1
    starts = array("i", [0]) * (code[row] + 1)
    start: cython.p_int = ints(starts)
    while row >= 0:
        start[code[row]] = row
        row -= 1
    return starts


def gathered(parts: list[Any], owners: Any, sets: cython.Py_ssize_t, items: int) -> Ragged:
    """Each set's distinct items. A part is a column, and a `Ragged` of each value's items."""
    if len(parts) == 1 and gives_single_items(*parts[0]) and is_in_runs(owners):
        return gathered_from_runs(parts[0][0], parts[0][1], owners, sets, items)
    offsets = array("q", [0]) * (sets + 2)
    offset: cython.p_longlong = longs(offsets)
    at: cython.Py_ssize_t
    # A counting sort: filling moves `offset[set + 1]` from the set's start to its end.
    for column, held in parts:
        spread(column, held, owners, offset + 2, cython.NULL)
    for at in range(sets):
        offset[at + 2] += offset[at + 1]
    values = array("i", [0]) * offset[sets + 1]
    for column, held in parts:
        spread(column, held, owners, offset + 1, ints(values))
    del values[drop_repeats(ints(values), offset, sets, items) :]
    offsets.pop()
    return Ragged(values, offsets)


def gives_single_items(column: Any, held: Any) -> bool:
    return column.offsets is None and not places_between(lengths(held), 2)


def gathered_from_runs(column: Any, held: Any, owners: Any, sets: int, items: int) -> Ragged:
    """In one pass, since nothing has to be sorted."""
    rows = Ragged(array("i", [0]) * len(owners), array("q", [0]) * (sets + 1))
    out: cython.p_int = ints(rows.values)
    ends: cython.p_longlong = longs(rows.offsets) + 1
    of_code = array("i", [-1]) + first_items(held, -1)
    item_of: cython.p_int = ints(of_code) + 1
    last_sets = array("i", [-1]) * (items + 1)
    last_set: cython.p_int = ints(last_sets) + 1
    code: cython.p_int = ints(column.codes)
    owner: cython.p_int = ints(owners)
    size: cython.Py_ssize_t = 0
    row: cython.Py_ssize_t
    for row in range(len(owners)):
        item: cython.int = item_of[code[row]]
        out[size] = item
        size += (item >= 0) & (last_set[item] != owner[row])
        last_set[item], ends[owner[row]] = owner[row], size
    del rows.values[size:]
    return rows


@cython.cfunc
@cython.exceptval(-1)
def spread(
    column: Any, held: Any, owners: Any, ends: cython.p_longlong, out: cython.p_int
) -> cython.int:
    """Move each set's end past this column's items, and write them unless `out` is NULL."""
    code: cython.p_int = ints(column.codes)
    cells: cython.p_longlong = cython.NULL
    if column.offsets is not None:
        cells = longs(column.offsets)
    item: cython.p_int = ints(held.values)
    starts: cython.p_longlong = longs(held.offsets)
    owner: cython.p_int = ints(owners)
    rows: cython.longlong = len(owners)
    row: cython.longlong
    cell: cython.longlong
    at: cython.longlong
    if gives_single_items(column, held):
        return spread_single(code, held, owner, rows, ends, out)
    with cython.nogil:
        for row in range(rows):
            for cell in range(cells[row] if cells else row, cells[row + 1] if cells else row + 1):
                if owner[row] >= 0 and code[cell] >= 0:
                    for at in range(starts[code[cell]], starts[code[cell] + 1]):
                        if out:
                            out[ends[owner[row]]] = item[at]
                        ends[owner[row]] += 1
    return 0


@cython.cfunc
@cython.exceptval(-1)
def spread_single(
    code: cython.p_int,
    held: Any,
    owner: cython.p_int,
    rows: cython.longlong,
    ends: cython.p_longlong,
    out: cython.p_int,
) -> cython.int:
    """The same for the usual column, where a cell gives one item at most."""
    items = array("i", [-1]) + first_items(held, -1)
    item: cython.p_int = ints(items) + 1
    row: cython.longlong
    with cython.nogil:
        for row in range(rows):
            if item[code[row]] >= 0 and owner[row] >= 0:
                if out:
                    out[ends[owner[row]]] = item[code[row]]
                ends[owner[row]] += 1
    return 0


@cython.cfunc
@cython.exceptval(-1)
def drop_repeats(
    values: cython.p_int, offset: cython.p_longlong, sets: cython.int, items: cython.size_t
) -> cython.longlong:
    """In place. Returns the number of values that are left."""
    last_set = cython.declare(vector[cython.int])
    last_set.assign(items, -1)
    size: cython.longlong = 0
    at: cython.longlong = 0
    owner: cython.int
    for owner in range(sets):
        while at < offset[owner + 1]:
            if last_set[values[at]] != owner:
                last_set[values[at]] = owner
                values[size] = values[at]
                size += 1
            at += 1
        offset[owner + 1] = size
    return size
