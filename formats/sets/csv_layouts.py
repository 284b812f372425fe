"""What the first rows of a CSV file say about its header and its layout."""

from collections import Counter
from dataclasses import replace
from itertools import chain, islice, takewhile
from typing import NamedTuple

from orepipe.formats.csv.csv_input import SAMPLE_ROWS, columns_of, filled_width, title_rows
from orepipe.formats.csv.scan import Rows
from orepipe.formats.io.discovery import extension
from orepipe.formats.io.source import Source
from orepipe.formats.json.jsonl import brief
from orepipe.formats.tables.margins import Margin, Margins, with_margins
from orepipe.formats.tables.origin import FileOrigin
from orepipe.formats.tables.second_header import SecondRow, plainly_no_data, second_row
from orepipe.miners.core.errors import DataError
from orepipe.miners.tables.cells import UNKNOWN, is_mark, is_number, readings, truth
from orepipe.miners.tables.layouts import COULD_BE_LONG, Plan, is_id_name, plan_of
from orepipe.miners.tables.reading import Reading, folded
from orepipe.miners.tables.slots import item_slots, slots
from orepipe.miners.tables.table import Table, text_column

Sample = list[list[str]]

_CHOICES = """name its layout with one of
  --from baskets   each row is a set of items, and there is no header
  --from long      each row is one item of a set; --id-key and --items-key name the columns
  --from cross     each column is an item, marked with X or blank, 1 or 0, true or false
  --from table     each cell is an item, column=value
If one cell holds a list of items, give --items-key and --split."""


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


def planned(
    source: Source, batches: list[Rows], may_have_decimal_commas: bool, reading: Reading
) -> tuple[Header, Plan] | None:
    """From the first batches. None if the rows are baskets."""
    sample = first_rows(batches)
    first_row = title_rows(sample, labels=not reading.is_old) + 1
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
    is_open = not (layout or reading.items_key or reading.picks_columns or reading.time_key)
    margins = second = None
    if goes_on:
        margins = None if reading.keeps_all_rows else Margins(first, body, False, reading.begun_in)
    elif _lacks_header(sample, names, body, reading):
        width = max(map(len if reading.items_key else filled_width, [names, *body]))
        names, body, first_row = [str(at + 1) for at in range(width)], [names, *body], first_row - 1
    elif is_data and not is_open:
        cause = f"the first row, {brief(first)}, looks like data, and not like the earlier header"
        raise source.error(cause, "put the header above it")
    elif not reading.keeps_all_rows:
        joined = (reading.begun_in >= 5 and plainly_no_data(names, body)) or second_row(names, body)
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
    cells = columns_of([row for row in body if len(row) >= fewest], len(names))
    columns = list(map(text_column, names, cells))
    table = Table(columns, range(len(cells[0])), FileOrigin(source))

    if not layout and names == reading.headers.get("table") and len(sample) < SAMPLE_ROWS:
        layout, is_open = "table", False  # so few rows could pass for anything
    if is_open and not reading.is_old and (keys := slots(names, body)):
        reading, is_open = replace(reading, items_key=keys), False
    is_numbered = all(key.isdecimal() and key not in names for key in reading.id_key)
    has_measures = is_open and not reading.is_old and _has_measures(names, body)
    is_baskets = is_open and is_numbered and not has_measures and _looks_like_baskets(first, rest)
    if is_baskets and not reading.is_old and _may_be_header(first, rest):
        raise _ambiguous(source, first)
    try:
        plan = plan_of(table, reading, layout)
    except DataError as error:
        if is_baskets:
            return None
        raise _ambiguous(source, names) if error.cause.endswith(COULD_BE_LONG) else error from None
    if is_open and plan.layout == "cross" and any(filled_width(it) > width for it in body[:2]):
        raise _ambiguous(source, names)
    if is_open and plan.layout == "table" and not plan.items:
        if is_baskets:
            return None
        is_table = has_measures or _looks_like_table(names, body)
        if not is_table or any(filled_width(row) > width for row in body[:3]):
            raise _ambiguous(source, names)
    if first_row:
        reading.headers.setdefault("items" if plan.items else plan.layout, names)
    return Header(names, first_row, fewest, may_have_decimal_commas, margins, second), plan


def first_rows(batches: list[Rows]) -> Sample:
    return list(islice((it.row(row) for it in batches for row in range(len(it))), SAMPLE_ROWS))


def _without_margins(batches: list[Rows], first: int, margins: Margins) -> Sample:
    body: Sample = []
    for rows, start, found in with_margins(batches, first, margins):
        places = range(start, len(rows))[: SAMPLE_ROWS - len(body)]
        body += (rows.row(row) for row in places if row not in found)
    return body


def _ambiguous(source: Source, names: list[str]) -> DataError:
    kind = "sheet" if extension(source.path) == ".xlsx" else "CSV"
    cause = f"this {kind}, which starts {brief(names)}, can be read in several ways"
    return source.error(cause, _CHOICES)


