"""Rearranges a page's tables so that each record has a row of its own.

    rowspan               side by side            transposed
    | South | Ash |       | Ash | 1 | Elm | 2 |   | Ash | Elm |       all become    | .. | .. |
    |       | Elm |                               | 1   | 2   |                     | .. | .. |

Cells get their columns as in the HTML Standard's algorithm for processing rows.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.tree import TEXT
from orepipe.miners.wrappers.apply.reading import children
from orepipe.miners.wrappers.apply.rearranging import (
    MAX_ADDED_NODES,
    TOO_LARGE,
    elements_with,
    rearranged,
)
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.model import Layout

# The Standard's limits.
MAX_COLSPAN, MAX_ROWSPAN = 1000, 65534

# For each row, its cells.
Rows = dict[int, list[int]]


def laid_out(
    index: PageIndex, layout: Layout, spellings: dict[int, str] | None = None
) -> tuple[PageIndex, Sequence[int]]:
    """The page in that layout, and for each of its nodes the one that it is a copy of."""
    if layout.transposed:
        replaced = dict(_transposed(index, layout.lead))
    else:
        rows = spanned_rows(index) if layout.spans else {}
        replaced = {row: [cells] for row, cells in rows.items()}
        if layout.width:
            replaced |= dict(_split(index, layout, rows))
    if not replaced:
        return index, range(len(index.packed))
    page, origins = rearranged(index, replaced)
    return PageIndex(page, spellings), origins


def cells_of(index: PageIndex, row: int) -> list[int]:
    return [child for child in children(index, row) if index.packed.label(child) != TEXT]


def row_name(index: PageIndex, row: int) -> str:
    tag = index.packed.label(row)
    return tag if tag == "tr" else " ".join([tag, *index.packed.attribute(row, "class").split()])


def spanned_rows(index: PageIndex) -> Rows:
    """The rows that a cell from above reaches into, with that cell among their own."""
    page = index.packed
    spanning = (
        cell for cell in elements_with(page, "rowspan") if _span(index, cell, "rowspan") > 1
    )
    rows = {page.parent(cell) for cell in spanning if cell}
    filled: Rows = {}
    for section in {page.parent(row) for row in rows if row and page.label(row) == "tr"}:
        for row, slots in _slots(index, section):
            cells = list(dict.fromkeys(slots))
            if any(cell < row for cell in cells):
                filled[row] = cells
    return filled


def _slots(index: PageIndex, section: int) -> Iterator[tuple[int, list[int]]]:
    """Each row of a `tbody` or the like, with the cell that covers each of its columns."""
    covering: dict[int, tuple[int, int]] = {}  # by column: a cell, and the last row that it covers
    rows = (row for row in children(index, section) if index.packed.label(row) == "tr")
    slots = 0
    for number, row in enumerate(rows):
        covering = {column: each for column, each in covering.items() if each[1] >= number}
        column = 0
        for cell in cells_of(index, row):
            while column in covering:
                column += 1
            last_row = number + _span(index, cell, "rowspan") - 1
            end = column + _span(index, cell, "colspan")
            covering |= dict.fromkeys(range(column, end), (cell, last_row))
            column = end
            if slots + len(covering) > MAX_ADDED_NODES:
                raise DataError(TOO_LARGE, file=index.packed.id)
        slots += len(covering)
        yield row, [covering[column][0] for column in sorted(covering)]


def _span(index: PageIndex, cell: int, name: str) -> int:
    text = index.packed.attribute(cell, name)
    if not (text and (digits := re.match(r"\s*\+?([0-9]{1,9})", text))):
        return 1
    number = int(digits[1])
    if name == "rowspan":
        return min(number, MAX_ROWSPAN) or MAX_ROWSPAN
    return min(number, MAX_COLSPAN) or 1


def _split(index: PageIndex, layout: Layout, filled: Rows) -> Iterator[tuple[int, list[list[int]]]]:
    for row in index.packed.all_with(layout.row.partition(" ")[0]):
        cells = filled.get(row) or cells_of(index, row)
        lead, rest = cells[: layout.lead], cells[layout.lead :]
        if len(rest) > layout.width and row_name(index, row) == layout.row:
            starts = range(0, len(rest), layout.width)
            yield row, [lead + rest[at : at + layout.width] for at in starts]


def _transposed(index: PageIndex, lead: int) -> Iterator[tuple[int, list[list[int]]]]:
    for table in index.packed.all_with("table"):
        rows = dict(row for section in children(index, table) for row in _slots(index, section))
        # A row of one cell is a heading across the table, and belongs to no column.
        grid = [slots for slots in rows.values() if len(set(slots)) > 1]
        if grid:
            columns = [[cell for cell in column if cell] for column in zip_longest(*grid)]
            yield from ((row, []) for row in rows)
            yield max(rows), columns[lead:]
