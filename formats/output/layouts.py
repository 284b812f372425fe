"""Lays out a batch of results, each with sets and figures, as JSONL, CSV or LCM's lines.

In CSV the items of a set share one cell, separated by commas; in LCM's lines, by spaces. A name
that could be misread there is written as a JSON string.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import orjson

from orepipe.formats.output.columns import Column, NameTable
from orepipe.formats.output.render import render
from orepipe.miners.core.ragged import Cubes, Ragged

_NEEDS_QUOTES = {
    # A spreadsheet would run a cell that starts with one of =+-@ as a formula.
    "csv": re.compile(r'^$|^[\s=+\-@]|\s$|[",\x00-\x1f]'),
    "fimi": re.compile(r'^$|^=>$|^\(|[\s"\x00-\x1f]'),
    "table": re.compile(r'^$|^\s|\s$|=>|[",\x00-\x1f]'),
}
_SEPARATORS = {"jsonl": b",", "csv": b", ", "fimi": b" "}

Layout = list[bytes | Column]


class Flags(NamedTuple):
    """An `array("i")` of 0 and 1. JSONL has the key only where it is true."""

    values: Any


# A `set_column`, a flat array with a number for each result, one number for all of them, or flags.
Fields = Mapping[str, Any]


def header_line(keys: Iterable[str], to: str) -> bytes:
    return f"{','.join(keys)}\n".encode() if to == "csv" else b""


def result_lines(results: int, fields: Fields, to: str) -> bytearray:
    layout = {"jsonl": _json_layout, "csv": _csv_layout, "fimi": _fimi_layout}[to](fields)
    return render(results, _with_constants_joined(layout))


def spelt_names(names: Iterable[str], to: str) -> NameTable:
    if to == "jsonl":
        return NameTable.json(names)
    return NameTable.of(spelling(name, to) for name in names)


def set_column(sets: Ragged | Cubes, names: NameTable | None, to: str) -> Column:
    return Column.lists(sets, names, _SEPARATORS[to])


def spelling(name: str, to: str) -> bytes:
    if name.isalnum():
        return name.encode()
    text = orjson.dumps(name) if _NEEDS_QUOTES[to].search(name) else name.encode()
    return text.replace(b'"', b'""') if to == "csv" else text


def _with_constants_joined(layout: Layout) -> Layout:
    joined: Layout = []
    for part in layout:
        if isinstance(part, bytes) and joined and isinstance(joined[-1], bytes):
            joined[-1] += part
        else:
            joined.append(part)
    return joined


def _figure(value: Any, missing: bytes = b"") -> bytes | Column:
    if isinstance(value, Flags):
        return Column(value.values, names=NameTable.of([b"false", b"true"]))
    return b"%d" % value if isinstance(value, int) else Column(value, missing=missing)


def _json_layout(fields: Fields) -> Layout:
    layout: Layout = []
    for key, value in fields.items():
        opening = b'%s"%s":' % (b"," if layout else b"{", key.encode())
        if isinstance(value, Column):
            layout += [opening + b"[", value, b"]"]
        elif isinstance(value, Flags):
            layout.append(Column(value.values, names=NameTable.of([b"", opening + b"true"])))
        else:
            layout += [opening, _figure(value, b"null")]
    return [*layout, b"}\n"]


def _csv_layout(fields: Fields) -> Layout:
    layout: Layout = []
    for value in fields.values():
        layout += [b'"', value, b'"', b","] if isinstance(value, Column) else [_figure(value), b","]
    return [*layout[:-1], b"\n"]


def _fimi_layout(fields: Fields) -> Layout:
    sets: Layout = []
    figures: Layout = []
    for value in fields.values():
        if isinstance(value, Column):
            sets += [value, b" => "]
        else:
            figures += [_figure(value), b", "]
    return [*sets[:-1], b" (", *figures[:-1], b")\n"]
