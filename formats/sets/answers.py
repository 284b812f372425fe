"""Writes the batches of an `Answer` about itemsets or rules, as lines or as a table for people."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from math import isnan
from typing import Any

from orepipe.formats.output.layouts import (
    Flags,
    header_line,
    result_lines,
    set_column,
    spelling,
    spelt_names,
)
from orepipe.formats.output.terminal import printable
from orepipe.miners.core.results import named

ANSWER_OUTPUTS = ("jsonl", "table", "csv", "fimi", "parquet")

# LCM's lines have no names for their figures, so they keep to the usual ones.
_FIMI_KEYS = ("items", "if", "then", "support", "support_before", "confidence", "lift")
_RULE_HEADINGS = ("support", "confidence", "lift", "leverage", "conviction")


def _is_set(type: Any) -> bool:
    return type not in (int, float, bool)


class AnswerLines:
    """`fields` are the answer's. `keys` chooses among them, and `extra` adds figures.

    The value of an extra figure is a number, or the key of the field that it repeats.

    >>> from array import array
    >>> from orepipe.miners.core.ragged import Ragged
    >>> writer = AnswerLines({"items": ["oat milk", "tea"], "support": int, "rows": int}, "csv")
    >>> lines, _ = writer((Ragged.from_rows([[0, 1]]), array("q", [7]), 9))
    >>> print((writer.header() + lines).decode(), end="")
    items,support,rows
    "oat milk, tea",7,9
    """

    def __init__(
        self,
        fields: Mapping[str, Any],
        to: str,
        keys: Sequence[str] | None = None,
        extra: Mapping[str, int | str] | None = None,
    ) -> None:
        self._to, self._fields = to, list(fields)
        self._sets = [key for key, type in fields.items() if _is_set(type)]
        self._flags = [key for key, type in fields.items() if type is bool]
        self._names = spelt_names(fields[self._sets[0]], to)
        self._written = {**{key: key for key in keys or fields}, **(extra or {})}
        if to == "fimi":
            self._written = {key: key for key in self._written if key in _FIMI_KEYS}

    def header(self) -> bytes:
        return header_line(self._written, self._to)

    def __call__(self, batch: Sequence[Any]) -> tuple[bytearray, int]:
        """The lines and their number."""
        columns: dict[Any, Any] = dict(zip(self._fields, batch, strict=True))
        for key in self._sets:
            columns[key] = set_column(columns[key], self._names, self._to)
        columns |= {key: Flags(columns[key]) for key in self._flags}
        figures = {key: columns.get(source, source) for key, source in self._written.items()}
        return result_lines(len(batch[0].offsets) - 1, figures, self._to), len(batch[0])


class AnswerTable:
    """The figures come first, so that they line up however long the items are."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self._fields = list(fields)
        self._sets = [key for key, type in fields.items() if _is_set(type)]
        names = fields[self._sets[0]]
        self._names = [printable(spelling(name, "table").decode()) for name in names]
        self._headings = ["support", "share"]
        if "if" in fields:
            self._headings = [key for key in self._fields if key in _RULE_HEADINGS]
        elif "support_before" in fields:
            self._headings += ["support before", "share before", "change"]
        elif "support_max" in fields:
            self._headings.insert(1, "support max")

    def header(self) -> bytes:
        return self._line(self._headings, self._sets).encode()

    def __call__(self, batch: Sequence[Any]) -> tuple[bytes, int]:
        columns = dict(zip(self._fields, batch, strict=True))
        figures = zip(*(_cells(heading, columns) for heading in self._headings), strict=True)
        sides = (map(", ".join, named(columns[key], self._names)) for key in self._sets)
        lines = map(self._line, figures, zip(*sides, strict=True))
        return "".join(lines).encode(), len(batch[0])

    def _line(self, figures: Sequence[str], sides: Sequence[str]) -> str:
        cells = map(str.rjust, figures, (max(8, len(heading)) for heading in self._headings))
        return "  ".join([*cells, " => ".join(sides)]) + "\n"


def _cells(heading: str, columns: Mapping[str, Any]) -> Iterator[str]:
    def shares(when: str) -> Iterator[float]:
        return (support / max(1, columns["rows" + when]) for support in columns["support" + when])

    key = heading.replace(" ", "_")
    if key == "change":
        return (f"{a - b:+.2%}" for a, b in zip(shares(""), shares("_before"), strict=True))
    if key.startswith("share"):
        return map(format, shares(key.removeprefix("share")), repeat(".2%"))
    spec = {"confidence": ".1%", "lift": ",.2f", "leverage": ".5f", "conviction": ",.2f"}
    return ("inf" if isnan(value) else format(value, spec.get(key, ",")) for value in columns[key])
