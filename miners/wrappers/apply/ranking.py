# cython: language_level=3
"""Finds the nodes of a page that pass a wrapper's rules."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.linear_scorer import LinearScorer
from orepipe.miners.wrappers.apply.links import absolute, reads_links
from orepipe.miners.wrappers.apply.reading import values_at
from orepipe.miners.wrappers.apply.thresholds import Candidates, Thresholds
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.features.pattern_matcher import PatternMatcher
from orepipe.miners.wrappers.model import TEXT_NODE, JsonPath, Rule

if TYPE_CHECKING:
    from orepipe.miners.wrappers.scripts.page_json import PageJson

# Where one node is wanted, only the best few are looked at.
SHORTLIST = 6
EVERY = 2**31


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

    def json_values(self, path: JsonPath, labels: bool = True) -> list[str]:
        from orepipe.miners.wrappers.scripts.json_path import JsonReader

        values = JsonReader(path, self.scripts).values(labels)
        if self.base_url and path.is_link:
            return [absolute(self.base_url, value) for value in values]
        return values

    @cached_property
    def scripts(self) -> "PageJson":
        from orepipe.miners.wrappers.scripts.page_json import PageJson

        return PageJson(self.index.packed)


def _least_scale(rule: Rule) -> float:
    """The best item of such a list scores UNDOUBTED, and the others that share of it."""
    return rule.is_relative * tuned.UNDOUBTED * max(1.0, tuned.UNDOUBTED / (rule.score or 1.0))


class RuleRanker:
    """Ranks nodes under several rules at once: the best few for `single`, all for `many`.

    No one will ask for the hits of `many` at less than `least_scale`.
    """

    def __init__(self, single: Sequence[Rule], many: Sequence[Rule], least_scale: float) -> None:
        self._rules = {id(rule): Thresholds(rule, SHORTLIST, 1.0) for rule in single}
        self._rules |= {
            id(rule): Thresholds(rule, EVERY, _least_scale(rule) or least_scale) for rule in many
        }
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
