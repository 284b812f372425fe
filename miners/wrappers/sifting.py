"""Chooses the kinds of clue by which most nodes can be ruled out cheaply."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from orepipe.miners.wrappers.clues import kind_of
from orepipe.miners.wrappers.kinds import NUMBERS, Family, Kind

# The light kinds may make up this much of a rule's floor. With more, fewer nodes are ruled out.
LIGHT_SHARE = 2 / 3


class SortedKinds(NamedTuple):
    """Sets of kinds have a bit for each."""

    known: int
    weighty: int
    # For each rule, the most that the other kinds can add to a score.
    light_weights: list[float]


def sorted_kinds(rules: Sequence[Mapping[int, float]], floors: Sequence[float]) -> SortedKinds:
    gains: dict[Kind, list[float]] = defaultdict(lambda: [0.0] * len(rules))
    for column, rule in enumerate(rules):
        for clue, weight in rule.items():
            gains[kind_of(clue)][column] += max(0.0, weight)
    known = weighty = sum(1 << NUMBERS[kind.name] for kind in gains)
    light = [0.0] * len(rules)
    for kind in sorted(gains, key=lambda kind: max(gains[kind]) / _cost(kind)):
        with_it = [sum(pair) for pair in zip(light, gains[kind], strict=True)]
        if all(each < LIGHT_SHARE * floor for each, floor in zip(with_it, floors, strict=True)):
            light = with_it
            weighty -= 1 << NUMBERS[kind.name]
    return SortedKinds(known, weighty, light)


def _cost(kind: Kind) -> int:
    """Of collecting it. Some kinds read the node's text, or give a clue for each of many nodes."""
    is_costly = kind.family in (Family.CONTENT, Family.FORM) or kind.name.startswith(
        ("inside", "holds")
    )
    return 8 if is_costly else 1
