"""The wording of each occurrence as sparse features, and how like a set of examples it is.

Words are cut to a stem and other entities stand as their type, so that `based in` and
`, which is based near <LOC> in` have something in common.
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from orepipe.miners.extraction.mentions import TYPE_MARK
from orepipe.miners.extraction.occurrences import (
    EDGE,
    MARGIN,
    Floats,
    Integers,
    Occurrences,
    numbering,
)
from orepipe.miners.text.function_words import ENGLISH, JAPANESE

STEM_LETTERS = 5
SHORT_MIDDLE = 1
# Added to a feature's share of all occurrences: below it, being rarer counts for little more.
RARE = 0.005
# So many imagined occurrences have other words, or in a tiny corpus nothing would stand out.
UNSEEN = 20
# An example of less weight is passed over.
NEGLIGIBLE = 1e-3

_REPEATS = re.compile(r"(.)\1+")
_SHAPES = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "A" * 26 + "a" * 26 + "0" * 10
)


class _Examples(NamedTuple):
    """Some occurrences and their records; then the row, feature and value of each cell."""

    numbers: Integers
    records: Integers
    rows: Integers
    features: Integers
    values: Floats
    width: int

    def sums(self, parts: Floats) -> tuple[Floats, Floats]:
        """The sum for each feature; and for each cell, that sum over the other records."""
        sums = np.bincount(self.features, parts, self.width).astype(float)
        own = np.unique(self.records[self.rows] << 32 | self.features, return_inverse=True)[1]
        return sums, np.maximum(sums[self.features] - np.bincount(own, parts)[own], 0)


class View:
    """One kind of feature. Each occurrence is a row, whose cells are smaller the more it has."""

    def __init__(
        self, records: Integers, population: Floats, rows: Integers, columns: Integers
    ) -> None:
        shape = len(records), int(columns.max(initial=0)) + 1
        matrix = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)
        sizes = np.diff(matrix.indptr)
        matrix.data = np.repeat((sizes + 1).astype(np.float32) ** -0.5, sizes)
        self._matrix = matrix
        self._records = records
        self._population = population
        shares = (population * np.sqrt(sizes + 1)).astype(np.float32) @ matrix
        self._shares = shares.astype(float) * shape[0] / (shape[0] + UNSEEN) + RARE

    def likeness(self, weights: Floats, doubt: float = 1) -> Floats:
        """The log lift of each occurrence's features among the examples, less the mean of that.

        `doubt` is the weight of imagined examples that have no feature.
        """
        examples = self._examples(weights)
        counts, others = examples.sums(weights[examples.numbers][examples.rows])
        total = weights[examples.numbers].sum() + doubt
        own = np.bincount(examples.records, weights[examples.numbers])[examples.records]
        lifts = others / (total - own)[examples.rows] / self._shares[examples.features]
        return self._scores(np.log1p(counts / total / self._shares), examples, np.log1p(lifts))

    def cosine(self, weights: Floats) -> Floats:
        """Each occurrence's cosine to the examples' centroid under idf weights, less the mean."""
        idf = -np.log(self._shares - RARE + 0.5 / len(weights)).clip(max=-0.01)
        lengths = np.sqrt(self._sums(idf**2))
        scale = (np.diff(self._matrix.indptr) + 1) ** 0.25 / lengths
        examples = self._examples(weights)
        parts = (weights * scale)[examples.numbers][examples.rows] * examples.values
        centroid, others = examples.sums(parts * idf[examples.features])
        scale /= np.sqrt(np.sum(centroid**2)) + 1e-9
        return self._scores(centroid * idf, examples, others * idf[examples.features], scale)

    def commonness(self, weights: Floats) -> Floats:
        """How common each occurrence's features are outside the examples, less the mean of that."""
        examples = np.flatnonzero(weights > NEGLIGIBLE)
        counts = weights[examples] @ (self._matrix[examples] > 0)
        scores = self._sums(np.log1p(weights.sum() * self._shares / (1 + 3 * counts)))
        return scores - np.sum(scores * self._population)

    def _examples(self, weights: Floats) -> _Examples:
        numbers = np.flatnonzero(weights > NEGLIGIBLE)
        cells = self._matrix[numbers].tocoo()
        rows, features = cells.coords
        return _Examples(
            numbers, self._records[numbers], rows, features, cells.data, len(self._shares)
        )

    def _scores(
        self, values: Floats, examples: _Examples, their_values: Floats, scale: Floats | int = 1
    ) -> Floats:
        """An example is compared with those of other records only, or it would vouch for itself."""
        scores = self._sums(values)
        theirs = examples.values * their_values
        scores[examples.numbers] = np.bincount(examples.rows, theirs, len(examples.numbers))
        scores *= scale
        return scores - np.sum(scores * self._population)

    def _sums(self, values: Floats) -> Floats:
        return (self._matrix @ values.astype(np.float32)).astype(float)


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
