"""Finds the sets of a block that hold an item which used to be rare.

A newcomer is an item in no tracked pattern whose own bound is below the ceiling. A set was never
more frequent than its rarest item, so a set with a newcomer starts from that item's bound, and
needs more of the block's rows to pass the new ceiling. This keeps the subsets of a burst out.

The newcomers of one bound make a level. Each level has a search of its own, over the rows that hold
one of its items and without the items of lower levels, for the sets whose rarest item it has.
"""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.renumber import shifted
from orepipe.miners.core.reshape import picked, transposed
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.core.vectors import filled, lengths, places_between, relabelled
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.stream.capped_search import closed_sets_up_to
from orepipe.miners.stream.patterns import Patterns


class Newcomers:
    """`numbers` gives each item of the block its place in `names`, or -1 if it is left out.
    `bounds` has the old bound of each item of the block that is a newcomer."""

    def __init__(
        self,
        block: Transactions,
        names: Sequence[str],
        numbers: array[int],
        bounds: Mapping[int, int],
        runner: Runner,
    ) -> None:
        self._block, self._names, self._numbers, self._runner = block, names, numbers, runner
        self._levels: dict[int, list[int]] = {bound: [] for bound in sorted(bounds.values())}
        for item, bound in bounds.items():
            self._levels[bound].append(item)
        self._holders = _holders(block, list(self._levels.values())) if bounds else ()

    def patterns(self, ceiling: int, cap: int) -> Patterns | None:
        """Those that may pass the new `ceiling`, or None if they are more than `cap`."""
        numbers, parts = self._numbers[:], []
        for (bound, items), holders in zip(self._levels.items(), self._holders, strict=True):
            rows = relabelled(picked(self._block.rows, array("i", holders)), numbers)
            needed = ceiling - bound + 1
            found = closed_sets_up_to(cap, Transactions(self._names, rows), needed, self._runner)
            if found is None:
                return None
            this_level = filled("i", len(self._names), -1)
            for item in items:
                this_level[numbers[item]] = 0
                numbers[item] = -1
            reach = shifted(found.supports, bound)
            own = places_between(lengths(relabelled(found.items, this_level)), 1)
            parts.append(
                Patterns(self._names, found.items, found.supports, reach, reach).select(own)
            )
            cap -= len(own)
        return Patterns.concat(self._names, parts)


def _holders(block: Transactions, levels: Sequence[Sequence[int]]) -> Ragged:
    """For each level, the rows that hold one of its items."""
    level_of = filled("i", len(block.names), -1)
    for level, items in enumerate(levels):
        for item in items:
            level_of[item] = level
    return transposed(relabelled(block.rows, level_of), len(levels))
