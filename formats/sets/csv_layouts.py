"""What the first rows of a CSV file say about its layout and its columns."""

from collections import Counter
from typing import NamedTuple

from orepipe.formats.csv.csv_input import SAMPLE_ROWS, filled_width, title_rows
from orepipe.formats.csv.scan import Rows
from orepipe.formats.io.source import Source
from orepipe.formats.json.jsonl import brief
from orepipe.formats.sets.layout_scan import NO, YES

Sample = list[list[str]]

MARKS = frozenset(YES + NO)

_CHOICES = """name its layout with one of
  --from baskets   each row is a set of items, and there is no header
  --from long      each row is one item of a set; --id-key and --items-key name the columns
  --from cross     each column is an item, marked with X or blank, 1 or 0, true or false
  --from table     each cell is an item, column=value"""


class Columns(NamedTuple):
    """`first_row` counts the title and the header. A column that there is not is -1."""

    names: list[str]
    first_row: int
    fewest_cells: int
    id: int
    item: int = -1


def evident_layout(
    source: Source, sample: Sample, id_key: str | None, items_key: str | None
) -> str:
    header, *body = sample[title_rows(sample) :]
    if items_key or [name.lower() for name in header] in (["id", "item"], ["id", "items"]):
        return "long"
    if _looks_like_cross(
        header, body, _find(header, id_key) if id_key else _id_column(header, body)
    ):
        return "cross"
    if not id_key and _looks_like_baskets(header, body):
        return "baskets"
    raise source.error(
        f"this CSV, which starts {brief(header)}, can be read in several ways", _CHOICES
    )


def find_columns(
    source: Source, layout: str, sample: Sample, id_key: str | None, items_key: str | None
) -> Columns:
    first_row = title_rows(sample) + 1
    header, *body = sample[first_row - 1 :]
    # Some writers drop a row's last empty cells. Without that habit, a stub is a note or a fault.
    is_trimmed = any(len(row) < len(header) for row in body[:-1]) or len(body) < 3
    fewest = 0 if is_trimmed else (filled_width(header) + 1) // 2
    if layout == "long":
        id_key = id_key or "id"
        items_key = items_key or ("items" if _find(header, "item") is None else "item")
        numbers = [str(column + 1) for column in range(max(map(len, sample)))]
        if {id_key, items_key} <= set(numbers) and not {id_key, items_key} <= set(header):
            header, first_row = numbers, first_row - 1
        id_column = _column(source, header, id_key, "--id-key")
        item_column = _column(source, header, items_key, "--items-key")
        return Columns(header, first_row, fewest, id_column, item_column)

    id_column = _id_column(header, body) if layout == "cross" else -1
    if id_column == 0 and set(map(filled_width, body)) == {len(header) + 1}:
        header = ["", *header]  # R writes no name above its row names
    names = [name or str(at) for at, name in enumerate(header[: filled_width(header)], 1)]
    if layout == "table" and len(set(names)) < len(names):
        twice = Counter(names).most_common(1)[0][0]
        raise source.error(
            f"two columns are named {brief(twice)}", "a table starts with a row of distinct names"
        )
    if id_key:
        id_column = _column(source, names, id_key, "--id-key")
    return Columns(names, first_row, fewest, id_column)


def _id_column(header: list[str], body: Sample) -> int:
    """A cross table's first column, if it holds names, or is named `id` or not at all."""
    values = {row[0].lower() for row in body}
    holds_names = not values <= MARKS and 2 * len(values) > len(body)
    return 0 if holds_names or header[0].lower() in ("", "id") else -1


def _looks_like_cross(header: list[str], body: Sample, id_column: int | None) -> bool:
    cells = {cell.lower() for row in body for at, cell in enumerate(row) if at != id_column}
    has_names = any(name.lower() not in MARKS for name in header[1:])
    return has_names and cells <= MARKS and not cells.isdisjoint(YES)


def _looks_like_baskets(header: list[str], body: Sample) -> bool:
    """The rows are ragged, and the first is no header: its items recur, or longer rows abound."""
    width, widths = filled_width(header), Counter(map(filled_width, body))
    if max((widths + Counter([width])).values()) > 0.9 * (len(body) + 1):
        return False
    names = set(header) - {""}
    longer = sum(rows for each, rows in widths.items() if each > width)
    recurs = any(names.intersection(row) for row in body if row != header)
    return recurs or (len(widths) > 1 and longer > len(body) / 4)


def looks_like_heading(rows: Rows) -> bool:
    """Of baskets: words set apart by an empty row, or `Item 1,Item 2,...`, that no row repeats."""
    first, *body = map(rows.row, range(min(len(rows), SAMPLE_ROWS)))
    names = first[: filled_width(first)]
    if len(body) < 2 or any(set(names).intersection(row) - {""} for row in body):
        return False
    if len(names) == 1:
        gaps = [rows.line(row + 1) - rows.line(row) for row in (0, 1)]
        return " " in names[0] and gaps[0] > 1 and gaps[1] == 1
    stem = names[0].removesuffix("1")
    is_numbered = names == [f"{stem}{number}" for number in range(1, len(names) + 1)]
    has_namesakes = any(cell.startswith(stem) for row in body for cell in row)
    return is_numbered and not has_namesakes and len(names) >= max(map(filled_width, body))


def _find(header: list[str], key: str) -> int | None:
    """The column of that name, or else one that differs only in case and spacing."""
    if key in header:
        return header.index(key)
    wanted, *names = ("".join(name.casefold().replace("_", " ").split()) for name in (key, *header))
    return names.index(wanted) if wanted in names else None


def _column(source: Source, header: list[str], key: str, option: str) -> int:
    column = _find(header, key)
    if column is None:
        raise source.error(
            f"no column is named {brief(key)}",
            f"give {option} one of {', '.join(map(brief, header[:30]))}",
        )
    if header.count(header[column]) > 1:
        raise source.error(f"two columns are named {brief(key)}", "rename one of them")
    return column
