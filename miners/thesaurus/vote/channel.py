"""The kinds of evidence that `vote` weighs."""

from __future__ import annotations

from array import array
from typing import NamedTuple

from orepipe.miners.thesaurus.matrix import Matrix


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
