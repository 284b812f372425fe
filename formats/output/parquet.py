"""Batches of results as a Parquet file, in which a set is a list of strings."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from orepipe.miners.core.extras import import_extra
from orepipe.miners.parallel.tasks import grouped
from orepipe.miners.tables.result_frames import result_frame

RESULTS_PER_ROW_GROUP = 200_000


def parquet_bytes(fields: Mapping[str, Any], batches: Iterable[Sequence[Any]]) -> Iterator[bytes]:
    """The file in pieces, one for each row group. `Results.of` describes the arguments."""
    parquet = import_extra("pyarrow.parquet", "tables")
    piece = io.BytesIO()
    writer = parquet.ParquetWriter(piece, result_frame(fields, [], 0, "pyarrow").schema)
    groups = grouped(batches, lambda batch: len(batch[0]), RESULTS_PER_ROW_GROUP)
    for group in chain(groups, [None]):
        if group is None:
            writer.close()
        else:
            writer.write_table(result_frame(fields, group, 0, "pyarrow"))
        yield piece.getvalue()
        piece.seek(0)
        piece.truncate()
