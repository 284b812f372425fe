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

from orepipe.miners.extraction import names
from orepipe.miners.extraction.grammar import Grammar
from orepipe.miners.extraction.mentions import TYPE_MARK
from orepipe.miners.extraction.occurrences import (
    EDGE,
    MARGIN,
    Floats,
    Integers,
    Mask,
    Occurrences,
    group_sizes,
    numbering,
    spread,
)
from orepipe.miners.extraction.views import GroupView, View
from orepipe.miners.text.function_words import FUNCTION_WORDS

STEM_LETTERS = 5
SHORT_MIDDLE = 1

_ENDING = re.compile(r"(?<=[a-z]{2})(?:ing|ed|es|e|s)$")


class Contexts:
    def __init__(self, found: Occurrences, population: Floats) -> None:
        stems = numbering()
        stem_of = np.fromiter((stems[_stem(word)] for word in found.vocabulary), np.int32)
        is_entity = np.fromiter((TYPE_MARK in stem for stem in stems), bool)
        is_word = np.fromiter((stem[:1].isalpha() for stem in stems), bool) & ~is_entity
        telling = is_word & np.fromiter((stem not in FUNCTION_WORDS for stem in stems), bool)
        self._found = found
        self.population = population
        self._view = partial(View, found.records, population)
        self._stems = stem_of[found.symbols]
        self._size = len(stems)
        grammar = Grammar(found)
        self.negated, self.passive = grammar.negated(), grammar.passive()
        self.hedged, self.enumerated = grammar.hedged(), grammar.enumerated()

        # A short middle says little, and in Japanese the verb comes after both names.
        is_short = found.last - found.first - 1 <= SHORT_MIDDLE
        self._sequels = np.where(is_short, self._stems[found.last + 1], EDGE)
        self.patterns = self._both(found.middles(self._stems), self._sequels)

        # Each name of a list has the wording that joins the whole list to the other name.
        positions, (leaders, closers) = found.mentions["position"], grammar.list_bounds()
        earlier, later = found.pairs.min(axis=1), found.pairs.max(axis=1)
        in_one_list = leaders[earlier] == leaders[later]
        first = positions[np.where(in_one_list, earlier, closers[earlier])]
        last = positions[np.where(in_one_list, later, leaders[later])]
        rows, at = grammar.between(first, last)
        between, (start, end) = self._stems[at], grammar.sentences()

        def count(marks: Mask) -> Floats:
            return np.log1p(np.bincount(rows[marks], minlength=len(found)))

        self.layout = {
            "words between": count(is_word[between]),
            "breaks between": count(~(is_word | is_entity)[between]),
            "entities between": count(is_entity[between]),
            "earlier type between": count(between == self._stems[first][rows]),
            "later type between": count(between == self._stems[last][rows]),
            "in one list": in_one_list,
            "leaves an apposition": grammar.leaves_apposition(),
            "enumerated": self.enumerated,
            "list of the earlier": np.log1p(closers - leaders)[earlier],
            "opens sentence": found.first - start == 1,
            "substance follows": (telling | is_entity)[self._stems[found.first + 1]],
            "before": np.log(found.first - start),
            "after": np.log(end - found.last),
        }
        inner = rows[telling[between]], between[telling[between]]
        # A head is a word of substance, and the side that does what it says.
        self.heads = self._heads(*inner, telling) * 2 + (found.reversed ^ self.passive)
        self.views = {
            "middle": self._view(rows, between * 2 + found.reversed[rows]),
            "words": self._view(*self._with_margins(*inner, telling)),
            "joints": self._slots(self._joints(first, last)),
            "near": self._slots(self._near()),
        }

        # A document is the words of substance in its sentences that hold a pair.
        documents = np.unique(found.documents, return_inverse=True)[1]
        sentences = np.unique(start, return_index=True)[1]
        rows, at = spread(start[sentences], end[sentences])
        rows, words = documents[sentences][rows], self._stems[at]
        cells = rows[telling[words]], words[telling[words]]
        self.topics = GroupView(documents, population / group_sizes(documents), *cells)
        for side, which in enumerate(("first", "second")):
            self.views[f"{which} name"] = names.spelling(found, population, side)
            self.views[f"{which} company"] = names.company(found, population, side, self._stems)
        self.years = names.years(found)

    @cached_property
    def features(self) -> Any:
        """All views side by side, for a model that learns from answers."""
        views = self._view(np.arange(len(self.heads)), self.heads), *self.views.values()
        return sparse.hstack([view.weighted() for view in views], format="csr")

    def pattern(self, occurrence: int) -> str:
        return self._found.pattern(occurrence, after=int(self._sequels[occurrence] != EDGE))

    def _with_margins(
        self, rows: Integers, stems: Integers, telling: Mask
    ) -> tuple[Integers, Integers]:
        """Adds the words of substance that stand around the pair in its sentence."""
        all_rows, all_stems = [rows], [stems]
        for places, step in ((self._found.first, -1), (self._found.last, 1)):
            rows = np.arange(len(places), dtype=np.int32)
            for distance in range(1, MARGIN + 1):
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

    def _joints(self, first: Integers, last: Integers) -> list[Sequence[Integers]]:
        """How the middle begins and ends, in this order of the sides."""
        ending = [self._stems[last - step] for step in range(1, MARGIN + 1)]
        slots = ending, ending[:1], [self._both(*ending[:2])], [self._stems[first + 1]]
        return [[each * 2 + self._found.reversed for each in slot] for slot in slots]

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
    if symbol in FUNCTION_WORDS:
        return symbol
    return "0" if symbol[:1].isdigit() else _ENDING.sub("", symbol)[:STEM_LETTERS]
