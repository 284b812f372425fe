"""Formal concept analysis: concept lattices, their pruned forms, and bases of implications.

A context is a mapping from each object to its attributes; or just the rows of attributes, whose
objects are then "1", "2" and so on; or a data frame, a matrix, or what `read_sets` gives.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from orepipe.miners.core import checks
from orepipe.miners.core.results import Limit, Results
from orepipe.miners.itemsets import MIN_CONFIDENCE, Rule
from orepipe.miners.tables.reading import Reading, ReadingOptions

if TYPE_CHECKING:
    from fractions import Fraction

    from orepipe.miners.concepts.context import Context
    from orepipe.miners.concepts.details import Details
    from orepipe.miners.core.transactions import Transactions

    Share = str | float | Fraction
    Objects = Mapping[Any, Iterable[object]] | Iterable[Iterable[object]] | Transactions

__all__ = ["Concept", "Implication", "Rule", "canonical_basis", "concepts", "luxenburger_basis"]


class Concept(NamedTuple):
    """`upper` has the ids of the concepts just above. The last three are None unless asked for."""

    id: int
    intent: tuple[str, ...]
    support: int
    own_objects: tuple[str, ...]
    own_attributes: tuple[str, ...]
    upper: tuple[int, ...] | None
    extent: tuple[str, ...] | None
    stability: tuple[float, float] | None


class Implication(NamedTuple):
    """The `support` objects that have the antecedent all have the consequent too."""

    antecedent: tuple[str, ...]
    consequent: tuple[str, ...]
    support: int


def concepts(
    objects: Objects,
    min_support: Share | None = None,
    *,
    min_count: int | None = None,
    min_attributes: int = 0,
    min_introduced: int = 0,
    aoc: bool = False,
    edges: bool = True,
    extents: bool = False,
    stability: bool = False,
    transpose: bool = False,
    limit: int = checks.DEFAULT_LIMIT,
    jobs: int | None = None,
    **reading: Unpack[ReadingOptions],
) -> Results[Concept]:
    """The concepts that the options keep, by id. Edges need them all first.

    >>> found = concepts({"duck": ["flies", "swims"], "carp": ["swims"]})
    >>> [(each.intent, each.own_objects, each.upper) for each in found]
    [(('swims',), ('carp',), ()), (('flies', 'swims'), ('duck',), (0,))]
    """
    from orepipe.miners.concepts.details import Describer
    from orepipe.miners.concepts.lattice import ordered, unordered
    from orepipe.miners.concepts.pruning import Pruning
    from orepipe.miners.parallel.tasks import Runner

    checks.flags(edges=edges, extents=extents, stability=stability)
    limit, runner = checks.LIMIT(limit, "limit"), Runner(jobs)
    context = _context(objects, transpose, reading)
    pruning = Pruning(_least(context, min_support, min_count), min_attributes, min_introduced, aoc)
    found = (
        ordered(context, pruning, runner, limit) if edges else unordered(context, pruning, runner)
    )
    describer = Describer(context, extents=extents, stability=stability)
    described = runner.map(Describer.describe, describer, describer.tasks(found))
    fields = {
        "id": int,
        "intent": context.attributes,
        "support": int,
        "own_objects": context.objects,
        "own_attributes": context.attributes,
        "upper": list[int] if edges else None,
        "extent": context.objects if extents else None,
        "stability": list[float] if stability else None,
    }
    most = Limit(limit, "concepts", "keep fewer with `min_support` or `aoc`")
    return Results.of(Concept, fields, map(_columns, described), objects, most)


def canonical_basis(
    objects: Objects,
    min_support: Share | None = None,
    *,
    min_count: int | None = None,
    transpose: bool = False,
    limit: int = checks.DEFAULT_LIMIT,
    **reading: Unpack[ReadingOptions],
) -> Results[Implication]:
    """The fewest implications from which all others follow. `limit` bounds the concepts met.

    >>> list(canonical_basis([["flies", "swims"], ["swims"], []]))
    [Implication(antecedent=('flies',), consequent=('swims',), support=1)]
    """
    from orepipe.miners.concepts.bases import implications

    limit, context = checks.LIMIT(limit, "limit"), _context(objects, transpose, reading)
    found = implications(context, _least(context, min_support, min_count), limit)
    return Results.of(
        Implication,
        _sides(context),
        ((batch.ifs, batch.thens, batch.supports) for batch in found),
        objects,
        Limit(limit, "implications", "keep the frequent ones with `min_support`"),
    )


def luxenburger_basis(
    objects: Objects,
    min_support: Share | None = None,
    *,
    min_count: int | None = None,
    min_confidence: Share = MIN_CONFIDENCE,
    transpose: bool = False,
    limit: int = checks.DEFAULT_LIMIT,
    jobs: int | None = None,
    **reading: Unpack[ReadingOptions],
) -> Results[Rule]:
    """A rule for each cover edge that has enough confidence. `limit` bounds the concepts.

    >>> list(luxenburger_basis([["a", "b"], ["a"], [], [], []], min_confidence="50%"))
    [Rule(antecedent=('a',), consequent=('b',), support=1, confidence=0.5, lift=2.5)]
    """
    from orepipe.miners.concepts.bases import edge_rules
    from orepipe.miners.parallel.tasks import Runner

    confidence = checks.SHARE(min_confidence, "min_confidence")
    limit, runner = checks.LIMIT(limit, "limit"), Runner(jobs)
    context = _context(objects, transpose, reading)
    batches = edge_rules(
        context, _least(context, min_support, min_count), confidence, runner, limit
    )
    return Results.of(
        Rule,
        {**_sides(context), "confidence": float, "lift": float},
        ((each.ifs, each.thens, each.supports, each.confidences, each.lifts) for each in batches),
        objects,
        Limit(limit, "rules", "raise `min_confidence` or `min_support`"),
    )


def _context(objects: Objects, transpose: bool, reading: ReadingOptions) -> Context:
    from orepipe.miners.concepts.context import Context
    from orepipe.miners.core.rows import with_ids

    checks.flags(transpose=transpose)
    return Context.of(with_ids(objects, "objects", Reading.of(**reading)), transpose)


def _least(context: Context, min_support: Share | None, min_count: int | None) -> int:
    from orepipe.miners.core.threshold import Threshold

    if min_support is None and min_count is None:
        return 0
    return Threshold.of(min_support, min_count).rows_needed(len(context.rows))


def _sides(context: Context) -> dict[str, Any]:
    return {"antecedent": context.attributes, "consequent": context.attributes, "support": int}


def _columns(details: Details) -> tuple[Any, ...]:
    batch = details.concepts
    return (
        range(batch.first, batch.first + len(batch)),
        batch.intents,
        batch.supports,
        details.own_objects,
        details.own_attributes,
        batch.upper,
        details.extents,
        details.stability,
    )
