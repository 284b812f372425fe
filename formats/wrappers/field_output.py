"""What wrapper-apply writes: a line of JSONL or CSV for each page, or for each item of a list."""

from collections.abc import Sequence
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
        names = (f"fields.{name}" if name in own else name for name in self.names)
        return csv_output.row([*own[:-1], *names, own[-1]])

    def line(self, page_id: str, record: "Record") -> bytes:
        start: dict[str, Any] = {"id": page_id}
        if record.index is not None or (self.is_csv and self.has_index):
            start["index"] = record.index
        if self.is_csv:
            cells = (SEPARATOR.join(record.fields[name]) for name in self.names)
            return csv_output.row([*start.values(), *cells, record.confidence])
        return jsonl.line(start | {"fields": record.fields, "confidence": record.confidence})
