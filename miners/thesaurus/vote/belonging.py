"""Allows for the words that belong nowhere in the thesaurus.

No word is known to belong nowhere, so this learns from positive and unlabelled examples (C. Elkan
and K. Noto, 2008). A logistic regression tells the known words, under their labels, from the
unknown ones, under the labels that they were given. Its odds are a density ratio r: how much more
usual a word like this is among the label's words than among the unknown ones. If a share π of the
unknown words belong, a label whose chance would otherwise be p scores

    1 / (1 / p + (1 - π) / (π r)).

π itself cannot be identified, only bounded. It is estimated from that bound, with weights that were
fitted on many simulated thesauri.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from orepipe.miners.core import logistic
from orepipe.miners.core.logistic import Floats
from orepipe.miners.thesaurus.matrix import Matrix
from orepipe.miners.thesaurus.sparse import transposed
from orepipe.miners.thesaurus.vote.cues import Cues
from orepipe.miners.thesaurus.vote.dense import Ints, entries_of, matrix_of
from orepipe.miners.thesaurus.vote.lift import company
from orepipe.miners.thesaurus.vote.weights import Fitted

# A label that scores less is dropped, if the word more likely than not belongs nowhere.
LIKELY = 0.2
# At most so many unknown words belong for each known one. Without this bound, a glossary that is
# too small to be told from the other words would seem to cover them all.
MOST_BELONGING = 50
PRIOR_STRENGTH = 10
LIFT_SMOOTHING = 0.3
# Spelling counts only for a label, and only beyond this lift. The unknown words may all be spelt
# otherwise than the known ones, as loan words are, and still belong.
LEAST_SPELLING_LIFT = 2
# So many of a label's words are taken to share a spelling by chance (absolute discounting).
SPELLING_DISCOUNT = 0.5
VECTOR_LIFT = 2
# Among a handful of words no lift can be large, so the input is taken to have so many more.
VECTOR_PADDING = 300


class Pairs(NamedTuple):
    """Words under labels. `rows` counts the words from 0, and `inputs` are the regression's."""

    words: int
    rows: Ints
    labels: Ints
    chances: Floats
    is_own: NDArray[np.bool_]
    inputs: Floats

    def best(self, ratio: Floats) -> Floats:
        """Each word's highest log r."""
        best = np.full(self.words, -np.inf)
        np.maximum.at(best, self.rows, self.inputs @ ratio)
        return best


class Thesaurus:
    """The labels, laid out for describing pairs."""

    def __init__(self, cues: Cues, masses: Matrix) -> None:
        self.members = transposed(masses)
        self._directions: Any = cues.space and cues.space.label_weights(self.members)
        words, labels, self._masses = entries_of(masses)
        self._keys = words.astype(np.int64) * masses.width + labels
        self._sizes = np.bincount(labels, self._masses, masses.width)
        self.known = len(set(words.tolist()))
        self.unknown = len(masses) - self.known

    def pairs(self, cues: Cues, words: Sequence[int], chosen: Matrix) -> Pairs:
        rows, labels, chances = entries_of(chosen)
        paired = np.asarray(words, np.intc)[rows]
        keys = paired.astype(np.int64) * chosen.width + labels
        places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        owns = np.where(self._keys[places] == keys, self._masses[places], 0)
        others = self._sizes[labels] - owns
        share = others / (self.known + self.unknown)
        order = np.argsort(labels, kind="stable").astype(np.longlong)
        inputs = [np.ones(len(rows)), np.log(chances), np.log(others / self.known)]
        for kind, discounts, sizes in cues.companies:
            is_spelling = kind is not cues.features
            less = owns + SPELLING_DISCOUNT * is_spelling
            seen = np.asarray(company(kind, discounts, self.members, paired, labels, less, order))
            seen, expected = seen / share, sizes[paired]
            if is_spelling:
                seen = np.maximum(seen / LEAST_SPELLING_LIFT, expected)
            lift = (seen + LIFT_SMOOTHING) / (expected + LIFT_SMOOTHING)
            inputs += [np.arcsinh(seen - expected), np.log(lift + LIFT_SMOOTHING)]
        if cues.space:
            lift = cues.space.closeness(self._directions, paired, labels, owns)
            lift *= (self.known + self.unknown + VECTOR_PADDING) / others
            inputs += [np.arcsinh(lift / VECTOR_LIFT), np.sqrt(lift.clip(0))]
        return Pairs(len(words), rows, labels, chances, owns > 0, np.column_stack(inputs))

    def effective_labels(self) -> float:
        shares = self._sizes / self._sizes.sum()
        return float(1 / np.square(shares).sum())


