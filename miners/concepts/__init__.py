"""Formal concept analysis: concept lattices, their pruned forms, and bases of implications.

A context is a mapping from each object to its attributes; or just the rows of attributes, whose
objects are then "1", "2" and so on; or a data frame, a matrix, what `read_sets` gives,
or a `Context`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack, cast

from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.drawable import Lattice
from orepipe.miners.concepts.pruning import Pruning
from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.core.results import Limit, Results
from orepipe.miners.itemsets import MIN_CONFIDENCE, Rule
from orepipe.miners.tables.reading import Reading, ReadingOptions

if TYPE_CHECKING:
    from fractions import Fraction

    from orepipe.miners.concepts.details import Details
    from orepipe.miners.core.transactions import Transactions

    Share = str | float | Fraction
    Objects = Mapping[Any, Iterable[object]] | Iterable[Iterable[object]] | Transactions | Context

__all__ = [
    "Concept",
    "Context",
    "Implication",
    "Lattice",
    "Rule",
    "canonical_basis",
    "concepts",
    "formal_context",
    "luxenburger_basis",
]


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


def formal_context(
    objects: Objects, *, transpose: bool = False, **reading: Unpack[ReadingOptions]
) -> Context:
    """The objects with their attributes, to ask about or to give to the functions below.

    >>> animals = formal_context({"duck": ["flies", "swims"], "carp": ["swims"]})
    >>> animals.extent(["swims"]), animals.intent(["duck", "carp"])
    (('duck', 'carp'), ('swims',))
    """
    from orepipe.miners.core.rows import with_ids

    checks.flags(transpose=transpose)
    options = Reading.of(**reading)
    if not isinstance(objects, Context):
        return Context.of(with_ids(objects, "objects", options), transpose)
    if options.given():
        raise ArgumentError(f"`{options.given()[0]}` is for a table, and not for a Context")
    return objects.dual() if transpose else objects


def concepts(
    objects: Objects,
    min_support: Share | None = None,
    *,
    min_count: int | None = None,
    with_attributes: Iterable[object] = (),
    min_stability: Share = 0,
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
) -> Lattice[Concept]:
    """The concepts that the options keep, by id. Edges need them all first.

    >>> found = concepts({"duck": ["flies", "swims"], "carp": ["swims"]})
    >>> [(each.intent, each.own_objects, each.upper) for each in found]
    [(('swims',), ('carp',), ()), (('flies', 'swims'), ('duck',), (0,))]
    """
    from orepipe.miners.concepts.details import Describer
    from orepipe.miners.concepts.lattice import ordered, unordered
    from orepipe.miners.parallel.tasks import Runner

    checks.flags(edges=edges, extents=extents, stability=stability)
    limit, runner = checks.LIMIT(limit, "limit"), Runner(jobs)
    context = formal_context(objects, transpose=transpose, **reading)
    pruning = replace(
        _pruning(context, min_support, min_count, with_attributes),
        min_stability=checks.SHARE(min_stability, "min_stability"),
        min_attributes=min_attributes,
        min_introduced=min_introduced,
        aoc=aoc,
    )
    found = (ordered if edges else unordered)(context, pruning, runner, limit)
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
    lattice: Any = Lattice.of(Concept, fields, map(_columns, described), objects, most)
    lattice.context, lattice.pruning, lattice.has_stability = context, pruning, stability
    return cast("Lattice[Concept]", lattice)


def canonical_basis(
    objects: Objects,
    min_support: Share | None = None,
    *,
    min_count: int | None = None,
    with_attributes: Iterable[object] = (),
    sort: str | None = None,
    top: int | None = None,
    transpose: bool = False,
    limit: int = checks.DEFAULT_LIMIT,
    **reading: Unpack[ReadingOptions],
) -> Results[Implication]:
    """The fewest implications from which all others follow. `limit` bounds the concepts met.

    >>> list(canonical_basis([["flies", "swims"], ["swims"], []]))
    [Implication(antecedent=('flies',), consequent=('swims',), support=1)]
    """
    from orepipe.miners.concepts.bases import canonical

    limit, top = checks.LIMIT(limit, "limit"), _top(sort, top)
    context = formal_context(objects, transpose=transpose, **reading)
    pruning = _pruning(context, min_support, min_count, with_attributes)
    return canonical(context, pruning, limit, top).results(Implication, objects, limit)


def luxenburger_basis(
    objects: Objects,
    min_support: Share | None = None,
    *,
    min_count: int | None = None,
    with_attributes: Iterable[object] = (),
    min_confidence: Share = MIN_CONFIDENCE,
    sort: str | None = None,
    top: int | None = None,
    transpose: bool = False,
    limit: int = checks.DEFAULT_LIMIT,
    jobs: int | None = None,
    **reading: Unpack[ReadingOptions],
) -> Results[Rule]:
    """A rule for each cover edge that has enough confidence. `limit` bounds the concepts.

    >>> list(luxenburger_basis([["a", "b"], ["a"], [], [], []], min_confidence="50%"))
    [Rule(antecedent=('a',), consequent=('b',), support=1, confidence=0.5, lift=2.5)]
    """
    from orepipe.miners.concepts.bases import luxenburger
    from orepipe.miners.parallel.tasks import Runner

    confidence = checks.SHARE(min_confidence, "min_confidence")
    limit, runner = checks.LIMIT(limit, "limit"), Runner(jobs)
    context = formal_context(objects, transpose=transpose, **reading)
    pruning = _pruning(context, min_support, min_count, with_attributes)
    answer = luxenburger(context, pruning, confidence, runner, limit, _top(sort, top))
    return answer.results(Rule, objects, limit)


def _top(sort: str | None, top: int | None) -> int | None:
    top = checks.optional(checks.COUNT)(top, "top")
    return top or 0 if sort is not None and checks.choice(sort, "sort", ["support"]) else top


def _pruning(
    context: Context, min_support: Share | None, min_count: int | None, required: Iterable[object]
) -> Pruning:
    from orepipe.miners.core.threshold import Threshold

    least = 0
    if min_support is not None or min_count is not None:
        least = Threshold.of(min_support, min_count).rows_needed(len(context.rows))
    return Pruning(least, required=context.numbers(checks.texts(required, "with_attributes")))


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
