"""The results that the Python functions give."""

from __future__ import annotations

from functools import cache
from typing import Any, ClassVar, NamedTuple


class Itemset(NamedTuple):
    """Sorted items, and the number of rows that hold them all."""

    items: tuple[str, ...]
    support: int


class Change(NamedTuple):
    """An itemset, with its support among the rows of now and among those of before."""

    items: tuple[str, ...]
    support: int
    rows: int
    support_before: int
    rows_before: int


class Rule(NamedTuple):
    """`support` rows hold both sides, which is the share `confidence` of those with the first."""

    antecedent: tuple[str, ...]
    consequent: tuple[str, ...]
    support: int
    confidence: float
    lift: float


class MeasuredRule(Rule):
    """A rule that knows the number of rows, from which its other figures follow.

    >>> rule = rule_among(10)(("a",), ("b",), 3, 0.75, 1.5)
    >>> rule.if_support, rule.then_support, rule.leverage, rule.conviction
    (4, 5, 0.1, 2.0)
    """

    __slots__ = ()
    rows: ClassVar[int]

    @property
    def if_support(self) -> int:
        return round(self.support / self.confidence)

    @property
    def then_support(self) -> int:
        return round(self.rows * self.confidence / self.lift)

    @property
    def leverage(self) -> float:
        return (self.support * self.rows - self.if_support * self.then_support) / self.rows**2

    @property
    def conviction(self) -> float | None:
        """None where it is infinite."""
        misses = self.rows * (self.if_support - self.support)
        return self.if_support * (self.rows - self.then_support) / misses if misses else None

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.rows, *self)


@cache
def rule_among(rows: int) -> type[MeasuredRule]:
    """The class holds the number of rows, so that each of millions of rules stays a plain tuple."""
    return type("Rule", (MeasuredRule,), {"__slots__": (), "rows": rows})


def _rebuilt(rows: int, *fields: Any) -> MeasuredRule:
    return rule_among(rows)(*fields)
