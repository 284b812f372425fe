# cython: language_level=3, annotation_typing=False, wraparound=True, boundscheck=True
"""Finds the nodes of a page that pass a wrapper's rules."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from orepipe.miners.wrappers.judging import Case, Hit, Judge
from orepipe.miners.wrappers.links import absolute, reads_links
from orepipe.miners.wrappers.model import HOLDS, TEXT_NODE, Field, Rule, Values
from orepipe.miners.wrappers.pattern_matcher import PatternMatcher
from orepipe.miners.wrappers.reading import twins_after, values_at
from orepipe.miners.wrappers.survey import Survey
from orepipe.miners.wrappers.tally import Tally

# Where one node is wanted, only the best few are looked at.
SHORTLIST = 6
EVERY = 2**31
# Further values need less where the first scores less, and more where there is no first.
LEAST_SCALE = 0.85
WITHOUT_FIRST = 1.1


class Reading(NamedTuple):
    values: Values
    # The fields' mean score, where a missing field counts as often as the examples have it.
    score: float
    total: float


# Each rule on one page, by its `id`.
Ranking = dict[int, Case]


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


class Scorer:
    """Ranks nodes under several rules at once: the best few for `single`, all for `many`.

    No one will ask for the hits of `many` at less than `least_scale`.
    """

    def __init__(self, single: Sequence[Rule], many: Sequence[Rule], least_scale: float) -> None:
        self._judges = {id(rule): Judge(rule, SHORTLIST, 1.0) for rule in single}
        self._judges |= {id(rule): Judge(rule, EVERY, least_scale) for rule in many}
        self._with_pattern = [id(rule) for rule in single if rule.pattern]
        self._matcher = PatternMatcher([rule.pattern for rule in single if rule.pattern])
        self._tallies = []
        for elements in (False, True):
            rules = (rule for rule in (*single, *many) if (rule.source != TEXT_NODE) == elements)
            if keys := list(map(id, rules)):
                judges = [self._judges[key] for key in keys]
                weights = [judge.weights for judge in judges]
                tally = Tally(weights, [judge.usual_floor for judge in judges])
                self._tallies.append((elements, keys, tally))

    def rank(self, sight: Sight) -> Ranking:
        survey = sight.survey
        images = self._matcher.marked(survey) if self._with_pattern else []
        marked = dict(zip(self._with_pattern, images, strict=True))
        cases = {
            key: judge.case(survey, sight.styled, marked.get(key, ()))
            for key, judge in self._judges.items()
        }
        for elements, keys, tally in self._tallies:
            shortlists = [cases[key].shortlist for key in keys]
            tally.fill(shortlists, survey, elements)
            widened = [cases[key].widen() for key in keys]
            if any(widened):
                tally.fill(shortlists, survey, elements)
        return cases


class FieldReader:
    def __init__(self, fields: Mapping[str, Field]) -> None:
        self._fields = fields
        self._scorer = Scorer(
            [rule for field in fields.values() for rule in field.first],
            [rule for field in fields.values() for rule in field.further],
            LEAST_SCALE,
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
    first = _first_value(field.first, sight, ranking)
    values: list[str] = []
    further: dict[int, Rule] = {}
    score = 0.0
    if first:
        hit, rule, values = first
        score = min(1.0, hit.score)
        if rule.twins:
            further = dict.fromkeys(twins_after(sight.survey, hit.node), rule)
    for other in field.further:
        hits = ranking[id(other)].hits(max(score, LEAST_SCALE) if first else WITHOUT_FIRST)
        further |= {each.node: other for each in hits if not first or each.node != hit.node}
        if hits and not first:
            score = max(score, min(1.0, hits[0].score))
    for node in sorted(further):
        values += sight.values(node, further[node])
    return list(dict.fromkeys(values)), score if values else 0.0


def _first_value(
    rules: Sequence[Rule], sight: Sight, ranking: Ranking
) -> tuple[Hit, Rule, list[str]] | None:
    """Each rule offers its best node that holds a value, and the most trusted offer is taken."""
    best = None
    for rule in rules:
        for hit in ranking[id(rule)].hits(1.0):
            if best and hit.score * rule.trust <= best[0].score * best[1].trust:
                break
            values = sight.values(hit.node, rule)
            if values and (hit.is_named or any(map(HOLDS[rule.holds], values[0]))):
                best = hit, rule, values
                break
    return best
