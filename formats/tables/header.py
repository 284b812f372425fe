"""Finds the header of a CSV file below its title, or the names that stand in for one."""

import re
from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from orepipe.formats.csv.csv_input import SAMPLE_ROWS, columns_of, filled_width, title_rows
from orepipe.formats.csv.scan import Rows
from orepipe.formats.io.source import Source
from orepipe.formats.json.jsonl import brief
from orepipe.formats.tables.margins import Margin, Margins, with_margins
from orepipe.formats.tables.second_header import (
    SecondRow,
    plainly_no_data,
    second_row,
    survey_choices,
)
from orepipe.miners.tables.cells import is_mark, is_number
from orepipe.miners.tables.column_names import is_id_name
from orepipe.miners.tables.reading import Reading, folded

Sample = list[list[str]]

# In fewer rows, a value may well not recur.
_FEW_ROWS = 20


class Header(NamedTuple):
    """`first_row` counts the title and the header. Only the first name may be empty.

    `second` has the line and the cells of the header's second row, if it has one.
    """

    names: list[str]
    first_row: int
    fewest_cells: int
    may_have_decimal_commas: bool
    margins: Margins | None
    second: tuple[int, list[str], Margin] | None
    is_borrowed: bool  # from an earlier file


def find_header(
    source: Source, batches: list[Rows], may_have_decimal_commas: bool, reading: Reading
) -> tuple[Header, list[str], Sample, Sample]:
    """With its row as it is written, the first rows below that, and those of them that are data."""
    sample = first_rows(batches)
    first_row = title_rows(sample, labels=not reading.is_old) + 1
    if first_row > 1 and reading.begun_in >= 7 and not reading.all_rows:
        # A survey's questions pass for a title if the last has many choices.
        above, *below = sample[first_row - 2 :]
        first_row -= filled_width(above) > 1 and bool(survey_choices(above, below))
    first, *rest = sample[first_row - 1 :]
    is_data = _is_more_data(first, rest, reading)
    fitting = [
        it for it in reading.headers.values() if filled_width(first) <= len(it) <= len(first)
    ]
    if goes_on := is_data and bool(fitting):
        first, rest, first_row = fitting[0], sample, 0
        said = f"{source.name}: it has no header, so it takes the earlier one, {brief(first)}"
        reading.warnings.setdefault("no header", said)
    names, body, has_title = first, rest, first_row > 1
    layout = reading.layout
    margins = second = None
    if goes_on:
        margins = None if reading.keeps_all_rows else Margins(first, body, False, reading.begun_in)
    elif _lacks_header(sample, names, body, reading):
        width = max(map(len if reading.items_key else filled_width, [names, *body]))
        names, body, first_row = [str(at + 1) for at in range(width)], [names, *body], first_row - 1
    elif is_data and not reading.leaves_layout_open:
        cause = f"the first row, {brief(first)}, looks like data, and not like the earlier header"
        raise source.error(cause, "put the header above it")
    elif not reading.keeps_all_rows:
        joined = plainly_no_data(names, body) if reading.begun_in >= 5 else None
        joined = joined or (survey_choices(names, body) if reading.begun_in >= 7 else None)
        joined = joined or second_row(names, body)
        # In a workbook, the first of pandas' three rows is so short that it passes for a title.
        is_below_gap = has_title and not sample[first_row - 2][0] and reading.begun_in >= 4
        if is_below_gap and _names_the_index(body, reading):
            joined = SecondRow([body[0][0], *names[1:]], is_sure=True)
        if joined:
            lines = (rows.line(row) for rows in batches for row in range(len(rows)))
            line = next(islice(lines, first_row, None))
            second = line, body[0], Margin(joined.noun, joined.is_sure)
            names, body, first_row = joined.names, body[joined.rows :], first_row + joined.rows
            if not first[0] and _names_the_index(body, reading):
                names, body, first_row = [body[0][0], *names[1:]], body[1:], first_row + 1
        margins = Margins(first, body, has_title, reading.begun_in)
        body = _without_margins(batches, first_row, margins)[: len(body)]
    if set(map(filled_width, body)) == {len(names) + 1} and _has_row_names(body, layout):
        names = ["", *names]  # R writes no name above its row names
    # Some writers drop a row's last empty cells. Without that habit, a stub is a note or a fault.
    is_trimmed = any(len(row) < len(names) for row in body[:-1]) or len(body) < 3
    fewest = 0 if is_trimmed else (filled_width(names) + 1) // 2
    width = len(names) if reading.items_key or layout == "long" else filled_width(names)
    names = [name or (str(at + 1) if at else "") for at, name in enumerate(names[:width])]
    names = reading.as_spelt_before(names)
    header = Header(names, first_row, fewest, may_have_decimal_commas, margins, second, goes_on)
    return header, first, rest, body


