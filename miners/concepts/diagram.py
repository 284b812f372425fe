"""What a line diagram shows: a few concepts, and the names that belong on each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from orepipe.miners.concepts.advice import advice, some_supports
from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.details import Describer
from orepipe.miners.concepts.lattice import Concepts, ordered
from orepipe.miners.concepts.pruning import Pruning
from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.reshape import differences, transposed
from orepipe.miners.parallel.tasks import Runner


class TooLargeError(LimitError):
    """The diagram would be too large to read."""


class Size(NamedTuple):
    concepts: int
    edges: int


class DiagramNode(NamedTuple):
    """Names are numbers.

    `highest` is the attributes that no upper node has, and `lowest` the objects that no lower node
    has. They are the concept's own, and those of pruned concepts next to it.
    """

    intent: list[int]
    extent: Sequence[int]
    upper: list[int]
    own_attributes: list[int]
    own_objects: list[int]
    highest: list[int]
    lowest: Sequence[int]
    stability: Sequence[float] | None


class Diagram(NamedTuple):
    context: Context
    nodes: list[DiagramNode]
    pruning: Pruning


def diagram_of(
    context: Context,
    pruning: Pruning,
    runner: Runner,
    most: Size,
    limit: int = 0,
    stability: bool = False,
) -> Diagram:
    """If it is larger than `most`, the error names remedies that have been tried out."""
    excess = f"more than {most.concepts:,} concepts"
    if len(some_supports(context, pruning, runner, most.concepts, limit)) <= most.concepts:
        concepts = Concepts.joined(ordered(context, pruning, runner, limit))
        if not concepts.upper or len(concepts.upper.values) <= most.edges:
            return Diagram(context, _nodes(context, concepts, stability), pruning)
        excess = f"more than {most.edges:,} edges"
    raise TooLargeError(
        f"{excess} are too many to draw", advice(context, pruning, runner, most.concepts)
    )


def _nodes(context: Context, concepts: Concepts, stability: bool) -> list[DiagramNode]:
    details = Describer(context, extents=True, stability=stability).describe(concepts)
    assert details.extents is not None and concepts.upper is not None
    lower = transposed(concepts.upper, len(concepts))
    highest = differences(concepts.intents, concepts.upper, len(context.columns))
    lowest = differences(details.extents, lower, len(context.rows))
    return [
        DiagramNode(
            concepts.intents[at],
            details.extents.slice(at, at + 1).values,
            concepts.upper[at],
            details.own_attributes[at],
            details.own_objects[at],
            sorted(highest[at]),
            lowest.slice(at, at + 1).values,
            details.stability and details.stability[2 * at : 2 * at + 2].tolist(),
        )
        for at in range(len(concepts))
    ]
