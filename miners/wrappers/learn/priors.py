"""Priors: how far a feature that the examples have can be expected on other pages.

Text is the hard case: a label is the best feature there is, and a neighbouring value that happens
to be the same on three pages is the worst.
"""

import re
from collections.abc import Sequence
from functools import cache

from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.reading import COLONS, LONGEST_LABEL
from orepipe.miners.wrappers.features.feature_types import FeatureGroup, type_of, word_in
from orepipe.miners.wrappers.learn.example_page import ExamplePage, Place

# Pages write these for the sake of meaning. Other attributes are mostly layout or data.
_MEANINGFUL = re.compile(r"[.#]|(itemprop|itemtype|property|name|rel|role|for|data-[^=]*)=")


def is_layout(word: str) -> bool:
    """Whether it is an attribute such as `align=center`."""
    return "=" in word and not _MEANINGFUL.match(word)


class Priors:
    def __init__(self, places: Sequence[Place], examples: Sequence[ExamplePage]) -> None:
        self._places = places
        self._pages = list(dict.fromkeys(place.page for place in places))
        self._without = [page for page in examples if page not in self._pages]
        self._cluster = places[0].page.cluster
        self._spellings = places[0].page.spellings
        self.of = cache(self._of)

    def _of(self, feature: int) -> float:
        word, group = word_in(feature), type_of(feature).group
        holders = [place for place in self._places if feature in place.features]
        if type_of(feature).name == "form" and [e.span.is_sentence for e in holders] == [True]:
            return tuned.DATA_PRIOR  # the commas and digits of one sentence fall by chance
        if group in (FeatureGroup.STRUCTURE, FeatureGroup.FORM):
            return 1.0
        if group is FeatureGroup.ATTRIBUTE:
            if all(page.echoes_a_value(self._spellings[word]) for page in self._pages):
                return tuned.DATA_PRIOR
            spread = self._spread(word, alone=1.0)
            if not is_layout(self._spellings[word]):
                return max(tuned.LABEL, spread) if spread else tuned.UNCONFIRMED_PRIOR
            return tuned.LAYOUT_ATTRIBUTE_SCALE * max(tuned.UNCONFIRMED_PRIOR, spread)
        distinct = len({place.span.values for place in holders})
        if type_of(feature).name == "in column":
            return 1.0
        if group is FeatureGroup.CONTEXT:
            if self.goes_with_value(feature):
                return max(tuned.LABEL, self.of_phrase(word))
            return max(self.of_phrase(word), _by_variety(distinct) * (not self._is_data(word)))
        return self._of_own_word(feature, holders, distinct)

    def goes_with_value(self, feature: int) -> bool:
        """Whether it is a text beside different values, which the examples without one lack."""
        word = word_in(feature)
        return (
            type_of(feature).group is FeatureGroup.CONTEXT
            and bool(self._without)
            and not any(word in page.words for page in self._without)
            and all(feature in place.features for place in self._places)
            and len({place.span.values for place in self._places}) > 1
            and not self._is_data(word)
        )

    def of_phrase(self, word: int) -> float:
        if self._is_data(word):
            return tuned.DATA_PRIOR
        looks = max(page.labels.get(word, 0.0) for page in self._pages)
        seen = self._spread(word, alone=tuned.UNCONFIRMED_PRIOR)
        if len(self._cluster) == 1:
            return max(looks, seen)
        # However many pages have it, text that does not look like a label may be common data.
        return 1 - (1 - seen * tuned.SHARED_PRIOR) * (1 - looks)

    def _of_own_word(self, feature: int, holders: Sequence[Place], distinct: int) -> float:
        """A word of the value's own text: a label that the cut leaves out, a unit, or just data."""
        if not holders:
            return 0.0
        span, spelling = holders[0].span, self._spellings[word_in(feature)]
        is_first = type_of(feature).name == "first word"
        outside = span.text[: span.start] if is_first else span.text[span.end :]
        if spelling in outside.lower():
            if self._is_data(word_in(feature)):
                return tuned.DATA_PRIOR
            if is_first and len(outside) <= LONGEST_LABEL and outside.strip().endswith(COLONS):
                return 1.0
            return max(tuned.UNCONFIRMED_PRIOR, _by_variety(distinct))
        return tuned.DATA_PRIOR if distinct == 1 else tuned.OWN_WORD_SCALE * _by_variety(distinct)

    def _spread(self, word: int, alone: float) -> float:
        """The share of the template's other pages that have the word."""
        others = len(self._cluster) - 1
        holders = sum(word in page.words for page in self._cluster)
        return max(0, holders - 1) / others if others else alone

    def _is_data(self, word: int) -> bool:
        spelling = self._spellings[word]
        is_number = not any(map(str.isalpha, spelling))
        return is_number or any(page.is_in_a_value(spelling) for page in self._pages)


def _by_variety(distinct_values: int) -> float:
    """What stays the same beside different values is likely to be the template's."""
    return (0.0, 0.0, tuned.BESIDE_TWO_VALUES, tuned.BESIDE_MANY_VALUES)[min(distinct_values, 3)]
