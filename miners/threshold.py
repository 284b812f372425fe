"""Minimum support in exact arithmetic: as floats, 0.28 × 25 is more than 7."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil


def exact_share(value: str | float | Fraction) -> Fraction:
    """A share as it was written, not as its nearest float.

    >>> exact_share("5%"), exact_share(0.28)
    (Fraction(1, 20), Fraction(7, 25))
    """
    text = str(value).strip()
    return Fraction(text[:-1].strip()) / 100 if text.endswith("%") else Fraction(text)


def confidence_share(value: str | float | Fraction) -> Fraction:
    share = exact_share(value)
    if not 0 <= share <= 1:
        raise ValueError("min_confidence must be from 0 to 1")
    return share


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
            raise ValueError("give either min_support or min_count")
        if min_support is None:
            if min_count is None or min_count < 1:
                raise ValueError("min_count must be at least 1")
            return cls(count=min_count)
        share = exact_share(min_support)
        if not 0 < share <= 1:
            raise ValueError("min_support must be above 0 and at most 1")
        return cls(share=share)

    def rows_needed(self, rows: int) -> int:
        if self.share is not None:
            return max(1, ceil(self.share * rows))
        # One more than all rows is as unreachable as any larger count, and fits a C integer.
        return min(self.count or 1, rows + 1)
