"""Writes batches of concepts as JSONL or CSV, one concept to a line."""

from array import array
from typing import Any

from orepipe.formats.output.columns import Column
from orepipe.formats.output.layouts import header_line, result_lines, set_column, spelt_names
from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.details import Details
from orepipe.miners.core.renumber import count_up


class ConceptWriter:
    """In CSV a list shares one cell, as the items of an itemset do."""

    def __init__(self, context: Context, to: str) -> None:
        self._to = to
        self._objects = spelt_names(context.objects, to)
        self._attributes = spelt_names(context.attributes, to)

    def header(self, *, edges: bool, extents: bool, stability: bool) -> bytes:
        keys = ["id", "intent", "support", *["upper"] * edges, "own_objects", "own_attributes"]
        keys += ["extent"] * extents + ["stability_min", "stability_max"] * stability
        return header_line(keys, self._to)

    def lines(self, details: Details) -> bytearray:
        batch = details.concepts
        columns: dict[str, Any] = {
            "id": count_up(len(batch), batch.first),
            "intent": set_column(batch.intents, self._attributes, self._to),
            "support": batch.supports,
        }
        if batch.upper is not None:
            columns["upper"] = set_column(batch.upper, None, self._to)
        columns["own_objects"] = set_column(details.own_objects, self._objects, self._to)
        columns["own_attributes"] = set_column(details.own_attributes, self._attributes, self._to)
        if details.extents is not None:
            columns["extent"] = set_column(details.extents, self._objects, self._to)
        if details.stability is not None and self._to == "jsonl":
            pairs = array("q", range(0, 2 * len(batch) + 1, 2))
            columns["stability"] = Column(details.stability, pairs)
        elif details.stability is not None:
            columns["stability_min"] = details.stability[::2]
            columns["stability_max"] = details.stability[1::2]
        return result_lines(len(batch), columns, self._to)
