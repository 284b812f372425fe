# cython: language_level=3, annotation_typing=False, wraparound=True, boundscheck=True
"""Finds the nodes of a page that pass a wrapper's rules."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from orepipe.miners.wrappers.judging import FLOOR, Hit, Judge
from orepipe.miners.wrappers.links import absolute, reads_links
from orepipe.miners.wrappers.model import HOLDS, TEXT_NODE, Field, Rule, Values
from orepipe.miners.wrappers.pattern_matcher import PatternMatcher
from orepipe.miners.wrappers.reading import twins_after, values_at
from orepipe.miners.wrappers.survey import Survey
from orepipe.miners.wrappers.tally import Shortlist, Tally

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


class Ranking:
    """The shortlists of one page, and the images of its patterns, by the `id` of their rule."""

    def __init__(self, judges: Mapping[int, Judge], sight: Sight) -> None:
        self._judges = judges
        self._sight = sight
        self.shortlists: dict[int, Shortlist] = {}
        self.marked: dict[int, list[int]] = {}

    def hits(self, rule: Rule, scale: float) -> list[Hit]:
        """Best first. `scale` lowers the scores that they need."""
        key, sight = id(rule), self._sight
        shortlist, marked = self.shortlists[key], self.marked.get(key, ())
        return self._judges[key].hits(sight.survey, sight.styled, shortlist, marked, scale)


class Scorer:
    """Ranks nodes under several rules at once: the best few for `single`, all for `many`."""

    def __init__(self, single: Sequence[Rule], many: Sequence[Rule] = ()) -> None:
        self._judges = {id(rule): Judge(rule) for rule in (*single, *many)}
        self._with_pattern = [id(rule) for rule in single if rule.pattern]
        self._matcher = PatternMatcher([rule.pattern for rule in single if rule.pattern])
        limits = [(rule, SHORTLIST) for rule in single] + [(rule, EVERY) for rule in many]
        self._tallies = []
        for elements in (False, True):
            if chosen := [each for each in limits if (each[0].source != TEXT_NODE) == elements]:
                keys = [id(rule) for rule, _ in chosen]
                weights = [self._judges[key].weights for key in keys]
                tally = Tally(weights, FLOOR, [limit for _, limit in chosen])
                self._tallies.append((elements, keys, tally))

    def rank(self, sight: Sight) -> Ranking:
        ranking = Ranking(self._judges, sight)
        for elements, keys, tally in self._tallies:
            ranking.shortlists.update(zip(keys, tally.best(sight.survey, elements), strict=True))
        if self._with_pattern:
            marked = self._matcher.marked(sight.survey)
            ranking.marked.update(zip(self._with_pattern, marked, strict=True))
        return ranking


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
        hits = ranking.hits(other, max(score, LEAST_SCALE) if first else WITHOUT_FIRST)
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
        for hit in ranking.hits(rule, 1.0):
            if best and hit.score * rule.trust <= best[0].score * best[1].trust:
                break
            values = sight.values(hit.node, rule)
            if values and (hit.is_named or any(map(HOLDS[rule.holds], values[0]))):
                best = hit, rule, values
                break
    return best
