"""A small δ-cover of a set of patterns.

D. Xin, J. Han, X. Yan and H. Cheng, "On compressing frequent patterns", Data & Knowledge
Engineering 60, 2007. R covers P when R contains P and lower(R) ≥ (1 - δ) reach(P). With the
candidates sorted by `lower`, those that may cover P are a leading run of them.

Where the pairs are too many to list, the greedy choice is made on a sample of the uncovered
patterns, which finds the candidates that cover most; the next round starts from what they leave.
"""

from __future__ import annotations

import sys
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction
from math import ceil
from operator import neg

from orepipe.miners.core.intersect import count_holders, list_holders
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import lexicographic_order, picked
from orepipe.miners.core.row_index import EVERY, SETS_PER_TASK, RowIndex
from orepipe.miners.core.vectors import (
    counts_below,
    filled,
    firsts,
    greatest_by_place,
    inverse,
    lengths,
    mapped,
    places_between,
    relabelled,
    take,
)
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.stream import greedy
from orepipe.miners.stream.patterns import Patterns

# The pairs of one round: this many, or this many for each candidate if that is more.
PAIRS = 4_000_000
PAIRS_PER_CANDIDATE = 4
# The number of pairs is estimated from this many patterns.
PROBES = 2048
# A representative is dropped if the first this many of every pattern's own make it needless.
SPARES = 16
MANY_CANDIDATES = 500_000


def cover(patterns: Patterns, least: int, delta: Fraction, runner: Runner) -> Patterns:
    """Representatives of the patterns that reach `least`, each with the reach of all it stands for.

    A pattern whose bounds prove no cover stands for itself.
    """
    if not delta:
        frequent = patterns.reaching(least)
        return frequent.select(frequent.order_by(frequent.lower))
    # The sets take most of the memory, so each copy is let go as soon as the next is made.
    candidates = patterns.reaching(ceil((1 - delta) * least))
    del patterns
    order = candidates.order_by(candidates.lower)
    _return_freed_memory(len(order))
    candidates = candidates.select(order)
    del order
    index, names = candidates.index(), candidates.names
    lower, upper, reach = candidates.lower, candidates.upper, candidates.reach
    del candidates
    problem = _SetCover(index, lower, reach, delta, runner)
    targets = problem.targets(least)
    used, raised = problem.representatives(targets, problem.choose(targets))
    items = relabelled(picked(index.rows, used), inverse(index.numbers))
    return Patterns(names, items, take(lower, used), take(upper, used), raised)


def _return_freed_memory(candidates: int) -> None:
    """glibc would hold some 60 MB that earlier steps have freed, through the next peak."""
    if candidates >= MANY_CANDIDATES and sys.platform == "linux":
        import ctypes

        getattr(ctypes.CDLL(None), "malloc_trim", int)(0)  # musl has none


class _SetCover:
    """Targets, like choices, are places among the candidates, which are the rows of the index."""

    def __init__(
        self, index: RowIndex, lower: array[int], reach: array[int], delta: Fraction, runner: Runner
    ) -> None:
        # With its items in order, a row can serve as a query.
        index.rows = relabelled(index.rows, array("i", range(len(index.numbers))))
        self._index, self._reach, self._runner = index, reach, runner
        top, bottom = (1 - delta).as_integer_ratio()
        # How many of the leading candidates are frequent enough to cover each one.
        self._limits = mapped(
            lambda each: bisect_right(lower, -top * each // bottom, key=neg), reach
        )

    def targets(self, least: int) -> array[int]:
        order = lexicographic_order(self._index.rows, len(self._index.numbers))
        return take(order, places_between(take(self._reach, order), least))

    def choose(self, targets: array[int]) -> array[int]:
        chosen, targets = self._unavoidable(targets)
        targets = self._uncovered(targets, chosen)
        while targets:
            _return_freed_memory(len(self._reach))
            sample = targets[:: self._stride(targets)]
            is_last = len(sample) == len(targets)
            wanted = len(sample) if is_last else len(sample) // 2 + 1
            best = greedy.pick(self._options(sample), len(self._reach), wanted)
            chosen += best
            if is_last:
                break
            targets = self._uncovered(targets, best)
        return chosen

    def representatives(
        self, targets: array[int], chosen: array[int]
    ) -> tuple[array[int], array[int]]:
        """Those of the chosen that are needed, and the reach of each."""
        chosen, reach = self._ascending(chosen), self._reach
        owners = greedy.assign(self._options(targets, SPARES, chosen), chosen, targets)
        absorbed = greatest_by_place(owners, take(reach, targets), len(reach))
        used = places_between(absorbed, 1)
        both = take(absorbed, used) + take(reach, used)
        return used, take(greatest_by_place(used + used, both, len(reach)), used)

    def _unavoidable(self, targets: array[int]) -> tuple[array[int], array[int]]:
        """The choice of each target that has only one, or none but itself; and the others."""
        options = self._options(targets, 2)
        counts = lengths(options)
        themselves = take(targets, places_between(counts, 0, 0))
        only = take(firsts(options, -1), places_between(counts, 1, 1))
        return themselves + only, take(targets, places_between(counts, 2))

    def _stride(self, targets: array[int]) -> int:
        """The spacing of a sample whose pairs fit one round."""
        probes = targets[:: len(targets) // PROBES + 1]
        counts = self._runner.map(count_holders, self._index, self._tasks(probes))
        pairs = sum(map(sum, counts)) * len(targets) // len(probes)
        return pairs // max(PAIRS, PAIRS_PER_CANDIDATE * len(self._reach)) + 1

    def _uncovered(self, targets: array[int], chosen: array[int]) -> array[int]:
        options = self._options(targets, 1, self._ascending(chosen))
        return take(targets, places_between(lengths(options), 0, 0))

    def _options(
        self, targets: array[int], most: int = EVERY, chosen: array[int] | None = None
    ) -> Ragged:
        """Each target's first options: among all candidates, or as places in `chosen`."""
        index = self._index if chosen is None else self._index.narrowed(chosen)
        tasks = (
            (sets, limits if chosen is None else counts_below(chosen, limits), most)
            for sets, limits in self._tasks(targets)
        )
        return Ragged.concat(self._runner.map(list_holders, index, tasks))

    def _tasks(self, targets: array[int]) -> Iterator[tuple[Ragged, array[int]]]:
        """The sets are copied out of the index only as the workers come to need them."""
        for start in range(0, len(targets), SETS_PER_TASK):
            places = targets[start : start + SETS_PER_TASK]
            yield picked(self._index.rows, places), take(self._limits, places)

    def _ascending(self, places: array[int]) -> array[int]:
        marks = greatest_by_place(places, filled("q", len(places), 1), len(self._reach))
        return places_between(marks, 1)
