"""The one place where the rows that a Python caller gives become `Transactions`.

A row is a collection of items, a dictionary of their counts, or a record such as
`{"id": "t1", "items": [...]}`. Whatever could be misread is refused.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from math import inf
from numbers import Integral
from typing import Any

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.core.renumber import plain_sets
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.tables.reading import Reading

_PLAIN_ROWS = frozenset((list, tuple, set, frozenset))
_TEXT = frozenset((str,))


def as_transactions(rows: Any, name: str, reading: Reading | None = None) -> Transactions:
    """
    >>> list(as_transactions([["tea", 7], {"id": "t2", "items": ["jam"]}], "rows").sets())
    [['tea', '7'], ['jam']]
    """
    if (tables := _tables(rows, name, reading)) is not None:
        return _whole(tables)
    return rows if isinstance(rows, Transactions) else Transactions.from_sets(_sets(rows, name))


def read_together(
    reads: Sequence[Callable[[Reading], Transactions]], reading: Reading
) -> list[Transactions]:
    """Inputs that are to be compared, so that their tables must get the same scales."""
    if len(reads) == 1:
        return [reads[0](reading)]
    tables: list[list[Any]] = [[] for _ in reads]
    found = [read(replace(reading, set_aside=it)) for read, it in zip(reads, tables, strict=True)]
    if any(tables):
        from orepipe.miners.tables.scaler import Scaler

        scaled = zip(found, Scaler(reading).together(tables), strict=True)
        found = [_whole(filter(len, [sets, *more])) for sets, more in scaled]
    if not all(tables) and all(sets.columns for sets in found):
        from orepipe.miners.tables.comparing import check_bins

        check_bins(*found)
    return found


def in_batches(
    rows: Any, name: str, size: int, reading: Reading | None = None
) -> Iterator[Transactions]:
    """The same, `size` rows at a time. The rows before a bad one come before its error."""
    if (tables := _tables(rows, name, reading, streams=True)) is not None:
        for table in tables:
            yield from in_batches(table, name, size)
        return
    if isinstance(rows, Transactions):
        yield from (rows.slice(start, start + size) for start in range(0, len(rows), size))
        return
    failures: list[Exception] = []

    def until_failure() -> Iterator[Iterable[str]]:
        try:
            yield from _sets(rows, name)
        except Exception as error:
            failures.append(error)

    sets = until_failure()
    while batch := Transactions.from_sets(islice(sets, size)):
        yield batch
    if failures:
        raise failures[0]


def with_ids(rows: Any, name: str, reading: Reading | None = None) -> Transactions:
    """Rows named by their keys in a mapping, their own ids, or else their numbers from 1."""
    if (tables := _tables(rows, name, reading, ids=True)) is not None:
        return _whole(tables)
    if isinstance(rows, Transactions):
        return rows
    if isinstance(rows, Mapping):
        keys = list(map(str, rows))
        return Transactions.from_sets(_sets(rows.values(), name, keys=keys), keys)
    ids: dict[int, str] = {}
    found = Transactions.from_sets(_sets(rows, name, ids))
    return replace(found, ids=[ids.get(row, str(row + 1)) for row in range(len(found))])


def with_weights(words: Any, name: str) -> Transactions:
    """From a mapping of words to their features, or to their features with weights."""
    given = checks.mapping(words, name, "words to their features")
    rows = [_weighted(row, f"{name}[{word!r}]") for word, row in given.items()]
    weights = array("d", chain.from_iterable(row.values() for row in rows))
    if not (min(weights, default=0) >= 0 and sum(weights) < inf):
        raise ArgumentError("the weight of a feature must be a finite number, 0 or more")
    return replace(
        Transactions.from_sets(rows), ids=checks.texts(list(given), name), weights=weights
    )


def _tables(
    rows: Any, name: str, reading: Reading | None, ids: bool = False, streams: bool = False
) -> Iterator[Transactions] | None:
    """The sets of a frame, a matrix, or records that are read with options. None for the rest."""
    reading = reading or Reading()
    is_matrix = _is_numeric(rows) and rows.ndim == 2
    is_marks = is_matrix and rows.size and ((rows == 0) | (rows == 1)).all()
    is_frame = checks.is_table(rows) and not isinstance(rows, Transactions)
    if is_frame or is_marks or (is_matrix and reading.given()):
        from orepipe.miners.tables.frames import frame_sets

        return frame_sets(rows, name, reading, ids)
    if not reading.given():
        return None
    if isinstance(rows, Transactions):
        if reading.given() == ["time_key"] and rows.times is not None:
            return None
        raise ArgumentError(f"`{name}` is read already; give `{reading.given()[0]}` to read_sets")
    from orepipe.miners.tables.records import python_parts
    from orepipe.miners.tables.scaler import Scaler

    scaler, parts = Scaler(reading, ids), python_parts(rows, name, reading)
    return scaler.streamed(parts, may_grow=True) if streams else scaler.whole(parts)


def _whole(parts: Iterable[Transactions]) -> Transactions:
    return Transactions.joined(list(parts) or [Transactions.from_sets(())])


def _weighted(row: Any, name: str) -> Mapping[str, float]:
    if not hasattr(row, "items"):
        return dict.fromkeys(checks.texts(row, name), 1)
    row = checks.mapping(row, name, "features to their weights")
    if _TEXT.issuperset(map(type, row)) and {int, float}.issuperset(map(type, row.values())):
        return row
    for feature, weight in row.items():
        if not checks.is_number(weight):
            raise checks.wrong(f"{name}[{feature!r}]", "a weight of 0 or more", weight)
    return {checks.text(feature, name): weight for feature, weight in row.items()}


def _sets(
    rows: Any, name: str, ids: dict[int, str] | None = None, keys: list[str] | None = None
) -> Iterator[Iterable[str]]:
    """Each row's items. The ids of records go into `ids`, and `keys` name the rows in errors."""
    checks.collection(rows, name, "rows, each a list of items")
    if _are_lists_of_marks(rows) or (_is_numeric(rows) and rows.ndim == 2 and _is_marks(rows)):
        raise _marks_error(name)

    always_names: set[type] = {str, int}

    def mend(row: Any, number: int) -> Iterable[str]:
        place = f"{name}[{keys[number] if keys else number!r}]"
        if type(row) not in _PLAIN_ROWS:
            if ids is not None and _is_record(row) and row.get("id") is not None:
                ids[number] = checks.text(row["id"], place)
            row = _items(row, place)
        if always_names.issuperset(map(type, row)):
            return map(str, row)
        items = [checks.text(item, place) for item in row]
        always_names.update(kind for kind in map(type, row) if issubclass(kind, str | Integral))
        return items

    return plain_sets(rows, mend)


