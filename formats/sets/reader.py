"""Sets, from JSONL, FIMI, tables and the two formats for formal contexts."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, takewhile
from typing import TYPE_CHECKING, Any

from orepipe.formats.io.discovery import JSONL_EXTENSIONS, Formats, extension
from orepipe.formats.io.rotation import unrotated
from orepipe.formats.io.source import READ_SIZE, Source
from orepipe.formats.sets.builder import SetBuilder
from orepipe.formats.sets.opened import Opened, no_sets
from orepipe.miners.core import checks
from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.tables.reading import LAYOUTS, Reading

if TYPE_CHECKING:
    from orepipe.miners.tables.scaler import Scaler

    Path = str | os.PathLike[str]
    Paths = Source | Path | Iterable[Source | Path]

CSV_EXTENSIONS = (".csv", ".tsv")
BINARY_TABLES = (".parquet", ".xlsx")
_SHORT_FILE = 1 << 14

# The first format with an extension is its default; `csv` works out the layout.
SET_FORMATS = Formats(
    {
        "jsonl": JSONL_EXTENSIONS,
        "fimi": (".dat", ".fimi"),
        **dict.fromkeys(("csv", "baskets", "long", "cross", "table"), CSV_EXTENSIONS),
        "parquet": (".parquet",),
        "xlsx": (".xlsx",),
        "cxt": (".cxt", ".ctx"),
        "cex": (".cex",),
        "git-log": (".gitlog",),
        "access-log": (),
    },
    server_logs=("access-log",),
    when_named={
        **dict.fromkeys(LAYOUTS, ((*CSV_EXTENSIONS, *BINARY_TABLES), JSONL_EXTENSIONS)),
        "access-log": ((".log",),),
    },
)


def read_sets(
    sources: Paths, *, ids: bool = False, weights: bool = False, **options: Any
) -> Transactions:
    """Every set of every source, over one table of names. The options are a `Reading`'s."""
    with Reading.of(**options).of_several(len(files := list(_sources(sources)))) as reading:
        look_ahead(files, reading)
        return read_all(files, reading, ids=ids, weights=weights)


def stream_sets(source: Source | Path, **options: Any) -> Iterator[Transactions]:
    """The sets as they arrive, in batches that each have their own names."""
    reading = Reading.of(**options)
    return chain.from_iterable(read_stream(each, reading) for each in _sources([source]))


def read_all(
    sources: Iterable[Source], reading: Reading, *, ids: bool = False, weights: bool = False
) -> Transactions:
    """Tables that follow one another have their scales fitted together."""
    found: list[Transactions] = []
    titles: dict[str, str] = {}
    reading = replace(reading, wants_ids=ids)
    opened = (_open(source, reading, False, titles if ids else None) for source in sources)
    filled = (file for file in opened if file != (no_sets, None))
    for are_tables, files in groupby(filled, lambda file: file[1] is not None):
        before = sum(map(len, found))
        if are_tables:
            from orepipe.formats.tables.datasets import with_datasets_joined

            parts = chain.from_iterable(parts or () for _, parts in files)
            found += _scaler(reading, ids, before).whole(with_datasets_joined(parts))
        else:
            builder = SetBuilder(ids, weights, before)
            for _ in chain.from_iterable(fill(builder) for fill, _ in files):
                pass
            found.append(builder.take())
    sets = Transactions.joined(found or [SetBuilder(ids, weights).take()], weights)
    return replace(sets, titles=titles) if titles else sets


def read_stream(source: Source, reading: Reading) -> Iterator[Transactions]:
    """The rows before a bad one are yielded before its error is raised."""
    fill, parts = _open(source, reading, streams=True)
    if parts is not None:
        yield from filter(len, _scaler(reading).streamed(parts, may_grow=source.is_log))
        return
    builder = SetBuilder()
    try:
        for _ in chain(fill(builder), [None]):
            if len(builder):
                yield builder.take()
    except OrepipeError:
        if len(builder):
            yield builder.take()
        raise


def look_ahead(sources: Sequence[Source], reading: Reading) -> None:
    """Where the first file is too short to show its layout, take that of the longest."""
    if reading.headers:
        return
    files = [it for it in sources if it.format in ("csv", "xlsx")]
    files = [it for it in files if it.is_file and os.path.exists(it.path)]
    if len(files) < 2 or files[0] is not sources[0]:
        return
    if os.path.getsize(files[0].path) < _SHORT_FILE and _headers(files[0], reading) is None:
        longest = max(files, key=lambda file: os.path.getsize(file.path))
        reading.headers.update(_headers(longest, reading) or {})


