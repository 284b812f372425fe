"""The two bases of a context: of its implications, and of its rules that have exceptions."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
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
from orepipe.miners.itemsets.rules import Rules, premise_ceilings
from orepipe.miners.parallel.tasks import Runner

ADVICE = "keep the frequent ones with --min-support"
BATCH_STEPS = 200_000
BATCH_ATTRIBUTES = 200_000
BATCH_SORTED = 1_000
# Every implication found stays in memory.
MAX_BASIS_BYTES = 2 << 30


@dataclass
class Implications:
    """A batch: the `supports[i]` objects that have `ifs[i]` all have `thens[i]` too."""

    ifs: Ragged
    thens: Ragged
    supports: array[int]

    @classmethod
    def joined(cls, batches: Iterable[Implications]) -> Implications:
        whole = cls(Ragged.from_rows(()), Ragged.from_rows(()), array("q"))
        for batch in batches:
            whole.ifs.extend(batch.ifs)
            whole.thens.extend(batch.thens)
            whole.supports.extend(batch.supports)
        return whole

    def some(self, places: array[int]) -> Implications:
        sides = picked(self.ifs, places), picked(self.thens, places)
        return Implications(*sides, take(self.supports, places))

    def __len__(self) -> int:
        return len(self.supports)


def canonical(
    context: Context, pruning: Pruning, limit: int, top: int | None = None
) -> Iterator[Implications]:
    """The canonical basis as it is found, or its `top` implications (0 for all) by support."""
    if top is None:
        return _implications(context, pruning, limit)
    ranked, order = _by_support(context, pruning, limit, top)
    starts = range(0, len(order), BATCH_SORTED)
    return (ranked.some(order[start : start + BATCH_SORTED]) for start in starts)


def _implications(context: Context, pruning: Pruning, limit: int) -> Iterator[Implications]:
    """The search meets every concept, so `limit` bounds those.

    With required attributes, it is a basis of the implications that have them in their premises.
    """
    context, min_count = context.below(pruning.required), pruning.min_count
    search = BasisSearch(context.matrix(max(1, min_count)), context.rarest_first(), min_count)
    is_first = True
    while True:
        sides, supports = search.run(BATCH_STEPS, BATCH_ATTRIBUTES)
        ifs, thens = (picked(sides, array("i", range(side, len(sides), 2))) for side in (0, 1))
        batch = Implications(ifs, thens, supports)
        yield _given(pruning.required, batch) if is_first and pruning.required else batch
        is_first = False
        if limit and search.intents_met > limit:
            raise too_many(limit, ADVICE)
        if search.is_finished():
            return
        if search.bytes_held() > MAX_BASIS_BYTES:
            raise LimitError(f"the basis needs over {MAX_BASIS_BYTES >> 30} GiB of memory", ADVICE)


def _given(required: tuple[int, ...], batch: Implications) -> Implications:
    """The first implication says what all the objects share, which follows from `required`."""
    if not batch:
        return batch
    shared = [at for at in batch.thens[0] if at not in required]
    first = Implications(
        Ragged.from_rows([sorted(required)]), Ragged.from_rows([shared]), batch.supports[:1]
    )
    rest = batch.some(array("i", range(1, len(batch))))
    return Implications.joined([first, rest]) if shared else rest


def _by_support(
    context: Context, pruning: Pruning, limit: int, top: int
) -> tuple[Implications, array[int]]:
    """Implications, and the places of the best among them.

    A threshold cuts off the rare ones and changes no other, so it is lowered until enough are left.
    """
    least = rows = len(context.holders(pruning.required)) if top else 0
    while True:
        # Dense data has far more concepts at a slightly lower threshold, so the steps start small.
        least = max(pruning.min_count, least // 2, least - rows // 10 - 1)
        found = Implications.joined(
            _implications(context, replace(pruning, min_count=least), limit)
        )
        if least == pruning.min_count or len(found) >= top:
            break
    # Of those with equal support, the one with the shortest premise says the most.
    shortest = ranking(lengths(found.ifs), descending=False)
    order = take(shortest, ranking(take(found.supports, shortest)))
    return found, order[: top or None]


def edge_rules(
    context: Context,
    pruning: Pruning,
    min_confidence: Fraction,
    runner: Runner,
    limit: int,
    finish: Callable[[Rules], Any] | None = None,
) -> Iterator[Any]:
    """The Luxenburger basis in batches, or `finish` of each. No rule has a support of 0."""
    pruning = replace(pruning, min_count=max(1, pruning.min_count))
    batches = list(ordered(context, pruning, runner, limit, ADVICE))
    job = _Job(
        context.matrix(), Concepts.joined(batches), len(context.rows), min_confidence, finish
    )
    return runner.map(_rules_into, job, batches)


class _Job(NamedTuple):
    matrix: Matrix
    concepts: Concepts
    rows: int
    min_confidence: Fraction
    finish: Callable[[Rules], Any] | None


def _rules_into(job: _Job, batch: Concepts) -> Any:
    assert batch.upper is not None
    ceilings = premise_ceilings(batch.supports, job.rows, job.min_confidence)
    rules = EdgeRules(job.matrix, job.concepts).of(batch.first, batch.upper, ceilings)
    return job.finish(rules) if job.finish else rules
