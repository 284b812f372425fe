"""What wrapper-apply writes: a line of JSONL or CSV for each page, or for each item of a list."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from orepipe.formats.csv import csv_output
from orepipe.formats.json import jsonl

if TYPE_CHECKING:
    from orepipe.miners.wrappers.apply.extraction import Record

# Stands between a field's values in one CSV cell.
SEPARATOR = " | "


class FieldLines(NamedTuple):
    names: Sequence[str]
    has_index: bool
    is_csv: bool

    def header(self) -> bytes:
        if not self.is_csv:
            return b""
        own = ["id", "index", "confidence"] if self.has_index else ["id", "confidence"]
        return csv_output.row([*own[:-1], *self._names_beside(own), own[-1]])

    def line(self, page_id: str, record: "Record", flat: Mapping[str, Any] | None = None) -> bytes:
        """`flat` is written in place of the record's fields."""
        line: dict[str, Any] = {"id": page_id}
        if record.index is not None or (self.is_csv and self.has_index):
            line["index"] = record.index
        if self.is_csv:
            cells = map(_cell, (record.fields if flat is None else flat).values())
            return csv_output.row([*line.values(), *cells, record.confidence])
        if flat is None:
            line |= {"fields": record.fields, "confidence": record.confidence}
        else:
            own = ["id", *["index"] * self.has_index, *["explain"] * bool(record.explain)]
            line |= zip(self._names_beside(own), flat.values(), strict=True)
        return jsonl.line(line | {"explain": record.explain} if record.explain else line)

    def _names_beside(self, own: Sequence[str]) -> list[str]:
        return [f"fields.{name}" if name in own else name for name in self.names]


def _cell(value: Any) -> str | float | None:
    """Objects are written as JSON."""
    if isinstance(value, list) and not (value and isinstance(value[0], dict)):
        return SEPARATOR.join(["" if each is None else str(each) for each in value])
    return jsonl.line(value).decode()[:-1] if isinstance(value, list | dict) else value
