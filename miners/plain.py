"""Between flat arrays and the ordinary values that the Python API takes and gives."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from orepipe.miners.ragged import Ragged


def items_as_text(row: Iterable[object]) -> Iterator[str]:
    # Iterating over a DataFrame or a file gives strings, whose letters are not the items meant.
    if isinstance(row, str | bytes):
        raise TypeError(f"a row is a collection of items, not the text {row[:40]!r}")
    return map(str, row)


def named(sets: Ragged, names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    flat = tuple(map(names.__getitem__, sets.values))
    return map(flat.__getitem__, map(slice, sets.offsets, sets.offsets[1:]))


def records(kind: Any, *fields: Iterable[object]) -> Iterator[Any]:
    # What `kind(...)` does, without running Python code for each of millions of results.
    return map(tuple.__new__, repeat(kind), zip(*fields, strict=True))
