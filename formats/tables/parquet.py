"""Parquet files as tables, through Arrow."""

import os
from collections.abc import Iterator
from typing import Any

from orepipe.formats.io.discovery import extension
from orepipe.formats.io.source import BOMB_BYTES, BOMB_RATIO, MIB, Source
from orepipe.formats.tables.origin import FileOrigin
from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.extras import import_extra
from orepipe.miners.tables.layouts import SAMPLE_ROWS, Part, plan_of
from orepipe.miners.tables.reading import Reading

MAX_PIPED_BYTES = 1024 * MIB
ROWS_AT_A_TIME = 1 << 18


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

    try:
        file = opened()
        _refuse_bomb(source, file.metadata, size)
        # As a dictionary, a long text that many rows share is not copied for each.
        texts = [each.path for each in file.schema if each.physical_type == "BYTE_ARRAY"]
        yield from _parts(opened(read_dictionary=texts), FileOrigin(source), reading)
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        cause = f"cannot be read as Parquet: {str(error).strip().rstrip('.')}"
        raise source.error(cause, "it is damaged, cut short or misnamed") from None


def _parts(file: Any, origin: FileOrigin, reading: Reading) -> Iterator[Part]:
    from orepipe.miners.tables.frames import arrow_table

    names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
    sample = next(file.iter_batches(SAMPLE_ROWS, columns=names), None)
    if sample is None:
        return
    plan = plan_of(arrow_table(sample, origin, 1), reading, reading.layout)
    used, line = list(filter(plan.uses, names)), 1
    is_long = plan.layout == "long"
    for batch in [file.read(used)] if is_long else file.iter_batches(ROWS_AT_A_TIME, columns=used):
        yield arrow_table(batch, origin, line), plan
        line += len(batch)


def _refuse_bomb(source: Source, metadata: Any, size: int) -> None:
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    # Asking for a damaged column's own figures would abort the process.
    unpacked = sum(max(it.total_byte_size, 4 * it.num_rows * it.num_columns) for it in groups)
    if unpacked > max(BOMB_BYTES, BOMB_RATIO * size):
        raise LimitError(
            f"unpacks to over {BOMB_RATIO} times its size, as a compression bomb does",
            "if you trust it, convert it to CSV",
            file=source.name,
        )
