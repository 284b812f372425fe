"""Conceptual scales, which turn the values of one column into items.

Ganter and Wille, "Formal Concept Analysis: Mathematical Foundations", Springer 1999, section 1.3.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import isfinite
from operator import sub
from typing import Any, NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError

# As R, pandas, spreadsheets and databases write a gap. "None" and "?" are often real answers.
MISSING = frozenset(("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>", "NULL", "null"))

MAX_BINS = 1000
WITH_CUTS = ("cuts", "ordinal", "interordinal")

_FORMS = "nominal, flag, split:SEP, bins:N, cuts:A,B, ordinal:A,B or interordinal:A,B"


class Scale(NamedTuple):
    """`cuts` ascend, and may have a `unit`. A number's rank is how many of them it reaches."""

    kind: str
    cuts: tuple[float, ...] = ()
    bins: int = 0
    unit: str = ""

    @classmethod
    def of(cls, how: Any, name: str) -> Scale:
        kind, colon, rest = checks.string(how, name).lower().partition(":")
        kind, rest = kind.strip(), rest.strip()
        if kind in ("nominal", "flag") and not colon:
            return cls(kind)
        if kind == "split" and (sign := how.partition(":")[2]):
            return cls(SPLIT_AT + separator(sign))
        if kind == "bins":
            if not (rest.isdecimal() and len(rest) < 9 and 2 <= int(rest) <= MAX_BINS):
                raise checks.wrong(name, f"bins:N with N from 2 to {MAX_BINS:,}", how)
            return cls(kind, bins=int(rest))
        if kind not in WITH_CUTS:
            raise checks.wrong(name, _FORMS, how)
        from orepipe.miners.tables.units import UNIT

        rest = how.partition(":")[2].strip()
        unit = found[1] if (found := re.search(rf"[\d.] *({UNIT})$", rest)) else ""
        try:
            cuts = tuple(map(float, rest.removesuffix(unit).split(",")))
        except ValueError:
            cuts = ()
        if not cuts or not all(map(isfinite, cuts)) or any(a >= b for a, b in pairwise(cuts)):
            example = f"{kind}:2.5,18" + f"{unit}, with one unit after the last" * bool(unit)
            raise checks.wrong(name, f"{kind}: and rising numbers, as in {example}", how)
        return cls(kind, cuts, unit=unit)

    @property
    def is_numeric(self) -> bool:
        return self.kind == "bins" or self.kind in WITH_CUTS

    def items(self, column: str) -> tuple[list[str], list[list[int]]]:
        """The items of a scale with cuts, and which of them each rank has.

        >>> Scale("interordinal", (18,)).items("age")
        (['age>=18', 'age<18'], [[1], [0]])
        """
        cuts = [f"{spelt(cut)} {self.unit}".strip() for cut in self.cuts]
        ranks = range(len(cuts) + 1)
        at_least = [f"{column}>={cut}" for cut in cuts]
        below = [f"{column}<{cut}" for cut in cuts]
        if self.kind == "ordinal":
            return at_least, [[*range(rank)] for rank in ranks]
        if self.kind == "interordinal":
            held = [[*range(rank), *range(len(cuts) + rank, 2 * len(cuts))] for rank in ranks]
            return at_least + below, held
        between = [f"{low}<={column}<{high}" for low, high in pairwise(cuts)]
        return [below[0], *between, at_least[-1]], [[rank] for rank in ranks]

    def __str__(self) -> str:
        details = self.bins or ",".join(map(spelt, self.cuts))
        return f"{self.kind}:{details} {self.unit}".strip() if details else self.kind


NOMINAL, FLAG = Scale("nominal"), Scale("flag")
NAME, WITH_NA = Scale("name"), Scale("nominal with NA")  # these are only ever guessed
SPLIT_AT = "split:"  # and the separator


def scale_with(items: Iterable[str], column: str) -> Scale | None:
    """The scale that gives those of the items that are of this column, if there are any.

    >>> print(scale_with(["2<=w<3.5", "w>=9", "v<1"], "w"), scale_with(["w<2 g", "w<3 g"], "w"))
    cuts:2,3.5,9 interordinal:2,3 g
    """
    if not (own := [it for it in items if column in it]):
        return None
    cut = r"(-?\d+(?:\.\d+)?(?:e[-+]\d+)?)(?: ([^<=>]+))?"
    form = re.compile(rf"(?:{cut}<=)?{re.escape(column)}(?:<|>=){cut}")
    if not (ranges := list(filter(None, map(form.fullmatch, own)))):
        return NOMINAL if any(it.startswith(column + "=") for it in own) else None
    cuts = sorted({float(it[at]) for it in ranges for at in (1, 3) if it[at]})
    kind = "cuts" if any(it[1] for it in ranges) else "interordinal"
    scale = Scale(kind, tuple(cuts), unit=ranges[0][4] or "")
    if not {it[0] for it in ranges} <= set(scale.items(column)[0]):
        raise ArgumentError(f"the ranges of {column!r} in `count` overlap; count them in two runs")
    return scale


def separator(written: str) -> str:
    return {r"\t": "\t", r"\n": "\n"}.get(written, str(written))


def equal_count_cuts(values: Sequence[float], sums: Sequence[int], bins: int) -> tuple[float, ...]:
    """Values at which to cut, each as near to its quantile as ties allow. No bin is empty.

    Beside a value that outweighs a bin, the other bins share out the rest.
    `values` ascend, and `sums[i]` rows have `values[i]` or less.

    >>> equal_count_cuts(range(9), range(1, 10), 3), equal_count_cuts([0, 1, 2], [90, 95, 100], 2)
    ((3, 6), (1,))
    """
    below, total = sums[:-1], sum(sums[-1:])

    def nearest(rows: int, parts: int) -> int:
        after = bisect_left(below, rows / parts)
        near = range(max(after - 1, 0), min(after + 1, len(below)))
        return min((abs(below[place] * parts - rows), place) for place in near)[1]

    places = sorted({nearest(total * step, bins) for step in range(1, bins if below else 0)})
    if max(map(sub, sums, [0, *sums]), default=0) * bins > total:
        for at in (*range(len(places)), *reversed(range(len(places)))):
            ends = [0, *(below[place] for place in places), total]
            places[at] = nearest(ends[at] + ends[at + 2], 2)
    return tuple(values[place + 1] for place in places)


def spelt(value: object) -> str:
    """A whole number has no fraction, since a frame turns integers beside a gap into floats."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
