"""Runs the walks that fill a ranking with the best results."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from threading import Event
from typing import Any

from orepipe.miners.itemsets.ranking import Ranking
from orepipe.miners.itemsets.root import Root
from orepipe.miners.itemsets.search import NO_BOUND, Arrays
from orepipe.miners.itemsets.walk import Walk
from orepipe.miners.parallel.branches import Branch
from orepipe.miners.parallel.tasks import Runner

# A walk counts as lost if it takes this many times the steps that the root's children do, and the
# bar still lets in sets that are this many times rarer than the commonest item.
DEEP_STEPS_PER_TOP_STEP = 4
LOW_BAR = 16
STEPS_PER_LOOK = 50_000_000  # between looks at that, at other threads' results and at signals
# A band that takes less than this many times the steps of the one before is followed by a wide one.
SLOW_GROWTH = 3

RESULTS_AT_A_TIME = 20_000
# A shorter search does not repay the threads, which each count their own supports.
STEPS_ALONE = 20_000_000
# The root's children are dealt out in about this many shares for each thread.
SHARES_PER_JOB = 128

MakeWalk = Callable[..., Walk]


def fill(ranking: Ranking, root: Root, walk: MakeWalk, runner: Runner, in_bands: bool) -> None:
    """Offer the ranking all that can enter it.

    A walk can be lost among rare sets while the bar is low. With `in_bands`, such a walk is given
    up for several that take ever lower bands of support, and end once the bar is above the band.
    That is of no use for maximal sets, which lie in the lowest.
    """
    if root.is_empty or not _Search(ranking, root, walk, runner, in_bands).gets_lost():
        return
    ranking.forget()
    ranking.floor, before = root.commonest // LOW_BAR, 0
    while True:
        band = _Search(ranking, root, walk, runner, may_give_up=False)
        band.gets_lost()
        if ranking.floor <= max(ranking.least, root.min_count):
            return
        # Each band does the work of those above it again, so they widen while that grows slowly.
        width = 4 if band.steps() < SLOW_GROWTH * before else 2
        ranking.floor, ranking.ceiling = ranking.floor // width, ranking.floor - 1
        before = band.steps()


class _Search:
    """One pass over the tree. A first walk sets the bar, and if it takes long, threads go on.

    They take whole children of the root. No deeper path means the same in two walks, since a node
    has fewer children as the bar rises. They share the ranking, so they cannot run on a cluster.
    """

    def __init__(
        self, ranking: Ranking, root: Root, walk: MakeWalk, runner: Runner, may_give_up: bool
    ) -> None:
        self._ranking, self._root, self._walk = ranking, root, walk
        self._runner = runner if runner.is_local else Runner(1)
        self._may_give_up, self._is_over = may_give_up, Event()
        self._walks: list[Any] = [walk(*root.whole(), ranking=ranking)]

    def steps(self) -> int:
        return sum(walk.steps() for walk in self._walks)

    def gets_lost(self) -> bool:
        """Run it, to its end unless it is given up."""
        jobs, first, rest = self._runner.jobs, self._walks[0], range(0)
        if jobs > 1 and first.run(STEPS_ALONE, NO_BOUND, NO_BOUND):
            rest = first.hand_over()
        while first.run(STEPS_PER_LOOK, NO_BOUND, NO_BOUND):
            if self._is_lost():
                return True
        size = len(rest) // (SHARES_PER_JOB * jobs) + 1
        shares = iter([rest[start : start + size] for start in range(0, len(rest), size)])
        try:
            return any(list(self._runner.map(self._take, shares, range(min(jobs, len(rest))))))
        finally:
            self._is_over.set()

    def _take(self, shares: Iterator[range], _: int) -> bool:
        """One thread's part. Returns whether it has given up."""
        own = Ranking(self._ranking.room)
        own.report_to(self._ranking)
        walk = self._walk(Branch((1,), 0, 1), ranking=own)
        self._walks.append(walk)
        for share in shares:
            walk.move_to(share)
            has_more = True
            while has_more:
                has_more = walk.run(STEPS_PER_LOOK, NO_BOUND, NO_BOUND)
                own.report_to(self._ranking)
                if self._is_over.is_set() or self._is_lost():
                    self._is_over.set()
                    return True
        return False

    def _is_lost(self) -> bool:
        top_steps = sum(walk.top_steps for walk in self._walks)
        is_deep = self.steps() > DEEP_STEPS_PER_TOP_STEP * top_steps
        is_low = self._ranking.least * LOW_BAR < self._root.commonest
        return self._may_give_up and is_deep and is_low


def best_first(ranking: Ranking) -> Iterator[Arrays]:
    ranking.finish()
    for start in range(0, len(ranking), RESULTS_AT_A_TIME):
        yield ranking.part(start, RESULTS_AT_A_TIME)
