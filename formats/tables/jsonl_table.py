"""JSONL of objects, such as the lines of a log, as tables."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import orjson

from orepipe.formats.io.source import Chunk, Source
from orepipe.formats.json import jsonl
from orepipe.formats.json.kinds import wrong_kind
from orepipe.formats.tables.origin import FileOrigin
from orepipe.formats.tables.record_scan import RecordScanner
from orepipe.miners.core.errors import DataError
from orepipe.miners.tables.plan import Part, Plan
from orepipe.miners.tables.reading import Reading
from orepipe.miners.tables.records import flattened, record_column, record_parts, repeated, set_keys
from orepipe.miners.tables.table import CELLS_AT_A_TIME, Table, check_density

# More keys than these may be a sign that they keep coming, and then tables must stay small.
FEW_KEYS = 50


def jsonl_parts(
    source: Source,
    chunks: Iterable[Chunk],
    first: Mapping[str, Any],
    reading: Reading,
    streams: bool,
) -> Iterator[Part | None]:
    whole = set_keys(reading)
    scanner = RecordScanner(whole)

    def add(record: Any, line: int) -> None:
        if type(record) is not dict:
            raise _no_object(record, reading)
        cells = record if reading.is_old else flattened(record, whole)
        scanner.add({key: _written(it) for key, it in cells.items()}, line)

    def fill() -> Iterator[int | None]:
        for chunk in chunks:
            lines = chunk.lines() if reading.is_old else jsonl.unusual_lines(chunk, scanner.scan)
            for _ in jsonl.parse_lines(source, lines, add):
                pass
            # Each table costs some Python for each distinct cell, so large ones are faster.
            if streams or scanner.present >= CELLS_AT_A_TIME or len(scanner.names()) > FEW_KEYS:
                yield len(scanner) if chunk.data else None

    def take(plan: Plan | None) -> Table:
        nonlocal scanner
        held, scanner = scanner, RecordScanner(whole)
        names = held.names()
        check_density(len(names) * len(held) - held.present, held.present, source.name)
        # A log's batches end elsewhere when it is read again, and must give the same items then.
        alike = names if streams else reading.as_spelt_before(names)
        # Options name a nested object exactly, so its keys stay as they are.
        spelt = [own if "." in own else it for own, it in zip(names, alike, strict=True)]
        columns = []
        for key, texts, codes in held.columns():
            if plan is None or plan.uses(spelt[key]):
                cells = orjson.loads(f"[{','.join(texts.names())}]")
                column = record_column(names[key], cells, reading, _spelt)
                columns.append(repeated(column._replace(name=spelt[key]), codes))
        return Table(columns, held.line_numbers(), FileOrigin(source))

    return record_parts(fill(), take, flattened(first, whole), reading)


def _no_object(record: Any, reading: Reading) -> DataError:
    if reading.time_key and type(record) is list:
        return DataError(
            f"the row is a list, so it has no {jsonl.brief(reading.time_key)}",
            'write it as an object, with its time beside "items"',
        )
    if type(record) is list and not any(isinstance(each, dict) for each in record):
        return DataError("expected an object, as a table's row is", "a list has no columns")
    return wrong_kind(record, "set")


def _written(value: Any) -> bytes:
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:  # it is nested too deeply, and so gives no item anyway
        return b"[[]]"


def _spelt(value: Any) -> str:
    return jsonl.as_text(value, "a cell")
