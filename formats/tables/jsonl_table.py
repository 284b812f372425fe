"""JSONL of flat objects, such as the lines of a log, as tables."""

from collections.abc import Iterable, Iterator
from typing import Any

from orepipe.formats.io.source import Chunk, Source
from orepipe.formats.json import jsonl
from orepipe.formats.json.kinds import wrong_kind
from orepipe.formats.tables.origin import FileOrigin
from orepipe.miners.core.errors import DataError
from orepipe.miners.tables.layouts import Part
from orepipe.miners.tables.reading import Reading
from orepipe.miners.tables.records import Records, record_parts


def jsonl_parts(source: Source, chunks: Iterable[Chunk], reading: Reading) -> Iterator[Part | None]:
    return record_parts(_batches(source, chunks, reading), FileOrigin(source), reading, _spelt)


def _batches(source: Source, chunks: Iterable[Chunk], reading: Reading) -> Iterator[Records | None]:
    def numbered(record: Any, line: int) -> tuple[int, dict[str, Any]]:
        if type(record) is dict:
            return line, record
        if reading.time_key and type(record) is list:
            raise DataError(
                f"the row is a list, so it has no {jsonl.brief(reading.time_key)}",
                'write it as an object, with its time beside "items"',
            )
        if type(record) is list and not any(isinstance(each, dict) for each in record):
            raise DataError("expected an object, as a table's row is", "a list has no columns")
        raise wrong_kind(record, "set")

    for data, first_line in chunks:
        records: list[tuple[int, dict[str, Any]]] = []
        try:
            lines = enumerate(data[:-1].split(b"\n"), first_line)
            records.extend(jsonl.parse_lines(source, lines, numbered))
        except DataError:
            yield records
            raise
        yield records if data else None


def _spelt(value: Any) -> str:
    return jsonl.as_text(value, "a cell")