def first_rows(batches: list[Rows]) -> Sample:
    return list(islice((it.row(row) for it in batches for row in range(len(it))), SAMPLE_ROWS))


def _without_margins(batches: list[Rows], first: int, margins: Margins) -> Sample:
    body: Sample = []
    for rows, start, found in with_margins(batches, first, margins):
        places = range(start, len(rows))[: SAMPLE_ROWS - len(body)]
        body += (rows.row(row) for row in places if row not in found)
    return body


def _is_more_data(first: list[str], body: Sample, reading: Reading) -> bool:
    """Whether the file goes on where an earlier one ended, as after `split` or `copytruncate`."""
    known = [*chain(*reading.headers.values()), *reading.fitted]
    if not known or not set(map(folded, known)).isdisjoint(map(folded, filter(None, first))):
        return False
    if reading.leaves_layout_open and any(len(row) != len(first) for row in body[:-1]):
        return False  # they may be baskets
    columns = columns_of(body) if body else [()] * len(first)
    return any(map(_is_like, first, columns))


def _is_like(cell: str, below: Sequence[str]) -> bool:
    """It recurs, or is a figure of the same form. Over many rows, a whole number may be a year."""
    if not re.fullmatch("9[-9.,:/+TZ ]*", form := re.sub(r"\d+", "9", cell)):
        return bool(cell) and cell in below
    others = list(filter(None, below)) or [cell]
    is_telling = form != "9" or (len(below) < _FEW_ROWS and not all(map(is_mark, others)))
    forms = {re.sub(r"\d+", "9", it) for it in others}
    return cell in below or (is_telling and form in forms)


def _lacks_header(sample: Sample, first: list[str], body: Sample, reading: Reading) -> bool:
    """Columns are asked for by number, or the file is a bare matrix of marks."""
    if reading.items_key:
        keys = {*reading.id_key, *reading.items_key}
        numbers = {str(at + 1) for at in range(max(map(len, sample)))}
        if not keys <= numbers or keys <= set(first):
            return False
        return reading.begun_in < 4 or not any(_is_heading(cell, body) for cell in first)
    if reading.layout not in (None, "cross") or not all(map(is_mark, first)):
        return False
    filled = [cell for cell in first if cell]
    # Two columns may well be named 0 and 1, or x, but then the cells are marked otherwise.
    recur = {cell.lower() for row in body for cell in row} >= set(map(str.lower, filled))
    is_marks = all(is_mark(cell) for row in body for cell in row)
    return is_marks and (recur or len(set(filled)) < len(filled))


def _is_heading(cell: str, body: Sample) -> bool:
    """Such as `order` or `Item`, if no other row has it."""
    is_usual = cell.isalpha() and (is_id_name(cell) or cell.lower() in ("item", "product"))
    return is_usual and not any(cell in row for row in body)


def _names_the_index(body: Sample, reading: Reading) -> bool:
    """Below a header of two rows, pandas gives the name of the first column a row of its own."""
    if len(body) < 3 or filled_width(body[0]) > 1:
        return False
    name, *ids = (row[0] for row in body)
    is_no_id = not name[:1].isdigit() and all(it[:1].isdigit() for it in ids[:-1])
    # Among figures, unlike among marks, a row that has none is hardly data.
    has_figures = (is_number(next(filter(None, row[1:]), "")) for row in body[1:])
    is_only_stub = reading.begun_in >= 4 and all(has_figures)
    return is_no_id or is_only_stub or is_id_name(name)


def _has_row_names(body: Sample, layout: str | None) -> bool:
    is_distinct = len({row[0] for row in body}) == len(body)
    if layout == "table":
        return is_distinct and len(body) > 2
    return layout != "long" and is_distinct and not all(is_mark(row[0]) for row in body)
