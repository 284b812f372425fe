"""Negation, hedges, voice, lists and brackets: a wording's grammar, read off the symbols."""

import re
from collections.abc import Callable, Iterable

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
_QUOTES = frozenset("\" ” ' ’ ) 」".split())
_FINITE_VERBS = frozenset("is was are were has had have will".split())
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
        self._words = {
            word: at for at, word in enumerate(found.vocabulary) if TYPE_MARK not in word
        }
        self._participles = self._where(_PARTICIPLE.fullmatch)
        self._clause_ends = self._among(_CLAUSE_ENDS) | (found.symbols == EDGE)

    def negated(self) -> Mask:
        """Whether a name stands in a negated or supposed clause, or in a question."""
        negators = self._where(lambda word: word in _NEGATORS or word.endswith("n't"))
        negators[:-1] &= ~self._among(_NOT_NEGATING)[1:]
        negators |= self._before_to(_FAILURES)
        negators[:-1] |= self._among(_NEAR_MISSES)[:-1] & self._participles[1:]
        symbols, end = self._among(["?"]), self.sentences()[1]
        is_question = symbols[end - 1] | (symbols[end - 2] & self._among(_QUOTES)[end - 1])
        return is_question | self._in_scope(negators, self._among(_LATE_NEGATORS))

    def hedged(self) -> Mask:
        """Whether the clause of a name says only what may be, or what someone means to do."""
        hedges, may = self._among(_HEDGES), self._among(["may"])
        may[1:] &= ~self._among(_BEFORE_MONTHS)[:-1]
        hedges[:-1] |= may[:-1] & self._where(str.isalpha)[1:]
        hedges |= self._before_to(_INTENTIONS)
        return self._in_scope(hedges, self._among(_LATE_HEDGES))

    def passive(self) -> Mask:
        """Whether the later name is the agent, as in `was bought last year by <2>`."""
        first, last = self._found.first, self._found.last
        by = _latest(self._among(["by"]), last)
        participle = _latest(self._participles, by)
        ending = _next(self._among(_JAPANESE_PASSIVES), last)
        return ((last - by <= _AGENT_REACH) & (participle > first) & (by > first)) | (
            ending - last <= _AGENT_REACH + 1
        )

    def enumerated(self) -> Mask:
        """Whether both names are items of one list that has a conjunction and no other grammar."""
        first, last = self._found.first, self._found.last
        joiners = self._among(_JOINERS)
        stops = self._where(lambda word: word in FUNCTION_WORDS or not word.isalnum()) & ~joiners
        stop = _next(stops, first)
        return (
            joiners[first + 1]
            & (last - _latest(joiners, last) <= _ITEM_REACH)
            & (stop > last)
            & (stop > _next(self._among(_CONJUNCTIONS), first))
        )

    def list_bounds(self) -> tuple[Integers, Integers]:
        """For each mention, the first and the last mention of its list, such as `A, B and C`."""
        positions = self._found.mentions["position"]
        others = np.cumsum(~self._among(_JOINERS))
        follows = (np.diff(others[positions]) == 1) & np.isin(np.diff(positions), (2, 3))
        each = np.arange(len(positions))
        return _latest(np.append(True, ~follows), each), _next(np.append(~follows, True), each)

    def between(self, first: Integers, last: Integers) -> tuple[Integers, Integers]:
        """The row and position of each symbol between these, but for whole asides."""
        rows, at = spread(first + 1, last)
        opened = _latest(self._among(["("]), at)
        closed = _next(self._among([")"]), opened)
        kept = (opened <= first[rows]) | (closed < at) | (closed >= last[rows])
        opened, closed = self._apposition(at)
        kept &= (opened <= first[rows]) | (closed >= last[rows])
        return rows[kept], at[kept]

    def leaves_apposition(self) -> Mask:
        """As B and C do in `A, a rival of B, is based in C`, which says nothing of B's home."""
        opened, closed = self._apposition(self._found.first)
        return (opened >= 0) & (closed < self._found.last)

    def _apposition(self, places: Integers) -> tuple[Integers, Integers]:
        """The commas around each place, if they part a subject from its verb. Otherwise -1."""
        symbols = self._found.symbols
        is_name = np.array([TYPE_MARK in word for word in self._found.vocabulary])[symbols]
        breaks = np.flatnonzero(self._among([","]) | (symbols == EDGE))
        starts, ends = breaks[:-1], breaks[1:]
        kept = (symbols[starts] != EDGE) & (symbols[ends] != EDGE)
        starts, ends = starts[kept], ends[kept]
        kept = is_name[starts - 1] & ~is_name[starts + 1] & self._among(_FINITE_VERBS)[ends + 1]
        starts, ends = np.append(-1, starts[kept]), np.append(-1, ends[kept])
        nearest = np.searchsorted(starts, places, "right") - 1
        nearest *= ends[nearest] >= places
        return starts[nearest], ends[nearest]

    def sentences(self) -> tuple[Integers, Integers]:
        """For each occurrence, the edges before and after its sentence."""
        edges = np.flatnonzero(self._found.symbols == EDGE)
        after = np.searchsorted(edges, self._found.first)
        return edges[after - 1], edges[after]

    def _in_scope(self, marks: Mask, late_marks: Mask) -> Mask:
        """Whether a mark shortly precedes a name in its clause, or a late one follows the pair."""
        first, last = self._found.first, self._found.last
        ends, following = self._clause_ends, _next(late_marks, last)
        opener, inner = _latest(marks, first), _latest(marks, last)
        return (
            ((inner > np.maximum(first, _latest(ends, last))) & (last - inner <= _MARK_REACH))
            | ((opener > _latest(ends, first)) & (first - opener <= _OPENING_REACH))
            | ((following < _next(ends, last)) & (following - last <= _MARK_REACH))
        )

    def _before_to(self, words: frozenset[str]) -> Mask:
        return self._among(words) & np.roll(self._among(["to"]), -1)

    def _where(self, test: Callable[[str], object]) -> Mask:
        return self._among(filter(test, self._words))

    def _among(self, words: Iterable[str]) -> Mask:
        marked = np.zeros(len(self._found.vocabulary), bool)
        marked[[self._words[word] for word in words if word in self._words]] = True
        return marked.take(self._found.symbols)


def _latest(marks: Mask, places: Integers) -> Integers:
    """For each place, the last mark up to it. Where there is none, one far before the text."""
    marked = np.flatnonzero(marks)
    return np.append(-len(marks), marked)[np.searchsorted(marked, places, "right")]


def _next(marks: Mask, places: Integers) -> Integers:
    marked = np.flatnonzero(marks)
    return np.append(marked, 2 * len(marks))[np.searchsorted(marked, places)]
