"""What the first rows of a CSV file say about its layout."""

from collections import Counter
from dataclasses import replace
from itertools import takewhile

from orepipe.formats.csv.csv_input import SAMPLE_ROWS, columns_of, filled_width
from orepipe.formats.csv.scan import Rows
from orepipe.formats.io.discovery import extension
from orepipe.formats.io.source import Source
from orepipe.formats.json.jsonl import brief
from orepipe.formats.tables.header import Header, Sample, find_header
from orepipe.formats.tables.origin import FileOrigin
from orepipe.formats.tables.second_header import CHOICES
from orepipe.miners.core.errors import DataError
from orepipe.miners.tables.cells import UNKNOWN, is_number, readings, truth
from orepipe.miners.tables.guessing import FEW_ROWS
from orepipe.miners.tables.layouts import COULD_BE_LONG, plan_of
from orepipe.miners.tables.plan import Plan
from orepipe.miners.tables.reading import Reading, folded
from orepipe.miners.tables.slots import item_slots, slots
from orepipe.miners.tables.table import Table, text_column

_LAYOUTS = """name its layout with one of
  --from baskets   each row is a set of items, and there is no header
  --from long      each row is one item of a set; --id-key and --items-key name the columns
  --from cross     each column is an item, marked with X or blank, 1 or 0, true or false
  --from table     each cell is an item, column=value
If one cell holds a list of items, give --items-key and --split."""


def planned(
    source: Source, batches: list[Rows], may_have_decimal_commas: bool, reading: Reading
) -> tuple[Header, Plan] | None:
    """From the first batches. None if the rows are baskets."""
    header, first, rest, body = find_header(source, batches, may_have_decimal_commas, reading)
    names, layout, is_open = header.names, reading.layout, reading.leaves_layout_open
    width = len(names)
    cells = columns_of([row for row in body if len(row) >= header.fewest_cells], len(names))
    columns = list(map(text_column, names, cells))
    table = Table(columns, range(len(cells[0])), FileOrigin(source))

    if not layout and len(rest) < FEW_ROWS:  # they could pass for anything
        for earlier in ("table",) if rest else ("table", "cross"):
            known = set(map(folded, reading.headers.get(earlier, ())))
            if 2 * len(known.intersection(map(folded, names))) > len(names):
                layout, is_open = earlier, False
    if is_open and header.second and header.second[2].noun == CHOICES:
        layout, is_open = "table", False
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
    if header.first_row:
        reading.headers.setdefault("items" if plan.items else plan.layout, names)
    return header, plan._replace(goes_on=header.is_borrowed)


def _ambiguous(source: Source, names: list[str]) -> DataError:
    kind = "sheet" if extension(source.path) == ".xlsx" else "CSV"
    cause = f"this {kind}, which starts {brief(names)}, can be read in several ways"
    return source.error(cause, _LAYOUTS)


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
