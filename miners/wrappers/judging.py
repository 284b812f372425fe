# cython: language_level=3, infer_types=True
"""Decides which of the nodes on a rule's shortlist pass it."""

from collections.abc import Collection
from typing import Any, NamedTuple

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.wrappers.survey import Survey
from cython.cimports.orepipe.miners.wrappers.tally import Entry, Index, Shortlist

from orepipe.miners.wrappers.clues import key_of, kind_of, word_in
from orepipe.miners.wrappers.kinds import APPROACH, Family
from orepipe.miners.wrappers.model import PATTERN, Rule

# No node that scores less is looked at.
FLOOR = 0.15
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

    def __init__(self, rule: Rule) -> None:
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

    def hits(
        self,
        survey: Survey,
        styled: cython.double,
        shortlist: Shortlist,
        marked: Collection[int],
        scale: cython.double,
    ) -> list[Hit]:
        """Those that pass, best first. `scale` lowers the scores that they need.

        `styled` is the share of its template's classes that the page has, and `marked` holds the
        images of the rule's pattern.
        """
        total: cython.double = 1.0
        unnamed_total: cython.double = 1.0 - self.name_weight
        if styled < 1:
            # A class that is gone says less against a node, the more of the site's classes are.
            present = self.styles.present(cython.address(survey.attributes))
            for clue in self.clues:
                if clue.style and not present[clue.style]:
                    total -= clue.weight * (1 - styled)
                    unnamed_total -= 0 if clue.is_name else clue.weight * (1 - styled)
        total, unnamed_total = max(total, FLOOR), max(unnamed_total, FLOOR)

        # Here an entry has the node's rank on the shortlist.
        ranks = cython.declare(vector[Entry])
        for entry in shortlist.entries:
            bonus: cython.double = self.pattern_weight if marked and entry.second in marked else 0
            ranks.push_back(Entry(entry.first - bonus, ranks.size()))
        sort(ranks.begin(), ranks.end())
        best: cython.int = -1
        pushed_on: cython.int = -1
        if self.skips and not ranks.empty() and -ranks[0].first < SURE:
            best = shortlist.entries[ranks[0].second].second
            if (following := survey.text_after(best)) is not None:
                pushed_on = following
                moved: cython.double = self.score_in_place_of(survey, pushed_on, best)
                moved += (self.pattern_weight if pushed_on in marked else 0) - SKIP_MARGIN
                ranks.push_back(Entry(-moved, ranks.size()))
                sort(ranks.begin(), ranks.end())

        hits = []
        for entry in ranks:
            score: cython.double = -entry.first
            is_listed = cython.cast(cython.size_t, entry.second) < shortlist.entries.size()
            node: cython.int = shortlist.entries[entry.second].second if is_listed else pushed_on
            is_named: cython.bint = score >= self.named_score * total and self.has_a_name(
                survey, node if is_listed else best, marked
            )
            if is_named or score >= scale * self.unnamed_score * unnamed_total:
                hits.append(Hit(score / total, node, is_named))
        return hits

    @cython.cfunc
    def score_in_place_of(
        self, survey: Survey, node: cython.int, inserted: cython.int
    ) -> cython.double:
        survey.collect(node)
        own = self.numbers.present(cython.address(survey.found))
        survey.collect(inserted)
        taken_over = self.numbers.present(cython.address(survey.found))
        score: cython.double = 0
        for number in range(1, self.clues.size()):
            if taken_over[number] if self.clues[number].is_approach else own[number]:
                score += self.clues[number].weight
        return score

    @cython.cfunc
    def has_a_name(self, survey: Survey, node: cython.int, marked: Collection[int]) -> cython.bint:
        if self.pattern_is_name and node in marked:
            return True
        survey.collect(node)
        for clue in survey.found:  # noqa: SIM110
            if self.clues[self.numbers.number_of(clue)].is_name:
                return True
        return False
