"""Chooses among the places where a value stands, so that the examples' choices are alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log
from statistics import fmean

from orepipe.miners.trees.marking import common_ancestor
from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.reading import COLONS
from orepipe.miners.wrappers.features.feature_types import FeatureGroup, type_of, word_in
from orepipe.miners.wrappers.learn.example_page import ExamplePage, Place
from orepipe.miners.wrappers.learn.spans import ValueSpan, learn_cut
from orepipe.miners.wrappers.model import ELEMENT, TEXT_NODE

MAX_CHOICES = 16
SEED_PAGES = 3
_WORDED = (FeatureGroup.CONTEXT, FeatureGroup.ATTRIBUTE)


@dataclass(frozen=True, eq=False)
class Choice:
    """A place, and the nodes where the page's other fields may stand."""

    place: Place
    others: Sequence[Sequence[int]] = ()
    is_taken: bool = False  # by another field with the same value

    @cached_property
    def profile(self) -> dict[int, float]:
        """Its features but for the value's own words, weighed by prior and rarity."""
        page, source = self.place.page, self.place.source
        frequencies = page.frequencies(source)
        return {
            key: tuned.TYPE_PRIORS[type_of(key).name] * page.rarity(frequencies[key], source)
            for key in sorted(self.place.features)
            if type_of(key).name in tuned.TYPE_PRIORS
            and type_of(key).group is not FeatureGroup.CONTENT
            and not (type_of(key).group in _WORDED and page.is_its_own(word_in(key)))
        }

    @cached_property
    def appeal(self) -> float:
        """How much it looks like the place that a person would copy from."""
        place, page, span = self.place, self.place.page, self.place.span
        appeal = -tuned.LATENESS_COST * page.texts_before(place.node) / (len(page.text_nodes) or 1)
        appeal -= tuned.TAKEN_COST * self.is_taken
        if not span.is_whole:
            appeal -= tuned.BARE_PART_COST * (_is_bare_part(span) or page.is_value(span.text))
            appeal -= tuned.SMALL_PART_COST * log(len(span.text) / (span.end - span.start))
        appeal -= tuned.ATTRIBUTE_COST * place.source.startswith("@")
        by_type = {type_of(feature).name: feature for feature in sorted(place.features)}
        label = page.labels.get(word_in(by_type.get("follows", 0)), 0.0)
        heading = tuned.HEADING_APPEAL * bool(place.heading)
        # One of many like nodes, with no label to tell it from them, is a menu entry or prose.
        own = [
            weight / tuned.TYPE_PRIORS[type_of(feature).name]
            for feature, weight in self.profile.items()
            if type_of(feature).name in ("tag 1", "attribute 1", "attribute 2")
            and not page.echoes_a_value(page.spellings[word_in(feature)])
        ]
        appeal += tuned.LABEL_APPEAL * max(label, *own)
        return appeal + heading + tuned.NEARNESS_APPEAL * self.nearness

    @cached_property
    def nearness(self) -> float:
        """Near 1 if it shares a small subtree with the page's other fields."""
        page, node = self.place.page, self.place.node
        sizes = []
        for nodes in self.others:
            nearest = min(nodes, key=lambda other: abs(other - node))
            ancestor = common_ancestor(page.tree, [node, nearest])
            sizes.append(
                1 + page.texts_before(page.index.end_of(ancestor)) - page.texts_before(ancestor)
            )
        return 1 - fmean(map(log, sizes)) / log(len(page.text_nodes) + 2) if sizes else 0.0

    def similarity(self, other: "Choice") -> float:
        sources = {self.place.source, other.place.source}
        if len(sources) > 1 and sources != {TEXT_NODE, ELEMENT}:
            return 0.0
        theirs = other.profile
        shared = sum(weight + theirs[c] for c, weight in self.profile.items() if c in theirs)
        return shared / ((sum(self.profile.values()) + sum(theirs.values())) or 1)


def groups_of(choices: Mapping[ExamplePage, Sequence[Choice]]) -> list[tuple[float, list[Choice]]]:
    """Ways to take like places from as many pages as possible, best first, with their merit."""
    shortlists = [
        sorted(each, key=lambda choice: -choice.appeal)[:MAX_CHOICES] for each in choices.values()
    ]
    groups: dict[frozenset[Choice], tuple[float, list[Choice]]] = {}
    for at, seeds in enumerate(shortlists[:SEED_PAGES]):
        for seed in seeds:
            matches = [
                max(shortlist, key=seed.similarity)
                for shortlist in shortlists[:at] + shortlists[at + 1 :]
            ]
            group = cut_alike([seed, *(c for c in matches if seed.similarity(c) >= tuned.ALIKE)])
            if group and frozenset(group) not in groups:
                similarity = fmean([seed.similarity(each) for each in group[1:]] or [tuned.ALIKE])
                coverage = tuned.COVERAGE_MERIT * (len(group) / len(shortlists))
                merit = coverage + similarity + fmean(each.appeal for each in group)
                merit += tuned.FRAME_MERIT * _have_one_frame([each.place.span for each in group])
                groups[frozenset(group)] = merit, group
    return sorted(groups.values(), key=lambda group: -group[0])


def cut_alike(choices: Sequence[Choice]) -> list[Choice]:
    """The first, and those after it whose values the same cut can give."""
    if _have_one_cut(choices):
        return list(choices)
    kept: list[Choice] = []
    for choice in choices:
        if _have_one_cut([*kept, choice]):
            kept.append(choice)
        elif not kept:
            break
    return kept


def read_alike(choices: Sequence[Choice]) -> list[Place]:
    """If markup breaks one of the values, all are read from their elements."""
    places = [choice.place for choice in choices]
    if len({place.source for place in places}) > 1:
        return [place.as_element() for place in places]
    return places


def _have_one_frame(spans: Sequence[ValueSpan]) -> bool:
    """Whether different values stand amid the same words, which then are as good as a label."""
    frames = {(span.text[: span.start], span.text[span.end :]) for span in spans}
    is_varied = len({span.values for span in spans}) > 1
    return is_varied and len(frames) == 1 and _is_bare_part(spans[0])


def _is_bare_part(span: ValueSpan) -> bool:
    return not span.is_whole and not span.text[: span.start].rstrip().endswith(COLONS)


def _have_one_cut(choices: Sequence[Choice]) -> bool:
    places = read_alike(choices)
    is_one_source = len({place.source for place in places}) == 1
    return is_one_source and learn_cut([place.span for place in places]) is not None
