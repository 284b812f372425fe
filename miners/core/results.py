"""Between flat arrays and the ordinary values that the Python API takes and gives."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import TYPE_CHECKING, Any, TypeVar

from orepipe.miners.core.errors import LimitError

if TYPE_CHECKING:
    from orepipe.miners.core.ragged import Ragged

Result = TypeVar("Result")


def named(sets: Ragged, names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    flat = tuple(map(names.__getitem__, sets.values))
    return map(flat.__getitem__, map(slice, sets.offsets, sets.offsets[1:]))


def records(kind: Any, *fields: Iterable[object]) -> Iterator[Any]:
    # What `kind(...)` does, without running Python code for each of millions of results.
    return map(tuple.__new__, repeat(kind), zip(*fields, strict=True))


def limited(results: Iterator[Result], limit: int, noun: str, advice: str) -> Iterator[Result]:
    """The first `limit` results (0 for all), and then a LimitError if there are more."""

    def refuse_more() -> Iterator[Result]:
        for _ in results:
            raise LimitError(f"more than {limit:,} {noun}", f"{advice}, or raise `limit`")
        yield from ()

    return chain(islice(results, min(limit, sys.maxsize)), refuse_more()) if limit else results
