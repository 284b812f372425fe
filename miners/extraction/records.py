"""What a run gives back, and how two spellings of a name are told to be one."""

from collections.abc import Sequence
from typing import NamedTuple

from orepipe.miners.text.folding import fold

Pair = tuple[str, str]


class Record(NamedTuple):
    """An extracted pair, spelt as in the text, with the ids of the documents that state it."""

    record: Pair
    confidence: float
    docs: list[str]
    evidence: str


class Pattern(NamedTuple):
    pattern: str
    confidence: float
    occurrences: int


class Round(NamedTuple):
    """`queries` chose this round's documents. The other figures are those at its end."""

    docs_read: int
    queries: list[str]
    patterns: list[Pattern]
    records: int
    answers: int
    d1: int
    presumed: int
    d2: int
    d3: int


class Extraction(NamedTuple):
    records: list[Record]
    types: Pair | None
    docs_read: int
    docs_total: int
    rounds: list[Round]


def name_key(name: str) -> str:
    """Letter case, width, spacing and a final full stop do not tell names apart.

    >>> name_key("Rolls - Royce  Ltd."), name_key("ＩＢＭ")
    ('rolls-royceltd', 'ibm')
    """
    return fold(name).replace(" ", "").rstrip(".")


def pair_key(pair: Pair) -> Pair:
    return name_key(pair[0]), name_key(pair[1])


def listed(pairs: Sequence[Pair], at_most: int = 10) -> str:
    """Pairs for a message."""
    shown = ", ".join(f"({left}, {right})" for left, right in pairs[:at_most])
    return shown if len(pairs) <= at_most else f"{shown} and {len(pairs) - at_most:,} more"
