"""Trees from a table of links: rows of `id`, `parent` and `label`, in any order."""

import re
import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import orjson

from orepipe.formats.csv.csv_input import below_title, read_rows
from orepipe.formats.io.discovery import extension
from orepipe.formats.io.source import Chunk, Source
from orepipe.formats.json import jsonl
from orepipe.formats.trees.sibling_order import ascending
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.tree import Tree

# What exports write for the parent of a root, if no row has such an id.
_NO_PARENT = re.compile(r"0*(\.0)?|-1(\.0)?|null|none|n/?a|nan|\\n", re.IGNORECASE)
_WITHIN = "\0"  # between the cells that scope an id, and the id


class LinkKeys(NamedTuple):
    id: str = "id"
    parent: str = "parent"
    label: str = "label"
    order: str | None = None  # siblings are sorted by this
    scope: tuple[str, ...] = ()  # ids are unique only among the rows that agree in these

    @property
    def columns(self) -> list[str]:
        return [self.id, self.parent, self.label, self.order or self.label, *self.scope]


# A row's line, id, parent, label and place among siblings, and its other cells if they are wanted.
_Row = tuple[int, str, str, str, str, dict[str, str] | None]
_NONE = -1


@dataclass(frozen=True)
class _Started(Source):
    """A source whose first lines have been looked at. A pipe could not be read again."""

    rest: Iterator[Chunk] = field(kw_only=True)

    def chunks(self, pauses: bool = False) -> Iterator[Chunk]:
        return self.rest


def linked_trees(source: Source, keys: LinkKeys, *, attrs: bool) -> Iterator[tuple[Tree, int]]:
    """A tree for each root, with its line. By default, siblings keep the order of their rows."""
    links = _Links(source, _rows(source, keys, attrs), keys)
    links.reject_unreached(source)
    for root in links.roots:
        yield links.tree(root), links.lines[root]


class _Links:
    """The table by columns, since a trace has millions of rows. Rows are known by their numbers."""

    def __init__(self, source: Source, rows: Iterable[_Row], keys: LinkKeys) -> None:
        self.lines = array("q")
        self._labels: list[str] = []
        self._attrs: list[dict[str, str] | None] = []
        numbers: dict[str, int] = {}
        parents: list[str] = []
        places: list[str] = []
        for line, id, parent, label, place, attrs in rows:
            if (first := numbers.setdefault(id, len(parents))) < len(parents):
                cause = f"the id {_shown(id)} is already on line {self.lines[first]}"
                fix = "if ids are unique only within a group, give --id-key GROUP --id-key ID"
                source.reject(cause, fix, line)
                continue
            self.lines.append(line)
            parents.append(parent)
            self._labels.append(sys.intern(label))
            self._attrs.append(attrs)
            if keys.order:
                places.append(place)
        self._ids = list(numbers)
        self.roots: list[int] = []
        self._orphans: dict[int, str] = {}
        self._above = array("i", [_NONE]) * len(parents)
        self._last_child, self._previous = self._above[:], self._above[:]
        for row in self._in_order(source, keys, places, parents):
            parent = parents[row]
            # A column of whole numbers with gaps is often saved as 7.0.
            above = numbers.get(parent if parent in numbers else parent.removesuffix(".0"))
            if above is not None:
                self._above[row], self._previous[row] = above, self._last_child[above]
                self._last_child[above] = row
            elif _is_no_parent(parent):
                self.roots.append(row)
            else:
                self._orphans[row] = parent
        self.roots.sort()

    def _in_order(
        self, source: Source, keys: LinkKeys, places: list[str], parents: list[str]
    ) -> Iterable[int]:
        rows = range(len(self.lines))
        if not keys.order:
            return rows
        if keys.order.lower() == keys.label.lower():
            return sorted(rows, key=places.__getitem__)
        # A root has no siblings, so it needs no place.
        roots = {row for row in rows if not places[row] and _is_no_parent(parents[row])}
        return [
            *roots,
            *ascending(source, places, self.lines, [it for it in rows if it not in roots]),
        ]

    def tree(self, root: int) -> Tree:
        rows = self._preorder(root)
        nodes = {row: node for node, row in enumerate(rows)}
        return Tree(
            [self._labels[row] for row in rows],
            [nodes.get(self._above[row], -1) for row in rows],
            self._ids[root].replace(_WITHIN, "/"),
            attrs=[self._attrs[row] for row in rows],
        )

    def reject_unreached(self, source: Source) -> None:
        """Each orphan and each cycle is refused once, together with the rows below it."""
        is_reached = bytearray(len(self.lines))

        def reach(top: int, fault: str = "") -> None:
            rows = self._preorder(top)
            for row in rows:
                is_reached[row] = True
            if fault:
                below = f" (it has {len(rows) - 1:,} more below it)" if len(rows) > 1 else ""
                source.reject(fault + below, "a root has an empty parent", self.lines[top])

        for row in self.roots:
            reach(row)
        for row, parent in self._orphans.items():
            reach(row, f"the parent {_shown(parent)} is the id of no row")
        unreached = 0
        while (unreached := is_reached.find(False, unreached)) >= 0:
            row, seen = unreached, set()
            while row not in seen:
                seen.add(row)
                row = self._above[row]
            reach(row, f"the row {_shown(self._ids[row])} is its own ancestor, in a cycle")

    def _preorder(self, top: int) -> list[int]:
        rows, waiting = [], [top]
        while waiting:
            rows.append(waiting.pop())
            child = self._last_child[rows[-1]]
            while child != _NONE:
                if child != top:  # as it is in a cycle
                    waiting.append(child)
                child = self._previous[child]
        return rows


