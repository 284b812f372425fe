"""What to search for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.core.threshold import Threshold


@dataclass(frozen=True)
class Query:
    """Sizes count unmarked nodes. A `top` of 0 ranks every pattern.

    `with_trees` asks for the trees that hold each pattern, and `where` for their nodes as well.
    """

    min_size: int = 0
    max_size: int | None = None
    closed: bool = False
    maximal: bool = False
    induced: bool = False
    by_root: bool = False
    min_group: int = 2
    greedy: int | None = None
    top: int | None = None
    contains: Sequence[str] = ()
    without: Sequence[str] = ()
    with_trees: bool = False
    where: bool = False

    def __post_init__(self) -> None:
        checks.fields(
            self,
            min_size=checks.COUNT,
            max_size=checks.optional(checks.COUNT),
            min_group=checks.POSITIVE_COUNT,
            greedy=checks.optional(checks.POSITIVE_COUNT),
            top=checks.optional(checks.COUNT),
            contains=checks.texts,
            without=checks.texts,
        )
        checks.flags(
            closed=self.closed, maximal=self.maximal, induced=self.induced, by_root=self.by_root
        )
        if self.max_size is not None and self.min_size > self.max_size:
            raise ArgumentError("`min_size` is above `max_size`")
        if self.greedy is not None and (self.top is not None or self.contains):
            raise ArgumentError("`greedy` goes with neither `top` nor `contains`")
        if both := set(self.contains).intersection(self.without):
            raise ArgumentError(f"{min(both)} is in both `contains` and `without`")

    def threshold(self, given: Threshold | None) -> Threshold:
        if given is None and not self.top:
            raise ArgumentError("give either `min_support` (such as 5%) or `min_count`, or `top`")
        if given is None and self.maximal:
            raise ArgumentError(
                "what is maximal depends on the threshold; give `min_support` or `min_count`"
            )
        return given or Threshold(count=1)
