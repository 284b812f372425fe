"""Merges a block under the lowest ceiling at which the patterns do not explode."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from orepipe.miners.core.reshape import item_counts
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.core.vectors import places_between
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.stream.item_bounds import ItemBounds
from orepipe.miners.stream.merge import Candidates, Merge
from orepipe.miners.stream.pair_bounds import PairBounds
from orepipe.miners.stream.patterns import Patterns

# The number of steps from the lowest support that is worth tracking up to σ.
STEPS = 4
# Patterns below σ are only a gain. They may bring the total to this many times the frequent ones,
# within these limits.
GROWTH, FEWEST_ALLOWED, MOST_ALLOWED = 32, 250_000, 2_000_000


def shares_from(lowest: Fraction) -> list[Fraction]:
    """
    >>> [float(share) for share in shares_from(Fraction(4, 5))]
    [0.8, 0.85, 0.9, 0.95, 1.0]
    """
    return [lowest + (1 - lowest) * Fraction(step, STEPS) for step in range(STEPS + 1)]


class Choice(NamedTuple):
    merge: Merge
    ceiling: int
    found: Candidates


@dataclass
class CeilingSearch:
    """`frequent` is how many of the tracked patterns reach σ."""

    tracked: Patterns
    ceiling: int
    item_bounds: ItemBounds
    frequent: int
    block: Transactions
    runner: Runner

    def choose(
        self,
        ceilings: Sequence[int],
        new: int,
        most: int = 0,
        is_final: Callable[[Choice], bool] = lambda choice: False,
    ) -> Choice | None:
        """None if the highest of the ceilings explodes too.

        That is to more than `new` sets beyond twice the tracked ones, or than `most` if given.
        If the choice at the highest ceiling `is_final`, the costly lower ones are not tried.
        """
        *lower, highest = sorted(set(ceilings))
        merge = self._merge(self.tracked, self.ceiling, min(ceilings))
        modest = new + 2 * len(self.tracked)
        small = min(modest, FEWEST_ALLOWED)
        if lower and len(self.tracked) < small and (choice := _tried(merge, lower[0], small)):
            return choice
        least = _tried(merge, highest, min(modest, most or modest))
        if not least and (choice := self._without_the_weakest(highest, modest)):
            return choice
        if not least and not (most > modest and (least := _tried(merge, highest, most))):
            return None
        frequent = self.frequent + max(0, len(least.found) - len(self.tracked))
        cap = min(MOST_ALLOWED, max(small, GROWTH * frequent))
        for ceiling in lower if len(least.found) < cap and not is_final(least) else ():
            if choice := _tried(merge, ceiling, cap):
                return choice
        return least

    def within_cliques(self, pairs: PairBounds, ceiling: int, cap: int) -> Choice | None:
        """The fewest sets, and at most `cap`, that come of lowering the old ceiling.

        An untracked set that was above the lower one lies within a clique of pairs that were. So
        the cliques are added as patterns that reach the old ceiling. They need only the items that
        are common enough in the block to pass the new `ceiling` from there.
        """
        counts, best = item_counts(self.block.rows, len(self.block.names)), None
        risen = [self.block.names[at] for at in places_between(counts, ceiling - self.ceiling + 1)]
        bounds = dict(zip(risen, self.item_bounds.of(risen), strict=True))
        for lowered in sorted({self.ceiling * step // STEPS for step in range(1, STEPS)}):
            cliques = pairs.cliques([item for item in risen if bounds[item] > lowered], lowered)
            if cliques is not None:
                merge = self._merge(self.tracked.with_sets(cliques, self.ceiling), lowered, ceiling)
                if choice := _tried(merge, ceiling, cap):
                    best, cap = choice, len(choice.found) - 1
        return best

    def _without_the_weakest(self, ceiling: int, cap: int) -> Choice | None:
        """In the search, the head starts of overlapping patterns add up, so a crowd of weak ones
        from a burst can explode. Raising the old ceiling over them gives up only their counts."""
        rises = {(ceiling - self.ceiling) * step // STEPS for step in range(1, STEPS)}
        for raised in sorted(self.ceiling + rise for rise in rises):
            strong = self.tracked.reaching(raised + 1)
            if len(strong) < len(self.tracked):
                merge = self._merge(strong, raised, ceiling)
                if choice := _tried(merge, ceiling, cap):
                    return choice
        return None

    def _merge(self, tracked: Patterns, ceiling: int, lowest: int) -> Merge:
        return Merge(tracked, ceiling, self.item_bounds, self.block, lowest, self.runner)


def _tried(merge: Merge, ceiling: int, cap: int) -> Choice | None:
    found = merge.candidates(ceiling, cap)
    return None if found is None else Choice(merge, ceiling, found)
