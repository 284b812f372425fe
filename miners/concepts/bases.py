"""The two bases of a context: of its implications, and of its rules that have exceptions."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.extent_stack import Matrix
from orepipe.miners.concepts.lattice import Concepts, ordered
from orepipe.miners.concepts.luxenburger import EdgeRules
from orepipe.miners.concepts.pruning import Pruning, too_many
from orepipe.miners.concepts.pseudo_intents import BasisSearch
from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import picked
from orepipe.miners.itemsets.rules import Rules, premise_ceilings
from orepipe.miners.parallel.tasks import Runner

ADVICE = "keep the frequent ones with --min-support"
BATCH_STEPS = 200_000
BATCH_ATTRIBUTES = 200_000
# Every implication found stays in memory.
MAX_BASIS_BYTES = 2 << 30


@dataclass(frozen=True)
class Implications:
    """A batch: the `supports[i]` objects that have `ifs[i]` all have `thens[i]` too."""

    ifs: Ragged
    thens: Ragged
    supports: array[int]

    def __len__(self) -> int:
        return len(self.supports)


def implications(context: Context, min_count: int, limit: int) -> Iterator[Implications]:
    """The canonical basis. Its search meets every concept, so `limit` bounds those."""
    search = BasisSearch(context.matrix(max(1, min_count)), context.rarest_first(), min_count)
    while True:
        sides, supports = search.run(BATCH_STEPS, BATCH_ATTRIBUTES)
        ifs, thens = (picked(sides, array("i", range(side, len(sides), 2))) for side in (0, 1))
        yield Implications(ifs, thens, supports)
        if limit and search.intents_met > limit:
            raise too_many(limit, ADVICE)
        if search.is_finished():
            return
        if search.bytes_held() > MAX_BASIS_BYTES:
            raise LimitError(f"the basis needs over {MAX_BASIS_BYTES >> 30} GiB of memory", ADVICE)


def edge_rules(
    context: Context,
    min_count: int,
    min_confidence: Fraction,
    runner: Runner,
    limit: int,
    finish: Callable[[Rules], Any] | None = None,
) -> Iterator[Any]:
    """The Luxenburger basis in batches, or `finish` of each. No rule has a support of 0."""
    batches = list(ordered(context, Pruning(max(1, min_count)), runner, limit, ADVICE))
    job = _Job(
        context.matrix(), Concepts.joined(batches), len(context.rows), min_confidence, finish
    )
    return runner.map(_rules_into, job, batches)


@dataclass(frozen=True)
class _Job:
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
