"""The two bases of a context: of its implications, and of its rules that have exceptions."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.lattice import Concepts, ordered
from orepipe.miners.concepts.luxenburger import EdgeRules
from orepipe.miners.concepts.matrix import Matrix
from orepipe.miners.concepts.pruning import Pruning, too_many
from orepipe.miners.concepts.pseudo_intents import BasisSearch
from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import picked
from orepipe.miners.core.vectors import lengths, ranking, take
from orepipe.miners.itemsets.query import Answer
from orepipe.miners.parallel.tasks import Runner

ADVICE = "keep the frequent ones with --min-support"
BATCH_STEPS = 200_000
BATCH_ATTRIBUTES = 200_000
BATCH_SORTED = 1_000
# Every implication found stays in memory.
MAX_BASIS_BYTES = 2 << 30

# A batch has `if` sides, `then` sides and supports, and for rules also confidences and lifts.
Batch = tuple[Any, ...]
Search = Callable[[Pruning, Callable[[Batch], Any]], Iterator[Any]]


def canonical(context: Context, pruning: Pruning, limit: int, top: int | None = None) -> Answer:
    """The canonical basis as it is found, or its `top` implications (0 for all) by support."""

    def search(pruning: Pruning, finish: Callable[[Batch], Any]) -> Iterator[Any]:
        return map(finish, _implications(context, pruning, limit))

    advice = "keep the frequent ones with `min_support`"
    return Answer("implications", advice, _fields(context), _batches(search, context, pruning, top))


def luxenburger(
    context: Context,
    pruning: Pruning,
    min_confidence: Fraction,
    runner: Runner,
    limit: int,
    top: int | None = None,
) -> Answer:
    """A rule for each cover edge, or the `top` of them likewise. No rule has a support of 0."""

    def search(pruning: Pruning, finish: Callable[[Batch], Any]) -> Iterator[Any]:
        pruning = replace(pruning, min_count=max(1, pruning.min_count))
        batches = list(ordered(context, pruning, runner, limit, ADVICE))
        concepts = Concepts.joined(batches)
        job = _Job(context.matrix(), concepts, len(context.rows), min_confidence, finish)
        return runner.map(_rules_into, job, batches)

    fields = {**_fields(context), "confidence": float, "lift": float}
    advice = "raise `min_confidence` or `min_support`"
    return Answer("rules", advice, fields, _batches(search, context, pruning, top))


def _fields(context: Context) -> dict[str, Any]:
    return {"if": context.attributes, "then": context.attributes, "support": int}


def _implications(context: Context, pruning: Pruning, limit: int) -> Iterator[Batch]:
    """The search meets every concept, so `limit` bounds those.

    With required attributes, it is a basis of the implications that have them in their premises.
    """
    context, min_count = context.below(pruning.required), pruning.min_count
    search = BasisSearch(context.matrix(max(1, min_count)), context.rarest_first(), min_count)
    is_first = True
    while True:
        sides, supports = search.run(BATCH_STEPS, BATCH_ATTRIBUTES)
        ifs, thens = (picked(sides, array("i", range(side, len(sides), 2))) for side in (0, 1))
        batch = ifs, thens, supports
        yield _given(pruning.required, batch) if is_first and pruning.required else batch
        is_first = False
        if limit and search.intents_met > limit:
            raise too_many(limit, ADVICE)
        if search.is_finished():
            return
        if search.bytes_held() > MAX_BASIS_BYTES:
            raise LimitError(f"the basis needs over {MAX_BASIS_BYTES >> 30} GiB of memory", ADVICE)


def _given(required: tuple[int, ...], batch: Batch) -> Batch:
    """The first implication says what all the objects share, which follows from `required`."""
    _, thens, supports = batch
    if not supports:
        return batch
    shared = [at for at in thens[0] if at not in required]
    first = Ragged.from_rows([sorted(required)]), Ragged.from_rows([shared]), supports[:1]
    rest = _some(batch, array("i", range(1, len(supports))))
    return _joined([first, rest]) if shared else rest


def _batches(
    search: Search, context: Context, pruning: Pruning, top: int | None
) -> Callable[[Callable[[Batch], Any]], Iterator[Any]]:
    if top is None:
        return partial(search, pruning)
    return lambda finish: map(finish, _by_support(search, context, pruning, top))


def _by_support(search: Search, context: Context, pruning: Pruning, top: int) -> Iterator[Batch]:
    """A threshold cuts off the rare results and changes no other, so it is lowered as needed."""
    least = rows = len(context.holders(pruning.required)) if top else 0
    while True:
        # Dense data has far more concepts at a slightly lower threshold, so the steps start small.
        least = max(pruning.min_count, least // 2, least - rows // 10 - 1)
        batches = list(search(replace(pruning, min_count=least), tuple))
        if least == pruning.min_count or sum(len(batch[0]) for batch in batches) >= top:
            break
    if not batches:
        return
    ifs, _, supports, *_ = found = _joined(batches)
    # Of those with equal support, the one with the shortest premise says the most.
    shortest = ranking(lengths(ifs), descending=False)
    order = take(shortest, ranking(take(supports, shortest)))[: top or None]
    for start in range(0, len(order), BATCH_SORTED):
        yield _some(found, order[start : start + BATCH_SORTED])


def _joined(batches: list[Batch]) -> Batch:
    """Extends the first batch, and empties the list."""
    whole = batches.pop(0)
    for batch in batches:
        for column, more in zip(whole, batch, strict=True):
            column.extend(more)
    batches.clear()
    return whole


def _some(batch: Batch, places: array[int]) -> Batch:
    figures = (array(each.typecode, map(each.__getitem__, places)) for each in batch[2:])
    return picked(batch[0], places), picked(batch[1], places), *figures


class _Job(NamedTuple):
    matrix: Matrix
    concepts: Concepts
    rows: int
    min_confidence: Fraction
    finish: Callable[[Batch], Any]


def _rules_into(job: _Job, batch: Concepts) -> Any:
    assert batch.upper is not None
    # For each support of a rule, the most that its premise may have, in exact arithmetic.
    ceiling = {
        support: min(job.rows, support // job.min_confidence) if job.min_confidence else job.rows
        for support in set(batch.supports)
    }
    ceilings = array("q", map(ceiling.__getitem__, batch.supports))
    return job.finish(EdgeRules(job.matrix, job.concepts).of(batch.first, batch.upper, ceilings))
