"""What every reader of tables gives: columns that hold each distinct cell once."""

from __future__ import annotations

import json
import sys
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, count
from typing import Any, NamedTuple

from orepipe.miners.core.errors import ArgumentError, LimitError
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.tables.scales import spelt

# Absent cells cost memory but take no room in a file.
MAX_ABSENT_CELLS = 20_000_000
MAX_ABSENT_PER_CELL = 50
# Past this, the rows so far make a table, so that a wide file of marks is not held whole.
CELLS_AT_A_TIME = 1 << 21

_LISTS = (list, tuple, set, frozenset)
_BLANK = frozenset(("nan", "NaN", "NaT", "<NA>"))

Value = str | int | float


class Nested(str):
    """Stands for a cell that is neither a value nor a list of values."""


class Column(NamedTuple):
    """Row `r` has `values[codes[r]]`, or nothing if the code is -1. `codes` has 32-bit integers.

    With `offsets` a cell is a list, whose codes are `codes[offsets[r]:offsets[r + 1]]`. A frame
    may say that a column `is_categorical`, so that its numbers are labels.
    """

    name: str
    values: Sequence[Value]
    codes: Any
    offsets: Any = None
    is_categorical: bool = False

    def has_nested_cells(self) -> bool:
        return not isinstance(self.values, array) and Nested in set(map(type, self.values))

    def text(self, row: int) -> str:
        if self.offsets is None:
            return spelt(self.values[code]) if (code := self.codes[row]) >= 0 else ""
        start, stop = self.offsets[row : row + 2]
        return ", ".join(spelt(self.values[code]) for code in self.codes[start:stop] if code >= 0)

    def texts(self, rows: Sequence[int]) -> list[str]:
        if self.offsets is not None:
            return list(map(self.text, rows))
        values, codes = [*map(spelt, self.values), ""], self.codes
        return [values[codes[row]] for row in rows]


class Origin:
    """Where a table came from, for its messages. These have keywords in backticks."""

    def __init__(self, name: str) -> None:
        self._name = name

    def error(self, cause: str, fix: str, line: int | None = None) -> Exception:
        place = "" if line is None else f", row {line}"
        return ArgumentError(f"`{self._name}`{place}: {cause}; {fix}")

    def reject(self, cause: str, fix: str, line: int) -> None:
        """Refuse one row. If this returns, the row is left out."""
        raise self.error(cause, fix, line)


@dataclass
class Table:
    """`lines` has each row's place in the origin.

    `may_have_decimal_commas` is for the files that such countries save, with semicolons.
    `marks` may stand for the columns of a cross table: their names, and which each row has set.
    """

    columns: list[Column]
    lines: Sequence[int]
    origin: Origin
    may_have_decimal_commas: bool = False
    marks: tuple[list[str], Ragged] | None = None
    names: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.names = [column.name for column in self.columns]

    def __len__(self) -> int:
        return len(self.lines)


def column_of(name: str, cells: Sequence[Any], spell: Callable[[Any], str] = spelt) -> Column:
    """From Python's own values. None and NaN are empty, and `spell` writes all but numbers.

    >>> column_of("a", [["x", 7], None, "7"])[1:4]
    (['x', '7'], array('i', [0, 1, -1, 1]), array('q', [0, 2, 3, 4]))
    """
    kinds, offsets = set(map(type, cells)), None
    lists = {kind for kind in kinds if issubclass(kind, _LISTS) or kind.__name__ == "ndarray"}
    if lists:
        if lists != kinds:
            cells = [cell if type(cell) in lists else (cell,) for cell in cells]
        offsets = array("q", accumulate(map(len, cells), initial=0))
        cells = list(chain.from_iterable(cells))
        kinds = set(map(type, cells))
    kinds.discard(type(None))
    if kinds <= {int, float}:
        cells = [cell if cell == cell else None for cell in cells] if float in kinds else cells
    elif kinds != {str}:
        cells = [cell if type(cell) is str else _text(cell, spell) for cell in cells]
    index: dict[Any, int] = defaultdict(count().__next__, {None: -1})
    codes = array("i", map(index.__getitem__, cells))
    return Column(name, list(index)[1:], codes, offsets)


def text_column(name: str, cells: Sequence[str]) -> Column:
    index: dict[str, int] = defaultdict(count().__next__, {"": -1})
    codes = array("i", map(index.__getitem__, cells))
    return Column(name, list(index)[1:], codes)


def _text(cell: Any, spell: Callable[[Any], str]) -> str | None:
    if isinstance(cell, (Mapping, *_LISTS)):
        return Nested("{...}" if isinstance(cell, Mapping) else "[[...]]")
    if cell is None or (not isinstance(cell, str) and str(cell) in _BLANK):
        return None
    return spelt(cell) if isinstance(cell, float) else spell(cell)


def check_density(absent: int, present: int, file: str | None = None) -> None:
    if absent > max(MAX_ABSENT_CELLS, MAX_ABSENT_PER_CELL * present):
        raise LimitError(
            f"the rows lack over {MAX_ABSENT_PER_CELL} columns for each that they have",
            "give each row as a list of its items",
            file=file,
        )


def quoted(values: Iterable[Value], most: int = sys.maxsize) -> str:
    """
    >>> print(quoted(["a", 2, "c"], 2))
    "a", "2" and 1 more
    """
    texts = [text if len(text) <= 60 else text[:57] + "..." for text in map(spelt, values)]
    shown = ", ".join(json.dumps(text, ensure_ascii=False) for text in texts[:most])
    return shown + f" and {len(texts) - most:,} more" * (len(texts) > most)
