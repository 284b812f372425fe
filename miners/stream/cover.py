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

from orepipe.miners.ragged import Ragged
from orepipe.miners.reshape import picked
from orepipe.miners.stream import greedy
from orepipe.miners.stream.patterns import Patterns
from orepipe.miners.stream.tables import firsts, lengths, mapped, places_between, take
from orepipe.miners.tasks import Runner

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
        targets = patterns.reaching(least)
        return targets.ranked_by(targets.lower)
    useful = patterns.reaching(ceil((1 - delta) * least))
    problem = _Problem(useful.ranked_by(useful.lower), delta, runner)
    targets = places_between(problem.candidates.reach, least)
    return problem.representatives(targets, problem.choose(targets))


class _Problem:
    """Targets and choices are places among the candidates, in ascending order."""

    def __init__(self, candidates: Patterns, delta: Fraction, runner: Runner) -> None:
        self.candidates = candidates
        self._index = candidates.index()
        self._runner = runner
        self._needs = mapped(lambda reach: ceil((1 - delta) * reach), candidates.reach)

    def choose(self, targets: array[int]) -> array[int]:
        chosen, targets = self._unavoidable(targets)
        targets = self._uncovered(targets, _ascending(chosen))
        while targets:
            sample = targets[:: self._stride(targets)]
            is_last = len(sample) == len(targets)
            sets, limits = self._queries(sample, self.candidates)
            options = self._index.find(sets, self._runner, limits)
            wanted = len(sample) if is_last else len(sample) // 2 + 1
            best = greedy.pick(options, len(self.candidates), wanted)
            chosen += best
            if is_last:
                break
            targets = self._uncovered(targets, _ascending(best))
        return _ascending(chosen)

    def representatives(self, targets: array[int], chosen: array[int]) -> Patterns:
        assigned = greedy.assign(self._options(targets, chosen, SPARES), len(chosen))
        reach = array("q", bytes(8 * len(self.candidates)))
        for target, choice in zip(targets, assigned, strict=True):
            place = target if choice < 0 else chosen[choice]
            reach[place] = max(reach[place], self.candidates.reach[target])
        kept = self.candidates.select(used := places_between(reach, 1))
        return replace(kept, reach=array("q", map(max, kept.reach, take(reach, used))))

    def _unavoidable(self, targets: array[int]) -> tuple[array[int], array[int]]:
        """The choice of each target that has only one, or none but itself; and the others."""
        sets, limits = self._queries(targets, self.candidates)
        options = self._index.find(sets, self._runner, limits, most=2)
        counts = lengths(options)
        themselves = take(targets, places_between(counts, 0, 0))
        only = take(firsts(options, -1), places_between(counts, 1, 1))
        return themselves + only, take(targets, places_between(counts, 2))

    def _stride(self, targets: array[int]) -> int:
        """The spacing of a sample whose pairs fit one round."""
        probes = targets[:: len(targets) // PROBES + 1]
        sets, limits = self._queries(probes, self.candidates)
        pairs = sum(self._index.count(sets, self._runner, limits)) * len(targets) // len(probes)
        return pairs // max(PAIRS, PAIRS_PER_CANDIDATE * len(self.candidates)) + 1

    def _uncovered(self, targets: array[int], chosen: array[int]) -> array[int]:
        return take(targets, places_between(lengths(self._options(targets, chosen, 1)), 0, 0))

    def _options(self, targets: array[int], chosen: array[int], most: int) -> Ragged:
        among = self.candidates.select(chosen)
        sets, limits = self._queries(targets, among)
        return among.index().find(sets, self._runner, limits, most)

    def _queries(self, targets: array[int], among: Patterns) -> tuple[Ragged, array[int]]:
        """The targets' items, and how many of the leading patterns are frequent enough for each."""
        needs = take(self._needs, targets)
        limits = mapped(lambda need: bisect_right(among.lower, -need, key=neg), needs, "i")
        return picked(self.candidates.items, targets), limits


def _ascending(places: array[int]) -> array[int]:
    return array("i", sorted(set(places)))
