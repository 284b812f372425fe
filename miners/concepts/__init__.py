"""Formal concept analysis: concept lattices, their pruned forms, and bases of implications.

A context is a mapping from each object to its attributes; or just the rows of attributes, whose
objects are then "1", "2" and so on; or what `formats.sets.read_sets` gives. Names become text.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.results import limited, named, records
from orepipe.miners.itemsets import MIN_CONFIDENCE, Rule, named_rules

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
) -> Iterator[Concept]:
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
    context = _context(objects, transpose)
    pruning = Pruning(_least(context, min_support, min_count), min_attributes, min_introduced, aoc)
    found = (
        ordered(context, pruning, runner, limit) if edges else unordered(context, pruning, runner)
    )
    describer = Describer(context, extents=extents, stability=stability)
    described = runner.map(Describer.describe, describer, describer.tasks(found))
    results = chain.from_iterable(_concepts(context, details) for details in described)
    return limited(results, limit, "concepts", "keep fewer with `min_support` or `aoc`")


def canonical_basis(
    objects: Objects,
    min_support: Share | None = None,
    *,
    min_count: int | None = None,
    transpose: bool = False,
    limit: int = checks.DEFAULT_LIMIT,
) -> Iterator[Implication]:
    """The fewest implications from which all others follow. `limit` bounds the concepts met.

    >>> list(canonical_basis([["flies", "swims"], ["swims"], []]))
    [Implication(antecedent=('flies',), consequent=('swims',), support=1)]
    """
    from orepipe.miners.concepts.bases import implications

    limit, context = checks.LIMIT(limit, "limit"), _context(objects, transpose)
    names = context.attributes
    found = chain.from_iterable(
        records(Implication, named(batch.ifs, names), named(batch.thens, names), batch.supports)
        for batch in implications(context, _least(context, min_support, min_count), limit)
    )
    return limited(found, limit, "implications", "keep the frequent ones with `min_support`")


def luxenburger_basis(
    objects: Objects,
    min_support: Share | None = None,
    *,
    min_count: int | None = None,
    min_confidence: Share = MIN_CONFIDENCE,
    transpose: bool = False,
    limit: int = checks.DEFAULT_LIMIT,
    jobs: int | None = None,
) -> Iterator[Rule]:
    """A rule for each cover edge that has enough confidence. `limit` bounds the concepts.

    >>> list(luxenburger_basis([["a", "b"], ["a"], [], [], []], min_confidence="50%"))
    [Rule(antecedent=('a',), consequent=('b',), support=1, confidence=0.5, lift=2.5)]
    """
    from orepipe.miners.concepts.bases import edge_rules
    from orepipe.miners.parallel.tasks import Runner

    confidence = checks.SHARE(min_confidence, "min_confidence")
    limit, runner = checks.LIMIT(limit, "limit"), Runner(jobs)
    context = _context(objects, transpose)
    batches = edge_rules(
        context, _least(context, min_support, min_count), confidence, runner, limit
    )
    found = named_rules(batches, context.attributes)
    return limited(found, limit, "rules", "raise `min_confidence` or `min_support`")


def _context(objects: Objects, transpose: bool) -> Context:
    from orepipe.miners.concepts.context import Context
    from orepipe.miners.core.rows import with_ids

    checks.flags(transpose=transpose)
    return Context.of(with_ids(objects, "objects"), transpose)


def _least(context: Context, min_support: Share | None, min_count: int | None) -> int:
    from orepipe.miners.core.threshold import Threshold

    if min_support is None and min_count is None:
        return 0
    return Threshold.of(min_support, min_count).rows_needed(len(context.rows))


def _concepts(context: Context, details: Details) -> Iterator[Concept]:
    batch, bounds = details.concepts, details.stability
    absent = [None] * len(batch)
    return records(
        Concept,
        range(batch.first, batch.first + len(batch)),
        named(batch.intents, context.attributes),
        batch.supports,
        named(details.own_objects, context.objects),
        named(details.own_attributes, context.attributes),
        map(tuple, batch.upper) if batch.upper else absent,
        named(details.extents, context.objects) if details.extents else absent,
        zip(bounds[::2], bounds[1::2], strict=True) if bounds else absent,
    )
