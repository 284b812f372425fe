"""Finds the nodes of a page that pass a wrapper's rules."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.linear_scorer import LinearScorer
from orepipe.miners.wrappers.apply.links import absolute, reads_links
from orepipe.miners.wrappers.apply.reading import twins_after, values_at
from orepipe.miners.wrappers.apply.thresholds import Candidates, Hit, Thresholds
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.features.pattern_matcher import PatternMatcher
from orepipe.miners.wrappers.model import HOLDS, TEXT_NODE, Field, Rule, Values

# Where one node is wanted, only the best few are looked at.
SHORTLIST = 6
EVERY = 2**31


class Reading(NamedTuple):
    values: Values
    # The fields' mean score, where a missing field counts as often as the examples have it.
    score: float
    total: float


# Each rule on one page, by its `id`.
Ranking = dict[int, Candidates]


class PageView:
    """A page or an item. `styled` is the share of its template's classes that the page has."""

    def __init__(self, index: PageIndex, styled: float = 1.0, base_url: str | None = None) -> None:
        self.index = index
        self.styled = styled
        self.base_url = base_url

    def values(self, node: int, rule: Rule) -> list[str]:
        values = values_at(self.index, node, rule)
        if self.base_url and reads_links(rule):
            return [absolute(self.base_url, value) for value in values]
        return values


class RuleRanker:
    """Ranks nodes under several rules at once: the best few for `single`, all for `many`.

    No one will ask for the hits of `many` at less than `least_scale`.
    """

    def __init__(self, single: Sequence[Rule], many: Sequence[Rule], least_scale: float) -> None:
        self._rules = {id(rule): Thresholds(rule, SHORTLIST, 1.0) for rule in single}
        self._rules |= {id(rule): Thresholds(rule, EVERY, least_scale) for rule in many}
        self._with_pattern = [id(rule) for rule in single if rule.pattern]
        self._matcher = PatternMatcher([rule.pattern for rule in single if rule.pattern])
        self._scorers = []
        for elements in (False, True):
            rules = (rule for rule in (*single, *many) if (rule.source != TEXT_NODE) == elements)
            if keys := list(map(id, rules)):
                weights = [self._rules[key].weights for key in keys]
                floors = [self._rules[key].usual_floor() for key in keys]
                self._scorers.append((elements, keys, LinearScorer(weights, floors)))

    def rank(self, view: PageView) -> Ranking:
        images = self._matcher.marked(view.index) if self._with_pattern else []
        marked = dict(zip(self._with_pattern, images, strict=True))
        ranking = {}
        for elements, keys, scorer in self._scorers:
            shortlists, is_lowered = [], False
            for key in keys:
                ranking[key] = self._rules[key].on_page(
                    view.index, view.styled, marked.get(key, ())
                )
                shortlists.append(ranking[key].shortlist)
            scorer.fill(shortlists, view.index, elements)
            for key in keys:
                is_lowered |= ranking[key].lower_floor()
            if is_lowered:
                scorer.fill(shortlists, view.index, elements)
        return ranking


class FieldReader:
    def __init__(self, fields: Mapping[str, Field]) -> None:
        self._fields = fields
        self._ranker = RuleRanker(
            [rule for field in fields.values() for rule in field.first],
            [rule for field in fields.values() for rule in field.further],
            tuned.LEAST_SCALE,
        )

    def read(self, view: PageView) -> Reading:
        ranking = self._ranker.rank(view)
        values: Values = {}
        scores = counted = 0.0
        for name, field in self._fields.items():
            values[name], score = _read_field(field, view, ranking)
            scores += score
            counted += 1.0 if values[name] else field.presence
        return Reading(values, scores / counted if counted else 0.0, scores)


def _read_field(field: Field, view: PageView, ranking: Ranking) -> tuple[list[str], float]:
    first = _first_value(field.first, view, ranking)
    values: list[str] = []
    further: dict[int, Rule] = {}
    score = 0.0
    if first:
        hit, rule, values = first
        score = min(1.0, hit.score)
        if rule.twins:
            further = dict.fromkeys(twins_after(view.index, hit.node), rule)
    for other in field.further:
        scale = max(score, tuned.LEAST_SCALE) if first else tuned.WITHOUT_FIRST
        hits = ranking[id(other)].hits(scale)
        further |= {each.node: other for each in hits if not first or each.node != hit.node}
        if hits and not first:
            score = max(score, min(1.0, hits[0].score))
    for node in sorted(further):
        values += view.values(node, further[node])
    return list(dict.fromkeys(values)), score if values else 0.0


def _first_value(
    rules: Sequence[Rule], view: PageView, ranking: Ranking
) -> tuple[Hit, Rule, list[str]] | None:
    """Each rule offers its best node that holds a value, and the most trusted offer is taken."""
    best = None
    for rule in rules:
        for hit in ranking[id(rule)].hits(1.0):
            if best and hit.score * rule.trust <= best[0].score * best[1].trust:
                break
            values = view.values(hit.node, rule)
            if values and (hit.is_named or any(map(HOLDS[rule.holds], values[0]))):
                best = hit, rule, values
                break
    return best
