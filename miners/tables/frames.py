"""Data frames, Arrow tables and matrices as sets. Their libraries are imported by the caller."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from orepipe.miners.core.extras import import_extra
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import transposed
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.tables.gather import coded
from orepipe.miners.tables.layouts import plan_of
from orepipe.miners.tables.plan import SAMPLE_ROWS
from orepipe.miners.tables.reading import Reading
from orepipe.miners.tables.scaler import Scaler
from orepipe.miners.tables.slots import slots
from orepipe.miners.tables.table import Column, Origin, Table, column_of

# A table of the first rows (None for all), with the columns whose names pass a test.
Tabulate = Callable[[int | None, Callable[[str], bool]], Table]


def frame_sets(frame: Any, name: str, reading: Reading, ids: bool) -> Iterator[Transactions]:
    origin, reading = Origin(name), replace(reading, wants_ids=ids)
    if hasattr(frame, "nnz") or isinstance(frame, np.ndarray):
        return _matrix_sets(frame, origin, reading, ids)
    if hasattr(frame, "iloc"):
        return _pandas_sets(frame, origin, reading, ids)
    frame = (
        frame.collect()
        if hasattr(frame, "collect_schema") and not hasattr(frame, "height")
        else frame
    )
    if not hasattr(frame, "__arrow_c_stream__"):
        raise origin.error(
            "this kind of frame is not supported", "give a pandas, Polars or Arrow one"
        )
    pa = import_extra("pyarrow", "tables")
    table = without_structs(frame.to_arrow() if hasattr(frame, "height") else pa.table(frame))
    table = table.rename_columns(reading.as_spelt_before(table.column_names))
    if _is_plain(reading) and set(table.schema.types) == {pa.bool_()}:
        marks = (each.fill_null(False).to_numpy() for each in table.columns)
        return iter([_of_marks(table.column_names, marks, len(table))])

    def tabulate(rows: int | None, uses: Callable[[str], bool]) -> Table:
        used = [at for at, column in enumerate(table.column_names) if uses(column)]
        found = arrow_table(table.select(used).slice(0, rows), origin, 0)
        for place, at in enumerate(used):
            if pa.types.is_dictionary(table.schema.types[at]):
                found.columns[place] = found.columns[place]._replace(is_categorical=True)
        return found

    return _scaled(tabulate, reading, ids)


def without_structs(table: Any) -> Any:
    """The field `b` of a column `a` becomes the column `a.b`."""
    pa = import_extra("pyarrow", "tables")
    while any(map(pa.types.is_struct, table.schema.types)):
        table = pa.table(table).flatten()
    return table


def arrow_table(table: Any, origin: Origin, first_line: int) -> Table:
    columns = list(map(_arrow_column, table.column_names, table.columns))
    return Table(columns, range(first_line, first_line + table.num_rows), origin)


def _is_plain(reading: Reading) -> bool:
    return not reading.given() or (reading.given() == ["layout"] and reading.layout == "cross")


def _scaled(tabulate: Tabulate, reading: Reading, ids: bool) -> Iterator[Transactions]:
    """Where the items' columns are named, a sample settles which others are needed."""
    table = tabulate(SAMPLE_ROWS if reading.items_key else None, lambda name: True)
    if not len(table):
        return iter(())
    is_sample = bool(reading.items_key)
    if not reading.given() and table.names[-1][-1:].isdigit():
        rows = range(min(len(table), SAMPLE_ROWS))
        body = [[column.text(row) for column in table.columns] for row in rows]
        reading = replace(reading, items_key=slots(table.names, body))
    plan = plan_of(table, reading, reading.layout)
    if is_sample:
        table = tabulate(None, plan.uses)
    return Scaler(reading, ids).whole([(table, plan)])


def _pandas_sets(frame: Any, origin: Origin, reading: Reading, ids: bool) -> Iterator[Transactions]:
    keys = {*reading.id_key, *reading.items_key, reading.time_key} - set(map(str, frame.columns))
    if any(name is not None and str(name) in keys for name in frame.index.names):
        frame = frame.reset_index()
    names = reading.as_spelt_before(list(map(str, frame.columns)))
    kinds = {dtype.kind for dtype in frame.dtypes}
    if not reading.given() and "O" in kinds and list(frame.columns) == [*range(len(names))]:
        raise origin.error(
            "the columns have no names, so each row may be a list of items",
            "give the rows as lists, or choose `layout` table",
        )

    def tabulate(rows: int | None, uses: Callable[[str], bool]) -> Table:
        part = frame.iloc[:rows]
        columns = [_pandas_column(it, part.iloc[:, at]) for at, it in enumerate(names) if uses(it)]
        return Table(columns, range(len(part)), origin)

    if _is_plain(reading) and kinds == {"b"}:
        marks = (each.to_numpy(bool, na_value=False) for _, each in frame.items())
        found = iter([_of_marks(names, marks, len(frame))])
    else:
        found = _scaled(tabulate, reading, ids)
    # Numbers in an index with no name are only what is left of the rows' places.
    is_named = frame.index.dtype.kind not in "iu" or frame.index.name is not None
    for sets in found:
        if ids and is_named and not reading.id_key and len(sets) == len(frame):
            sets = replace(sets, ids=list(map(str, frame.index)))
        yield sets


