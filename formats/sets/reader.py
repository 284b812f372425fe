"""Sets, from JSONL, FIMI, CSV and the two formats for formal contexts."""

from collections.abc import Iterable, Iterator
from typing import Any

from orepipe.formats.csv.csv_input import CSV_EXTENSIONS
from orepipe.formats.io.discovery import JSONL_EXTENSIONS, Formats
from orepipe.formats.io.source import Source
from orepipe.formats.json import jsonl
from orepipe.formats.json.kinds import wrong_kind
from orepipe.formats.sets.builder import SetBuilder
from orepipe.formats.sets.scan import JsonlScanner, scan_fimi
from orepipe.miners.core.errors import DataError, OrepipeError
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.tables.reading import Reading

# The first format with an extension is its default; `csv` works out the layout.
SET_FORMATS = Formats(
    {
        "jsonl": JSONL_EXTENSIONS,
        "fimi": (".dat", ".fimi"),
        **dict.fromkeys(("csv", "baskets", "long", "cross", "table"), CSV_EXTENSIONS),
        "cxt": (".cxt",),
        "cex": (".cex",),
    }
)


def read_sets(
    sources: Iterable[Source],
    *,
    id_key: str | None = None,
    items_key: str | None = None,
    ids: bool = False,
    weights: bool = False,
) -> Transactions:
    """Every set of every source, over one table of names."""
    builder = SetBuilder(ids, weights)
    for source in sources:
        for _ in _fill(source, builder, id_key, items_key):
            pass
    return builder.take()


def read_all(sources: Iterable[Source], reading: Reading, *, ids: bool = False) -> Transactions:
    return read_sets(sources, ids=ids, **_keys(reading))


def read_stream(source: Source, reading: Reading) -> Iterator[Transactions]:
    return stream_sets(source, **_keys(reading))


def _keys(reading: Reading) -> dict[str, Any]:
    return {key: (getattr(reading, key) or [None])[-1] for key in ("id_key", "items_key")}


def stream_sets(
    source: Source, *, id_key: str | None = None, items_key: str | None = None
) -> Iterator[Transactions]:
    """The sets as they arrive, in batches that each have their own names.

    The rows before a bad one are yielded before its error is raised.
    """
    builder = SetBuilder()
    try:
        for _ in _fill(source, builder, id_key, items_key):
            if len(builder):
                yield builder.take()
    except OrepipeError:
        if len(builder):
            yield builder.take()
        raise


def _fill(
    source: Source, builder: SetBuilder, id_key: str | None, items_key: str | None
) -> Iterator[None]:
    """Add the source's rows to the builder, pausing wherever they may be taken out."""
    if source.format == "jsonl":
        yield from _read_jsonl(source, builder, id_key or "id", items_key or "items")
    elif source.format == "fimi":
        yield from _read_fimi(source, builder)
    elif source.format == "cxt":
        from orepipe.formats.sets.cxt import read_cxt

        read_cxt(source, builder)
    elif source.format == "cex":
        from orepipe.formats.sets.cex import read_cex

        read_cex(source, builder)
    else:
        from orepipe.formats.sets.csv_sets import read_csv

        yield from read_csv(source, builder, id_key, items_key)
    yield


def _read_fimi(source: Source, builder: SetBuilder) -> Iterator[None]:
    """A blank line is an empty set, as it is to LCM, except at the end of the file."""
    blank_lines = 0
    for data, line in source.chunks():
        if line == 1 and data.startswith((b'{"', b"[")):
            raise source.error("this looks like JSON, not FIMI", "use --from jsonl", line)
        end = 0 if data.isspace() else data.index(b"\n", len(data.rstrip())) + 1
        if end:
            scan_fimi(builder, b"\n" * blank_lines + data[:end])
            blank_lines = 0
            yield
        blank_lines += data.count(b"\n", end)


def _read_jsonl(source: Source, builder: SetBuilder, id_key: str, items_key: str) -> Iterator[None]:
    # A key that the user names and no record has would otherwise pass unnoticed.
    needs_id = builder.keeps_ids and id_key != "id"
    keys = (key.encode(errors="surrogateescape") for key in (id_key, items_key))
    scanner = JsonlScanner(builder, next(keys), next(keys), needs_id)

    def add(record: Any, line: int) -> None:
        names, weights = _items(record, items_key, builder.keeps_weights)
        id = record.get(id_key) if builder.keeps_ids and isinstance(record, dict) else None
        if id is None and needs_id:
            raise DataError(f"the record has no {jsonl.brief(id_key)}", "check --id-key")
        builder.add_set(names, None if id is None else jsonl.as_text(id, "the id"), weights)

    for chunk in source.chunks():
        for _ in jsonl.parse_lines(source, jsonl.unusual_lines(chunk, scanner.scan), add):
            pass
        yield


def _items(record: Any, key: str, weighted: bool) -> tuple[list[str], list[float] | None]:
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
    if not set(map(type, weights)) <= {int, float} or (weighted and min(weights, default=0) < 0):
        name = next(name for name, it in items.items() if type(it) not in (int, float) or it < 0)
        raise DataError(
            f"the weight of {jsonl.brief(name)} is {jsonl.brief(items[name])}",
            "it must be a number, 0 or more",
        )
    return list(items), weights
