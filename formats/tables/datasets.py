"""A folder of Parquet files that are one table, as Hive, Spark and Arrow write it."""

import os
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import cast

from orepipe.formats.io.discovery import extension
from orepipe.formats.io.source import Source
from orepipe.formats.tables.origin import FileOrigin
from orepipe.miners.tables.gather import looked_up
from orepipe.miners.tables.plan import Part
from orepipe.miners.tables.table import Column, Table, Value


def partitions(path: str) -> dict[str, str | None]:
    """The cells that the names of a file's folders stand for.

    >>> partitions("/sales/year=2026/town=Le%20Mans/0.parquet")
    {'year': '2026', 'town': 'Le Mans'}
    """
    from urllib.parse import unquote

    folders = os.path.relpath(os.path.dirname(os.path.abspath(path)), _dataset(path)).split(os.sep)
    pairs = (map(unquote, folder.split("=", 1)) for folder in folders if "=" in folder)
    return {name: None if it == "__HIVE_DEFAULT_PARTITION__" else it for name, it in pairs}


def with_datasets_joined(parts: Iterable[Part | None]) -> Iterator[Part]:
    """In the long layout, the rows of a set may stand in any of a dataset's files."""
    for key, group in groupby(filter(None, parts), _long_dataset):
        yield from _as_one(list(group), key[0]) if key else group  # noqa: B031


def _as_one(parts: list[Part], folder: str) -> list[Part]:
    if len(parts) == 1:
        return parts
    tables, (first, plan) = [table for table, _ in parts], parts[0]
    columns = list(map(_joined, zip(*(it.columns for it in tables), strict=True)))
    origin = FileOrigin(replace(_source(first), path=folder))
    return [(Table(columns, range(1, 1 + sum(map(len, tables))), origin), plan)]


def _source(table: Table) -> Source:
    return cast(FileOrigin, table.origin).source


def _dataset(path: str) -> str:
    folder = os.path.dirname(os.path.abspath(path))
    return _dataset(folder) if os.path.basename(folder).find("=") > 0 else folder


def _long_dataset(part: Part) -> tuple[str, ...]:
    table, plan = part
    path = _source(table).path
    is_plain = all(column.offsets is None for column in table.columns)
    is_long = plan.layout == "long" and is_plain and extension(path) == ".parquet"
    return (_dataset(path), *table.names) if is_long else ()


def _joined(columns: tuple[Column, ...]) -> Column:
    index: dict[Value, int] = {}
    codes = array("i")
    for column in columns:
        numbers = array("i", (index.setdefault(value, len(index)) for value in column.values))
        codes += looked_up(array("i", column.codes.tobytes()), numbers, -1)
    return Column(columns[0].name, list(index), codes)
