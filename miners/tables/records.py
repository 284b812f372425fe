"""Dictionaries, from JSONL or from Python, as tables with a column for each key."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError, OrepipeError
from orepipe.miners.tables.layouts import FITTED_ROWS, Part, Plan, plan_of
from orepipe.miners.tables.reading import Reading
from orepipe.miners.tables.table import Origin, Table, check_density, column_of

# Each record with its line.
Records = Sequence[tuple[int, Mapping[str, Any]]]


def record_parts(
    batches: Iterable[Records | None],
    origin: Origin,
    reading: Reading,
    spell: Callable[[Any], str] = str,
) -> Iterator[Part | None]:
    """A batch is None where the input falls silent. The first rows settle the plan."""
    held: list[tuple[int, Mapping[str, Any]]] = []
    plan: Plan | None = None

    def taken() -> Iterator[Part]:
        nonlocal plan
        records = held.copy()
        held.clear()
        table = _table(records, origin, reading, plan, spell)
        plan = plan or plan_of(table, reading, reading.layout, has_keys=True)
        yield table, plan

    try:
        for batch in batches:
            held += batch or ()
            is_due = plan or batch is None or len(held) >= FITTED_ROWS
            if held and is_due and not _is_long(held[0][1], reading):
                yield from taken()
            if batch is None:
                yield None
    except (OrepipeError, ArgumentError):
        if held and not _is_long(held[0][1], reading):
            yield from taken()
        raise
    if held:
        yield from taken()


def python_parts(rows: Any, name: str, reading: Reading) -> Iterator[Part | None]:
    records = iter(checks.collection(rows, name, "records"))
    first = list(islice(records, 1))
    if first and isinstance(first[0], Mapping) and not (reading.items_key or reading.layout):
        is_set = isinstance(first[0].get("items"), list | tuple | set | frozenset | dict)
        reading = replace(reading, items_key=("items",)) if is_set else reading

    def batches() -> Iterator[Records]:
        batch: list[tuple[int, Any]] = []
        try:
            for number, record in enumerate(chain(first, records)):
                if type(record) is not dict and not isinstance(record, Mapping):
                    wanted = f"a dictionary, since `{reading.given()[0]}` is given"
                    raise checks.wrong(f"{name}[{number}]", wanted, record)
                batch.append((number, record))
                if len(batch) == FITTED_ROWS:
                    yield batch
                    batch = []
        except ArgumentError:
            yield batch
            raise
        yield batch

    return record_parts(batches(), Origin(name), reading)


def _is_long(record: Mapping[str, Any], reading: Reading) -> bool:
    """Whether a set's records may stand anywhere, so that all must be read first."""
    if reading.layout:
        return reading.layout == "long"
    keys = reading.items_key or ("item", "items")
    has_lists = any(isinstance(record.get(key), list | tuple | set | dict) for key in keys)
    is_id_and_item = sorted(map(str.lower, map(str, record))) in (["id", "item"], ["id", "items"])
    has_id = bool(reading.id_key) or "id" in map(str.lower, map(str, record))
    return not has_lists and has_id and (bool(reading.items_key) or is_id_and_item)


def _table(
    numbered: Records, origin: Origin, reading: Reading, plan: Plan | None, spell: Any
) -> Table:
    lines, records = zip(*numbered, strict=True)
    keys = dict.fromkeys(chain.from_iterable(records))
    present = sum(map(len, records))
    check_density(len(keys) * len(records) - present, present)
    columns = []
    for key in keys:
        if plan is None or plan.uses(str(key)):
            cells = [record.get(key) for record in records]
            if key in (reading.items_key or ("items",)) and dict in set(map(type, cells)):
                cells = [list(cell) if type(cell) is dict else cell for cell in cells]
            columns.append(column_of(str(key), cells, spell))
    return Table(columns, lines, origin)
