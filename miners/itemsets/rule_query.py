"""What a user can ask about rules."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.itemsets.defaults import LARGEST_RULE, MIN_CONFIDENCE, RULE_SIZE, SORTS
from orepipe.miners.itemsets.query import Query, item_names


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
            with_items=item_names,
            if_items=item_names,
            then_items=item_names,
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
