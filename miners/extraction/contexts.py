"""The wording of each occurrence as views: its middle, its words, what is near, its names and more.

Words are cut to a stem and other entities stand as their type, so that `based in` and
`, which is based near <LOC> in` have something in common.
"""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import sparse

from orepipe.miners.extraction.grammar import Grammar
from orepipe.miners.extraction.mentions import TYPE_MARK
from orepipe.miners.extraction.occurrences import (
    EDGE,
    MARGIN,
    Floats,
    Integers,
    Mask,
    Occurrences,
    numbering,
)
from orepipe.miners.extraction.views import View
from orepipe.miners.text.function_words import ENGLISH, JAPANESE

STEM_LETTERS = 5
SHORT_MIDDLE = 1
# How far the view of the sentence reaches to either side of the pair.
SURROUNDINGS = 12

_FUNCTION_WORDS = ENGLISH | JAPANESE
_ENDING = re.compile(r"(?<=[a-z]{2})(?:ing|ed|es|e|s)$")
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
        telling = is_word & np.fromiter((stem not in _FUNCTION_WORDS for stem in stems), bool)
        self._found = found
        self.population = population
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

        self.breaks_between = np.bincount(
            rows[~(is_word | is_entity)[between]], minlength=len(found)
        )
        grammar = Grammar(found)
        self.negated, self.passive, self.lists = (
            grammar.negated(),
            grammar.passive(),
            grammar.lists(),
        )

        self.middle = self._view(rows, between * 2 + found.reversed[rows])
        inner = rows[telling[between]], between[telling[between]]
        self.telling_between = np.bincount(inner[0], minlength=len(found))
        self.words = self._view(*self._with_margins(*inner, telling, MARGIN))
        self.sentence = self._view(*self._with_margins(*inner, telling, SURROUNDINGS))
        # The words of substance, each with the side that does what it says.
        agents = found.reversed ^ self.passive
        self.roles = self._view(inner[0], inner[1] * 2 + agents[inner[0]])
        self.heads = self._heads(*inner, telling) * 2 + agents
        self.near = self._slots(self._near())
        self.names = self._slots(self._names())

    @cached_property
    def features(self) -> Any:
        """All views side by side, for a model that learns from answers."""
        heads = self._view(np.arange(len(self.heads)), self.heads)
        views = self.middle, self.roles, heads, self.words, self.sentence, self.near, self.names
        return sparse.hstack([view.weighted() for view in views], format="csr")

    def pattern(self, occurrence: int) -> str:
        return self._found.pattern(occurrence, after=int(self._sequels[occurrence] != EDGE))

    def _with_margins(
        self, rows: Integers, stems: Integers, telling: Mask, reach: int
    ) -> tuple[Integers, Integers]:
        """Adds the words of substance that stand around the pair in its sentence."""
        all_rows, all_stems = [rows], [stems]
        for places, step in ((self._found.first, -1), (self._found.last, 1)):
            rows = np.arange(len(places), dtype=np.int32)
            for distance in range(1, reach + 1):
                stems = self._stems[places[rows] + step * distance]
                all_rows.append(rows[telling[stems]])
                all_stems.append(stems[telling[stems]])
                rows = rows[stems != EDGE]
        return np.concatenate(all_rows), np.concatenate(all_stems)

    def _heads(self, rows: Integers, stems: Integers, telling: Mask) -> Integers:
        """The word most likely to name the relation: the middle's last, or else the next one."""
        heads = np.zeros(len(self._found), np.int64)
        for distance in (2, 1):
            after = self._stems[self._found.last + distance]
            heads[telling[after]] = after[telling[after]]
        is_last = np.diff(rows, append=-1) != 0
        heads[rows[is_last]] = stems[is_last]
        return heads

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
        # In a relation such as citizenship, a few names recur on one side.
        slots += [[side.astype(np.int32)] for side in found.sides.T]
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
    if symbol in _FUNCTION_WORDS:
        return symbol
    return "0" if symbol[:1].isdigit() else _ENDING.sub("", symbol)[:STEM_LETTERS]


def _traits(name: str) -> tuple[str, str, str]:
    """
    >>> _traits("13 March 1963"), _traits("京都府")
    (('13 M', '963', '0 Aa 0'), ('京都府', '府', '京都府'))
    """
    shape = _REPEATS.sub(r"\1", name.translate(_SHAPES))[:6]
    return name[:4], name[-3:] if name.isascii() else name[-1:], shape
