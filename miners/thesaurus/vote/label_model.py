"""The chance of each label for a word, supposing that the word belongs in the thesaurus.

Five channels vote: the attribute concepts of the word's features, its nearest neighbours by
cosine, and its endings, beginnings and characters. Pretrained vectors add two more. Each known
word is treated as if it were unknown, and a logistic regression on these examples turns
votes into chances.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from orepipe.miners.core import logistic
from orepipe.miners.thesaurus.matrix import Matrix
from orepipe.miners.thesaurus.vote.candidate_features import best_labels, candidate_features
from orepipe.miners.thesaurus.vote.channel import Channel, neighbour_channel
from orepipe.miners.thesaurus.vote.cues import Cues
from orepipe.miners.thesaurus.vote.profiles import profiles_of

FEATURE_SMOOTHING = 3
SPELLING_SMOOTHING = 2

# One entry per candidate feature. Until the known words show otherwise, a label is as likely as
# the features' and the neighbours' votes make it, and spelling means nothing. More votes
# never count against a label, whatever a small or odd thesaurus suggests.
_PRIOR = np.array([-5, 0, 0, *[1.5, 2.5, 0] * 2, *[0, 0, 0] * 3], dtype=float)
_FLOORS = np.array([*[-np.inf] * 3, *[0, 0.1, -np.inf] * 2, *[0, 0, -np.inf] * 3])
# The channels of the vectors are trusted as those of the features are.
_VECTOR_PRIOR, _VECTOR_FLOORS = np.r_[_PRIOR, _PRIOR[3:9]], np.r_[_FLOORS, _FLOORS[3:9]]
_VECTOR_PRIOR[0] = -8


@dataclass(frozen=True)
class LabelModel:
    masses: Matrix
    channels: list[Channel]
    weights: logistic.Floats
    has_vectors: bool

    @classmethod
    def train(
        cls, cues: Cues, masses: Matrix, near: Matrix, sample: Sequence[int], wanted: Sequence[int]
    ) -> LabelModel:
        """Learns from the `sample` of known words, and can then label the `wanted` ones."""
        channels = [
            Channel(cues.features, profiles_of(cues.holders, masses), FEATURE_SMOOTHING),
            neighbour_channel(near, masses),
            *(
                Channel(spelling.cues, profiles_of(spelling.holders, masses), SPELLING_SMOOTHING)
                for spelling in cues.spellings
            ),
        ]
        prior, floors = _PRIOR, _FLOORS
        if cues.space:
            channels += cues.space.channels(masses, wanted)
            prior, floors = _VECTOR_PRIOR, _VECTOR_FLOORS
        candidates, inputs = candidate_features(channels, masses, sample, bool(cues.space))
        rows, outcomes = np.reshape(inputs, (-1, len(prior))), np.asarray(candidates.weights)
        return cls(masses, channels, logistic.fit(rows, outcomes, prior, floors), bool(cues.space))

    def labels(self, words: Sequence[int]) -> Matrix:
        """A row of labels for each word, weighted by their chances."""
        candidates, inputs = candidate_features(self.channels, self.masses, words, self.has_vectors)
        rows = np.reshape(inputs, (-1, len(self.weights)))
        return best_labels(candidates, logistic.chances(rows, self.weights))

    @property
    def trust(self) -> list[float]:
        """For each channel, what a unanimous vote adds to the log-odds."""
        return self.weights[3:].reshape(-1, 3)[:, :2].sum(axis=1).tolist()
