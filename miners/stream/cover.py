"""A small δ-cover of a set of patterns.

D. Xin, J. Han, X. Yan and H. Cheng, "On compressing frequent patterns", Data & Knowledge
Engineering 60, 2007. R covers P when R contains P and lower(R) ≥ (1 - δ) reach(P). With the
candidates sorted by `lower`, those that may cover P are a leading run of them.

Where the pairs are too many to list, the greedy choice is made on a sample of the uncovered
patterns, which finds the candidates that cover most; the next round starts from what they leave.
"""

from __future__ import annotations

from array import array
from bisect import bisect_right
from dataclasses import replace
from fractions import Fraction
from math import ceil
from operator import neg

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import picked
from orepipe.miners.core.row_index import Queries
from orepipe.miners.core.vectors import (
    counts_below,
    filled,
    firsts,
    greatest_by_place,
    lengths,
    mapped,
    places_between,
    take,
)
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.stream import greedy
from orepipe.miners.stream.patterns import Patterns

# The pairs of one round: this many, or this many for each candidate if that is more.
PAIRS = 4_000_000
PAIRS_PER_CANDIDATE = 8
# The number of pairs is estimated from this many patterns.
PROBES = 2048
# A representative is dropped if the first this many of every pattern's own make it needless.
SPARES = 16


def cover(patterns: Patterns, least: int, delta: Fraction, runner: Runner) -> Patterns:
    """Representatives of the patterns that reach `least`, each with the reach of all it stands for.

    A pattern whose bounds prove no cover stands for itself.
    """
    if not delta:
        frequent = patterns.reaching(least)
        return frequent.select(frequent.order_by(frequent.lower))
    useful = patterns.reaching(ceil((1 - delta) * least))
    candidates = useful.select(useful.order_by(useful.lower))
    problem = _SetCover(candidates, delta, runner)
    targets = problem.targets(places_between(candidates.reach, least))
    return problem.representatives(targets, problem.choose(targets))


class _SetCover:
    """The place of a target, like a choice, is its place among the candidates."""

    def __init__(self, candidates: Patterns, delta: Fraction, runner: Runner) -> None:
        self._candidates = candidates
        self._index = candidates.index()
        self._runner = runner
        top, bottom = (1 - delta).as_integer_ratio()
        # How many of the leading candidates are frequent enough to cover each one.
        self._limits = mapped(
            lambda reach: bisect_right(candidates.lower, -top * reach // bottom, key=neg),
            candidates.reach,
        )

    def targets(self, places: array[int]) -> Queries:
        queries = self._index.queries(picked(self._candidates.items, places))
        return Queries(queries.sets, take(places, queries.places))

    def choose(self, targets: Queries) -> array[int]:
        chosen, targets = self._unavoidable(targets)
        targets = self._uncovered(targets, chosen)
        while targets:
            sample = targets.spaced(self._stride(targets))
            options = self._index.find(sample, self._runner, take(self._limits, sample.places))
            if sample is targets:
                return chosen + greedy.pick(options, len(self._candidates), len(sample))
            best = greedy.pick(options, len(self._candidates), len(sample) // 2 + 1)
            chosen += best
            targets = self._uncovered(targets, best)
        return chosen

    def representatives(self, targets: Queries, chosen: array[int]) -> Patterns:
        chosen, reach = self._ascending(chosen), self._candidates.reach
        options = self._options(targets, chosen, SPARES)
        owners = greedy.assign(options, chosen, targets.places)
        absorbed = greatest_by_place(owners, take(reach, targets.places), len(reach))
        used = places_between(absorbed, 1)
        raised = greatest_by_place(
            used + used, take(absorbed, used) + take(reach, used), len(reach)
        )
        return replace(self._candidates, reach=raised).select(used)

    def _unavoidable(self, targets: Queries) -> tuple[array[int], Queries]:
        """The choice of each target that has only one, or none but itself; and the others."""
        limits = take(self._limits, targets.places)
        options = self._index.find(targets, self._runner, limits, most=2)
        counts = lengths(options)
        themselves = take(targets.places, places_between(counts, 0, 0))
        only = take(firsts(options, -1), places_between(counts, 1, 1))
        return themselves + only, targets.select(places_between(counts, 2))

    def _stride(self, targets: Queries) -> int:
        """The spacing of a sample whose pairs fit one round."""
        probes = targets.spaced(len(targets) // PROBES + 1)
        counts = self._index.count(probes, self._runner, take(self._limits, probes.places))
        pairs = sum(counts) * len(targets) // len(probes)
        return pairs // max(PAIRS, PAIRS_PER_CANDIDATE * len(self._candidates)) + 1

    def _uncovered(self, targets: Queries, chosen: array[int]) -> Queries:
        options = self._options(targets, self._ascending(chosen), 1)
        return targets.select(places_between(lengths(options), 0, 0))

    def _options(self, targets: Queries, chosen: array[int], most: int) -> Ragged:
        """Each target's first options among the chosen, which ascend."""
        limits = counts_below(chosen, take(self._limits, targets.places))
        return self._index.narrowed(chosen).find(targets, self._runner, limits, most)

    def _ascending(self, places: array[int]) -> array[int]:
        marks = greatest_by_place(places, filled("q", len(places), 1), len(self._candidates))
        return places_between(marks, 1)
