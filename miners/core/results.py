"""Between flat arrays and the ordinary values that the Python API takes and gives."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, repeat
from math import isnan
from typing import Any, NamedTuple, TypeVar

from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.ragged import Ragged

Result = TypeVar("Result")

_LIBRARIES = ("pandas", "polars", "pyarrow")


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
            raise _too_many(limit, noun, advice)
        yield from ()

    return chain(islice(results, min(limit, sys.maxsize)), refuse_more()) if limit else results


class Limit(NamedTuple):
    """The arguments of `limited`."""

    most: int = 0
    noun: str = ""
    advice: str = ""


class Results(chain[Result]):
    """An iterator of named tuples, which can also give them as a data frame."""

    _fields: Mapping[str, Any]
    _batches: Iterator[Sequence[Any]]
    _begun: list[Any]
    _library: str

    @classmethod
    def of(
        cls,
        kind: type[Result],
        fields: Mapping[str, Any],
        batches: Iterable[Sequence[Any]],
        like: object = None,
        limit: Limit | None = None,
    ) -> Results[Result]:
        """`fields` has the frame's name and the type for each field of `kind`, in order.

        | Type              | A batch holds                                          |
        | `int`, `float`    | a flat array, or one number for all; NaN becomes None  |
        | a list of names   | a `Ragged` of indexes into it                          |
        | `list[int]`       | a `Ragged`                                             |
        | `list[float]`     | a flat array of pairs                                  |
        | None              | anything: the field is None, and the frame lacks it    |

        The first field is no single number. Fields past those of `kind` are for the frame alone.
        `like` is the caller's input.
        """
        remaining = _within(iter(batches), fields, limit or Limit())
        begun: list[Any] = []

        def unpacked() -> Iterator[Iterator[Result]]:
            for batch in remaining:
                columns = map(_values, batch, fields.values(), repeat(len(batch[0])))
                begun[:] = batch, records(kind, *islice(columns, len(kind._fields)))  # type: ignore[attr-defined]
                yield begun[1]

        # A subclass of `chain` runs no Python code for each result.
        results: Any = cls.from_iterable(unpacked())
        results._fields, results._batches, results._begun = fields, remaining, begun
        results._library = next(
            (name for base in type(like).__mro__ if (name := _package(base)) in _LIBRARIES),
            "pandas",
        )
        return results

    def to_frame(self) -> Any:
        """The results that are still to come, in the input's kind of frame, or else in pandas'."""
        from orepipe.miners.tables.result_frames import result_frame

        batches, taken = self._batches, 0
        if self._begun:
            batch, rest = self._begun
            batches, taken = chain([batch], batches), len(batch[0]) - sum(1 for _ in rest)
        return result_frame(self._fields, batches, taken, self._library)


def _package(kind: type) -> str:
    return kind.__module__.partition(".")[0]


def _values(column: Any, type: Any, size: int) -> Iterable[object]:
    if type is None or isinstance(column, int | float):
        return repeat(None if type is None else column, size)
    if type is float and isnan(sum(column)):
        return (None if isnan(number) else number for number in column)
    if type in (int, float):
        return column
    if type == list[float]:
        return zip(column[::2], column[1::2], strict=True)
    return map(tuple, column) if type == list[int] else named(column, type)


def _within(
    batches: Iterator[Sequence[Any]], fields: Mapping[str, Any], limit: Limit
) -> Iterator[Sequence[Any]]:
    room = limit.most
    for batch in batches:
        if limit.most and len(batch[0]) > room:
            yield list(map(_head, batch, fields.values(), repeat(room)))
            raise _too_many(*limit)
        room -= len(batch[0])
        yield batch


def _head(column: Any, type: Any, size: int) -> Any:
    if type is None or isinstance(column, int | float):
        return column
    if isinstance(column, Ragged):
        return column.slice(0, size)
    return column[: 2 * size if type == list[float] else size]


def _too_many(limit: int, noun: str, advice: str) -> LimitError:
    return LimitError(f"more than {limit:,} {noun}", f"{advice}, or raise `limit`")
