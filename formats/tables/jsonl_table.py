"""JSONL of objects, such as the lines of a log, as tables."""

from array import array
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

import orjson

from orepipe.formats.io.source import Chunk, Source
from orepipe.formats.json import jsonl
from orepipe.formats.json.kinds import wrong_kind
from orepipe.formats.tables.origin import FileOrigin
from orepipe.formats.tables.record_scan import RecordScanner
from orepipe.miners.core.errors import DataError
from orepipe.miners.tables.plan import Part, Plan
from orepipe.miners.tables.reading import Reading, folded
from orepipe.miners.tables.records import flattened, record_column, record_parts, repeated, set_keys
from orepipe.miners.tables.table import CELLS_AT_A_TIME, Table, check_density, quoted

# More keys than these may be a sign that they keep coming, and then tables must stay small.
FEW_KEYS = 50

# The vocabularies of a key's distinct cells, and each row's place in them, laid end to end.
Cells = tuple[list[Any], "array[int]"]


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
        found = {names[key]: ([texts], codes) for key, texts, codes in held.columns()}
        # A log's batches end elsewhere when it is read again, and must give the same items then.
        if streams:
            for both in _spelt_twice(found, reading.fitted):
                said = f"the keys {quoted(both)} count as two columns; spell them alike"
                reading.warnings.setdefault("keys", said)
        else:
            for first, other in _spelt_twice(found, ()):
                found[first] = _joined(found[first], found.pop(other))
        alike = list(found) if streams else reading.as_spelt_before(list(found))
        columns = []
        for (own, (vocabularies, codes)), name in zip(found.items(), alike, strict=True):
            # Options name a nested object exactly, so its keys stay as they are.
            name = own if "." in own else name
            if plan is None or plan.uses(name):
                texts = chain.from_iterable(each.names() for each in vocabularies)
                column = record_column(own, orjson.loads(f"[{','.join(texts)}]"), reading, _spelt)
                columns.append(repeated(column._replace(name=name), codes))
        return Table(columns, held.line_numbers(), FileOrigin(source))

    return record_parts(fill(), take, flattened(first, whole), reading)


def _spelt_twice(found: dict[str, Cells], earlier: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Such as `Status` and `status`, unless a row has both."""
    firsts = {folded(name): name for name in earlier}
    for name in [name for name in found if "." not in name]:
        first = firsts.setdefault(folded(name), name)
        if first != name and (
            first not in found or max(map(min, found[first][1], found[name][1])) < 0
        ):
            yield first, name


def _joined(one: Cells, other: Cells) -> Cells:
    before, pairs = sum(map(len, one[0])), zip(one[1], other[1], strict=True)
    return one[0] + other[0], array("i", (it if own < 0 else before + own for it, own in pairs))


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
