"""The concepts of a context and their order: the whole lattice, or a pruned part of it.

Concepts are the closed itemsets of `miners/itemsets`. The iceberg is that of Stumme, Taouil,
Bastide, Pasquier and Lakhal, "Computing iceberg concept lattices with Titanic", DKE 42, 2002.
"""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, compress, count

from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.covers import ConceptIndex, fingerprints
from orepipe.miners.concepts.introducers import introducers
from orepipe.miners.concepts.matrix import Matrix
from orepipe.miners.concepts.measures import stability_bounds
from orepipe.miners.concepts.pruning import ADVICE, Pruning, too_many
from orepipe.miners.concepts.suborder import lower_covers_within
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import picked, transposed
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.core.vectors import inverse, lengths, places_between, ranking, relabelled, take
from orepipe.miners.itemsets.search import Itemsets, closed_itemsets
from orepipe.miners.parallel.tasks import Runner

# Past this many attributes in all intents, the concepts are counted before any more are held.
HELD_UNCOUNTED = 50_000_000
TASK_MEMBERS = 500
TASK_EXTENT_ROWS = 500_000
WIDE = 128  # up to this many attributes, either side is quick to search


@dataclass
class Concepts:
    """A batch of concepts, numbered from `first`. `upper` has the numbers of their upper covers."""

    first: int
    intents: Ragged
    supports: array[int]
    upper: Ragged | None = None

    @classmethod
    def joined(cls, batches: Iterable[Concepts]) -> Concepts:
        """All the batches of `ordered` as one."""
        parts = list(batches)
        sets = Itemsets.joined(Itemsets(part.intents, part.supports) for part in parts)
        upper = Ragged.concat(part.upper for part in parts if part.upper)
        return cls(0, sets.items, sets.supports, upper)

    def __len__(self) -> int:
        return len(self.supports)

    def parts(self) -> Iterator[Concepts]:
        """The batch in pieces whose extents are few enough to hold."""
        before = list(accumulate(self.supports, initial=0))
        start = 0
        while start < len(self):
            stop = min(len(self), bisect_right(before, before[start] + TASK_EXTENT_ROWS))
            intents = self.intents.slice(start, stop)
            upper = self.upper and self.upper.slice(start, stop)
            yield Concepts(self.first + start, intents, self.supports[start:stop], upper)
            start = stop


def unordered(
    context: Context, pruning: Pruning, runner: Runner, limit: int = 0
) -> Iterator[Concepts]:
    """The concepts without their edges, as they are found.

    `limit` bounds only those that are tested for their stability, since none of them may come out.
    """
    context = _narrowed(context, pruning)
    if _suits_dual(context, pruning):
        dual_batches = _search(context.dual(), Pruning(min_count=pruning.min_attributes), runner)
        return _turned(context, _numbered(dual_batches))
    return _numbered(_search(context, pruning, runner, limit))


def ordered(
    context: Context, pruning: Pruning, runner: Runner, limit: int, advice: str = ADVICE
) -> Iterator[Concepts]:
    """The same concepts with their edges. None is given unless there are at most `limit`."""
    context = _narrowed(context, pruning)
    if _suits_dual(context, pruning):
        dual, iceberg = context.dual(), Pruning(min_count=pruning.min_attributes)
        batches = _held(dual, iceberg, runner, limit, advice)
        lower = _covers_in_lattice(dual, iceberg, batches, runner)
        # What is below in the dual is above here. Transposing twice sorts each row.
        upper = transposed(transposed(lower, len(lower)), len(lower))
        return _turned(context, _numbered(batches, upper))
    batches = _held(context, pruning, runner, limit, advice)
    if pruning.leaves_gaps:
        lower = _covers_within(context, Itemsets.joined(batches), runner)
    else:
        lower = _covers_in_lattice(context, pruning, batches, runner)
    return _numbered(batches, transposed(lower, len(lower)))


def _narrowed(context: Context, pruning: Pruning) -> Context:
    """Only objects with the required attributes are searched, but what is owned depends on all."""
    return context if pruning.keeps_introducers else context.below(pruning.required)


def _suits_dual(context: Context, pruning: Pruning) -> bool:
    """A step of the search costs by the attribute, but takes 64 objects at a time.

    With the two swapped, the lattice is the same upside down, and σ is a least support.
    """
    is_wide = len(context.columns) > max(WIDE, 2 * len(context.rows))
    return is_wide and not pruning.min_count and not pruning.leaves_gaps


