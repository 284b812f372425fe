"""What a user can ask about baskets. The commands and the Python functions share it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.core.results import Limit, Results
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.itemsets.defaults import (
    FEW_ROWS,
    KINDS,
    LARGEST_RULE,
    MIN_CONFIDENCE,
    MIN_COUNT,
    MIN_COUNT_OF_FEW,
    RULE_SIZE,
    SORTS,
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


def _items(value: Any, name: str) -> tuple[str, ...]:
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
            with_items=_items,
            without_items=_items,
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


@dataclass(eq=False, repr=False)
class RuleQuery(Query):
    max_size: int | None = RULE_SIZE
    sort: str | None = None
    if_items: tuple[str, ...] = ()
    then_items: tuple[str, ...] = ()
    max_then: int = 1
    min_confidence: Fraction = Fraction(0)
    min_lift: Fraction = Fraction(0)
    redundant: bool = False
    distinct: bool = False

    def __post_init__(self) -> None:
        checks.fields(
            self,
            max_size=checks.optional(checks.Whole(2, LARGEST_RULE)),
            sort=checks.optional(lambda value, name: checks.choice(value, name, SORTS)),
            with_items=_items,
            if_items=_items,
            then_items=_items,
            max_then=checks.POSITIVE_COUNT,
            min_confidence=checks.SHARE,
            min_lift=checks.number,
            redundant=checks.flag,
            distinct=checks.flag,
        )
        super().__post_init__()
        if self.min_lift < 0:
            raise checks.wrong("min_lift", "at least 0", float(self.min_lift))
        if len(self.then_items) > self.max_then:
            raise ArgumentError(f"`then_items` has more items than `max_then`, {self.max_then}")
        for item in set(self.if_items) & set(self.then_items):
            raise ArgumentError(f"{item!r} cannot be in both `if_items` and `then_items`")

    @classmethod
    def every_split(cls, threshold: Threshold, **options: Any) -> RuleQuery:
        """The classic listing: each split of each frequent set that has enough confidence."""
        listing = {"max_size": None, "max_then": LARGEST_RULE, "redundant": True}
        return cls(threshold, **{**listing, "min_confidence": MIN_CONFIDENCE, **options})

    @property
    def required(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.then_items + self.if_items + self.with_items))

    @property
    def is_ranked(self) -> bool:
        return super().is_ranked or self.sort is not None or self.distinct

    @property
    def sizes(self) -> range:
        return range(max(2, self.min_size), (self.max_size or LARGEST_RULE) + 1)
