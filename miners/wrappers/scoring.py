# cython: language_level=3, annotation_typing=False, wraparound=True, boundscheck=True
"""Finds the nodes of a page that pass a wrapper's rules."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from orepipe.miners.wrappers.clues import key_of, kind_of, word_in
from orepipe.miners.wrappers.kinds import APPROACH, Family
from orepipe.miners.wrappers.links import absolute, reads_links
from orepipe.miners.wrappers.model import HOLDS, PATTERN, TEXT_NODE, Field, Rule, Values
from orepipe.miners.wrappers.pattern_matcher import PatternMatcher
from orepipe.miners.wrappers.reading import twins_after, values_at
from orepipe.miners.wrappers.survey import Survey
from orepipe.miners.wrappers.tally import Index, Tally

# No node that scores less is looked at, and of those only the best few where one is wanted.
FLOOR = 0.15
SHORTLIST = 6
EVERY = 2**31
# A best node that scores less may have been inserted. The next must beat it by a margin.
SURE = 0.99
SKIP_MARGIN = 0.015
# Further values need less where the first scores less, and more where there is no first.
LEAST_SCALE = 0.85
WITHOUT_FIRST = 1.1

_SCORE = itemgetter(0)


class Hit(NamedTuple):
    score: float
    node: int
    is_named: bool


class Reading(NamedTuple):
    values: Values
    # The fields' mean score, where a missing field counts as often as the examples have it.
    score: float
    total: float


# A rule's hits on one page, given the scale of the score that they need.
Ranking = Callable[[Rule, float], Iterator[Hit]]


class Sight:
    """A page or an item. `styled` is the share of its template's classes that the page has."""

    def __init__(self, survey: Survey, styled: float = 1.0, base_url: str | None = None) -> None:
        self.survey = survey
        self.styled = styled
        self.base_url = base_url

    def values(self, node: int, rule: Rule) -> list[str]:
        values = values_at(self.survey, node, rule)
        if self.base_url and reads_links(rule):
            return [absolute(self.base_url, value) for value in values]
        return values


class _Judge:
    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.weights = {key_of(clue): each for clue, each in rule.clues.items() if clue != PATTERN}
        self.pattern_weight = rule.clues.get(PATTERN, 0.0)
        self.names = {key_of(name) for name in rule.names if name != PATTERN}
        self.name_weight = sum(rule.clues[name] for name in rule.names)
        self.approach = {key for key in self.weights if kind_of(key) in APPROACH}
        self.attributes = [
            (word_in(key), weight, key in self.names)
            for key, weight in self.weights.items()
            if weight > 0 and kind_of(key).family is Family.ATTRIBUTE
        ]
        self.attribute_index = Index(list({word: None for word, _, _ in self.attributes}))

    def hits(
        self, sight: Sight, ranked: Sequence[tuple[float, int]], marked: Sequence[int], scale: float
    ) -> Iterator[Hit]:
        """Those that pass, best first. `scale` lowers the scores that they need."""
        rule, total, unnamed_total = self.rule, 1.0, 1.0 - self.name_weight
        if sight.styled < 1:
            # A class that is gone says less against a node, the more of the site's classes are.
            present = self.attribute_index.among_attributes(sight.survey)
            for word, weight, is_name in self.attributes:
                if word not in present:
                    total -= weight * (1 - sight.styled)
                    unnamed_total -= 0 if is_name else weight * (1 - sight.styled)
        total, unnamed_total = max(total, FLOOR), max(unnamed_total, FLOOR)
        for score, node, named_by in self._scored(sight.survey, ranked, marked):
            passes_named = rule.names and score >= rule.named_score * total
            passes = rule.score is not None and score >= scale * rule.score * unnamed_total
            is_named = bool(passes_named) and self._is_named(sight.survey, named_by, marked)
            if passes or is_named:
                yield Hit(score / total, node, is_named)

    def _scored(
        self, survey: Survey, ranked: Sequence[tuple[float, int]], marked: Sequence[int]
    ) -> list[tuple[float, int, int]]:
        """Each score and node, best first, with the node whose names count for it."""
        scored = [(score + self.pattern_weight * (n in marked), n, n) for score, n in ranked]
        scored.sort(key=_SCORE, reverse=True)
        if self.rule.skips and scored:
            score, best, _ = scored[0]
            if score < SURE and (node := survey.text_after(best)) is not None:
                clues = survey.clues(node) - self.approach | survey.clues(best) & self.approach
                score = sum(weight for clue, weight in self.weights.items() if clue in clues)
                score += self.pattern_weight * (node in marked) - SKIP_MARGIN
                scored.append((score, node, best))
                scored.sort(key=_SCORE, reverse=True)
        return scored

    def _is_named(self, survey: Survey, node: int, marked: Sequence[int]) -> bool:
        if PATTERN in self.rule.names and node in marked:
            return True
        return not self.names.isdisjoint(survey.clues(node))


