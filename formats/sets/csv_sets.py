"""Sets from CSV in four layouts: baskets, long, cross and table."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain
from string import ascii_uppercase

from orepipe.formats.csv.csv_input import SAMPLE_ROWS, read_batches, title_rows
from orepipe.formats.csv.scan import Rows
from orepipe.formats.io.source import Source
from orepipe.formats.json.jsonl import brief
from orepipe.formats.sets.baskets_scan import add_baskets
from orepipe.formats.sets.builder import SetBuilder
from orepipe.formats.sets.csv_layouts import heading_rows, planned
from orepipe.formats.sets.opened import Opened, no_sets
from orepipe.formats.tables.csv_table import csv_parts
from orepipe.formats.tables.header import first_rows
from orepipe.miners.tables.reading import Reading


def read_csv(
    source: Source, reading: Reading, streams: bool, formulas: Mapping[int, str]
) -> Opened:
    """`formulas` has, by column, a workbook's cell whose formula was saved without a value."""
    separators: list[bytes] = []
    batches: Iterator[Rows] = read_batches(source, streams, separators.append)
    if source.format != "baskets":
        seen = _look_ahead(batches, source.format)
        if not seen:
            return no_sets, None
        batches = chain(iter(seen), batches)
        if found := planned(source, seen, bool(separators) and separators[0] != b",", reading):
            header, plan = found
            used = (at for at, name in enumerate(header.names) if plan.uses(name))
            _refuse_formulas(source, [formulas[at] for at in used if at in formulas])
            return no_sets, csv_parts(source, batches, header, plan, streams, reading)
    _refuse_formulas(source, list(formulas.values()))
    return partial(_read_baskets, source, filter(len, batches), reading), None


def _refuse_formulas(source: Source, cells: list[str]) -> None:
    if cells:
        cause = f"the workbook lacks the values of its formulas, such as that in {cells[0]}"
        fix = "open and save it in a spreadsheet program, or give --skip-bad to read them as empty"
        source.reject(cause, fix, int(cells[0].lstrip(ascii_uppercase)))


def _read_baskets(
    source: Source, batches: Iterator[Rows], reading: Reading, builder: SetBuilder
) -> Iterator[None]:
    if reading.time_key or reading.split:
        option = "--time-key" if reading.time_key else "--split"
        raise source.error(f"{option} needs named columns, which baskets lack", "add a header")
    if not all(key.isdecimal() and len(key) < 5 and int(key) for key in reading.id_key):
        raise source.error("baskets have no header", "give --id-key a column's number, such as 1")
    for number, rows in enumerate(batches):
        headings = 0 if number or reading.all_rows else heading_rows(rows, reading.begun_in)
        for row in range(headings):
            source.reject(
                f"{brief(rows.row(row))} looks like a title or a header, which baskets lack",
                "leave out --from, delete it or use --skip-bad; if it is a basket, give --all-rows",
                rows.line(row),
            )
        add_baskets(builder, rows, headings, [int(key) - 1 for key in reading.id_key])
        yield


def _look_ahead(batches: Iterator[Rows], layout: str) -> list[Rows]:
    """Those of the first rows. A layout that streams waits only for a header and a row."""
    seen: list[Rows] = []
    for rows in filter(len, batches):
        seen.append(rows)
        size = sum(map(len, seen))
        if size >= SAMPLE_ROWS:
            break
        if layout in ("table", "cross") and size - title_rows(first_rows(seen)) > 1:
            break
    return seen
