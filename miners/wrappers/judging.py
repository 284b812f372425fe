# cython: language_level=3, infer_types=True
"""Decides which nodes pass a rule."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.wrappers.collector import Collector
from cython.cimports.orepipe.miners.wrappers.survey import Survey
from cython.cimports.orepipe.miners.wrappers.tally import Entry, Index, Shortlist

from orepipe.miners.wrappers.clues import key_of, kind_of, word_in
from orepipe.miners.wrappers.kinds import APPROACH, Family
from orepipe.miners.wrappers.model import PATTERN, Rule

# No node that scores less is looked at.
FLOOR = cython.declare(cython.double, 0.15)
# A best node that scores less may have been inserted. The next must beat it by a margin.
SURE = cython.declare(cython.double, 0.99)
SKIP_MARGIN = cython.declare(cython.double, 0.015)

Clue: Any = cython.struct(
    weight=cython.double,
    is_name=cython.bint,
    is_approach=cython.bint,
    style=cython.int,  # for a class or the like that speaks for a node, its number in `styles`
)


class Hit(NamedTuple):
    score: float
    node: int
    is_named: bool


@cython.final
@cython.cclass
class Judge:
    """Looks at the `limit` best nodes. No one will ask for hits at less than `least_scale`."""

    weights = cython.declare(dict, visibility="readonly")
    numbers: Index
    clues: vector[Clue]  # by their `numbers`
    styles: Index
    pattern_weight: cython.double
    pattern_is_name: cython.bint
    name_weight: cython.double
    named_score: cython.double
    unnamed_score: cython.double
    skips: cython.bint
    limit: cython.size_t
    least_scale: cython.double

    def __init__(self, rule: Rule, limit: int, least_scale: float) -> None:
        self.limit, self.least_scale = limit, least_scale
        weights = {key_of(clue): each for clue, each in rule.clues.items() if clue != PATTERN}
        names = {key_of(name) for name in rule.names if name != PATTERN}
        styles = {
            key: word_in(key)
            for key, weight in weights.items()
            if weight > 0 and kind_of(key).family is Family.ATTRIBUTE
        }
        self.weights = weights
        self.numbers = Index(list(weights))
        self.styles = Index(list(set(styles.values())))
        self.clues.resize(1)
        for key, weight in weights.items():
            style: cython.int = self.styles.number_of(styles[key]) if key in styles else 0
            self.clues.push_back(Clue(weight, key in names, kind_of(key) in APPROACH, style))
        self.pattern_weight = rule.clues.get(PATTERN, 0.0)
        self.pattern_is_name = PATTERN in rule.names
        self.name_weight = sum([rule.clues[name] for name in rule.names])
        self.named_score = rule.named_score if rule.names else INFINITY
        self.unnamed_score = INFINITY if rule.score is None else rule.score
        self.skips = rule.skips

    def case(self, survey: Survey, styled: cython.double, marked: Sequence[int]) -> Any:
        """`styled` is the share of its template's classes that the page has, and `marked` holds
        the images of the rule's pattern.
        """
        case: Case = Case.__new__(Case)
        case.judge, case.survey = self, survey
        total: cython.double = 1.0
        unnamed_total: cython.double = 1.0 - self.name_weight
        if styled < 1:
            # A class that is gone says less against a node, the more of the site's classes are.
            present = self.styles.present(cython.address(survey.attributes))
            for clue in self.clues:
                if clue.style and not present[clue.style]:
                    total -= clue.weight * (1 - styled)
                    unnamed_total -= 0 if clue.is_name else clue.weight * (1 - styled)
        case.total, case.unnamed_total = max(total, FLOOR), max(unnamed_total, FLOOR)
        floor = self.floor(case.total, case.unnamed_total)
        case.shortlist = Shortlist(floor, self.limit, marked, FLOOR)
        return case

    @property
    def usual_floor(self) -> float:
        return self.floor(1.0, max(1.0 - self.name_weight, FLOOR))

    @cython.cfunc
    def floor(self, total: cython.double, unnamed_total: cython.double) -> cython.double:
        """The least score with which a node can pass."""
        unnamed: cython.double = self.least_scale * self.unnamed_score * unnamed_total
        return max(FLOOR, min(self.named_score * total, unnamed))


@cython.final
@cython.cclass
class Case:
    """A rule on one page. Have a tally fill in its `shortlist`, and then ask for its `hits`."""

    shortlist = cython.declare(Shortlist, visibility="readonly")
    judge: Judge
    survey: Survey
    # The weight of the clues that the page can show, with the names and without.
    total: cython.double
    unnamed_total: cython.double

    def widen(self) -> bool:
        """If no node can pass, lower the floor: the best of the rest may have pushed the value on.

        True if the shortlist must be filled again.
        """
        if not self.judge.skips or self.shortlist.floor == FLOOR:
            return False
        for entry in self.shortlist.entries:
            if self.bonus(entry.second) - entry.first >= self.shortlist.floor:
                return False
        self.shortlist.floor = FLOOR
        return True

    def hits(self, scale: cython.double) -> list[Hit]:
        """Those that pass, best first. `scale` lowers the scores that they need."""
        judge: Judge = self.judge
        entries = cython.address(self.shortlist.entries)
        # Here an entry has the node's rank on the shortlist.
        ranks = cython.declare(vector[Entry])
        for entry in entries[0]:
            ranks.push_back(Entry(entry.first - self.bonus(entry.second), ranks.size()))
        sort(ranks.begin(), ranks.end())
        best: cython.int = -1
        pushed_on: cython.int = -1
        if judge.skips and not ranks.empty() and -ranks[0].first < SURE:
            best = entries[0][ranks[0].second].second
            if (following := self.survey.text_after(best)) is not None:
                pushed_on = following
                moved: cython.double = self.score_in_place_of(pushed_on, best)
                ranks.push_back(Entry(-moved - (self.bonus(pushed_on) - SKIP_MARGIN), ranks.size()))
                sort(ranks.begin(), ranks.end())
        hits = []
        for entry in ranks:
            score: cython.double = -entry.first
            is_listed = cython.cast(cython.size_t, entry.second) < entries.size()
            node: cython.int = entries[0][entry.second].second if is_listed else pushed_on
            is_named: cython.bint = score >= judge.named_score * self.total and self.has_a_name(
                node if is_listed else best
            )
            if is_named or score >= scale * judge.unnamed_score * self.unnamed_total:
                hits.append(Hit(score / self.total, node, is_named))
        return hits

    @cython.cfunc
    @cython.exceptval(check=False)
    def bonus(self, node: cython.int) -> cython.double:
        return self.judge.pattern_weight if self.shortlist.favours(node) else 0

    @cython.cfunc
    def score_in_place_of(self, node: cython.int, inserted: cython.int) -> cython.double:
        own, taken_over = self.clues_at(node), self.clues_at(inserted)
        score: cython.double = 0
        for number in range(1, own.size()):
            if taken_over[number] if self.judge.clues[number].is_approach else own[number]:
                score += self.judge.clues[number].weight
        return score

    @cython.cfunc
    def has_a_name(self, node: cython.int) -> cython.bint:
        if self.judge.pattern_is_name and self.shortlist.favours(node):
            return True
        own = self.clues_at(node)
        for number in range(1, own.size()):
            if own[number] and self.judge.clues[number].is_name:
                return True
        return False

    @cython.cfunc
    def clues_at(self, node: cython.int) -> vector[cython.char]:
        """For each of the rule's clues, whether the node has it."""
        collector: Collector = Collector(self.survey)
        collector.collect(node)
        return self.judge.numbers.present(cython.address(collector.found))
