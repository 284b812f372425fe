"""Parquet files as tables, through Arrow."""

import io
import os
import re
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from typing import Any

from orepipe.formats.io.discovery import extension
from orepipe.formats.io.source import BOMB_BYTES, BOMB_RATIO, MIB, Source
from orepipe.formats.tables.datasets import partitions
from orepipe.formats.tables.origin import FileOrigin
from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.extras import import_extra
from orepipe.miners.parallel.tasks import grouped
from orepipe.miners.tables.layouts import plan_of
from orepipe.miners.tables.plan import SAMPLE_ROWS, Part
from orepipe.miners.tables.reading import Reading
from orepipe.miners.tables.records import repeated
from orepipe.miners.tables.table import Table, column_of, quoted

MAX_PIPED_BYTES = 1024 * MIB
ROWS_AT_A_TIME = 1 << 18
# What a member of a list takes while it is unpacked.
BYTES_PER_MEMBER = 16

_TYPE_NOTE = b"ARROW:extension:metadata"

_COUNT_VALUES = """
import resource, sys, pyarrow, pyarrow.parquet
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
metadata = pyarrow.parquet.read_metadata(pyarrow.BufferReader(sys.stdin.buffer.read()))
groups = map(metadata.row_group, range(metadata.num_row_groups))
print(sum(abs(it.column(at).num_values) for it in groups for at in range(it.num_columns)))
"""


def parquet_parts(source: Source, reading: Reading) -> Iterator[Part]:
    pa, parquet = (import_extra(name, "tables") for name in ("pyarrow", "pyarrow.parquet"))
    is_plain = source.path.lower().endswith(extension(source.path)) and os.path.isfile(source.path)
    data = None if is_plain else source.read_bytes(MAX_PIPED_BYTES)
    size = os.path.getsize(source.path) if data is None else len(data)
    if not size:
        return

    def opened(**options: Any) -> Any:
        file = pa.OSFile(os.fsencode(source.path)) if data is None else pa.BufferReader(data)
        return parquet.ParquetFile(file, **options)

    most, done = max(BOMB_BYTES, BOMB_RATIO * size), 0
    try:
        file = opened()
        if _declared_bytes(file) > most:
            raise _bomb(source)
        # As a dictionary, a long text that many rows share is not copied for each.
        texts = [each.path for each in file.schema if each.physical_type == "BYTE_ARRAY"]
        try:
            for part in _parts(file, opened(read_dictionary=texts).iter_batches, source, reading):
                yield part
                done += len(part[0])
        except (pa.ArrowNotImplementedError, OSError) as error:
            if "DictAccumulator" not in str(error):  # Arrow lacks that for the delta encodings
                raise
            read = partial(_plain_batches, file, source, most)
            yield from _parts(file, read, source, reading, done)
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        cause = f"cannot be read as Parquet: {str(error).strip().rstrip('.')}"
        raise source.error(cause, "it is damaged, cut short or misnamed") from None


def _parts(
    file: Any, read: Callable[..., Iterator[Any]], source: Source, reading: Reading, done: int = 0
) -> Iterator[Part]:
    """Of the rows after the first `done`."""
    from orepipe.miners.tables.frames import arrow_table, without_structs

    def tabulated(cells: Any, line: int) -> Table:
        cells = _with_periods_spelt(cells, source) if reading.begun_in >= 6 else cells
        table = arrow_table(without_structs(cells), FileOrigin(source), line)
        added = [
            repeated(column_of(name, [value]), array("i", [0]) * len(cells))
            for name, value in ({} if reading.is_old else partitions(source.path)).items()
            if name not in names
        ]
        columns = table.columns + added
        spelt = reading.as_spelt_before([column.name for column in columns])
        stored.update(zip(spelt, table.names, strict=False))
        renamed = [it._replace(name=name) for it, name in zip(columns, spelt, strict=True)]
        return replace(table, columns=renamed)

    stored: dict[str, str] = {}  # the names that the file has for the columns
    names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
    if (first := next(read(SAMPLE_ROWS, columns=names), None)) is None:
        return
    sample = tabulated(first, 1)
    plan, line = plan_of(sample, reading, reading.layout), 1
    batches = read(ROWS_AT_A_TIME, columns=[it for name, it in stored.items() if plan.uses(name)])
    if plan.layout == "long":
        batches = iter([_joined(batches)])
    for batch in batches:
        if (skipped := max(0, done + 1 - line)) < len(batch):
            yield tabulated(batch.slice(skipped), line + skipped), plan
        line += len(batch)


def _with_periods_spelt(cells: Any, source: Source) -> Any:
    """pandas stores a month as its number since 1970, and only pandas can spell it."""
    for at, field in enumerate(cells.schema):
        # Arrow knows the type once pandas has used it in this process, and else passes its note on.
        noted = re.search(rb'"freq": "([\w-]+)"', (field.metadata or {}).get(_TYPE_NOTE, b""))
        if step := getattr(field.type, "freq", noted and noted[1].decode()):
            if not find_spec("pandas"):
                raise source.error(f"{quoted([field.name])} holds periods", "install pandas")
            pa, pandas = (import_extra(name, "tables") for name in ("pyarrow", "pandas"))
            numbers = cells.column(at).cast(pa.int64()).fill_null(pandas.NaT.value).to_numpy()
            texts = pandas.PeriodIndex.from_ordinals(numbers, freq=step).astype("string")
            cells = cells.set_column(at, field.name, pa.array(texts.to_numpy(na_value=None)))
    return cells


def _plain_batches(
    file: Any, source: Source, most: int, rows: int, columns: list[str]
) -> Iterator[Any]:
    """A few rows are unpacked at a time, since the file does not say how long their texts are."""

    def counted() -> Iterator[Any]:
        size = 0
        for batch in file.iter_batches(SAMPLE_ROWS, columns=columns):
            if (size := size + batch.nbytes) > most:
                raise _bomb(source)
            yield batch

    return map(_joined, filter(None, grouped(counted(), len, rows)))


def _joined(batches: Iterable[Any]) -> Any:
    pa = import_extra("pyarrow", "tables")
    return pa.concat_tables(list(map(pa.table, batches)) or [pa.table({})])


def _bomb(source: Source) -> LimitError:
    return LimitError(
        f"unpacks to over {BOMB_RATIO} times its size, as a compression bomb does",
        "if you trust it, convert it to CSV or JSONL",
        file=source.name,
    )


def _declared_bytes(file: Any) -> int:
    groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
    size = sum(max(it.total_byte_size, 4 * it.num_rows * it.num_columns) for it in groups)
    has_lists = any(column.max_repetition_level for column in file.schema)
    return int(max(size, BYTES_PER_MEMBER * _values(file.metadata) if has_lists else 0))


def _values(metadata: Any) -> int:
    """Asking for a damaged column's own figures aborts the process, so another one asks."""
    import subprocess

    metadata.write_metadata_file(footer := io.BytesIO())
    command = [sys.executable, "-P", "-c", _COUNT_VALUES]
    done = subprocess.run(command, input=footer.getvalue(), capture_output=True)
    if done.returncode:
        raise OSError("the figures of its columns are wrong")
    return int(done.stdout)