class Examples(NamedTuple):
    """Samples of the known and of the unknown words, under the labels that were chosen for them."""

    thesaurus: Thesaurus
    known: Pairs
    unknown: Pairs

    def density_ratio(self, prior: Sequence[float]) -> Floats:
        """The weights that give log r."""
        right = self.known.inputs[self.known.is_own]
        inputs = np.vstack([right, self.unknown.inputs])
        outcomes = np.repeat([1.0, 0.0], [len(right), len(self.unknown.inputs)])
        shift = np.zeros(len(prior))
        shift[0] = log((self.known.words + 1) / (self.unknown.words + 1))
        fitted = logistic.fit(
            inputs, outcomes, shift + prior, penalty=PRIOR_STRENGTH, tolerance=0.01
        )
        return fitted - shift

    def overlap(self, ratio: Floats) -> Floats:
        """The signs of π. Where its bound is the same for each share, that bound is tight."""
        known, unknown = self.thesaurus.known, max(self.thesaurus.unknown, 1)
        best = self.known.best(ratio), self.unknown.best(ratio)
        most = MOST_BELONGING * known / unknown
        bounds = [min(_bound(*best, share), most) for share in (0.05, 0.2, 0.5)]
        cover, labels = log(known / unknown), self.thesaurus.effective_labels()
        sizes = [cover, max(cover + 1, 0), log(known), log(labels)]
        # The evidence is worth as much as the known words' labels beat guessing, and fulfil their
        # chances. With one label, being right shows nothing.
        hits, labelled = self.known.is_own.sum() + 0.5, len(self.known.rows) + 1
        guesses = (labelled - 1) / labels + 0.5
        odds = [log(each / (labelled - each)) for each in (hits, guesses)]
        skill = [odds[0] - odds[1], log(hits / (self.known.chances.sum() + 0.5))]
        return np.array([1, *np.log(bounds), -log(1.1 - np.mean(bounds)), *sizes, *skill])


def _bound(known: Floats, unknown: Floats, share: float) -> float:
    """If a share q of the known words reach some score and u of the unknown ones, π ≤ u / q."""
    least = np.sort(known)[int(len(known) * (1 - share))] if len(known) else -np.inf
    u, q = (((each >= least).sum() + 1) / (len(each) + 1) for each in (unknown, known))
    return float(min(u / q, 1))


def scores(chances: Floats, log_odds: Floats) -> Floats:
    return 1 / (1 / chances + np.exp(-log_odds.clip(-40, 40)))


@dataclass(frozen=True)
class Belonging:
    """`weights` turn a pair's inputs into log (π r / (1 - π))."""

    thesaurus: Thesaurus
    weights: Floats

    @classmethod
    def train(cls, examples: Examples, fitted: Fitted) -> Belonging:
        ratio = examples.density_ratio(fitted.prior)
        odds = fitted.slope * ratio + fitted.shared
        odds[0] += examples.overlap(ratio) @ fitted.overlap
        return cls(examples.thesaurus, odds)

    def rescored(self, cues: Cues, words: Sequence[int], chosen: Matrix) -> Matrix:
        """The labels that are still likely, best first."""
        _, rows, labels, chances, _, inputs = self.thesaurus.pairs(cues, words, chosen)
        scored = scores(chances, inputs @ self.weights)
        order = np.lexsort((-scored, rows))
        kept = order[(scored >= np.minimum(LIKELY, chances / 2))[order]]
        return matrix_of(rows[kept], labels[kept], scored[kept], len(words), chosen.width)
