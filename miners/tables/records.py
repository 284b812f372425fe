"""Dictionaries, from JSONL or from Python, as tables with a column for each key."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice, repeat
from typing import Any

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError, OrepipeError
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import picked
from orepipe.miners.tables.gather import looked_up
from orepipe.miners.tables.layouts import plan_of
from orepipe.miners.tables.plan import FITTED_ROWS, Part, Plan
from orepipe.miners.tables.reading import Reading, members
from orepipe.miners.tables.table import Column, Origin, Table, check_density, column_of

# An object whose keys, joined, are longer than this is not looked into.
LONGEST_NAME = 250


def set_keys(reading: Reading) -> tuple[str, ...]:
    """The keys under which an object is a set of items with their weights."""
    return reading.items_key or ("items",)


def flattened(record: Mapping[Any, Any], whole: Collection[str], path: str = "") -> dict[str, Any]:
    """Nested objects give a column for each key, and lists of objects a list for each key.

    >>> flattened({"a": {"b": 1}, "lines": [{"sku": "x"}, {"sku": "y"}]}, ())
    {'a.b': 1, 'lines.sku': ['x', 'y']}
    """
    cells: dict[str, Any] = {}
    for key, value in record.items():
        name = f"{path}{key}"
        if type(value) not in (dict, list) or len(name) >= LONGEST_NAME:
            cells[name] = value
        elif type(value) is dict and name not in whole:
            cells |= flattened(value, whole, name + ".")
        elif type(value) is list and set(map(type, value)) == {dict}:
            lists: dict[str, list[Any]] = {}
            for member in value:
                for inner, cell in flattened(member, whole, name + ".").items():
                    lists.setdefault(inner, []).extend(cell if type(cell) is list else [cell])
            cells |= lists
        else:
            cells[name] = value
    return cells


def record_column(
    name: str, cells: list[Any], reading: Reading, spell: Callable[[Any], str]
) -> Column:
    if name in set_keys(reading) and dict in set(map(type, cells)):
        items = members if reading.begun_in >= 4 else list
        cells = [items(cell) if type(cell) is dict else cell for cell in cells]
    return column_of(name, cells, spell)


def repeated(distinct: Column, places: array[int]) -> Column:
    """The column whose rows are those of `distinct` at these places. -1 is an empty cell.

    >>> repeated(column_of("a", [1, 1.0, 2]), array("i", [2, -1, 1]))[1:4]
    ([1, 2], array('i', [1, -1, 0]), None)
    """
    if distinct.offsets is None:
        return distinct._replace(codes=looked_up(places, distinct.codes, -1))
    lists = Ragged(distinct.codes, distinct.offsets + distinct.offsets[-1:])
    rows = picked(lists, looked_up(places, array("i", range(len(lists))), len(lists) - 1))
    return distinct._replace(codes=rows.values, offsets=rows.offsets)


def record_parts(
    fill: Iterable[int | None],
    take: Callable[[Plan | None], Table],
    first: Mapping[str, Any],
    reading: Reading,
) -> Iterator[Part | None]:
    """`fill` collects rows, and yields how many wait, or None where the input falls silent.

    `take` makes a table of those that wait. The first rows settle the plan.
    """
    plan: Plan | None = None
    streams = not _is_long(first, reading)

    def taken() -> Iterator[Part]:
        nonlocal plan
        if len(table := take(plan)):
            plan = plan or plan_of(table, reading, reading.layout, has_keys=True)
            yield table, plan

    try:
        for waiting in fill:
            if streams and (plan or waiting is None or waiting >= FITTED_ROWS):
                yield from taken()
            if waiting is None:
                yield None
    except (OrepipeError, ArgumentError):
        if streams:
            yield from taken()
        raise
    yield from taken()


def python_parts(rows: Any, name: str, reading: Reading) -> Iterator[Part | None]:
    records = iter(checks.collection(rows, name, "records"))
    start = list(islice(records, 1))
    first = start[0] if start and isinstance(start[0], Mapping) else {}
    is_set = isinstance(first.get("items"), list | tuple | set | frozenset | dict)
    if is_set and not (reading.items_key or reading.layout):
        reading = replace(reading, items_key=("items",))
    whole, taken = set_keys(reading), 0
    held: list[dict[Any, Any]] = []

    def fill() -> Iterator[int]:
        for number, record in enumerate(chain(start, records)):
            if type(record) is not dict:
                if not isinstance(record, Mapping):
                    wanted = f"a dictionary, since `{reading.given()[0]}` is given"
                    raise checks.wrong(f"{name}[{number}]", wanted, record)
                record = dict(record)
            held.append(record)
            if len(held) == FITTED_ROWS:
                yield len(held)

    def take(plan: Plan | None) -> Table:
        nonlocal taken
        records, lines = held.copy(), range(taken, taken := taken + len(held))
        held.clear()
        if not {dict, list}.isdisjoint(map(type, chain.from_iterable(map(dict.values, records)))):
            records = [flattened(record, whole) for record in records]
        keys = dict.fromkeys(chain.from_iterable(records))
        present = sum(map(len, records))
        check_density(len(keys) * len(records) - present, present)
        used = (key for key in keys if plan is None or plan.uses(str(key)))
        columns = [
            record_column(str(key), list(map(dict.get, records, repeat(key))), reading, str)
            for key in used
        ]
        return Table(columns, lines, Origin(name))

    return record_parts(fill(), take, flattened(first, whole), reading)


def _is_long(record: Mapping[str, Any], reading: Reading) -> bool:
    """Whether a set's records may stand anywhere, so that all must be read first."""
    if reading.layout:
        return reading.layout == "long"
    keys = reading.items_key or ("item", "items")
    has_lists = any(isinstance(record.get(key), list | tuple | set | dict) for key in keys)
    is_id_and_item = sorted(map(str.lower, record)) in (["id", "item"], ["id", "items"])
    has_id = bool(reading.id_key) or "id" in map(str.lower, record)
    return not has_lists and has_id and (bool(reading.items_key) or is_id_and_item)