def _turned(context: Context, dual_batches: Iterable[Concepts]) -> Iterator[Concepts]:
    from orepipe.miners.core.row_index import RowIndex

    index = RowIndex(context.columns, len(context.rows))
    for batch in chain.from_iterable(map(Concepts.parts, dual_batches)):
        supports = array("q", batch.intents.sizes())
        yield Concepts(batch.first, index.extents(batch.intents), supports, batch.upper)


def _numbered(batches: Iterable[Itemsets], upper: Ragged | None = None) -> Iterator[Concepts]:
    first = 0
    for batch in batches:
        stop = first + len(batch)
        yield Concepts(first, batch.items, batch.supports, upper and upper.slice(first, stop))
        first = stop


def _search(
    context: Context, pruning: Pruning, runner: Runner, limit: int = 0
) -> Iterator[Itemsets]:
    """Batches that are not empty. In the lattice, a concept with no objects has the last alone."""
    batches = _candidates(context, pruning, runner)
    if pruning.min_stability:
        job = context.matrix(), float(pruning.min_stability)
        batches = runner.map(_stable, job, _within(limit, ADVICE, batches))
    return filter(len, batches)


def _candidates(context: Context, pruning: Pruning, runner: Runner) -> Iterator[Itemsets]:
    if pruning.keeps_introducers:
        yield introducers(context, pruning, runner)
        return
    rows = Transactions(context.attributes, context.rows)
    finish = partial(_long_enough, pruning.min_attributes) if pruning.min_attributes else None
    min_count = max(1, pruning.min_count)
    yield from closed_itemsets(rows, min_count, runner=runner, include_empty=True, finish=finish)
    width = len(context.attributes)
    is_empty = width not in context.rows.sizes()
    if is_empty and not pruning.min_count and width >= pruning.min_attributes:
        yield Itemsets(Ragged.from_rows([range(width)]), array("q", [0]))


def _long_enough(least: int, batch: Itemsets) -> Itemsets:
    return _some(batch, places_between(lengths(batch.items), least))


def _stable(job: tuple[Matrix, float], batch: Itemsets) -> Itemsets:
    matrix, least = job
    lower_bounds = stability_bounds(matrix, batch.items)[::2]
    return _some(batch, array("i", compress(count(), map(least.__le__, lower_bounds))))


def _some(batch: Itemsets, kept: array[int]) -> Itemsets:
    return Itemsets(picked(batch.items, kept), take(batch.supports, kept))


def _held(
    context: Context, pruning: Pruning, runner: Runner, limit: int, advice: str
) -> list[Itemsets]:
    batches = []
    room = HELD_UNCOUNTED
    for batch in _within(limit, advice, _search(context, pruning, runner, limit)):
        batches.append(batch)
        if limit and 0 <= room < len(batch.items.values):
            # Long intents could fill the memory well before the limit, so count with nothing held.
            for _ in _within(limit, advice, _search(context, pruning, runner, limit)):
                pass
        room -= len(batch.items.values)
    return batches


def _within(limit: int, advice: str, batches: Iterable[Itemsets]) -> Iterator[Itemsets]:
    found = 0
    for batch in batches:
        found += len(batch)
        if limit and found > limit:
            raise too_many(limit, advice)
        yield batch


def _covers_in_lattice(
    context: Context, pruning: Pruning, batches: Sequence[Itemsets], runner: Runner
) -> Ragged:
    """The concepts must include every frequent one that is below any of them."""
    matrix = context.matrix(max(1, pruning.min_count), true_counts=False)
    intents = [batch.items for batch in batches if batch.supports[0]]
    has_empty = len(intents) < len(batches)
    bottom = sum(map(len, intents)) if has_empty else -1
    indexes = (
        ConceptIndex(matrix, seed, list(runner.map(fingerprints, (matrix, seed), intents)), bottom)
        for seed in count(1)
    )
    index = next(index for index in indexes if index.is_exact)
    lower = Ragged.concat(runner.map(ConceptIndex.lower_covers, index, intents))
    lower.offsets.extend([len(lower.values)] * has_empty)
    return lower


def _covers_within(context: Context, family: Itemsets, runner: Runner) -> Ragged:
    downwards = ranking(family.supports)
    intents = picked(family.items, downwards)
    # With the rare attributes first, most comparisons end at once.
    columns = picked(transposed(intents, len(context.columns)), array("i", context.rarest_first()))
    intents, matrix = transposed(columns, len(intents)), Matrix(columns, len(intents))
    members = range(len(intents))
    tasks = (members[start : start + TASK_MEMBERS] for start in members[::TASK_MEMBERS])
    lower = Ragged.concat(runner.map(lower_covers_within, (intents, matrix), tasks))
    return relabelled(picked(lower, inverse(downwards)), downwards)
