"""A web server's access log in the common or the combined format, as a table of requests."""

from collections.abc import Iterator

from orepipe.formats.io.source import Source
from orepipe.formats.tables.origin import FileOrigin
from orepipe.formats.tables.request_scan import COLUMNS, RequestScanner
from orepipe.miners.tables.plan import Part, Plan
from orepipe.miners.tables.reading import Reading
from orepipe.miners.tables.records import record_parts
from orepipe.miners.tables.table import CELLS_AT_A_TIME, Table


def access_log_parts(source: Source, reading: Reading, streams: bool) -> Iterator[Part | None]:
    scanner = RequestScanner()

    def fill() -> Iterator[int | None]:
        for chunk in source.chunks(streams):
            for number, line in chunk.lines_left_by(scanner.scan):
                if line.strip():
                    source.reject(
                        "this is no request in the common or the combined log format",
                        "give only access logs, or pass over the line with --skip-bad",
                        number,
                    )
            if streams or len(scanner) * len(COLUMNS) >= CELLS_AT_A_TIME:
                yield len(scanner) if chunk.data else None

    def take(plan: Plan | None) -> Table:
        nonlocal scanner
        held, scanner = scanner, RequestScanner()
        used = [held.column(name) for name in COLUMNS if plan is None or plan.uses(name)]
        return Table(used, held.line_numbers(), FileOrigin(source))

    return record_parts(fill(), take, dict.fromkeys(COLUMNS), reading)
