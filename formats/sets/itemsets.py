"""Writes batches of itemsets as JSONL, CSV or LCM's lines, one result to a line."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from orepipe.formats.csv import csv_output
from orepipe.formats.output.layouts import Fields, result_lines, set_column, spelt_names
from orepipe.miners.core.ragged import Ragged

ITEMSET_OUTPUTS = ("jsonl", "csv", "fimi")
RULE_FIGURES = ("support", "confidence", "lift")


class ItemsetWriter:
    """
    >>> from array import array
    >>> items, figures = Ragged.from_rows([[0, 1]]), {"support": array("q", [7]), "seen": 9}
    >>> for to in ITEMSET_OUTPUTS:
    ...     print(ItemsetWriter(["tea", "oat milk"], to).lines(items, figures).decode(), end="")
    {"items":["tea","oat milk"],"support":7,"seen":9}
    "tea, oat milk",7,9
    tea "oat milk" (7)
    """

    def __init__(self, names: Iterable[str], to: str) -> None:
        self._to = to
        self._names = spelt_names(names, to)

    def header(self, figures: Sequence[str]) -> bytes:
        return csv_output.row(["items", *figures]) if self._to == "csv" else b""

    def lines(self, items: Ragged, figures: Fields) -> bytearray:
        if self._to == "fimi":
            figures = {"support": figures["support"]}
        fields = {"items": set_column(items, self._names, self._to), **figures}
        return result_lines(len(items), fields, self._to)