def _headers(file: Source, reading: Reading) -> dict[str, list[str]] | None:
    alone = replace(reading, headers={}, spellings={}, warnings={}, unmet={})
    with suppress(OrepipeError):  # the real reading reports it
        _open(replace(file, skip=None), alone, True)
        return alone.headers
    return None


def fit_ahead(sources: Sequence[Source], reading: Reading) -> None:
    """Where a stream's first file is too short to choose scales from, take the next ones too."""
    look_ahead(sources, reading)
    if reading.fitted or len(sources) < 2 or not all(os.path.isfile(it.path) for it in sources):
        return
    if os.path.getsize(sources[0].path) < READ_SIZE:
        with suppress(OrepipeError):  # the real reading reports it
            namers = _fitted_to(sources[:1], replace(reading, fitted={})).namers()
            reading.fitted.update(_fitted_to(sources, replace(reading, fitted=namers)).fitted)


def _fitted_to(files: Iterable[Source], reading: Reading) -> Reading:
    """As a stream of these files leaves it."""
    opened = (_open(replace(it, skip=lambda error: None), reading, True) for it in files)
    tables = takewhile(lambda file: file[0] is no_sets, opened)
    parts = chain.from_iterable(parts or () for _, parts in tables)
    if first := next(parts, None):
        next(_scaler(reading).streamed(chain([first], parts), may_grow=True), None)
    return reading


def _sources(given: Any) -> Iterator[Source]:
    is_one = isinstance(given, str | os.PathLike | Source)
    for each in [given] if is_one else checks.collection(given, "sources", "paths or sources"):
        if isinstance(each, Source):
            yield each
        else:
            yield from (Source(*found) for found in SET_FORMATS.find(Source(each).path))


def _scaler(reading: Reading, ids: bool = False, rows_before: int = 0) -> Scaler:
    from orepipe.miners.tables.scaler import Scaler

    return Scaler(reading, ids, rows_before)


def _open(
    source: Source, reading: Reading, streams: bool, titles: dict[str, str] | None = None
) -> Opened:
    format, source = source.format, replace(source, is_verbatim=reading.begun_in < 4)
    if format in LAYOUTS:
        reading = replace(reading, layout=format)
    elif format == "csv" and reading.layout:
        source = replace(source, format=reading.layout)
    if format in (*LAYOUTS, "baskets"):  # these name no kind of file, so its extension does
        kinds = ("jsonl", "parquet", "xlsx") if format in LAYOUTS else ("xlsx",)
        suffix = extension(unrotated(source.path))
        format = next((it for it in kinds if suffix in SET_FORMATS.extensions[it]), "csv")
    if reading.sheet and format != "xlsx":
        raise source.error("--sheet is for .xlsx files", "leave it out")
    if format == "access-log":
        from orepipe.formats.tables.access_log import access_log_parts

        return no_sets, access_log_parts(source, reading, streams)
    if format == "jsonl":
        from orepipe.formats.sets.jsonl_sets import open_jsonl

        return open_jsonl(source, reading, streams, titles)
    if format == "parquet":
        from orepipe.formats.tables.parquet import parquet_parts

        return no_sets, parquet_parts(source, reading)
    if format in ("csv", "xlsx"):
        from orepipe.formats.sets.csv_sets import read_csv

        formulas: dict[int, str] = {}
        if format == "xlsx":
            from orepipe.formats.tables.xlsx import sheet_as_csv

            source, formulas = sheet_as_csv(source, reading)
        return read_csv(source, reading, streams, formulas)
    if reading.time_key:
        raise source.error(f"{format} has no time for --time-key to name", "use JSONL or a table")
    if format == "git-log":
        from orepipe.formats.sets.git_log import read_git_log

        return partial(read_git_log, source, reading.begun_in >= 4), None
    if format == "fimi":
        from orepipe.formats.sets.fimi import read_fimi

        return partial(read_fimi, source), None
    return partial(_read_context, source), None


def _read_context(source: Source, builder: SetBuilder) -> Iterator[None]:
    from orepipe.formats.sets.cxt import read_cxt

    if source.format == "cex":
        from orepipe.formats.sets.cex import read_cex

        read_cex(source, builder)
    else:
        read_cxt(source, builder)
    yield