class Scorer:
    """Ranks nodes under several rules at once: the best few for `single`, all for `many`."""

    def __init__(self, single: Sequence[Rule], many: Sequence[Rule] = ()) -> None:
        self._judges = {id(rule): _Judge(rule) for rule in (*single, *many)}
        self._with_pattern = [rule for rule in single if rule.pattern]
        self._matcher = PatternMatcher([rule.pattern for rule in single if rule.pattern])
        limits = [(rule, SHORTLIST) for rule in single] + [(rule, EVERY) for rule in many]
        self._tallies = []
        for elements in (False, True):
            if chosen := [each for each in limits if (each[0].source != TEXT_NODE) == elements]:
                rules = [rule for rule, _ in chosen]
                weights = [self._judges[id(rule)].weights for rule in rules]
                tally = Tally(weights, FLOOR, [limit for _, limit in chosen])
                self._tallies.append((elements, rules, tally))

    def rank(self, sight: Sight) -> Ranking:
        ranked = {
            id(rule): nodes
            for elements, rules, tally in self._tallies
            for rule, nodes in zip(rules, tally.best(sight.survey, elements), strict=True)
        }
        marked = self._matcher.marked(sight.survey) if self._with_pattern else []
        by_rule = dict(zip(map(id, self._with_pattern), marked, strict=True))

        def hits(rule: Rule, scale: float) -> Iterator[Hit]:
            key = id(rule)
            return self._judges[key].hits(sight, ranked[key], by_rule.get(key, ()), scale)

        return hits


class FieldReader:
    def __init__(self, fields: Mapping[str, Field]) -> None:
        self._fields = fields
        self._scorer = Scorer(
            [rule for field in fields.values() for rule in field.first],
            [rule for field in fields.values() for rule in field.further],
        )

    def read(self, sight: Sight) -> Reading:
        ranking = self._scorer.rank(sight)
        values: Values = {}
        scores = counted = 0.0
        for name, field in self._fields.items():
            values[name], score = _read_field(field, sight, ranking)
            scores += score
            counted += 1.0 if values[name] else field.presence
        return Reading(values, scores / counted if counted else 0.0, scores)


def _read_field(field: Field, sight: Sight, ranking: Ranking) -> tuple[list[str], float]:
    firsts = [first for rule in field.first for first in _first_value(rule, sight, ranking)]
    values: list[str] = []
    further: dict[int, Rule] = {}
    score = 0.0
    if firsts:
        hit, rule, values = max(firsts, key=lambda first: first[0].score * first[1].trust)
        score = min(1.0, hit.score)
        further = dict.fromkeys(twins_after(sight.survey, hit.node) if rule.twins else (), rule)
    for other in field.further:
        hits = list(ranking(other, max(score, LEAST_SCALE) if firsts else WITHOUT_FIRST))
        further |= {each.node: other for each in hits if not firsts or each.node != hit.node}
        if hits and not firsts:
            score = max(score, min(1.0, hits[0].score))
    for node in sorted(further):
        values += sight.values(node, further[node])
    return list(dict.fromkeys(values)), score if values else 0.0


def _first_value(
    rule: Rule, sight: Sight, ranking: Ranking
) -> Iterator[tuple[Hit, Rule, list[str]]]:
    for hit in ranking(rule, 1.0):
        values = sight.values(hit.node, rule)
        if values and (hit.is_named or any(map(HOLDS[rule.holds], values[0]))):
            yield hit, rule, values
            return
