# cython: language_level=3, infer_types=True
"""A rule's thresholds: which of the nodes that the linear scorer has shortlisted pass.

A score is the sum of the weights of a node's features, with the rule's pattern as one of them. Some
features are names, such as a label. A node passes in either of two ways:

    it has a name, and scores   named_score * total
    it scores                   score * unnamed_total * scale

`total` is the weight that the page can show, and `unnamed_total` is that without the names. Take
the weights `follows: price` 0.5 (a name), `attribute 1: .cost` 0.3 and `tag 1: td` 0.2, with
`named_score` 0.35 and `score` 0.7. A node after "Price" needs 0.35, and any other 0.7 * 0.5. If the
site has renamed all its classes, the totals fall to 0.7 and 0.2. A `td` after "Price" is then
reported with the score 0.7 / 0.7.

Invariant: the shortlist's floor is the lower threshold, or FLOOR if that is higher. Nodes
that the pattern marks are favoured with FLOOR, as the scorer does not add its weight.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libcpp.algorithm import stable_sort
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.wrappers.apply.linear_scorer import Shortlist
from cython.cimports.orepipe.miners.wrappers.features.extractor import FeatureExtractor
from cython.cimports.orepipe.miners.wrappers.features.page_index import PageIndex

from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.features.feature_types import (
    APPROACH,
    ASPECT_OF,
    ASPECTS,
    TYPE_NUMBERS,
    FeatureGroup,
    key_of,
    type_of,
    word_in,
)
from orepipe.miners.wrappers.model import PATTERN, Rule

CONTAINER = cython.declare(cython.int, ASPECTS.index("container"))
NO_CLASS = "has a class: no"
_CLASS, _ID = "attribute 1: .", "attribute 1: #"
_LABELS = ("follows: ", "in column: ")
_IN_TITLE = "in page title: yes"

RuleFeature: Any = cython.struct(
    key=cython.ulonglong,
    weight=cython.double,
    is_name=cython.bint,
    is_approach=cython.bint,  # a node that is inserted before the value takes it over
    aspect=cython.int,  # its place among the ASPECTS, or -1
    attribute=cython.ulonglong,  # the word of a class or the like that speaks for a node, or 0
)
# `place` is the node itself, or the inserted node that has pushed it on.
Candidate: Any = cython.struct(score=cython.double, node=cython.int, place=cython.int)


class Hit(NamedTuple):
    score: float
    node: int
    is_named: bool


def _own_classes(rule: Rule) -> list[str]:
    """Those among the names. Ids that differed are each page's own, as a heading's often is."""
    ids = [name for name in rule.names if name.startswith(_ID)]
    return [name for name in rule.names if name.startswith(_CLASS)] + ids * (len(ids) == 1)


def _marks(rule: Rule, own_classes: list[str]) -> list[str]:
    """The examples' classes, their label, and that the page's title had them too."""
    own = own_classes or [e for e, w in rule.clues.items() if w > 0 and e.startswith(_CLASS)]
    if not own and rule.score is not None:  # a new class says less than a label that is still there
        own = [NO_CLASS] * (rule.clues.get(NO_CLASS, 0) > 0)
    # A text that the rule can do without, such as the end of a menu, is no label.
    labels = [name for name in rule.names if name.startswith(_LABELS) and rule.score is None]
    return own and own + labels + [_IN_TITLE] * (_IN_TITLE in rule.clues)


def _keys_when_wrapped(features: list[str]) -> list[int]:
    """If the value has been wrapped in a new element, its classes are its parent's."""
    return [*map(key_of, {*features, *[e.replace("attribute 1", "attribute 2") for e in features]})]


