"""What a user can ask about baskets. The commands and the Python functions share it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.core.results import Limit, Results
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.itemsets.defaults import (
    FEW_ROWS,
    KINDS,
    MIN_COUNT,
    MIN_COUNT_OF_FEW,
    TOP,
)

_SIDES = {"if": "antecedent", "then": "consequent"}
Batches = Callable[[Callable[[tuple[Any, ...]], Any]], Iterator[Any]]


class Answer(NamedTuple):
    """Results in batches. A batch has a column for each field, as `Results.of` describes.

    `batches(finish)` runs the search. A worker applies `finish` to each batch, so that writing the
    results as text is parallel too. `advice` says how to get fewer. `packed` is like `batches`,
    but its sets may be `Cubes`, and then the other columns have a value for each cube.
    """

    noun: str
    advice: str
    fields: Mapping[str, Any]
    batches: Batches
    packed: Batches | None = None

    def results(self, kind: Any, like: object, limit: int) -> Results[Any]:
        """For a Python caller, whose input is `like`."""
        fields = {_SIDES.get(key, key): type for key, type in self.fields.items()}
        bound = Limit(limit, self.noun, self.advice)
        return Results.of(kind, fields, self.batches(tuple), like, bound)


def item_names(value: Any, name: str) -> tuple[str, ...]:
    return () if value is None else tuple(dict.fromkeys(checks.texts(value, name)))


@dataclass(eq=False, repr=False)
class Query:
    threshold: Threshold | None = None
    top: int | None = None
    min_size: int = 1
    max_size: int | None = None
    with_items: tuple[str, ...] = ()
    without_items: tuple[str, ...] = ()
    limit: int = checks.DEFAULT_LIMIT

    def __post_init__(self) -> None:
        checks.fields(
            self,
            top=checks.optional(checks.LIMIT),
            min_size=checks.COUNT,
            max_size=checks.optional(checks.POSITIVE_COUNT),
            with_items=item_names,
            without_items=item_names,
            limit=checks.LIMIT,
        )
        if self.max_size is not None and self.max_size < self.min_size:
            raise ArgumentError(f"`min_size` is above `max_size`, which is {self.max_size}")
        if self.max_size is not None and self.max_size < len(self.required):
            raise ArgumentError(f"more items are asked for than `max_size`, {self.max_size}")
        for item in set(self.required) & set(self.without_items):
            raise ArgumentError(f"{item!r} is asked for, and is in `without_items` too")

    @property
    def required(self) -> tuple[str, ...]:
        return self.with_items

    @property
    def is_ranked(self) -> bool:
        return self.threshold is None or self.top is not None

    @property
    def sizes(self) -> range:
        return range(max(1, self.min_size), (self.max_size or 2**31) + 1)

    @property
    def places(self) -> int:
        """How many results to rank. One past the limit is enough to show that it is passed."""
        top = TOP if self.top is None and self.threshold is None else self.top
        return min(top or 2**62, self.limit + 1 if self.limit else 2**62)

    def min_count(self, rows: int) -> int:
        if self.threshold is not None:
            return self.threshold.rows_needed(rows)
        return MIN_COUNT if rows >= FEW_ROWS else MIN_COUNT_OF_FEW


@dataclass(eq=False, repr=False)
class ItemsetQuery(Query):
    kind: str = KINDS[0]

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.fields(self, kind=lambda value, name: checks.choice(value, name, KINDS))
