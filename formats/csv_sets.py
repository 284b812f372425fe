"""Sets from CSV in four layouts: baskets, long, cross and table."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from orepipe.formats.csv_input import SAMPLE_ROWS, filled_width, read_batches, title_rows
from orepipe.formats.csv_scan import Rows
from orepipe.formats.jsonl import brief
from orepipe.formats.layout_scan import NO, YES, Cross, Long, Table, add_baskets
from orepipe.formats.set_builder import SetBuilder
from orepipe.formats.source import Source

Sample = list[list[str]]

_MARKS = frozenset(YES + NO)
_CHOICES = """name its layout with one of
  --from baskets   each row is a set of items, and there is no header
  --from long      each row is one item of a set; --id-key and --items-key name the columns
  --from cross     each column is an item, marked with X or blank, 1 or 0, true or false
  --from table     each cell is an item, column=value"""


def read_csv(
    source: Source, builder: SetBuilder, id_key: str | None, items_key: str | None
) -> Iterator[None]:
    batches = read_batches(source)
    layout = source.format
    if layout != "baskets":
        sample, batches = _look_ahead(batches, layout)
        if not sample:
            return
        if layout == "csv":
            layout = _layout(source, sample, id_key, items_key)
    if layout == "baskets":
        for rows in batches:
            add_baskets(builder, rows)
            yield
    elif layout == "long":
        _read_long(source, builder, batches, sample, id_key or "id", items_key)
    else:
        title = title_rows(sample)
        header, id_column = _columns(source, layout, sample[title:], id_key)
        reader = (Cross if layout == "cross" else Table)(header, id_column)
        yield from _feed(source, builder, reader, batches, title + 1, header, id_column)


def _look_ahead(batches: Iterator[Rows], layout: str) -> tuple[Sample, Iterator[Rows]]:
    """The first rows, and all batches. A named layout waits only for a header and a row."""
    sample: Sample = []
    seen = []
    for rows in batches:
        seen.append(rows)
        sample += map(rows.row, range(min(len(rows), SAMPLE_ROWS - len(sample))))
        streams = layout in ("table", "cross") and len(sample) - title_rows(sample) > 1
        if streams or len(sample) == SAMPLE_ROWS:
            break
    return sample, chain(seen, batches)


def _layout(source: Source, sample: Sample, id_key: str | None, items_key: str | None) -> str:
    header, *body = sample[title_rows(sample) :]
    if items_key or [name.lower() for name in header] in (["id", "item"], ["id", "items"]):
        return "long"
    if _looks_like_cross(header, body, _find(header, id_key) if id_key else 0):
        return "cross"
    if not id_key and _looks_like_baskets(sample, header, body):
        return "baskets"
    raise source.error(
        f"this CSV, which starts {brief(header)}, can be read in several ways", _CHOICES
    )


def _looks_like_cross(header: list[str], body: Sample, id_column: int | None) -> bool:
    cells = {cell.lower() for row in body for at, cell in enumerate(row) if at != id_column}
    has_names = any(name.lower() not in _MARKS for name in header[1:])
    return has_names and cells <= _MARKS and not cells.isdisjoint(YES)


def _looks_like_baskets(sample: Sample, header: list[str], body: Sample) -> bool:
    """The rows are ragged, and the first is no header: its items recur, or longer rows abound."""
    widths = Counter(map(filled_width, sample))
    if max(widths.values()) > 0.9 * len(sample):
        return False
    names = set(header) - {""}
    recurs = any(names.intersection(row) for row in body if row != header)
    longer = sum(filled_width(row) > filled_width(header) for row in body)
    return len(set(map(filled_width, [header, *body]))) > 1 and (recurs or longer > len(body) / 4)


def _find(header: list[str], key: str) -> int | None:
    """The column of that name, or else the one that differs only in case and spacing."""
    if key in header:
        return header.index(key)
    folded = ["".join(name.casefold().replace("_", " ").split()) for name in (key, *header)]
    return folded.index(folded[0], 1) - 1 if folded.count(folded[0]) > 1 else None


def _column(source: Source, header: list[str], key: str, option: str) -> int:
    column = _find(header, key)
    if column is None:
        raise source.error(
            f"no column is named {brief(key)}",
            f"give {option} one of {', '.join(map(brief, islice(header, 30)))}",
        )
    if header.count(header[column]) > 1:
        raise source.error(f"two columns are named {brief(key)}", "rename one of them")
    return column


def _columns(
    source: Source, layout: str, sample: Sample, id_key: str | None
) -> tuple[list[str], int]:
    """The names of a table's or a cross table's columns, and its id column or -1."""
    header, *body = sample
    has_ids = not header[0] or any(row[0].lower() not in _MARKS for row in body)
    if layout == "cross" and has_ids and {filled_width(row) for row in body} == {len(header) + 1}:
        header = ["", *header]  # R writes no name above its row names
    header = [name or str(at) for at, name in enumerate(header[: filled_width(header)], 1)]
    if layout == "table" and len(set(header)) < len(header):
        twice = Counter(header).most_common(1)[0][0]
        raise source.error(
            f"two columns are named {brief(twice)}", "a table starts with a row of distinct names"
        )
    if id_key:
        return header, _column(source, header, id_key, "--id-key")
    return header, 0 if layout == "cross" and has_ids else -1


def _read_long(
    source: Source,
    builder: SetBuilder,
    batches: Iterable[Rows],
    sample: Sample,
    id_key: str,
    items_key: str | None,
) -> None:
    first = title_rows(sample)
    header = sample[first]
    items_key = items_key or ("items" if _find(header, "item") is None else "item")
    width = max(map(len, sample))
    numbers = [str(column + 1) for column in range(width)]
    if {id_key, items_key} <= set(numbers) - set(header):
        header = numbers
    else:
        first += 1
    id_column = _column(source, header, id_key, "--id-key")
    reader = Long(len(header), id_column, _column(source, header, items_key, "--items-key"))
    for _ in _feed(source, builder, reader, batches, first, header, id_column):
        pass
    reader.finish(builder)


def _feed(
    source: Source,
    builder: SetBuilder,
    reader: Cross | Long | Table,
    batches: Iterable[Rows],
    first: int,
    header: list[str],
    id_column: int,
) -> Iterator[None]:
    """Hand the reader every row from `first` on, and word its refusals."""
    for rows in batches:
        row = reader.add(builder, rows, min(first, len(rows)))
        while row < len(rows):
            cause, fix = _fault(reader, rows.row(row), header, id_column)
            source.reject(cause, fix, rows.line(row))
            row = reader.add(builder, rows, row + 1)
        first = max(0, first - len(rows))
        yield


def _fault(
    reader: Cross | Long | Table, cells: list[str], header: list[str], id_column: int
) -> tuple[str, str]:
    if filled_width(cells) > len(header):
        return (
            f"the row has {filled_width(cells)} cells, but the header has {len(header)}",
            "put a cell that holds the separator in quotes",
        )
    if isinstance(reader, Long):
        return f"the row has no {brief(header[id_column])}", "fill it in, or use --skip-bad"
    column = next(
        at for at, cell in enumerate(cells) if at != id_column and cell.lower() not in _MARKS
    )
    return (
        f"{brief(cells[column])} under {brief(header[column])} is not a mark such as X, 1 or 0",
        "name an id column with --id-key, or read many-valued columns with --from table",
    )
