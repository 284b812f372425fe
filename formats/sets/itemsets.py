"""Writes batches of itemsets and rules as JSONL, CSV or LCM's lines, one result to a line.

In CSV the items of a set share one cell, separated by commas; in LCM's lines, by spaces. A name
that could be misread there is written as a JSON string.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

from orepipe.formats import csv_output
from orepipe.formats.columns import Column, NameTable
from orepipe.formats.render import render
from orepipe.miners.ragged import Ragged

if TYPE_CHECKING:
    from orepipe.miners.itemsets.rules import Rules

ITEMSET_OUTPUTS = ("jsonl", "csv", "fimi")
RULE_FIGURES = ("support", "confidence", "lift")

_NEEDS_QUOTES = {
    # A spreadsheet would run a cell that starts with one of =+-@ as a formula.
    "csv": re.compile(r'^$|^[\s=+\-@]|\s$|[",\x00-\x1f]'),
    "fimi": re.compile(r'^$|^=>$|^\(|[\s"\x00-\x1f]'),
}
_SEPARATORS = {"jsonl": b",", "csv": b", ", "fimi": b" "}

Layout = list[bytes | Column]


class Flags(NamedTuple):
    """An `array("i")` of 0 and 1. JSONL has the key only where it is true."""

    values: Any


# A flat array with a number for each result, one number for all of them, or flags.
Figures = Mapping[str, Any]


class _Writer:
    _SETS: tuple[str, ...]

    def __init__(self, names: Iterable[str], to: str) -> None:
        self._to = to
        self._names = spelt_names(names, to)

    def header(self, figures: Sequence[str]) -> bytes:
        return csv_output.row([*self._SETS, *figures]) if self._to == "csv" else b""

    def _lines(self, sides: Sequence[Ragged], figures: Figures) -> bytearray:
        sets = [set_column(side, self._names, self._to) for side in sides]
        if self._to == "jsonl":
            layout = _json_layout(dict(zip(self._SETS, sets, strict=True)), figures)
        elif self._to == "csv":
            layout = _csv_layout(sets, figures)
        else:
            layout = _fimi_layout(sets, figures)
        return render(len(sides[0]), _with_constants_joined(layout))


class ItemsetWriter(_Writer):
    """
    >>> from array import array
    >>> items, figures = Ragged.from_rows([[0, 1]]), {"support": array("q", [7]), "seen": 9}
    >>> for to in ITEMSET_OUTPUTS:
    ...     print(ItemsetWriter(["tea", "oat milk"], to).lines(items, figures).decode(), end="")
    {"items":["tea","oat milk"],"support":7,"seen":9}
    "tea, oat milk",7,9
    tea "oat milk" (7)
    """

    _SETS = ("items",)

    def lines(self, items: Ragged, figures: Figures) -> bytearray:
        if self._to == "fimi":
            figures = {"support": figures["support"]}
        return self._lines([items], figures)


class RuleWriter(_Writer):
    _SETS = ("if", "then")

    def lines(self, ifs: Ragged, thens: Ragged, figures: Figures) -> bytearray:
        return self._lines([ifs, thens], figures)


def rule_lines(writer: RuleWriter, batch: Rules) -> tuple[bytearray, int]:
    """With their number."""
    columns = batch.supports, batch.confidences, batch.lifts
    figures = dict(zip(RULE_FIGURES, columns, strict=True))
    return writer.lines(batch.ifs, batch.thens, figures), len(batch)


def spelt_names(names: Iterable[str], to: str) -> NameTable:
    if to == "jsonl":
        return NameTable.json(names)
    return NameTable.of(_spelling(name, to) for name in names)


def set_column(sets: Ragged, names: NameTable | None, to: str) -> Column:
    return Column.lists(sets, names, _SEPARATORS[to])


def _spelling(name: str, to: str) -> bytes:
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


def _figure(value: Any) -> bytes | Column:
    if isinstance(value, Flags):
        return Column(value.values, names=NameTable.of([b"false", b"true"]))
    return b"%d" % value if isinstance(value, int) else Column(value)


def _json_layout(sets: Mapping[str, Column], figures: Figures) -> Layout:
    layout: Layout = []
    for key, items in sets.items():
        layout += [b'%s"%s":[' % (b"," if layout else b"{", key.encode()), items, b"]"]
    for key, value in figures.items():
        opening = b',"%s":' % key.encode()
        if isinstance(value, Flags):
            layout.append(Column(value.values, names=NameTable.of([b"", opening + b"true"])))
        else:
            layout += [opening, _figure(value)]
    return [*layout, b"}\n"]


def _csv_layout(sets: Sequence[Column], figures: Figures) -> Layout:
    layout: Layout = []
    for items in sets:
        layout += [b'"', items, b'",']
    for value in figures.values():
        layout += [_figure(value), b","]
    return [*layout[:-1], b"\n"]


def _fimi_layout(sets: Sequence[Column], figures: Figures) -> Layout:
    layout: Layout = []
    for items in sets:
        layout += [items, b" => "]
    layout[-1] = b" ("
    for value in figures.values():
        layout += [_figure(value), b", "]
    return [*layout[:-1], b")\n"]
