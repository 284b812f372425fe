"""Trees from a table of links: rows of `id`, `parent` and `label`, in any order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import orjson

from orepipe.formats.csv.csv_input import below_title, read_rows
from orepipe.formats.io.source import Chunk, Source
from orepipe.formats.json import jsonl
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.tree import Tree

# What exports write for the parent of a root, if no row has such an id.
_NO_PARENT = {"", "null", "none", "na", "n/a", "nan", "-1", "-1.0", "\\n"}


class LinkKeys(NamedTuple):
    id: str = "id"
    parent: str = "parent"
    label: str = "label"


class _Row(NamedTuple):
    id: str
    parent: str
    label: str
    attrs: dict[str, str]
    line: int


@dataclass(frozen=True)
class _Started(Source):
    """A source whose first lines have been looked at. A pipe could not be read again."""

    rest: Iterator[Chunk] = field(kw_only=True)

    def chunks(self, pauses: bool = False) -> Iterator[Chunk]:
        return self.rest


def linked_trees(source: Source, keys: LinkKeys) -> Iterator[tuple[Tree, int]]:
    """A tree for each root, with its line. Children come in the order of their rows."""
    rows: dict[str, _Row] = {}
    for row in _rows(source, keys):
        if (first := rows.setdefault(row.id, row)) is not row:
            cause = f"the id {jsonl.brief(row.id)} is already on line {first.line}"
            source.reject(cause, "give each row an id of its own", row.line)
    children: dict[str | None, list[_Row]] = {}
    for row in rows.values():
        # A column of whole numbers with gaps is often saved as 7.0.
        parent = row.parent if row.parent in rows else row.parent.removesuffix(".0")
        is_root = parent not in rows and row.parent.lower() in _NO_PARENT
        children.setdefault(None if is_root else parent, []).append(row)
    trees = [(_tree(root, children), root.line) for root in children.pop(None, [])]
    _reject_unreached(source, rows, children)
    yield from trees


def _tree(root: _Row, children: dict[str | None, list[_Row]]) -> Tree:
    """Takes the rows that it reaches out of `children`."""
    nodes, waiting = [], [(root, -1)]
    while waiting:
        nodes.append(waiting.pop())
        waiting += [(row, len(nodes) - 1) for row in children.pop(nodes[-1][0].id, [])[::-1]]
    attrs = [row.attrs or None for row, _ in nodes]
    return Tree(
        [row.label for row, _ in nodes], [above for _, above in nodes], root.id, attrs=attrs
    )


def _reject_unreached(
    source: Source, rows: dict[str, _Row], children: dict[str | None, list[_Row]]
) -> None:
    """Each orphan and each cycle is refused once, together with the rows below it."""
    for parent in [parent for parent in children if parent not in rows]:
        for row in children.pop(parent):
            below = len(_tree(row, children)) - 1
            cause = f"the parent {jsonl.brief(row.parent)} is the id of no row{_with(below)}"
            source.reject(cause, "a root has an empty parent", row.line)
    parent_of = {
        row.id: str(parent) for parent, rows_below in children.items() for row in rows_below
    }
    for id in parent_of:
        seen = set()
        if parent_of[id] in children:
            while id not in seen:
                seen.add(id)
                id = parent_of[id]
            below = len(_tree(rows[id], children)) - 2
            cause = f"the row {jsonl.brief(id)} is its own ancestor, in a cycle{_with(below)}"
            source.reject(cause, "a root has an empty parent", rows[id].line)


def _with(below: int) -> str:
    return f" (it has {below:,} more below it)" if below else ""


def _rows(source: Source, keys: LinkKeys) -> Iterator[_Row]:
    chunks = source.chunks()
    first = next((chunk for chunk in chunks if not chunk.data.isspace()), None)
    if first is None:
        return
    source = _Started(**vars(source), rest=chain([first], chunks))
    if re.match(rb"\s*(\[\s*)?(\{|\Z)", first.data):
        yield from _json_rows(source, keys)
        return
    table = below_title(read_rows(source))
    line, header = next(table, (1, list(keys)))
    for key in keys:
        if key.lower() not in map(str.lower, header):
            lack = _lacks("header", key, header)
            raise source.error(lack.cause, lack.fix, line)
    for line, cells in table:
        try:
            if any(cells[len(header) :]):
                raise DataError(f"the row has more than the header's {len(header)} cells")
            row = _row(dict(zip(header, cells, strict=False)), line, keys)
        except DataError as error:
            source.reject(error.cause, error.fix, line)
        else:
            yield row


def _json_rows(source: Source, keys: LinkKeys) -> list[_Row]:
    names: set[str] = set()

    def parse(record: Any, line: int) -> _Row:
        if not isinstance(record, dict):
            raise DataError(f"expected an object, but got {jsonl.brief(record)}")
        names.update(record)
        return _row(record, line, keys)

    rows = list(jsonl.read(source, parse))
    # A root may leave its parent out. If every row does, the key is wrong.
    if len(rows) > 1 and keys.parent.lower() not in map(str.lower, names):
        lack = _lacks("table", keys.parent, list(names))
        raise source.error(lack.cause, lack.fix)
    return rows


def _row(record: dict[Any, Any], line: int, keys: LinkKeys) -> _Row:
    names = {name.lower(): name for name in record} | {name: name for name in record}
    id, parent, label = (record.pop(names.get(key, names.get(key.lower())), None) for key in keys)
    for key, value in ((keys.id, id), (keys.label, label)):
        if value is None or (key == keys.id and value == ""):
            raise _lacks("row", key, list(names.values()))
    attrs = {
        name: value if isinstance(value, str) else orjson.dumps(value).decode()
        for name, value in record.items()
        if value not in (None, "")
    }
    parent = "" if parent is None else jsonl.as_text(parent, "the parent")
    return _Row(jsonl.as_text(id, "the id"), parent, jsonl.as_text(label, "the label"), attrs, line)


def _lacks(what: str, key: str, names: list[str]) -> DataError:
    return DataError(
        f"the {what} has no {jsonl.brief(key)}",
        f"give --id-key, --parent-key and --label-key from {jsonl.brief(sorted(set(names)))}",
    )
