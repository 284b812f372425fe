"""What to search for, and the pieces that a search is cut into."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from orepipe.miners import checks
from orepipe.miners.errors import ArgumentError


@dataclass(frozen=True)
class Query:
    """Sizes count unmarked nodes. `with_trees` asks for the trees that hold each pattern."""

    min_size: int = 0
    max_size: int | None = None
    closed: bool = False
    maximal: bool = False
    induced: bool = False
    by_root: bool = False
    min_group: int = 2
    greedy: int | None = None
    with_trees: bool = False

    def __post_init__(self) -> None:
        checks.fields(
            self,
            min_size=checks.COUNT,
            max_size=checks.optional(checks.COUNT),
            min_group=checks.POSITIVE_COUNT,
            greedy=checks.optional(checks.POSITIVE_COUNT),
        )
        checks.flags(
            closed=self.closed, maximal=self.maximal, induced=self.induced, by_root=self.by_root
        )
        if self.max_size is not None and self.min_size > self.max_size:
            raise ArgumentError("`min_size` is above `max_size`")


class Branch(NamedTuple):
    """The patterns from `path` on, until `path[floor]` reaches `stop`.

    A path gives, for each node of a pattern, which extension of the prefix before it that node is.
    """

    path: tuple[int, ...]
    floor: int
    stop: int

    def split(self, path: tuple[int, ...], widths: Sequence[int]) -> list[Branch]:
        """What is left from `path` on, cut at the highest level that still has a choice.

        >>> [tuple(part) for part in Branch((0,), 0, 1).split((0, 2, 1), [9, 7, 3])]
        [((0, 2, 1), 1, 3), ((0, 3), 1, 5), ((0, 5), 1, 7)]
        """
        for level in range(self.floor, len(path)):
            stop = self.stop if level == self.floor else widths[level]
            following = path[level] + 1
            if following < stop:
                middle = (following + stop) // 2
                return [Branch(path, level, following)] + [
                    Branch((*path[:level], first), level, last)
                    for first, last in ((following, middle), (middle, stop))
                    if first < last
                ]
        return [Branch(path, self.floor, self.stop)]
