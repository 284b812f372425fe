"""The rows below a CSV file's header, as tables."""

from collections.abc import Iterable, Iterator

from orepipe.formats.csv.columns import ColumnBuilder
from orepipe.formats.csv.csv_input import filled_width
from orepipe.formats.csv.scan import Rows
from orepipe.formats.io.source import Source
from orepipe.formats.json.jsonl import brief
from orepipe.formats.tables.header import Header
from orepipe.formats.tables.margins import Margin, with_margins
from orepipe.formats.tables.origin import FileOrigin
from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.tables.plan import Part, Plan
from orepipe.miners.tables.reading import Reading
from orepipe.miners.tables.table import CELLS_AT_A_TIME, Table, check_density

# From so many columns on, it pays not to keep the cells of a cross table.
WIDE = 30


def csv_parts(
    source: Source,
    batches: Iterable[Rows],
    header: Header,
    plan: Plan,
    streams: bool,
    reading: Reading,
) -> Iterator[Part | None]:
    """A long file is one table, since a set's rows may stand anywhere."""
    used = {place: name for place, name in enumerate(header.names) if plan.uses(name)}
    marked, notes = {} if reading.is_old else _plain_marks(used, plan), reading.warnings
    others = {place: name for place, name in used.items() if place not in marked}
    builder = ColumnBuilder(others, list(marked), header.fewest_cells, len(header.names))
    is_long, origin = plan.layout == "long", FileOrigin(source)
    step = max(1, CELLS_AT_A_TIME // max(len(used), 1))

    def taken() -> Part:
        columns, lines, rows = builder.take()
        marks = (list(marked.values()), rows) if marked else None
        return Table(columns, lines, origin, header.may_have_decimal_commas, marks), plan

    if header.second:
        _pass_over(source, *header.second, notes)
    absent = present = 0
    try:
        for rows, row, margins in with_margins(batches, header.first_row, header.margins):
            for margin in (*margins, len(rows)):
                while row < margin:
                    stop, before = min(margin, row + step), builder.present
                    end = builder.add(rows, row, stop)
                    present += builder.present - before
                    absent += (end - row) * len(used) - (builder.present - before)
                    check_density(absent, present, source.name)
                    row = end
                    if builder.is_stuck:
                        yield taken()
                        marked = {}
                        builder = ColumnBuilder(used, [], header.fewest_cells, len(header.names))
                    elif end < stop:
                        source.reject(*_fault(header, rows.row(end)), rows.line(end))
                        row += 1
                    if not is_long and len(builder) >= step:
                        yield taken()
                if margin in margins:
                    _pass_over(source, rows.line(row), rows.row(row), margins[row], notes)
                    row += 1
            if streams and not is_long and len(builder):
                yield taken()
            if not len(rows):
                yield None
    except OrepipeError:
        if not is_long:
            yield taken()
        raise
    yield taken()


def _plain_marks(used: dict[int, str], plan: Plan) -> dict[int, str]:
    """The columns of a wide cross table that can go straight to sets."""
    if plan.layout != "cross" or plan.scales or plan.time or len(used) < WIDE:
        return {}
    first_places = {name: place for place, name in reversed(used.items())}
    ids = {first_places[name] for name in plan.ids}
    return {
        place: name for place, name in used.items() if place not in ids and plan.is_scaled(name)
    }


def _pass_over(
    source: Source, line: int, cells: list[str], margin: Margin, notes: dict[str, str]
) -> None:
    row = f"the row that starts {brief(next(filter(None, cells)))}"
    if margin.is_sure:
        said = f"{source.name}:{line}: {row} is taken for {margin.noun}, and such rows do not count"
        notes.setdefault(margin.noun, f"{said}; if it is data, give --all-rows")
    else:
        fix = "if so, delete it or use --skip-bad; if it is data, give --all-rows"
        source.reject(f"{row} may be {margin.noun}", fix, line)


def _fault(header: Header, cells: list[str]) -> tuple[str, str]:
    expected = f"but the header has {len(header.names)}"
    if (filled := filled_width(cells)) > len(header.names):
        fix = "delete the stray cells, or quote a cell that holds the separator"
        return f"the row has {filled} cells, {expected}", fix
    return f"the row ends after cell {len(cells)}, {expected}", "complete it, or use --skip-bad"
