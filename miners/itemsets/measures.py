# cython: language_level=3
"""The measures of a rule, and the bounds on them that prune the search.

Webb, "Efficient Search for Association Rules", KDD 2000.

Of `rows` rows, `first` hold the `if` side, `then` hold the other, and `both` hold the two. What
decides is computed in integers. Floats are only for the output, and for bounds that have slack.
"""

from array import array
from fractions import Fraction
from typing import Any

import cython
from cython.cimports.libc.math import NAN, sqrt
from cython.cimports.orepipe.miners.core.arrays import doubles, longs
from cython.cimports.orepipe.miners.itemsets.measures import (
    CONFIDENCE,
    LEVERAGE,
    LIFT,
    SUPPORT,
    Minimum,
)
from cython.cimports.orepipe.miners.itemsets.ranking import Ranking, Ratio, Result, compare

MEASURES = {"leverage": LEVERAGE, "lift": LIFT, "confidence": CONFIDENCE, "support": SUPPORT}


def measures(supports: Any, if_supports: Any, then_supports: Any, rows: cython.longlong) -> Any:
    """The confidence, lift, leverage and conviction (NaN if infinite) of each rule, as arrays."""
    columns = [array("d", [0]) * len(supports) for _ in range(4)]
    confidence: cython.p_double = doubles(columns[0])
    lift: cython.p_double = doubles(columns[1])
    leverage: cython.p_double = doubles(columns[2])
    conviction: cython.p_double = doubles(columns[3])
    both: cython.p_longlong = longs(supports)
    first: cython.p_longlong = longs(if_supports)
    then: cython.p_longlong = longs(then_supports)
    at: cython.Py_ssize_t
    for at in range(len(supports)):
        confidence[at] = quotient(both[at], first[at])
        lift[at] = quotient(both[at] * rows, first[at] * then[at])
        leverage[at] = quotient(both[at] * rows - first[at] * then[at], rows * rows)
        misses: cython.longlong = first[at] - both[at]
        conviction[at] = quotient(first[at] * (rows - then[at]), rows * misses) if misses else NAN
    return columns


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def quotient(over: cython.double, under: cython.double) -> cython.double:
    return over / under


@cython.cfunc
def minimum(least: Fraction, most_under: int) -> Minimum:
    """The same test for ratios whose denominators are at most `most_under`, in C integers."""
    nearest = min(max(least, Fraction(0)), Fraction(2)).limit_denominator(most_under)
    return Minimum(Ratio(nearest.numerator, nearest.denominator), nearest < least)


class Standard:
    """What a rule has to reach: the user's minimums, and the last place of a ranking if any."""

    def __init__(
        self: Any,
        rows: int,
        sort: str,
        min_confidence: Fraction,
        min_lift: Fraction,
        ranking: Ranking | None,
    ) -> None:
        self.rows, self.sort, self.ranking = rows, MEASURES[sort], ranking
        self.confidence = minimum(min_confidence, rows)
        self.lift = minimum(min_lift / rows, rows * rows)

    def is_confident(self: Any, both: cython.longlong, first: cython.longlong) -> cython.bint:
        return compare(Ratio(both, first), self.confidence.ratio) >= self.confidence.is_strict

    def has_lift(
        self: Any, both: cython.longlong, first: cython.longlong, then: cython.longlong
    ) -> cython.bint:
        return compare(Ratio(both, first * then), self.lift.ratio) >= self.lift.is_strict

    def score(
        self: Any, both: cython.longlong, first: cython.longlong, then: cython.longlong
    ) -> Ratio:
        """The measure to sort by, times a power of the number of rows."""
        if self.sort == LEVERAGE:
            return Ratio(both * self.rows - first * then, 1)
        if self.sort == LIFT:
            return Ratio(both, first * then)
        return Ratio(both, first if self.sort == CONFIDENCE else 1)

    def most_if(self: Any, both: cython.longlong, then: cython.longlong) -> cython.longlong:
        """A rule whose `if` side has more rows than this cannot enter the ranking."""
        last: cython.pointer[Result] = self.ranking.last()
        if last and compare(self.score(both, both, then), last.score) < 0:
            return 0
        most: cython.double = self.rows
        if self.confidence.ratio.over:
            most = both / value(self.confidence.ratio)
        if self.lift.ratio.over:
            most = min(most, both / (value(self.lift.ratio) * then))
        if last and self.sort == LEVERAGE:
            most = min(most, quotient(both * self.rows - last.score.over, then))
        elif last and self.sort != SUPPORT:
            most = min(most, both / (value(last.score) * (then if self.sort == LIFT else 1)))
        return cython.cast(cython.longlong, min(most * (1 + 1e-9), self.rows))

    def prospect(self: Any, both: cython.longlong, least_then: cython.longlong) -> cython.int:
        """How rules with at most `both` rows, and at least `least_then` for `then`, can do at best.

        1 means that one may be good enough, 0 that it may tie with the last, and -1 that none is.
        """
        if not self.has_lift(1, 1, least_then):
            return -1
        if self.ranking is None:
            return 1
        # At best the `if` side has no other rows. Leverage peaks at half of all rows.
        best: cython.longlong = min(both, max(least_then, self.rows // 2))
        bound: Ratio = self.score(best, best, max(best, least_then))
        if self.sort == LIFT or self.sort == SUPPORT:
            bound = self.score(both, both, least_then)
        return self.ranking.against_last(bound, both)

    def least_support(self: Any, least_then: cython.longlong) -> cython.longlong:
        """No rule with fewer rows can enter the full ranking."""
        last: cython.pointer[Result] = self.ranking.last()
        if self.sort == LEVERAGE:  # the lesser root of both × (rows - both) = score
            spread: cython.double = sqrt(self.rows * self.rows - 4 * last.score.over)
            return cython.cast(cython.longlong, (self.rows - spread) / 2)
        is_unbeatable: cython.bint = compare(self.score(1, 1, least_then), last.score) <= 0
        return last.support if self.sort == SUPPORT or is_unbeatable else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def value(ratio: Ratio) -> cython.double:
    return quotient(ratio.over, ratio.under)