@cython.final
@cython.cclass
class Thresholds:
    """Looks at the `limit` best nodes. No one will ask for hits at less than `least_scale`."""

    weights = cython.declare(dict, visibility="readonly")  # by key, without the pattern
    features: vector[RuleFeature]  # the same
    pattern_weight: cython.double
    pattern_is_name: cython.bint
    name_weight: cython.double
    name_types: cython.ulonglong  # a bit for each
    marks: vector[cython.ulonglong]  # the keys of what says which value a node is
    own_classes: vector[cython.ulonglong]  # of those, the classes and ids that are names
    mark_types: cython.ulonglong
    named_score: cython.double  # this and the next are infinite where that way is closed
    unnamed_score: cython.double
    skips: cython.bint
    limit: cython.size_t
    least_scale: cython.double
    least_floor: cython.double

    def __init__(self, rule: Rule, limit: int, least_scale: float) -> None:
        self.limit, self.least_scale, self.least_floor = limit, least_scale, tuned.FLOOR
        self.weights = {key_of(text): each for text, each in rule.clues.items() if text != PATTERN}
        names = {key_of(name) for name in rule.names if name != PATTERN}
        for key, weight in self.weights.items():
            is_attribute = weight > 0 and type_of(key).group is FeatureGroup.ATTRIBUTE
            is_approach, word = type_of(key) in APPROACH, word_in(key) if is_attribute else 0
            aspect = ASPECT_OF.get(type_of(key).name, -1) if weight > 0 else -1
            if aspect == CONTAINER and word + TYPE_NUMBERS["attribute 1"] in self.weights:
                aspect = -1  # that is the node's own
            self.features.push_back(
                RuleFeature(key, weight, key in names, is_approach, aspect, word)
            )
        self.pattern_weight = rule.clues.get(PATTERN, 0.0)
        self.pattern_is_name = PATTERN in rule.names
        self.name_weight = sum([rule.clues[name] for name in rule.names])
        self.name_types = sum({1 << TYPE_NUMBERS[type_of(key).name] for key in names})
        own_classes = _own_classes(rule)
        self.own_classes = _keys_when_wrapped(own_classes)
        self.marks = marks = _keys_when_wrapped(_marks(rule, own_classes))
        self.mark_types = sum({1 << TYPE_NUMBERS[type_of(key).name] for key in marks})
        self.named_score = rule.named_score if rule.names else INFINITY
        self.unnamed_score = INFINITY if rule.score is None else rule.score
        self.skips = rule.skips

    def on_page(self, index: PageIndex, styled: cython.double, marked: Sequence[int]) -> Any:
        """The page has the share `styled` of its template's classes. The pattern has `marked`."""
        total: cython.double = 1.0
        unnamed_total: cython.double = 1.0 - self.name_weight
        # A class that is gone says less against a node, the more of the site's classes are.
        for feature in self.features:
            if styled < 1 and feature.attribute and not index.has_attribute(feature.attribute):
                total -= feature.weight * (1 - styled)
                unnamed_total -= 0 if feature.is_name else feature.weight * (1 - styled)
        own: Candidates = Candidates.__new__(Candidates)
        own.rule, own.index = self, index
        own.total = max(total, self.least_floor)
        own.unnamed_total = max(unnamed_total, self.least_floor)
        floor = self.floor(own.total, own.unnamed_total)
        own.shortlist = Shortlist(floor, self.limit, marked, self.least_floor)
        return own

    def usual_floor(self) -> float:
        return self.floor(1.0, max(1.0 - self.name_weight, self.least_floor))

    @cython.cfunc
    def floor(self, total: cython.double, unnamed_total: cython.double) -> cython.double:
        unnamed: cython.double = self.least_scale * self.unnamed_score * unnamed_total
        return max(self.least_floor, min(self.named_score * total, unnamed))


