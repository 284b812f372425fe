"""Batches of results as a data frame, by way of Arrow, whose lists are flat arrays like ours."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from orepipe.miners.core.extras import import_extra
from orepipe.miners.tables.spelling import BLOCK, spelt_out

pa = import_extra("pyarrow", "tables")


def result_frame(
    fields: Mapping[str, Any], batches: Iterable[Sequence[Any]], skipped: int, library: str
) -> Any:
    """See `Results.of` for the fields and the batches. The first `skipped` results are left out."""
    module = import_extra(library, "tables")
    types = {name: _arrow_type(type) for name, type in fields.items() if type is not None}
    lists = {id(type): type for type in fields.values() if isinstance(type, list | tuple)}
    names = {key: _padded(each) for key, each in lists.items()}  # a rule's sides share theirs
    parts = [
        pa.record_batch(
            {
                name: _array(column, types[name], names.get(id(fields[name])), len(batch[0]))
                for name, column in zip(fields, batch, strict=True)
                if name in types
            }
        )
        for batch in batches
        if len(batch[0])
    ]
    table = pa.Table.from_batches(parts, pa.schema(types)).slice(skipped)
    if library == "pandas":
        return table.to_pandas(
            types_mapper=lambda type: module.ArrowDtype(type) if type.num_fields else None
        )
    return module.from_arrow(table, rechunk=False) if library == "polars" else table


def _padded(names: Sequence[str]) -> tuple[bytes, Any]:
    texts = [name.encode(errors="replace") for name in names]
    return b"".join(texts) + bytes(BLOCK), np.cumsum([0, *map(len, texts)], dtype=np.int64)


def _arrow_type(type: Any) -> Any:
    if type in (int, float):
        return pa.int64() if type is int else pa.float64()
    if type in (list[int], list[float]):
        return pa.large_list(_arrow_type(type.__args__[0]))
    return pa.large_list(pa.large_string())


def _array(column: Any, type: Any, names: Any, size: int) -> Any:
    if isinstance(column, int | float):
        return pa.repeat(pa.scalar(column, type), size)
    if not type.num_fields:
        return pa.array(np.asarray(column), type, from_pandas=True)
    if type.value_type == pa.float64():
        return pa.LargeListArray.from_arrays(np.arange(0, 2 * size + 1, 2), np.asarray(column))
    if names is None:
        members = pa.array(np.asarray(column.values), pa.int64())
    else:
        buffers = spelt_out(column.values, names[0], names[1], np.empty)
        members = pa.LargeStringArray.from_buffers(len(column.values), *map(pa.py_buffer, buffers))
    return pa.LargeListArray.from_arrays(np.asarray(column.offsets), members)
