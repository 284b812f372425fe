"""Cuts a depth-first search into tasks for `Runner.search`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Branch(NamedTuple):
    """The part of a search tree from the node at `path` on, until `path[floor]` reaches `stop`.

    A path gives, for each level from the root down, which child is taken.
    """

    path: tuple[int, ...]
    floor: int
    stop: int

    def split(self, path: tuple[int, ...], widths: Sequence[int]) -> list[Branch]:
        """What is left from `path` on, cut at the highest level that still has a choice.

        `widths` has the number of children at each level of the path.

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