def _is_more_data(first: list[str], body: Sample, reading: Reading) -> bool:
    """Whether the file goes on where an earlier one ended, as after `split` or `copytruncate`."""
    known = [*chain(*reading.headers.values()), *reading.fitted]
    if not known or not set(map(folded, known)).isdisjoint(map(folded, filter(None, first))):
        return False
    recurs = any(cell and cell in it for cell, it in zip(first, columns_of(body), strict=False))
    return recurs or any(
        cell[:1].isdigit() and not name[:1].isdigit()
        for cell, name in zip(first, known, strict=False)
    )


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


def _has_measures(names: list[str], body: Sample) -> bool:
    """Two columns of numbers stand under words, as they would not among baskets."""
    named = (it for name, it in zip(names, columns_of(body), strict=False) if not is_number(name))
    columns = (set(it) - UNKNOWN for it in named)
    measures = sum(len(it) > 1 and all(map(is_number, it)) for it in columns)
    return len(names) > 2 and measures > 1 and max(map(filled_width, body)) <= len(names)


def _may_be_header(first: list[str], body: Sample) -> bool:
    """No row of many is longer and few of its cells recur, as a column's name may in a table."""
    recurring = set(first).intersection(cell for row in body for cell in row if cell)
    width = filled_width(first)
    return len(body) > 10 and 2 * len(recurring) < width >= max(map(filled_width, body))


def _looks_like_table(names: list[str], body: Sample) -> bool:
    """The first row is a header, and the columns hold different things."""
    columns = [set(each) - {""} for each in columns_of(body)][: len(names)]
    values = set().union(*columns)
    recurs = any(name in column for name, column in zip(names, columns, strict=False))
    if len(body) < 2 or recurs or 2 * sum(map(is_number, names)) > len(names) or len(names) < 2:
        return False
    if 2 * len(values.intersection(names)) > len(names) or len(set(names)) < len(names):
        return False
    if len(names) == 2:  # they could be an id and an item, unless one is a measure or a name
        numbers = (readings(value) for value in columns[-1] | columns[0])
        has_fractions = any((point or comma or 0) % 1 for point, comma in numbers)
        has_lists = any(sign in value for value in columns[-1] for sign in ",;|")
        return has_fractions or (len(columns[0]) == len(body) > 10 and not has_lists)
    # Baskets of one length share their words between columns, but have none twice in a row.
    words = [{value for value in column if truth(value) is None} for column in columns]
    is_shared = sum(map(len, words)) > 1.3 * len(set().union(*words))
    has_repeats = any(
        len(set(cells)) < len(cells) for cells in (list(filter(None, it)) for it in body)
    )
    is_numbered = len({name.rstrip("0123456789").lower() for name in names[1:]}) == 1
    return has_repeats or not (is_shared or (is_numbered and all(words[1:])))


def _looks_like_baskets(header: list[str], body: Sample) -> bool:
    """The rows are ragged, and the first is no header: its items recur, or longer rows abound."""
    width, widths = filled_width(header), Counter(map(filled_width, body))
    if max((widths + Counter([width])).values()) > 0.9 * (len(body) + 1):
        return False
    names = set(header) - {""}
    longer = sum(rows for each, rows in widths.items() if each > width)
    recurs = any(names.intersection(row) for row in body if row != header)
    return recurs or (len(widths) > 1 and longer > len(body) / 4)


def heading_rows(rows: Rows, begun_in: int) -> int:
    """Above baskets: comments such as `# Exported in May`, or one row that looks like a heading."""
    is_comment = (begun_in >= 3 and rows.row(row)[0].startswith("# ") for row in range(len(rows)))
    return sum(takewhile(bool, is_comment)) or _looks_like_heading(rows, begun_in)


def _looks_like_heading(rows: Rows, begun_in: int) -> bool:
    """Of baskets: words set apart by an empty row, or `Item 1,Item 2,...`, that no row repeats."""
    first, *body = map(rows.row, range(min(len(rows), SAMPLE_ROWS)))
    names = first[: filled_width(first)]
    if len(body) < 2 or any(set(names).intersection(row) - {""} for row in body):
        return False
    if len(names) == 1:
        gaps = [rows.line(row + 1) - rows.line(row) for row in (0, 1)]
        return " " in names[0] and gaps[0] > 1 and gaps[1] == 1

    def has_namesakes(stem: str) -> bool:
        return any(cell.startswith(stem) for row in body for cell in row)

    stem, numbered = item_slots(names)
    if numbered and begun_in >= 5 and not has_namesakes(stem):
        return True
    stem = names[0].removesuffix("1")
    is_numbered = names == [f"{stem}{number}" for number in range(1, len(names) + 1)]
    if is_numbered and not has_namesakes(stem) and len(names) >= max(map(filled_width, body)):
        return True
    return begun_in >= 3 and bool(slots(names, body))
