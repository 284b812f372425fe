"""The kinds of evidence that `vote` weighs."""

from __future__ import annotations

from array import array
from typing import NamedTuple

import numpy as np

from orepipe.miners.thesaurus.matrix import Matrix
from orepipe.miners.thesaurus.vote.dense import entries_of


class Profiles(NamedTuple):
    """What the known words say of each cue.

    `labels` has a row per cue, with the mass of each label among the cue's known holders.
    `witnesses` runs parallel to its entries, and names one such holder. `sizes` counts them.
    """

    labels: Matrix
    witnesses: array[int]
    sizes: array[int]


class Channel(NamedTuple):
    """A word has weighted cues, and each votes for labels: weight × mass / (size + smoothing).

    Where the cues are `pooled`, a known word is itself part of its cues' profiles.
    """

    cues: Matrix
    profiles: Profiles
    smoothing: float
    pooled: bool = True


def neighbour_channel(near: Matrix, masses: Matrix, power: float = 1.5) -> Channel:
    """A neighbour is a cue that only it holds. Its weight is its similarity to the `power`."""
    weights = array("d", np.power(near.weights, power).tobytes())
    owners = array("i", entries_of(masses)[0].tobytes())
    profiles = Profiles(masses, owners, array("i", [1]) * len(masses))
    return Channel(Matrix(near.rows, weights, near.width), profiles, smoothing=0, pooled=False)
