"""Negation, voice and lists: the grammar that changes what a wording says, read off the symbols."""

import re
from collections.abc import Callable

import numpy as np

from orepipe.miners.extraction.mentions import TYPE_MARK
from orepipe.miners.extraction.occurrences import EDGE, Integers, Mask, Occurrences

_NEGATORS = frozenset("not never no neither nor cannot without deny denies denied".split())
_NOT_NEGATING = frozenset("only just least doubt less fewer more later .".split())
_JAPANESE_NEGATORS = frozenset("ない なかっ なく ず ん ぬ".split())
_CLAUSE_ENDS = frozenset(", ; : ( ) but and although though while because until 、 。".split())
_JAPANESE_PASSIVES = frozenset("れ れる られ られる".split())
_PARTICIPLE = re.compile(
    r".{2,}(ed|en|wn|ught)|led|made|held|built|run|sold|won|hit|shot|sung|set|paid|hurt|struck|met"
)
_JOINERS = frozenset(", and or & 、 と や ・ および".split())
# How many symbols may part a negator from the name in its scope, and "by" from its agent.
_NEGATOR_REACH = 8
_OPENING_REACH = 3
_AGENT_REACH = 4


class Grammar:
    def __init__(self, found: Occurrences) -> None:
        self._found = found
        self._words = [at for at, symbol in enumerate(found.vocabulary) if TYPE_MARK not in symbol]
        self._spellings = [found.vocabulary[at] for at in self._words]

    def negated(self) -> Mask:
        """Whether a name stands in a negated clause. A Japanese clause is negated at its end."""
        first, last = self._found.first, self._found.last
        negators = self._where(lambda word: word in _NEGATORS or word.endswith("n't"))
        negators[:-1] &= ~self._where(_NOT_NEGATING.__contains__)[1:]
        ends = self._where(_CLAUSE_ENDS.__contains__) | (self._found.symbols == EDGE)
        negator, end = _latest(negators), _latest(ends)
        in_scope = negator > end
        following = _next(self._where(_JAPANESE_NEGATORS.__contains__))[last]
        return (
            (in_scope[last] & (negator[last] > first) & (last - negator[last] <= _NEGATOR_REACH))
            | (in_scope[first] & (first - negator[first] <= _OPENING_REACH))
            | ((following < _next(ends)[last]) & (following - last <= _NEGATOR_REACH))
        )

    def passive(self) -> Mask:
        """Whether the later name is the agent, as in `was bought last year by <2>`."""
        first, last = self._found.first, self._found.last
        by = _latest(self._where("by".__eq__))[last]
        participle = _latest(self._where(lambda word: bool(_PARTICIPLE.fullmatch(word))))[by]
        ending = _next(self._where(_JAPANESE_PASSIVES.__contains__))[last]
        return ((last - by <= _AGENT_REACH) & (participle > first) & (by > first)) | (
            ending - last <= _AGENT_REACH + 1
        )

    def lists(self) -> Integers:
        """For both mentions of each occurrence, a number that the members of `A, B and C` share."""
        positions = self._found.mentions["position"]
        others = np.cumsum(~self._where(_JOINERS.__contains__))
        follows = (np.diff(others[positions]) == 1) & np.isin(np.diff(positions), (2, 3))
        return np.cumsum(np.concatenate([[0], ~follows]))[self._found.pairs]

    def _where(self, test: Callable[[str], bool]) -> Mask:
        marked = np.zeros(len(self._found.vocabulary), bool)
        marked[self._words] = list(map(test, self._spellings))
        return marked[self._found.symbols]


def _latest(marks: Mask) -> Integers:
    """For each position, the last mark up to it. Where there is none, one far before the text."""
    return np.maximum.accumulate(np.where(marks, np.arange(len(marks)), -len(marks)))


def _next(marks: Mask) -> Integers:
    return len(marks) - 1 - _latest(marks[::-1])[::-1]