def _pandas_column(name: str, series: Any) -> Column:
    if hasattr(series.dtype, "pyarrow_dtype"):
        return _arrow_column(name, series.array.__arrow_array__())
    is_integer = isinstance(series.dtype, np.dtype) and series.dtype.kind == "i"
    if is_integer and (column := _close_integers(name, series.to_numpy())):
        return column
    try:
        codes, values = series.factorize()
    except TypeError:  # the cells are lists
        return column_of(name, series.tolist())
    if values.dtype.kind == "f" and getattr(values.dtype, "itemsize", 8) < 8:
        values = np.asarray(values).astype(str).astype(float)  # 0.1 stays 0.1
    column = _encoded(name, values.tolist(), codes, series.tolist)
    return column._replace(is_categorical=series.dtype.name == "category")


def _close_integers(name: str, numbers: Any) -> Column | None:
    """Ids and item numbers mostly lie close together, and then need no hashing."""
    least, most = (int(numbers.min()), int(numbers.max())) if len(numbers) else (0, 0)
    if most - least >= len(numbers):
        return None
    codes, values = coded(np.ascontiguousarray(numbers, np.int64), least, most - least + 1)
    return Column(name, values, codes)


def _encoded(
    name: str, values: list[Any], codes: Any, cells: Callable[[], list[Any]] | None = None
) -> Column:
    if set(map(type, values)) in ({int}, {str}):
        return Column(name, values, np.ascontiguousarray(codes, np.int32))
    distinct = column_of(name, values)
    if distinct.offsets is not None and cells:
        return column_of(name, cells())
    if len(distinct.values) < len(values):  # NaN is among them, or two are spelt alike
        codes = np.append(distinct.codes, -1)[codes]
    return Column(name, distinct.values, np.ascontiguousarray(codes, np.int32))


def _arrow_column(name: str, cells: Any) -> Column:
    pa, compute = (import_extra(module, "tables") for module in ("pyarrow", "pyarrow.compute"))
    kind = cells.type
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        sizes = compute.list_value_length(cells).fill_null(0).to_numpy()
        inner = _arrow_column(name, compute.list_flatten(cells))
        if inner.offsets is None:
            return inner._replace(offsets=_flat("q", np.append(0, np.cumsum(sizes))))
    if kind.num_fields or pa.types.is_null(kind) or not len(cells):
        return column_of(name, cells.to_pylist())
    if kind == pa.float32():
        cells = cells.cast(pa.string()).cast(pa.float64())  # 0.1 stays 0.1
    elif pa.types.is_temporal(kind) and not pa.types.is_duration(kind):
        cells = compute.replace_substring_regex(cells.cast(pa.string()), r"\.0+\b", "")
    encoded = cells.dictionary_encode()
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.unify_dictionaries().combine_chunks()
    encoded.validate(full=True)
    codes = encoded.indices.cast(pa.int32()).fill_null(-1).to_numpy()
    values = encoded.dictionary.to_pylist()
    if pa.types.is_dictionary(kind):  # it may list values that no row has
        used = np.flatnonzero(np.bincount(codes + 1)[1:])
        numbers = np.full(len(values) + 1, -1)
        numbers[used] = range(len(used))
        values, codes = [values[at] for at in used.tolist()], numbers[codes]
    return _encoded(name, values, codes)


def _matrix_sets(
    matrix: Any, origin: Origin, reading: Reading, ids: bool
) -> Iterator[Transactions]:
    """Columns are named by their numbers from 0."""
    if matrix.ndim != 2:
        raise origin.error("this is no matrix", "give one with rows and columns")
    names, is_dense = list(map(str, range(matrix.shape[1]))), isinstance(matrix, np.ndarray)
    if _is_plain(reading):
        if is_dense:
            return iter([_of_marks(names, np.asarray(matrix > 0).T, len(matrix))])
        marks = (matrix.tocsr(copy=True) > 0).tocsr()
        rows = Ragged(_flat("i", marks.indices), _flat("q", marks.indptr))
        return iter([Transactions(names, rows, columns=names)])
    by_column: Any = np.asarray(matrix) if is_dense else matrix.tocsc()

    def tabulate(rows: int | None, uses: Callable[[str], bool]) -> Table:
        columns = []
        for name in filter(uses, names):
            cells = by_column[:rows, [int(name)]]
            values, codes = np.unique(cells if is_dense else cells.toarray(), return_inverse=True)
            columns.append(_encoded(name, values.tolist(), codes.ravel()))
        return Table(columns, range(matrix.shape[0])[:rows], origin)

    is_marks = not (is_dense or reading.layout or reading.items_key)
    return _scaled(tabulate, replace(reading, layout="cross") if is_marks else reading, ids)


def _of_marks(names: Sequence[str], columns: Iterable[Any], height: int) -> Transactions:
    """From each column's booleans, with no code for the cells that are false."""
    rows, offsets = array("i"), array("q", [0])
    for marks in columns:
        rows += _flat("i", np.flatnonzero(marks))
        offsets.append(len(rows))
    return Transactions(names, transposed(Ragged(rows, offsets), height), columns=names)


def _flat(typecode: str, numbers: Any) -> array[int]:
    return array(typecode, numbers.astype(typecode, copy=False).tobytes())
