"""The rows among a spreadsheet's data that are not data: totals, notes and repeated headers."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from math import isclose
from typing import NamedTuple

from orepipe.formats.csv.columns import unusual_rows
from orepipe.formats.csv.csv_input import columns_of, filled_width
from orepipe.formats.csv.scan import Rows
from orepipe.miners.tables.cells import MEANS, TOTALS, UNKNOWN, is_mark, is_number, readings, truth

_PLAIN = TOTALS.union("grand sub overall général general geral complessivo".split())
_NOTE = re.compile(
    r"[*†‡©※]|[(\[]?\d[)\]] |\D{2,25}:$|(?i:sources?|notes?|quelle|hinweis|注|出典|資料) ?[:：]"
)
# At most this many rows above a total are added up.
_ROWS_ADDED = 500


class Margin(NamedTuple):
    noun: str
    is_sure: bool


class _Above:
    """The rows since the header or the last total. Only the last ones are kept."""

    def __init__(self, follows_total: bool = False) -> None:
        self.size, self._follows_total = 0, follows_total
        self._rows: deque[tuple[Rows, int]] = deque(maxlen=_ROWS_ADDED)

    @property
    def is_after_total(self) -> bool:
        return self._follows_total and not self.size

    def add(self, rows: Rows, places: range) -> None:
        self.size += len(places)
        self._rows.extend(zip(repeat(rows), places[-_ROWS_ADDED:]))

    def last_rows(self) -> list[list[str]]:
        return [rows.row(row) for rows, row in self._rows]


class Margins:
    """Knows from the header and the first rows what an ordinary row is like."""

    def __init__(self, names: list[str], body: Sequence[list[str]]) -> None:
        self.header = names[: filled_width(names)]
        self._stub = min(3, len(names) // 2)
        unlabelled = [row for row in body if not _label(row)]
        full = [at for at, row in enumerate(unlabelled) if not self._may_be_note(row)]
        # The last full row may be one of totals that has no label.
        ordinary = unlabelled[: full[-1] + (len(full) < 3)] if full else []
        self._has_stubs = any(filled_width(row) == 1 for row in ordinary)
        firsts = [row[0] for row in ordinary if row[0] and filled_width(row) > 1]
        self._starts_with_digits = bool(firsts) and all(it[0].isdigit() for it in firsts)
        self._may_start_like_notes = any(map(_NOTE.match, firsts))
        self._most_spaces = max((it.count(" ") for it in firsts), default=0)
        columns = columns_of([row for row in ordinary if filled_width(row) > 1])
        filled = [at for at, column in enumerate(columns) if UNKNOWN.isdisjoint(column)]
        self._texts = [at for at in filled if truth(columns[at][0]) is None]
        self._key = (self._texts or filled or [-1])[0]
        cases = str, str.capitalize, str.title, str.upper
        self._words = {case(word) for word in TOTALS for case in cases}
        self._words.update(next(filter(None, names), "").split()[:1])

    def unusual(self, rows: Rows, first: int) -> list[int]:
        """The rows from `first` on that may be margins."""
        return unusual_rows(rows, first, self._words, self._key, self._stub)

    def is_total(self, cells: list[str], above: _Above, is_at_foot: bool) -> bool | None:
        """None for data, and False where it is unclear."""
        label = _label(cells)
        figures = {at: it for at, it in enumerate(cells) if is_number(it)}
        texts = {at for at, it in enumerate(cells) if it not in UNKNOWN and at not in figures}
        is_plain = bool(label) and _PLAIN.issuperset(_words(label))
        lacks_number = self._starts_with_digits and not cells[0][:1].isdigit()
        is_bare = len(texts) <= 1 and (lacks_number or not texts.issuperset(self._texts))
        if is_plain and (is_bare or (is_at_foot and above.is_after_total and len(texts) == 1)):
            return True
        # The less a row stands out, the more it takes to rule out chance.
        if above.size < (4 if not label else 1 if is_plain or is_bare else 2):
            return None
        is_weak = (
            len(figures) < 2 or above.size > _ROWS_ADDED or all(map(is_mark, figures.values()))
        )
        if is_weak and not (label or is_bare):
            return None
        columns = columns_of(above.last_rows(), len(cells))
        share = len(columns[0]) if label.lower() in MEANS else 1
        may_lack_rows = above.size > _ROWS_ADDED and (is_plain or is_bare)
        sums = largest = 0
        for at, figure in figures.items():
            readable = [(it, mark) for mark, it in enumerate(readings(figure)) if it is not None]
            pairs = [(it, [_amount(cell, mark) for cell in columns[at]]) for it, mark in readable]
            is_sum = any(
                isclose(total * share, sum(amounts), rel_tol=0.005)
                or (may_lack_rows and total > sum(amounts) > 0)
                for total, amounts in pairs
            )
            if not (is_sum or label or is_bare):
                return None
            sums += is_sum and any(total for total, _ in pairs)
            largest += any(total > max(amounts) for total, amounts in pairs)
        if sums and 2 * sums >= len(figures):
            return True
        is_unclear = is_plain and is_at_foot and len(texts) == 1 and 2 * largest > len(figures)
        return False if is_unclear else None

    def _may_be_note(self, cells: list[str]) -> bool:
        width = filled_width(cells)
        return width <= self._stub and (width == 1 or bool(_NOTE.match(cells[0])))

    def is_note(
        self, cells: list[str], is_at_foot: bool, is_apart: bool, follows_margin: bool
    ) -> bool | None:
        """None for data, and False where it is unclear. A row `is_apart` below an empty one."""
        text = cells[0]
        if not self._may_be_note(cells):
            return None
        if self._starts_with_digits and not text[0].isdigit() and " " in text:
            return True
        if not is_at_foot:
            return None
        if _NOTE.match(text) and not self._may_start_like_notes:
            return True
        if filled_width(cells) > 1 or not (" " in text or text.isalpha()):
            return None
        is_long = text.count(" ") > self._most_spaces + 1
        signs = is_apart + is_long + (": " in text or (is_long and text.endswith(".")))
        signs += 2 * follows_margin - self._has_stubs
        return signs > 1 if signs > 0 else None


def with_margins(
    batches: Iterable[Rows], first: int, margins: Margins | None
) -> Iterator[tuple[Rows, int, dict[int, Margin]]]:
    """Each batch, its first row below the `first` rows of the file, and its margins by place."""
    above, labels_of_data = _Above(), set[str]()
    last_line = last_margin = 0
    for rows in batches:
        start = added = min(first, len(rows))
        first -= start
        found: dict[int, Margin] = {}
        if margins and start < len(rows):
            unusual = margins.unusual(rows, start)
            foot = len(rows)  # no ordinary row stands from here on
            for row in reversed(unusual):
                foot -= row == foot - 1
            if foot == len(rows) and above.size + len(rows) <= _ROWS_ADDED:
                unusual.append(foot := foot - 1)
            for row in unusual:
                above.add(rows, range(added, row))
                cells, added = rows.row(row), row
                label = _label(cells)
                before = rows.line(row - 1) if row else last_line
                if cells[: filled_width(cells)] == margins.header:
                    found[row], above = Margin("a repeated header", True), _Above()
                elif (label or row >= foot) and label not in labels_of_data:
                    if (is_sure := margins.is_total(cells, above, row >= foot)) is not None:
                        found[row], above = Margin("a row of totals", is_sure), _Above(True)
                    elif label:
                        labels_of_data.add(label)
                if row not in found:
                    is_apart = rows.line(row) > before + 1
                    is_sure = margins.is_note(cells, row >= foot, is_apart, before == last_margin)
                    if is_sure is not None:
                        found[row] = Margin("a note", is_sure)
                if row in found:
                    added, last_margin = row + 1, rows.line(row) if found[row].is_sure else 0
            above.add(rows, range(added, len(rows)))
        last_line = rows.line(len(rows) - 1) if len(rows) else last_line
        yield rows, start, found


def _words(text: str) -> list[str]:
    return text.lower().rstrip(": ").split(" ")


def _label(cells: list[str]) -> str:
    """The first cell that holds something, if it could name a total."""
    first = next(filter(None, cells), "")
    words = _words(first)
    return first if words[0] in TOTALS or words[-1] in TOTALS else ""


def _amount(cell: str, mark: int) -> float:
    """A mark such as X counts as 1."""
    number = readings(cell)[mark]
    return bool(truth(cell)) if number is None else number
