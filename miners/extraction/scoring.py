"""What an extraction method is told, and what it answers."""

from typing import NamedTuple

from orepipe.miners.extraction.occurrences import Floats, Mask
from orepipe.miners.extraction.records import Pattern


class Judged(NamedTuple):
    """For each occurrence: whether its record is a seed or was accepted, and was rejected."""

    right: Mask
    wrong: Mask


class Scores(NamedTuple):
    """A confidence for each occurrence, from 0 to 1, and the patterns that did most."""

    confidences: Floats
    patterns: list[Pattern]
