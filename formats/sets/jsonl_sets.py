"""Sets from JSONL: lists, records with their items, or the flat objects of a table."""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from orepipe.formats.io.source import Chunk, Source
from orepipe.formats.json import jsonl
from orepipe.formats.json.kinds import kind_of, wrong_kind
from orepipe.formats.sets.builder import SetBuilder
from orepipe.formats.sets.opened import Opened, no_sets
from orepipe.formats.sets.scan import JsonlScanner
from orepipe.formats.sets.titles import titles_in
from orepipe.miners.core.errors import DataError
from orepipe.miners.tables.reading import Reading, folded, members

_LONG_LIST = 20


def open_jsonl(
    source: Source, reading: Reading, streams: bool, titles: dict[str, str] | None
) -> Opened:
    """The first record says whether the lines are sets or the rows of a table."""
    chunks = jsonl.chunks(source, streams)
    try:
        first = next((chunk for chunk in chunks if chunk.data.strip()), None)
    except DataError as error:
        if error.cause.startswith("this is binary"):
            error.fix += ", or give --from parquet or --from xlsx"
        raise
    if first is None:
        return no_sets, None
    lines = chain([first], chunks)
    record = _first_record(first)
    if not (source.skip or first.data.lstrip().startswith((b"{", b"["))):
        from orepipe.formats.sets.other_format import evident_format

        if advice := evident_format(first.data):
            raise source.error(*advice, first.first_line)
    if _holds_columns(record) and first.data.strip().count(b"\n") == 0 and not reading.items_key:
        fix = "write a record for each row, as to_json(orient='records') does in pandas"
        raise source.error("this is a table by its columns, not by its rows", fix, first.first_line)
    keys = (*reading.id_key, "id")[0], (*reading.items_key, "items")[0]
    own = {_key_in(record, key, reading): key for key in (keys if reading.items_key else ())}
    if _is_table({own.get(key, key): value for key, value in record.items()}, reading):
        from orepipe.formats.tables.jsonl_table import jsonl_parts

        items = record.get("items")
        has_items = isinstance(items, list | dict) or (isinstance(items, str) and reading.split)
        if has_items and not (reading.items_key or reading.layout):
            reading = replace(reading, items_key=("items",))
        return no_sets, jsonl_parts(source, lines, record, reading, streams)
    id_key, items_key = (_key_in(record, key, reading) for key in keys)
    if not reading.id_key and (items_key == "items" or reading.items_key or id_key.lower() != "id"):
        id_key = "id"  # unless it stands beside `Items`, an `ID` may be anything
    return partial(_read_jsonl, source, lines, id_key, items_key, titles, reading), None


def _key_in(record: dict[str, Any], key: str, reading: Reading) -> str:
    """As the record spells it, if that differs only in case and spacing."""
    if key in record or reading.begun_in < 8:
        return key
    wanted = folded(key)
    return next((it for it in record if folded(it) == wanted), key)


def _first_record(chunk: Chunk) -> dict[str, Any]:
    """Empty unless it is an object. Faulty lines are left for the readers to report."""
    for line in io.BytesIO(chunk.data):
        with suppress(DataError):
            record = jsonl.loads(line)
            return record if isinstance(record, dict) else {}
    return {}


def _holds_columns(record: dict[str, Any]) -> bool:
    """As `{"a":{"0":1,"1":2},"b":{"0":3,"1":4}}` does, or an object of long lists."""
    columns = list(record.values())
    if len(columns) < 2 or set(map(type, columns)) not in ({dict}, {list}):
        return False
    is_numbered = type(columns[0]) is dict and "".join(columns[0]).isdecimal()
    return len(set(map(len, columns))) == 1 and (is_numbered or len(columns[0]) > _LONG_LIST)


