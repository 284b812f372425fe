"""Files that are one table: Parquet as Hive, Spark and Arrow write it, or the parts of a CSV."""

import os
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import cast

from orepipe.formats.io.discovery import extension
from orepipe.formats.io.source import Source
from orepipe.formats.tables.origin import FileOrigin
from orepipe.miners.tables.gather import looked_up
from orepipe.miners.tables.plan import Part, Plan
from orepipe.miners.tables.table import Column, Origin, Table, Value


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
    group: list[Part] = []
    for part in filter(None, parts):
        if group and not _are_one(group[0], part):
            yield _as_one(group)
            group = []
        if _can_be_joined(*part):
            group.append(part)
        else:
            yield part
    if group:
        yield _as_one(group)


def _can_be_joined(table: Table, plan: Plan) -> bool:
    return plan.layout == "long" and all(column.offsets is None for column in table.columns)


def _are_one(first: Part, later: Part) -> bool:
    paths = [_source(table).path for table, _ in (first, later)]
    is_dataset = {".parquet"} == set(map(extension, paths)) and len(set(map(_dataset, paths))) == 1
    is_alike = _can_be_joined(*later) and first[0].names == later[0].names
    return is_alike and (is_dataset or later[1].goes_on)


class _Origins(Origin):
    """Tells each message to the file that has the row. The rows are numbered through, from 0."""

    def __init__(self, tables: list[Table]) -> None:
        self._places = [(table.origin, table.lines) for table in tables]

    def _place(self, row: int) -> tuple[Origin, int]:
        for origin, lines in self._places:
            if row < len(lines):
                return origin, lines[row]
            row -= len(lines)
        raise IndexError

    def error(self, cause: str, fix: str, line: int | None = None) -> Exception:
        origin, line = (self._places[0][0], None) if line is None else self._place(line)
        return origin.error(cause, fix, line)

    def reject(self, cause: str, fix: str, line: int) -> None:
        origin, line = self._place(line)
        origin.reject(cause, fix, line)


def _as_one(parts: list[Part]) -> Part:
    if len(parts) == 1:
        return parts[0]
    tables, (first, plan) = [table for table, _ in parts], parts[0]
    columns = list(map(_joined, zip(*(it.columns for it in tables), strict=True)))
    rows = range(sum(map(len, tables)))
    return replace(first, columns=columns, lines=rows, origin=_Origins(tables)), plan


def _source(table: Table) -> Source:
    return cast(FileOrigin, table.origin).source


def _dataset(path: str) -> str:
    folder = os.path.dirname(os.path.abspath(path))
    return _dataset(folder) if os.path.basename(folder).find("=") > 0 else folder


def _joined(columns: tuple[Column, ...]) -> Column:
    index: dict[Value, int] = {}
    codes = array("i")
    for column in columns:
        numbers = array("i", (index.setdefault(value, len(index)) for value in column.values))
        codes += looked_up(array("i", column.codes.tobytes()), numbers, -1)
    return Column(columns[0].name, list(index), codes)
