"""Writes batches of itemsets and rules as JSONL, CSV or LCM's lines, one result to a line."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from orepipe.formats.csv import csv_output
from orepipe.formats.output.layouts import Fields, result_lines, set_column, spelt_names
from orepipe.miners.core.ragged import Ragged

if TYPE_CHECKING:
    from orepipe.miners.itemsets.rules import Rules

ITEMSET_OUTPUTS = ("jsonl", "csv", "fimi")
RULE_FIGURES = ("support", "confidence", "lift")


class _Writer:
    _SETS: tuple[str, ...]

    def __init__(self, names: Iterable[str], to: str) -> None:
        self._to = to
        self._names = spelt_names(names, to)

    def header(self, figures: Sequence[str]) -> bytes:
        return csv_output.row([*self._SETS, *figures]) if self._to == "csv" else b""

    def _lines(self, sides: Sequence[Ragged], figures: Fields) -> bytearray:
        columns = (set_column(side, self._names, self._to) for side in sides)
        fields = {**dict(zip(self._SETS, columns, strict=True)), **figures}
        return result_lines(len(sides[0]), fields, self._to)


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

    def lines(self, items: Ragged, figures: Fields) -> bytearray:
        if self._to == "fimi":
            figures = {"support": figures["support"]}
        return self._lines([items], figures)


class RuleWriter(_Writer):
    _SETS = ("if", "then")

    def lines(self, ifs: Ragged, thens: Ragged, figures: Fields) -> bytearray:
        return self._lines([ifs, thens], figures)


def rule_lines(writer: RuleWriter, batch: Rules) -> tuple[bytearray, int]:
    """With their number."""
    columns = batch.supports, batch.confidences, batch.lifts
    figures = dict(zip(RULE_FIGURES, columns, strict=True))
    return writer.lines(batch.ifs, batch.thens, figures), len(batch)
