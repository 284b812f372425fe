"""How far a clue that the examples have can be expected on other pages.

Text is the hard case: a label is the best clue there is, and a neighbouring value that happens to
be the same on three pages is the worst.
"""

import re
from collections.abc import Sequence
from functools import cache

from orepipe.miners.wrappers.clues import kind_of, word_in
from orepipe.miners.wrappers.kinds import Family
from orepipe.miners.wrappers.sheets import COLONS, LONGEST_LABEL, Place

# From here on a clue is taken to be part of the template, and from here on a label.
CONSTANT = 0.6
LABEL = 0.85
# Pages write these for the sake of meaning. Other attributes are mostly layout or data.
_MEANINGFUL = re.compile(r"[.#]|(itemprop|itemtype|property|name|rel|role|for|data-[^=]*)=")


class Beliefs:
    def __init__(self, places: Sequence[Place]) -> None:
        self._places = places
        self._sheets = list(dict.fromkeys(place.sheet for place in places))
        self._kin = places[0].sheet.kin
        self._spellings = places[0].sheet.spellings
        self.of = cache(self._of)

    def _of(self, clue: int) -> float:
        word, family = word_in(clue), kind_of(clue).family
        if family is Family.STRUCTURE:
            return 1.0
        if family is Family.ATTRIBUTE:
            if all(sheet.echoes_a_value(self._spellings[word]) for sheet in self._sheets):
                return 0.05
            spread = self._spread(word, alone=1.0)
            if _MEANINGFUL.match(self._spellings[word]):
                return max(LABEL, spread) if spread else 0.3
            return 0.35 * max(0.3, spread)
        holders = [place for place in self._places if clue in place.clues]
        distinct = len({place.span.values for place in holders})
        if kind_of(clue).name == "in column":
            return 1.0
        if family is Family.CONTEXT:
            return max(self.of_phrase(word), _by_variety(distinct) * (not self._is_data(word)))
        if family is Family.CONTENT:
            return self._of_own_word(clue, holders, distinct)
        is_prose = all(place.span.text[:1].isalpha() for place in holders)
        return 0.4 if distinct == 1 and is_prose else 1.0

    def of_phrase(self, word: int) -> float:
        if self._is_data(word):
            return 0.05
        looks = max(sheet.labels.get(word, 0.0) for sheet in self._sheets)
        seen = self._spread(word, alone=0.3 if len(self._spellings[word]) < LONGEST_LABEL else 0.1)
        if len(self._kin) == 1:
            return max(looks, seen)
        # However many pages have it, text that does not look like a label may be common data.
        seen *= 0.8 if len(self._kin) > 2 else 0.65
        return 1 - (1 - seen) * (1 - looks) if seen or looks > CONSTANT else looks / 3

    def _of_own_word(self, clue: int, holders: Sequence[Place], distinct: int) -> float:
        """A word of the value's own text: a label that the cut leaves out, a unit, or just data."""
        if kind_of(clue).name == "text" or not holders:
            return 0.0
        span, spelling = holders[0].span, self._spellings[word_in(clue)]
        is_first = kind_of(clue).name == "first word"
        outside = span.text[: span.start] if is_first else span.text[span.end :]
        if spelling in outside.lower():
            if self._is_data(word_in(clue)):
                return 0.05
            is_label = (
                is_first and len(outside) <= LONGEST_LABEL and outside.strip().endswith(COLONS)
            )
            return 1.0 if is_label else max(0.3, _by_variety(distinct))
        if is_first and distinct > 1 and re.match(r"[^\d:]{2,25}: ", span.text):
            return 1.0
        return 0.05 if distinct == 1 else 0.5 * _by_variety(distinct)

    def _spread(self, word: int, alone: float) -> float:
        """The share of the template's other pages that have the word."""
        if len(self._kin) == 1:
            return alone
        return max(0, sum(word in sheet.words for sheet in self._kin) - 1) / (len(self._kin) - 1)

    def _is_data(self, word: int) -> bool:
        spelling = self._spellings[word]
        is_number = not any(map(str.isalpha, spelling))
        return is_number or any(sheet.is_in_a_value(spelling) for sheet in self._sheets)


def _by_variety(distinct_values: int) -> float:
    """What stays the same beside different values is likely to be the template's."""
    return (0.0, 0.0, 0.45, 0.7)[min(distinct_values, 3)]
