"""The rows among a spreadsheet's data that are not data: totals, notes and repeated headers.

No single sign is trusted, since a firm may be named Total and a film may have no attributes. A row
is left out only where two signs agree. With one strong sign it is unclear, and the user is asked.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import filterfalse, groupby, pairwise, repeat
from math import isclose
from operator import itemgetter
from typing import NamedTuple

from orepipe.formats.csv.columns import unusual_rows
from orepipe.formats.csv.csv_input import MAX_TITLE_ROWS, columns_of, filled_width
from orepipe.formats.csv.scan import Rows
from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.tables.cells import MEANS, TOTALS, UNKNOWN, is_number, readings, truth

_PLAIN = TOTALS.union("grand sub overall général general geral complessivo".split())
# These are as often an answer in a survey, or the name of a function.
_STATISTICS = MEANS | {"count", "sum"}
_SUBTOTAL = re.compile("(?:sub[ -]?total|zwischensumme|sous-total|小計):?", re.I)
_CAPTION = re.compile(r"(?i:sources?|notes?|quelle|hinweis|注|出典|資料) ?[:：]|[*†‡]+ |[©※]")
_NOTE = re.compile(rf"{_CAPTION.pattern}|[*†‡]|[(\[]?\d[)\]] |\D{{2,25}}:$")
# At most this many rows above a total are added up.
_ROWS_ADDED = 500
# A figure may be the sum of fewer numbers by chance.
_MANY_TERMS = 8
_MOST_AT_FOOT = 30
# A rule, or the row that a pivot table has for the empty rows of its source.
_BLANK = re.compile(
    r"[-=_]{5,}|\((?:blank|leer|vide|en blanco|vuoto|leeg|em branco|vazio|пусто|空白)\)", re.I
)

# Whether no ordinary row follows. To answer, the next rows may have to be read.
AtFoot = Callable[[], bool]


class Margin(NamedTuple):
    noun: str
    is_sure: bool


_TITLE = Margin("a title", True)


class _Sums(NamedTuple):
    """Of a row's `figures`, how many are the sums of the cells above, from how many `terms` in all.

    `largest` are above each of those cells, and `beyond` are above the sum of the last of many.
    """

    figures: int = 0
    equal: int = 0
    terms: int = 0
    largest: int = 0
    beyond: int = 0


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

    def compared(self, cells: list[str], is_mean: bool) -> _Sums:
        columns = columns_of([rows.row(row) for rows, row in self._rows], len(cells))
        found = [_Sums()]
        for cell, column in zip(cells, columns, strict=False):
            ways = [
                self._compared(total, [_amount(it, mark) for it in column], is_mean)
                for mark, total in enumerate(readings(cell))
                if total
            ]
            found += [max(ways)] if ways else []
        return _Sums(*map(sum, zip(*found, strict=True)))

    def _compared(self, total: float, amounts: list[float], is_mean: bool) -> _Sums:
        is_equal = _is_near(total * (len(amounts) if is_mean else 1), sum(amounts))
        terms = sum(map(bool, amounts)) if is_equal and not is_mean else 0
        is_beyond = self.size > _ROWS_ADDED and total > sum(amounts) > 0
        return _Sums(1, is_equal, terms, total > max(amounts, default=total), is_beyond)


class Margins:
    """Knows from the header and the first rows what an ordinary row is like."""

    def __init__(
        self, names: list[str], body: Sequence[list[str]], has_title: bool, begun_in: int
    ) -> None:
        self._header = names[: filled_width(names)]
        self._knows_titles = begun_in >= 5
        self._has_titles = has_title and not any(
            self.may_be_title(row) and not self.is_header(below) for row, below in pairwise(body)
        )
        self._has_subtotals = begun_in >= 7 and _has_subtotals(body)
        self._stub = min(3, len(names) // 2)
        unlabelled = [row for row in body if not _label(row)]
        full = [at for at, row in enumerate(unlabelled) if not self._may_be_note(row)]
        # The last full row may be one of totals that has no label.
        ordinary = unlabelled[: full[-1] + (len(full) < 3)] if full else []
        self._has_stubs = any(filled_width(row) == 1 for row in ordinary)
        firsts = [row[0] for row in ordinary if row[0] and filled_width(row) > 1]
        self._starts_with_digits = bool(firsts) and all((it[0] + it[-1]).isdigit() for it in firsts)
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
        found = unusual_rows(rows, first, self._words, self._key, self._stub)
        others = range(first, len(rows)) if self._has_subtotals else ()
        return sorted({*found, *(row for row in others if self.is_subtotal(rows.row(row)))})

    def is_subtotal(self, cells: list[str]) -> bool:
        return self._has_subtotals and _says_subtotal(cells)

    def is_header(self, cells: list[str]) -> bool:
        return len(self._header) > 1 and cells[: filled_width(cells)] == self._header

    def is_blank(self, cells: list[str]) -> bool:
        text = "".join(cells)
        return self._knows_titles and text in cells and bool(_BLANK.fullmatch(text))

    def may_be_title(self, cells: list[str]) -> bool:
        return self._knows_titles and 2 * filled_width(cells) <= len(self._header)

    def titles(self, rows: Rows, above: range, last_line: int) -> range:
        """Of the rows `above` a repeated header. They are narrow, and follow an empty row.

        Without that row, one is a title if the first header has one too, and no data is narrow.
        """
        top = above.stop
        for row in reversed(above[-MAX_TITLE_ROWS:]):
            if not self.may_be_title(rows.row(row)):
                break
            is_apart = rows.line(row) > (rows.line(row - 1) if row else last_line) + 1
            if is_apart or (self._has_titles and row == above[-1]):
                top = row
        return range(top, above.stop)

    def is_total(self, cells: list[str], above: _Above, at_foot: AtFoot) -> bool | None:
        """None for data, and False where it is unclear."""
        label = _label(cells)
        texts = {at for at, it in enumerate(cells) if it not in UNKNOWN and not is_number(it)}
        is_plain = bool(label) and _PLAIN.issuperset(_words(label))
        # It has no more than its label, where all other rows have an id or some text.
        lacks_number = self._starts_with_digits and not cells[0][:1].isdigit()
        is_bare = len(texts) <= 1 and (lacks_number or not texts.issuperset(self._texts))
        if is_plain and len(texts) == 1 and above.is_after_total and (is_bare or at_foot()):
            return True
        if label and not is_plain and above.size > _ROWS_ADDED:
            return None
        sums = above.compared(cells, is_mean=label.lower() in MEANS)
        adds_up = 2 * sums.equal >= sums.figures > 0
        is_proof = sums.terms >= _MANY_TERMS
        if not label:
            if sums.figures and sums.equal == sums.figures:
                if is_proof and (is_bare or sums.figures > 1):
                    return at_foot() or None
                return False if (is_proof or not cells[0]) and sums.largest and at_foot() else None
            is_beyond = is_bare and not cells[0] and sums.beyond == sums.figures > 0
            return False if is_beyond and at_foot() else None
        is_statistic = label.lower() in _STATISTICS
        if adds_up and (is_proof or (is_bare and (not is_statistic or at_foot()))):
            return True
        if not is_plain:
            return None
        if len(texts) == 1 and 2 * sums.beyond > sums.figures and (is_bare or at_foot()):
            return True
        if is_statistic:
            return False if is_bare and at_foot() else None
        if is_bare:
            return (sums.largest > 0 or not sums.figures) and at_foot()
        is_large = len(texts) == 1 and 2 * sums.largest > sums.figures
        return adds_up if is_large and at_foot() else None

    def _may_be_note(self, cells: list[str]) -> bool:
        width = filled_width(cells)
        return width <= self._stub and (width == 1 or bool(_NOTE.match(cells[0])))

    def is_note(
        self, cells: list[str], at_foot: AtFoot, is_apart: bool, follows_margin: bool
    ) -> bool | None:
        """None for data, and False where it is unclear. A row `is_apart` below an empty one."""
        text = cells[0]
        if not self._may_be_note(cells):
            return None
        is_marked = bool(_NOTE.match(text)) and not self._may_start_like_notes
        if not is_marked and (filled_width(cells) > 1 or not (" " in text or text.isalpha())):
            return None
        is_no_id = self._starts_with_digits and not text[0].isdigit() and " " in text
        is_worded = is_marked or is_no_id or text.count(" ") > self._most_spaces + 1
        signs = is_apart + is_worded + 2 * follows_margin - self._has_stubs
        signs += 2 * bool(is_marked and _CAPTION.match(text))
        if signs > 0 and at_foot():
            return signs > 1
        return False if is_no_id and not self._has_stubs else None


class _Batches:
    """Reads ahead when asked, so that a row is not taken for the last because its batch ends."""

    def __init__(self, batches: Iterable[Rows]) -> None:
        self._rest = iter(batches)
        self._ahead: deque[Rows | OrepipeError] = deque()

    def __iter__(self) -> Iterator[Rows]:
        while self._ahead or self._read():
            if isinstance(rows := self._ahead.popleft(), OrepipeError):
                raise rows
            yield rows

    def at_foot(self, margins: Margins, ends_batch: bool) -> bool:
        """A pipe that has fallen silent may go on."""
        if not (ends_batch and (self._ahead or self._read())):
            return ends_batch
        rows = self._ahead[0]
        if not isinstance(rows, Rows):
            return False
        return _MOST_AT_FOOT > len(margins.unusual(rows, 0)) == len(rows) > 0

    def starts_with_header(self, margins: Margins) -> bool:
        """Whether the next batch does, perhaps below a title."""
        rows = self._ahead[0] if self._ahead or self._read() else None
        if not isinstance(rows, Rows):
            return False
        first = map(rows.row, range(min(len(rows), MAX_TITLE_ROWS)))
        return margins.is_header(next(filterfalse(margins.may_be_title, first), []))

    def _read(self) -> bool:
        try:
            self._ahead.append(next(self._rest))
        except OrepipeError as error:
            self._ahead.append(error)
        except StopIteration:
            return False
        return True


def with_margins(
    batches: Iterable[Rows], first: int, margins: Margins | None
) -> Iterator[tuple[Rows, int, dict[int, Margin]]]:
    """Each batch, its first row below the `first` rows of the file, and its margins by place."""
    above, labels_of_data = _Above(), set[str]()
    last_line = last_margin = 0
    for rows in (source := _Batches(batches)):
        start = added = min(first, len(rows))
        first -= start
        found: dict[int, Margin] = {}
        if margins and start < len(rows):
            unusual = margins.unusual(rows, start)
            foot = len(rows)  # no ordinary row stands from here on
            for row in reversed(unusual[-_MOST_AT_FOOT:]):
                foot -= row == foot - 1
            if foot == len(rows) and above.size + len(rows) <= _ROWS_ADDED:
                unusual.append(foot := foot - 1)
            for row in unusual:
                above.add(rows, range(added, row))
                cells, added = rows.row(row), row
                label, at_foot = _label(cells), partial(source.at_foot, margins, row >= foot)
                before = rows.line(row - 1) if row else last_line
                if margins.is_header(cells):
                    found |= dict.fromkeys(
                        margins.titles(rows, range(start, row), last_line), _TITLE
                    )
                    found[row], above = Margin("a repeated header", True), _Above()
                elif margins.is_blank(cells):
                    found[row] = Margin("an empty row", True)
                elif margins.is_subtotal(cells):
                    found[row], above = Margin("a row of totals", True), _Above(True)
                elif (label or row >= foot) and label not in labels_of_data:
                    if (is_sure := margins.is_total(cells, above, at_foot)) is not None:
                        found[row], above = Margin("a row of totals", is_sure), _Above(True)
                    elif label:
                        labels_of_data.add(label)
                if row not in found:
                    is_apart = rows.line(row) > before + 1
                    is_sure = margins.is_note(cells, at_foot, is_apart, before == last_margin)
                    if is_sure is not None:
                        found[row] = Margin("a note", is_sure)
                if row in found:
                    added, last_margin = row + 1, rows.line(row) if found[row].is_sure else 0
            above.add(rows, range(added, len(rows)))
            titles = margins.titles(rows, range(start, len(rows)), last_line)
            if titles and source.starts_with_header(margins):
                found |= dict.fromkeys(titles, _TITLE)
        if len(rows) and found.get(len(rows) - 1) != _TITLE:  # the rest of a title stands apart too
            last_line = rows.line(len(rows) - 1)
        yield rows, start, dict(sorted(found.items()))


def _words(text: str) -> list[str]:
    return text.lower().rstrip(": ").split(" ")


def _has_subtotals(body: Sequence[list[str]]) -> bool:
    """Whether most rows with an id and then that label add up the rows above with that id."""
    groups = (list(rows) for _, rows in groupby(body, itemgetter(0)))
    sums = [
        _adds_up(row[1:], columns_of(rows[:at], len(row))[1:])
        for rows in groups
        for at, row in enumerate(rows)
        if _says_subtotal(row)
    ]
    return 2 * sum(sums) > len(sums)


def _adds_up(cells: list[str], columns: list[tuple[str, ...]]) -> bool:
    figures = [pair for pair in zip(cells, columns, strict=False) if is_number(pair[0])]
    return bool(figures) and all(
        any(
            total is not None and _is_near(total, sum(_amount(it, mark) for it in column))
            for mark, total in enumerate(readings(cell))
        )
        for cell, column in figures
    )


def _is_near(total: float, added: float) -> bool:
    return isclose(total, added, rel_tol=0.005)


def _says_subtotal(cells: list[str]) -> bool:
    return any(map(_SUBTOTAL.fullmatch, cells[1:3]))


def _label(cells: list[str]) -> str:
    """The first cell that holds something, if it could name a total."""
    first = next(filter(None, cells), "")
    words = _words(first)
    return first if words[0] in TOTALS or words[-1] in TOTALS else ""


def _amount(cell: str, mark: int) -> float:
    """A mark such as X counts as 1."""
    number = readings(cell)[mark]
    return bool(truth(cell)) if number is None else number