def _is_no_parent(parent: str) -> bool:
    return bool(_NO_PARENT.fullmatch(parent.rpartition(_WITHIN)[2]))


def _rows(source: Source, keys: LinkKeys, attrs: bool) -> Iterator[_Row]:
    if extension(source.path) in (".xlsx", ".parquet"):
        raise source.error("links are read only from CSV or JSONL", "save the table as CSV")
    chunks = source.chunks()
    first = next((chunk for chunk in chunks if not chunk.data.isspace()), None)
    if first is None:
        return iter(())
    source = _Started(**vars(source), rest=chain([first], chunks))
    is_json = re.match(rb"\s*(\[\s*)?(\{|\Z)", first.data)
    return (_json_rows if is_json else _csv_rows)(source, keys, attrs)


def _csv_rows(source: Source, keys: LinkKeys, attrs: bool) -> Iterator[_Row]:
    table = below_title(read_rows(source))
    line, header = next(table, (1, keys.columns))
    spelt = _as_spelt(keys, tuple(header))
    for key in spelt:
        if key not in header:
            lack = _lacks("header", key, header)
            raise source.error(lack.cause, lack.fix, line)
    id, parent, label, order, *scope = map(header.index, spelt)
    last = max(id, label, order, *scope)
    for line, cells in table:
        if any(cells[len(header) :]):
            source.reject(f"the row has more than the header's {len(header)} cells", "", line)
        elif len(cells) <= last or not cells[id]:
            lack = _lacks("row", header[last] if any(cells[id : id + 1]) else keys.id, header)
            source.reject(lack.cause, lack.fix, line)
        else:
            others = _others(zip(header, cells, strict=False), spelt) if attrs else None
            above = cells[parent] if parent < len(cells) else ""
            group = "".join([cells[at] + _WITHIN for at in scope]) if scope else ""
            yield line, group + cells[id], group + above, cells[label], cells[order], others


def _json_rows(source: Source, keys: LinkKeys, attrs: bool) -> Iterator[_Row]:
    names: set[str] = set()

    def parse(record: Any, line: int) -> _Row:
        if not isinstance(record, dict):
            raise DataError(f"expected an object, but got {jsonl.brief(record)}")
        names.update(record)
        spelt = _as_spelt(keys, tuple(record))
        id, parent, label, order, *scope = map(record.get, spelt)
        if None in scope:
            raise _lacks("row", keys.scope[scope.index(None)], list(record))
        group = "".join([jsonl.as_text(each, "the id") + _WITHIN for each in scope])
        if id in (None, "") or label is None:
            raise _lacks("row", keys.id if id in (None, "") else keys.label, list(record))
        if keys.order and order is None and parent not in (None, ""):
            raise _lacks("row", keys.order, list(record))
        return (
            line,
            group + jsonl.as_text(id, "the id"),
            group + ("" if parent is None else jsonl.as_text(parent, "the parent")),
            jsonl.as_text(label, "the label"),
            "" if order is None else jsonl.as_text(order, "the place among siblings"),
            _others(record.items(), spelt) if attrs else None,
        )

    count = 0
    for row in jsonl.read(source, parse):
        count += 1
        yield row
    # A root may leave its parent out. If every row does, the key is wrong.
    if count > 1 and keys.parent.lower() not in map(str.lower, names):
        lack = _lacks("table", keys.parent, list(names))
        raise source.error(lack.cause, lack.fix)


@lru_cache
def _as_spelt(keys: LinkKeys, names: tuple[str, ...]) -> Sequence[str]:
    """The keys in the letter case that they have among the names."""
    folded = {name.lower(): name for name in names}
    return [key if key in names else folded.get(key.lower(), key) for key in keys.columns]


def _others(cells: Iterable[tuple[str, Any]], keys: Sequence[str]) -> dict[str, str] | None:
    keys = [*keys[:3], *keys[4:]]  # the column that orders siblings is still an attribute
    return {
        name: value if isinstance(value, str) else orjson.dumps(value).decode()
        for name, value in cells
        if name not in keys and value not in (None, "")
    } or None


def _shown(id: str) -> str:
    return jsonl.brief(id.replace(_WITHIN, "/"))


def _lacks(what: str, key: str, names: list[str]) -> DataError:
    return DataError(
        f"the {what} has no {jsonl.brief(key)}",
        f"choose --id-key and the other keys from {jsonl.brief(sorted(set(names)))}",
    )
