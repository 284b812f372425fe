"""What a line diagram shows: a few concepts, with each name at one place only."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.details import Describer
from orepipe.miners.concepts.lattice import Concepts, ordered, unordered
from orepipe.miners.concepts.pruning import Pruning
from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.reshape import transposed
from orepipe.miners.parallel.tasks import Runner

# About as many concepts as a person takes in at once.
READABLE = 50


class TooLargeError(LimitError):
    """The diagram would be too large to read."""


class Size(NamedTuple):
    concepts: int
    edges: int


@dataclass(frozen=True)
class DiagramNode:
    """Names are numbers. `lowest` is the objects that no lower node has: pruning adds to them."""

    intent: list[int]
    extent: Sequence[int]
    upper: list[int]
    own_attributes: list[int]
    own_objects: list[int]
    lowest: list[int]
    stability: Sequence[float] | None


@dataclass(frozen=True)
class Diagram:
    objects: Sequence[str]
    attributes: Sequence[str]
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
    """If it is larger than `most`, the error names ways to prune that have been tried out."""
    excess = f"more than {most.concepts:,} concepts"
    if len(_some_supports(context, pruning, runner, most.concepts)) <= most.concepts:
        concepts = Concepts.joined(ordered(context, pruning, runner, limit))
        if not concepts.upper or len(concepts.upper.values) <= most.edges:
            nodes = _nodes(Describer(context, extents=True, stability=stability), concepts)
            return Diagram(context.objects, context.attributes, nodes, pruning)
        excess = f"more than {most.edges:,} edges"
    raise TooLargeError(f"{excess} are too many to draw", _advice(context, pruning, runner))


def _nodes(describer: Describer, concepts: Concepts) -> list[DiagramNode]:
    details = describer.describe(concepts)
    assert details.extents is not None and concepts.upper is not None
    extents = [details.extents.slice(at, at + 1).values for at in range(len(concepts))]
    return [
        DiagramNode(
            concepts.intents[at],
            extents[at],
            concepts.upper[at],
            details.own_attributes[at],
            details.own_objects[at],
            sorted(set(extents[at]).difference(*(extents[cover] for cover in covers))),
            details.stability and details.stability[2 * at : 2 * at + 2].tolist(),
        )
        for at, covers in enumerate(transposed(concepts.upper, len(concepts)))
    ]


def _some_supports(context: Context, pruning: Pruning, runner: Runner, most: int) -> list[int]:
    """Those of all concepts, or of more than `most`."""
    supports: list[int] = []
    for batch in unordered(context, pruning, runner):
        supports += batch.supports
        if len(supports) > most:
            break
    return supports


def _advice(context: Context, pruning: Pruning, runner: Runner) -> str:
    iceberg = pruning
    while len(supports := _some_supports(context, iceberg, runner, READABLE)) > READABLE:
        iceberg = replace(iceberg, min_count=sorted(supports)[-READABLE - 1] + 1)
    offers = {f"--min-count {iceberg.min_count}": len(supports)}
    introduced = pruning.min_introduced + 1
    for option, other in (
        ("--aoc", replace(pruning, aoc=True)),
        (f"--min-introduced {introduced}", replace(pruning, min_introduced=introduced)),
    ):
        offers[option] = len(_some_supports(context, other, runner, 2 * READABLE))
    fitting = [
        f"{option} leaves {left}" for option, left in offers.items() if 1 < left <= 2 * READABLE
    ]
    return (
        f"prune the lattice: {', '.join(fitting) or 'raise --min-attributes or --min-introduced'}"
    )