@cython.final
@cython.cclass
class Candidates:
    """A rule on one page. Have a scorer fill its `shortlist`, and then ask for its `hits`."""

    shortlist = cython.declare(Shortlist, visibility="readonly")
    rule: Thresholds
    index: PageIndex
    total: cython.double
    unnamed_total: cython.double

    def lower_floor(self) -> bool:
        """Where no node can pass, a lesser one may have pushed the value on. True if lowered."""
        if not self.rule.skips or self.shortlist.floor == self.rule.least_floor:
            return False
        for each in self.shortlist.best:
            if each.score + self.pattern_score(each.node) >= self.shortlist.floor:
                return False
        self.shortlist.floor = self.rule.least_floor
        return True

    def hits(self, scale: cython.double) -> list[Hit]:
        """Those that pass, best first. `scale` scales the score that a node with no name needs."""
        ranked = cython.declare(vector[Candidate])
        for each in self.shortlist.best:
            score: cython.double = each.score + self.pattern_score(each.node)
            ranked.push_back(Candidate(score, each.node, each.node))
        stable_sort(ranked.begin(), ranked.end(), ranks_higher)
        if self.rule.skips and not ranked.empty() and ranked[0].score < tuned.SURE:
            inserted: cython.int = ranked[0].node
            if (following := self.index.text_after(inserted)) is not None:
                score = self.score_in_place_of(following, inserted)
                ranked.push_back(Candidate(score, following, inserted))
                stable_sort(ranked.begin(), ranked.end(), ranks_higher)
        hits = []
        for candidate in ranked:
            score = candidate.score
            is_named = score >= self.rule.named_score * self.total and self.has_name(candidate)
            if is_named or score >= scale * self.rule.unnamed_score * self.unnamed_total:
                hits.append(Hit(score / self.total, candidate.node, is_named))
        return hits

    def differences(self, node: cython.int) -> dict[str, float]:
        """The share that the node lacks of each aspect in which it is unlike the examples."""
        totals = cython.declare(vector[cython.double], vector[cython.double](len(ASPECTS)))
        lacking = cython.declare(vector[cython.double], totals)
        own = self.features_at(node)
        for feature in self.rule.features:
            # A container that the page does not have may only have been renamed.
            is_told = feature.aspect != CONTAINER or self.index.has_attribute(feature.attribute)
            if feature.aspect >= 0 and is_told:
                totals[feature.aspect] += feature.weight
                lacking[feature.aspect] += 0 if own.has(feature.key) else feature.weight
        shares = {
            ASPECTS[at]: lacking[at] / totals[at] for at in range(totals.size()) if lacking[at]
        }
        if self.rule.pattern_weight and not self.shortlist.favours(node):
            shares[PATTERN] = 1.0
        return shares

    def is_unlike(self, node: cython.int) -> bool:
        return not (self.rule.marks.empty() or self.has_any(node, self.rule.marks))

    def has_own_class(self, node: cython.int) -> bool:
        return self.has_any(node, self.rule.own_classes)

    def is_own_class_elsewhere(self, node: cython.int) -> bool:
        for key in self.rule.own_classes:
            if self.index.has_attribute(word_in(key)):
                return not self.has_any(node, self.rule.own_classes)
        return False

    @cython.cfunc
    def has_any(self, node: cython.int, marks: vector[cython.ulonglong]) -> cython.bint:
        own: FeatureExtractor = FeatureExtractor(self.index, self.rule.mark_types)
        own.extract(node)
        for key in marks:  # noqa: SIM110
            if own.has(key):
                return True
        return False

    @cython.cfunc
    def pattern_score(self, node: cython.int) -> cython.double:
        return self.rule.pattern_weight if self.shortlist.favours(node) else 0

    @cython.cfunc
    def score_in_place_of(self, node: cython.int, inserted: cython.int) -> cython.double:
        """What the node would score if the inserted one were not there, less a margin."""
        own, taken_over = self.features_at(node), self.features_at(inserted)
        score: cython.double = 0
        for feature in self.rule.features:
            if taken_over.has(feature.key) if feature.is_approach else own.has(feature.key):
                score += feature.weight
        return score + (self.pattern_score(node) - tuned.SKIP_MARGIN)

    @cython.cfunc
    def has_name(self, candidate: Candidate) -> cython.bint:
        if self.rule.pattern_is_name and self.shortlist.favours(candidate.place):
            return True
        own: FeatureExtractor = FeatureExtractor(self.index, self.rule.name_types)
        own.extract(candidate.place)
        for feature in self.rule.features:  # noqa: SIM110
            if feature.is_name and own.has(feature.key):
                return True
        return False

    @cython.cfunc
    def features_at(self, node: cython.int) -> FeatureExtractor:
        extractor: FeatureExtractor = FeatureExtractor(self.index)
        extractor.extract(node)
        return extractor


@cython.cfunc
@cython.exceptval(check=False)
def ranks_higher(one: Candidate, other: Candidate) -> cython.bint:
    return one.score > other.score
