"""Negation, hedges, voice, lists and brackets: a wording's grammar, read off the symbols."""

import re
from collections.abc import Callable

import numpy as np

from orepipe.miners.extraction.mentions import TYPE_MARK
from orepipe.miners.extraction.occurrences import EDGE, Integers, Mask, Occurrences, spread
from orepipe.miners.text.function_words import FUNCTION_WORDS

# What is only supposed is not stated either.
_NEGATORS = frozenset(
    """not never no neither nor cannot without deny denies denied if unless whether suppose
    rumour rumours rumoured rumor rumors rumored falsely unsuccessfully""".split()
)
# These negate before "to", and the next before a participle.
_FAILURES = frozenset("fail fails failed refuses refused tried attempted unable".split())
_NEAR_MISSES = frozenset(["nearly", "almost"])
_HEDGES = frozenset("might could possibly perhaps possible potential considering".split())
_LATE_HEDGES = frozenset("かも 検討".split())
# These hedge before "to".
_INTENTIONS = frozenset(
    """plan plans planning hope hopes hoping hoped want wants wanted intend intends intended
    seek seeks seeking sought try tries trying attempt talks expected likely""".split()
)
_BEFORE_MONTHS = frozenset("in on of since until from to by last next early late".split())
_NOT_NEGATING = frozenset("only just least doubt less fewer more later .".split())
_LATE_NEGATORS = frozenset("false untrue unfounded ない なかっ なく ず ん ぬ".split())
_CLAUSE_ENDS = frozenset(", ; : ( ) but and although though while because until 、 。".split())
_JAPANESE_PASSIVES = frozenset("れ れる られ られる".split())
_PARTICIPLE = re.compile(
    r".{2,}(ed|en|wn|ught)|led|made|held|built|run|sold|won|hit|shot|sung|set|paid|hurt|struck|met"
)
_CONJUNCTIONS = frozenset("and or & と や および".split())
_JOINERS = _CONJUNCTIONS | frozenset(", 、 ・".split())
# How many symbols may part a negator or hedge from the name in its scope, and "by" from its agent.
_MARK_REACH = 8
_OPENING_REACH = 3
_AGENT_REACH = 4
# A name in a list may follow its comma by so many symbols, as in "cough, high fever and rash".
_ITEM_REACH = 2


class Grammar:
    def __init__(self, found: Occurrences) -> None:
        self._found = found
        self._words = [at for at, symbol in enumerate(found.vocabulary) if TYPE_MARK not in symbol]
        self._spellings = [found.vocabulary[at] for at in self._words]
        self._participles = self._where(lambda word: bool(_PARTICIPLE.fullmatch(word)))

    def negated(self) -> Mask:
        """Whether a name stands in a negated or supposed clause. Some are negated at their end."""
        negators = self._where(lambda word: word in _NEGATORS or word.endswith("n't"))
        negators[:-1] &= ~self._where(_NOT_NEGATING.__contains__)[1:]
        negators |= self._before_to(_FAILURES)
        negators[:-1] |= self._where(_NEAR_MISSES.__contains__)[:-1] & self._participles[1:]
        return self._in_scope(negators, self._where(_LATE_NEGATORS.__contains__))

    def hedged(self) -> Mask:
        """Whether the clause of a name says only what may be, or what someone means to do."""
        hedges, may = self._where(_HEDGES.__contains__), self._where("may".__eq__)
        may[1:] &= ~self._where(_BEFORE_MONTHS.__contains__)[:-1]
        hedges[:-1] |= may[:-1] & self._where(str.isalpha)[1:]
        hedges |= self._before_to(_INTENTIONS)
        return self._in_scope(hedges, self._where(_LATE_HEDGES.__contains__))

    def passive(self) -> Mask:
        """Whether the later name is the agent, as in `was bought last year by <2>`."""
        first, last = self._found.first, self._found.last
        by = _latest(self._where("by".__eq__))[last]
        participle = _latest(self._participles)[by]
        ending = _next(self._where(_JAPANESE_PASSIVES.__contains__))[last]
        return ((last - by <= _AGENT_REACH) & (participle > first) & (by > first)) | (
            ending - last <= _AGENT_REACH + 1
        )

    def enumerated(self) -> Mask:
        """Whether both names are items of one list that has a conjunction and no other grammar."""
        first, last = self._found.first, self._found.last
        joiners = self._where(_JOINERS.__contains__)
        stops = self._where(lambda word: word in FUNCTION_WORDS or not word.isalnum()) & ~joiners
        return (
            joiners[first + 1]
            & (last - _latest(joiners)[last] <= _ITEM_REACH)
            & (_next(stops)[first] > last)
            & (_next(stops)[first] > _next(self._where(_CONJUNCTIONS.__contains__))[first])
        )

    def list_bounds(self) -> tuple[Integers, Integers]:
        """For each mention, the first and the last mention of its list, such as `A, B and C`."""
        positions = self._found.mentions["position"]
        others = np.cumsum(~self._where(_JOINERS.__contains__))
        follows = (np.diff(others[positions]) == 1) & np.isin(np.diff(positions), (2, 3))
        return _latest(np.append(True, ~follows)), _next(np.append(~follows, True))

    def between(self, first: Integers, last: Integers) -> tuple[Integers, Integers]:
        """The row and position of each symbol between these, but for whole asides in brackets."""
        rows, at = spread(first + 1, last)
        closers = self._where(")".__eq__)
        opened = _latest(self._where("(".__eq__))[at]
        closed = _next(closers)[opened.clip(0)]
        kept = (opened <= first[rows]) | (closed < at) | (closed >= last[rows])
        return rows[kept], at[kept]

    def sentences(self) -> tuple[Integers, Integers]:
        """For each occurrence, the edges before and after its sentence."""
        edges = np.flatnonzero(self._found.symbols == EDGE)
        after = np.searchsorted(edges, self._found.first)
        return edges[after - 1], edges[after]

    def _in_scope(self, marks: Mask, late_marks: Mask) -> Mask:
        """Whether a mark shortly precedes a name in its clause, or a late one follows the pair."""
        first, last = self._found.first, self._found.last
        ends = self._where(_CLAUSE_ENDS.__contains__) | (self._found.symbols == EDGE)
        mark, following = _latest(marks), _next(late_marks)[last]
        in_scope = mark > _latest(ends)
        return (
            (in_scope[last] & (mark[last] > first) & (last - mark[last] <= _MARK_REACH))
            | (in_scope[first] & (first - mark[first] <= _OPENING_REACH))
            | ((following < _next(ends)[last]) & (following - last <= _MARK_REACH))
        )

    def _before_to(self, words: frozenset[str]) -> Mask:
        return self._where(words.__contains__) & np.roll(self._where("to".__eq__), -1)

    def _where(self, test: Callable[[str], bool]) -> Mask:
        marked = np.zeros(len(self._found.vocabulary), bool)
        marked[self._words] = list(map(test, self._spellings))
        return marked[self._found.symbols]


def _latest(marks: Mask) -> Integers:
    """For each position, the last mark up to it. Where there is none, one far before the text."""
    return np.maximum.accumulate(np.where(marks, np.arange(len(marks)), -len(marks)))


def _next(marks: Mask) -> Integers:
    return len(marks) - 1 - _latest(marks[::-1])[::-1]