def _is_table(record: dict[str, Any], reading: Reading) -> bool:
    if set(reading.given()) - {"id_key", "items_key", "all_rows"}:
        return True
    if len(reading.id_key) > 1 or len(reading.items_key) > 1:
        return True
    if reading.items_key:
        key = reading.items_key[0]
        if key not in record:
            return isinstance(record.get(key.partition(".")[0]), list | dict)
        if isinstance(record[key], list):
            return dict in map(type, record[key])
        return (bool(reading.id_key) or "id" in record) and type(record[key]) in (str, int)
    if type(record.get("items")) in (int, float) and len(record) > 2:
        return True
    # With little beside it, a list or an object of weights is a set under another key.
    is_set = len(record) <= 2 and any(map(_may_be_items, record.values()))
    return bool(record) and not is_set and kind_of(record) is None


def _may_be_items(value: Any) -> bool:
    is_weights = isinstance(value, dict) and set(map(type, value.values())) <= {int, float}
    return is_weights or isinstance(value, list)


def _read_jsonl(
    source: Source,
    chunks: Iterable[Chunk],
    id_key: str,
    items_key: str,
    titles: dict[str, str] | None,
    reading: Reading,
    builder: SetBuilder,
) -> Iterator[None]:
    is_foreign = reading.items_key not in ((), ("items",)) and not reading.is_old
    keeps_zeros = builder.keeps_weights or reading.begun_in < 4
    # A key that the user names and no record has would otherwise pass unnoticed.
    needs_id = builder.keeps_ids and reading.id_key not in ((), ("id",))
    keys = (key.encode(errors="surrogateescape") for key in (id_key, items_key))
    scanner = JsonlScanner(builder, next(keys), next(keys), needs_id, keeps_zeros)

    def add(record: Any, line: int) -> None:
        if isinstance(record, dict):
            for key in (items_key, id_key) if needs_id else (items_key,):
                if key not in record and (own := _key_in(record, key, reading)) != key:
                    record[key] = record[own]
            if is_optional and record.get(items_key) is None:
                record[items_key] = []
        names, weights = _items(record, items_key, builder.keeps_weights, is_foreign)
        if not keeps_zeros and type(record) is dict and type(record[items_key]) is dict:
            names, weights = members(record[items_key]), None
        id = record.get(id_key) if builder.keeps_ids and isinstance(record, dict) else None
        if id is None and needs_id:
            raise DataError(f"the record has no {jsonl.brief(id_key)}", "check --id-key")
        builder.add_set(names, None if id is None else jsonl.as_text(id, "the id"), weights)

    is_optional = False
    for chunk in chunks:
        # In records that were not made for us, a list that is empty is often left out.
        is_optional |= is_foreign and f'"{items_key}"'.encode(errors="replace") in chunk.data
        if titles is not None:
            titles.update(titles_in(chunk.data))
        for _ in jsonl.parse_lines(source, jsonl.unusual_lines(chunk, scanner.scan), add):
            pass
        yield


def _items(
    record: Any, key: str, weighted: bool, is_foreign: bool
) -> tuple[list[str], list[float] | None]:
    if isinstance(record, list):
        if record and all(isinstance(each, list | dict) for each in record):
            raise DataError(
                "expected a set, but got an array of records", "write one per line with jq -c '.[]'"
            )
        items = record
    elif isinstance(record, dict) and key in record:
        items = record[key]
    elif isinstance(record, dict) and key != "items":
        raise DataError(
            f"the record has no {jsonl.brief(key)}",
            f"give --items-key one of {jsonl.brief(list(record))}",
        )
    else:
        raise wrong_kind(record, "set")
    if isinstance(items, list):
        if not set(map(type, items)) <= {str}:
            items = [jsonl.as_text(item, "an item") for item in items]
        return items, None
    if not isinstance(items, dict):
        raise DataError(
            f"{jsonl.brief(key)} is {jsonl.brief(items)}",
            'it must be a list, or an object of weights such as {"a":3}',
        )
    weights = list(items.values())
    if is_foreign and not weighted:  # such as packages with their versions
        return list(items), None
    if not set(map(type, weights)) <= {int, float} or (weighted and min(weights, default=0) < 0):
        name = next(name for name, it in items.items() if type(it) not in (int, float) or it < 0)
        raise DataError(
            f"the weight of {jsonl.brief(name)} is {jsonl.brief(items[name])}",
            "it must be a number, 0 or more",
        )
    return list(items), weights
