"""The wording of each occurrence as four views: its middle, its words, what is near, its names.

Words are cut to a stem and other entities stand as their type, so that `based in` and
`, which is based near <LOC> in` have something in common.
"""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from orepipe.miners.extraction.mentions import TYPE_MARK
from orepipe.miners.extraction.occurrences import (
    EDGE,
    MARGIN,
    Floats,
    Integers,
    Occurrences,
    numbering,
)
from orepipe.miners.extraction.views import View
from orepipe.miners.text.function_words import ENGLISH, JAPANESE

STEM_LETTERS = 5
SHORT_MIDDLE = 1

_REPEATS = re.compile(r"(.)\1+")
_SHAPES = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "A" * 26 + "a" * 26 + "0" * 10
)


class Contexts:
    def __init__(self, found: Occurrences, population: Floats) -> None:
        stems = numbering()
        stem_of = np.fromiter((stems[_stem(word)] for word in found.vocabulary), np.int32)
        is_entity = np.fromiter((TYPE_MARK in stem for stem in stems), bool)
        is_word = np.fromiter((stem[:1].isalpha() for stem in stems), bool) & ~is_entity
        self._found = found
        self._view = partial(View, found.records, population)
        self._stems = stem_of[found.symbols]
        self._size = len(stems)

        gaps = found.last - found.first - 1
        rows = np.repeat(np.arange(len(found), dtype=np.int32), gaps)
        between = self._stems[np.arange(len(rows)) + (found.first + 1 + gaps - gaps.cumsum())[rows]]

        # A short middle says little, and in Japanese the verb comes after both names.
        self._sequels = np.where(gaps <= SHORT_MIDDLE, self._stems[found.last + 1], EDGE)
        self.patterns = self._both(found.middles(self._stems), self._sequels)
        self.words_between = np.bincount(rows[is_word[between]], minlength=len(found))
        self.entities_between = np.bincount(rows[is_entity[between]], minlength=len(found))
        self.opens_sentence = self._stems[found.first - 1] == EDGE

        self.middle = self._view(rows, between * 2 + found.reversed[rows])
        telling = np.fromiter(
            (stem not in ENGLISH and stem not in JAPANESE for stem in stems), bool
        )
        self.words = self._words(rows, between, is_word & telling)
        self.near = self._slots(self._near())
        self.names = self._slots(self._names())

    def pattern(self, occurrence: int) -> str:
        return self._found.pattern(occurrence, after=int(self._sequels[occurrence] != EDGE))

    def _words(self, rows: Integers, between: Integers, is_word: Integers) -> View:
        """The words of substance between and around the pair, in any order."""
        found = self._found
        places = [
            p for step in range(1, MARGIN + 1) for p in (found.first - step, found.last + step)
        ]
        stems = np.concatenate([between, *(self._stems[place] for place in places)])
        rows = np.concatenate([rows, np.tile(np.arange(len(found), dtype=np.int32), len(places))])
        return self._view(rows[is_word[stems]], stems[is_word[stems]])

    def _near(self) -> list[Sequence[Integers]]:
        """What stands next to each side: as a bag, singly and in twos."""
        found, stems = self._found, self._stems
        slots: list[Sequence[Integers]] = []
        for place in found.column("position").T:
            before = [stems[place - step] for step in range(1, MARGIN + 1)]
            after = [stems[place + step] for step in range(1, MARGIN + 1)]
            slots += [before, after, before[:1], after[:1]]
            slots += [[self._both(*two)] for two in (before[:2], after[:2], (before[0], after[0]))]
        return slots

    def _names(self) -> list[Sequence[Integers]]:
        """How each side is spelt and mentioned."""
        found, numbers = self._found, numbering()
        traits = {
            name: [numbers[t] for t in _traits(name)] for name in dict.fromkeys(found.spellings)
        }
        of_names = np.array([traits[name] for name in found.spellings], np.int32)
        slots = [[trait] for side in found.column("name").T for trait in of_names[side].T]
        return [*slots, *([form] for form in found.column("form").T)]

    def _both(self, one: Integers, other: Integers) -> Integers:
        both = one.astype(np.int64) * self._size + other
        return np.unique(both, return_inverse=True)[1].astype(np.int32)

    def _slots(self, slots: list[Sequence[Integers]]) -> View:
        """Each slot has features of its own, and gives each occurrence one per array."""
        columns, width = [], 0
        for slot in slots:
            columns += [values + width for values in slot]
            width += max(int(values.max()) for values in slot) + 1
        rows = np.repeat(np.arange(len(self._found), dtype=np.int32), len(columns))
        return self._view(rows, np.column_stack(columns).ravel())


def _stem(symbol: str) -> str:
    if TYPE_MARK in symbol:
        return symbol.partition(TYPE_MARK)[0] + TYPE_MARK
    return "0" if symbol[:1].isdigit() else symbol[:STEM_LETTERS]


def _traits(name: str) -> tuple[str, str, str]:
    """
    >>> _traits("13 March 1963"), _traits("京都府")
    (('13 M', '963', '0 Aa 0'), ('京都府', '府', '京都府'))
    """
    shape = _REPEATS.sub(r"\1", name.translate(_SHAPES))[:6]
    return name[:4], name[-3:] if name.isascii() else name[-1:], shape
