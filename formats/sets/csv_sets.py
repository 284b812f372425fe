"""Sets from CSV in four layouts: baskets, long, cross and table."""

from collections.abc import Iterator
from itertools import chain

from orepipe.formats.csv.csv_input import SAMPLE_ROWS, filled_width, read_batches, title_rows
from orepipe.formats.csv.scan import Rows
from orepipe.formats.io.source import Source
from orepipe.formats.json.jsonl import brief
from orepipe.formats.sets.builder import SetBuilder
from orepipe.formats.sets.csv_layouts import (
    MARKS,
    Columns,
    Sample,
    evident_layout,
    find_columns,
    looks_like_heading,
)
from orepipe.formats.sets.layout_scan import Cross, Long, Table, add_baskets


def read_csv(
    source: Source, builder: SetBuilder, id_key: str | None, items_key: str | None
) -> Iterator[None]:
    """Pauses after each batch of rows."""
    batches = read_batches(source)
    layout = source.format
    if layout != "baskets":
        sample, batches = _look_ahead(batches, layout)
        if not sample:
            return
        if layout == "csv":
            layout = evident_layout(source, sample, id_key, items_key)
    if layout == "baskets":
        for number, rows in enumerate(batches):
            is_heading = not number and looks_like_heading(rows)
            if is_heading:
                source.reject(
                    f"{brief(rows.row(0))} looks like a title or a header, which baskets lack",
                    "use --skip-bad or delete it; if it is a basket, move it down",
                    rows.line(0),
                )
            add_baskets(builder, rows, is_heading)
            yield
        return

    columns = find_columns(source, layout, sample, id_key, items_key)
    reader = _reader(layout, columns)
    first = columns.first_row
    for rows in batches:
        row = reader.add(builder, rows, min(first, len(rows)))
        while row < len(rows):
            source.reject(*_fault(layout, columns, rows.row(row)), rows.line(row))
            row = reader.add(builder, rows, row + 1)
        first = max(0, first - len(rows))
        yield
    if isinstance(reader, Long):
        reader.finish(builder)


def _look_ahead(batches: Iterator[Rows], layout: str) -> tuple[Sample, Iterator[Rows]]:
    """The first rows, and all batches. A layout that streams waits only for a header and a row."""
    sample: Sample = []
    seen = []
    for rows in batches:
        seen.append(rows)
        sample += map(rows.row, range(min(len(rows), SAMPLE_ROWS - len(sample))))
        streams = layout in ("table", "cross") and len(sample) - title_rows(sample) > 1
        if streams or len(sample) == SAMPLE_ROWS:
            break
    return sample, chain(seen, batches)


def _reader(layout: str, columns: Columns) -> Cross | Long | Table:
    shape = {"fewest": columns.fewest_cells, "most": len(columns.names), "id": columns.id}
    if layout == "long":
        return Long(columns.item, shape)
    return (Cross if layout == "cross" else Table)(columns.names, shape)


def _fault(layout: str, columns: Columns, cells: list[str]) -> tuple[str, str]:
    """Why the reader refused a row, and the fix."""
    header = f"but the header has {len(columns.names)}"
    if (filled := filled_width(cells)) > len(columns.names):
        return f"the row has {filled} cells, {header}", "quote a cell that holds the separator"
    if len(cells) < columns.fewest_cells:
        return f"the row ends after cell {len(cells)}, {header}", "complete it, or use --skip-bad"
    if layout == "long":
        return f"the row has no {brief(columns.names[columns.id])}", "fill it in, or use --skip-bad"
    at = next(at for at, cell in enumerate(cells) if at != columns.id and cell.lower() not in MARKS)
    return (
        f"{brief(cells[at])} under {brief(columns.names[at])} is not a mark such as X, 1 or 0",
        "name an id column with --id-key, or read many-valued columns with --from table",
    )