def _is_numeric(array: Any) -> bool:
    """Whether it is an array of numbers, such as NumPy's."""
    dtype = getattr(array, "dtype", None) if hasattr(type(array), "tolist") else None
    return getattr(dtype, "kind", "O") in "biuf"


def _is_marks(matrix: Any) -> bool:
    """Whether it has only 0 and 1, or a row with 0 twice, which no list of items would have."""
    zeros = matrix == 0
    return matrix.size != 0 and bool((zeros | (matrix == 1)).all() or (zeros.sum(1) > 1).any())


def _are_lists_of_marks(rows: Any) -> bool:
    """As `tolist()` makes them of a matrix. Two items alone cannot fill rows that are so long."""
    return (
        type(rows) is list
        and len(rows) > 1
        and all(
            type(row) is list
            and len(row) == len(rows[0]) > 2
            and all(type(it) is int and 0 <= it <= 1 for it in row)
            for row in rows
        )
    )


def _marks_error(name: str) -> ArgumentError:
    return ArgumentError(
        f"`{name}` holds marks or counts, not items; give them as one matrix, "
        "with `layout` cross if they are counts"
    )


def _is_record(row: Any) -> bool:
    return isinstance(row, Mapping) and "items" in row and not checks.is_number(row["items"])


def _items(row: Any, name: str) -> list[Any]:
    if hasattr(row, "iloc") and row.index.inferred_type == "string":  # as iterrows() gives
        raise ArgumentError(
            f"`{name}` is a row of a table; give the whole frame, or `row.tolist()`"
        )
    if _is_numeric(row) and row.ndim == 1:
        numbers: list[Any] = row.tolist()
        if len(numbers) > 2 and {0, 1}.issuperset(numbers):
            raise _marks_error(name)
        return list(row) if row.dtype.kind == "f" else numbers  # a float32 keeps its spelling
    if _is_record(row):
        row = row["items"]
    if isinstance(row, str):
        raise ArgumentError(f"`{name}` must be a list of items, not the text {row[:40]!r}")
    if not isinstance(row, Mapping):
        return list(checks.collection(row, name, "items"))
    for item, count in row.items():
        if not (checks.is_number(count) and count > 0):
            fix = "give a row as a list of the items that it has"
            raise checks.wrong(f"{name}[{item!r}]", "a count above 0", count, fix)
    return list(row)
