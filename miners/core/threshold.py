"""Minimum support in exact arithmetic: as floats, 0.28 × 25 is more than 7."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError


@dataclass(frozen=True)
class Threshold:
    """Either a share of the rows or a number of rows.

    >>> Threshold.of(min_support=0.28).rows_needed(25)
    7
    """

    share: Fraction | None = None
    count: int | None = None

    @classmethod
    def of(
        cls, min_support: str | float | Fraction | None = None, min_count: int | None = None
    ) -> "Threshold":
        if (min_support is None) == (min_count is None):
            raise ArgumentError("give either `min_support` (such as 5%) or `min_count`")
        if min_support is None:
            return cls(count=checks.MIN_COUNT(min_count, "min_count"))
        return cls(share=checks.MIN_SUPPORT(min_support, "min_support"))

    def rows_needed(self, rows: int) -> int:
        if self.share is not None:
            return max(1, ceil(self.share * rows))
        # One more than all rows is as unreachable as any larger count, and fits a C integer.
        return min(self.count or 1, rows + 1)
