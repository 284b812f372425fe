"""The concepts of a context and their order: the whole lattice, or a pruned part of it.

Concepts are the closed itemsets of `miners/itemsets`. The iceberg is that of Stumme, Taouil,
Bastide, Pasquier and Lakhal, "Computing iceberg concept lattices with Titanic", DKE 42, 2002.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, pairwise

from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.covers import ConceptIndex, fingerprints
from orepipe.miners.concepts.descent import Matrix
from orepipe.miners.concepts.introducers import introducers
from orepipe.miners.concepts.pruning import ADVICE, Pruning, too_many
from orepipe.miners.concepts.suborder import lower_covers_within
from orepipe.miners.itemsets.search import Itemsets, closed_itemsets
from orepipe.miners.itemsets.transactions import Transactions
from orepipe.miners.ragged import Ragged
from orepipe.miners.reshape import picked, transposed
from orepipe.miners.tasks import Runner

# Past this many attributes in all intents, the concepts are counted before any more are held.
HELD_UNCOUNTED = 50_000_000
TASK_MEMBERS = 500


@dataclass(frozen=True)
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

    def part(self, start: int, stop: int) -> Concepts:
        upper = self.upper and self.upper.slice(start, stop)
        intents = self.intents.slice(start, stop)
        return Concepts(self.first + start, intents, self.supports[start:stop], upper)


def unordered(context: Context, pruning: Pruning, runner: Runner) -> Iterator[Concepts]:
    """The concepts without their edges, as they are found."""
    return _numbered(_search(context, pruning, runner))


def ordered(
    context: Context, pruning: Pruning, runner: Runner, limit: int, advice: str = ADVICE
) -> Iterator[Concepts]:
    """The same concepts with their edges. None is given unless there are at most `limit`."""
    batches = _held(context, pruning, runner, limit, advice)
    if pruning.keeps_introducers:
        lower = _covers_within(context, Itemsets.joined(batches).items, runner)
    else:
        lower = _covers_in_lattice(context, pruning, batches, runner)
    return _numbered(batches, transposed(lower, len(lower)))


def _numbered(batches: Iterable[Itemsets], upper: Ragged | None = None) -> Iterator[Concepts]:
    first = 0
    for batch in batches:
        stop = first + len(batch)
        yield Concepts(first, batch.items, batch.supports, upper and upper.slice(first, stop))
        first = stop


def _search(context: Context, pruning: Pruning, runner: Runner) -> Iterator[Itemsets]:
    """Batches that are not empty. In the lattice, a concept with no objects has the last alone."""
    if pruning.keeps_introducers:
        yield from filter(len, [introducers(context, pruning, runner)])
        return
    rows = Transactions(context.attributes, context.rows)
    finish = partial(_long_enough, pruning.min_attributes) if pruning.min_attributes else None
    min_count = max(1, pruning.min_count)
    yield from filter(
        len, closed_itemsets(rows, min_count, runner=runner, include_empty=True, finish=finish)
    )
    width = len(context.attributes)
    is_empty = all(end - start < width for start, end in pairwise(context.rows.offsets))
    if is_empty and not pruning.min_count and width >= pruning.min_attributes:
        yield Itemsets(Ragged.from_rows([range(width)]), array("q", [0]))


def _long_enough(least: int, batch: Itemsets) -> Itemsets:
    sizes = (end - start for start, end in pairwise(batch.items.offsets))
    kept = array("i", [at for at, size in enumerate(sizes) if size >= least])
    return Itemsets(picked(batch.items, kept), array("q", map(batch.supports.__getitem__, kept)))


def _held(
    context: Context, pruning: Pruning, runner: Runner, limit: int, advice: str
) -> list[Itemsets]:
    batches = []
    room = HELD_UNCOUNTED
    for batch in _within(limit, advice, _search(context, pruning, runner)):
        batches.append(batch)
        if limit and 0 <= room < len(batch.items.values):
            # Long intents could fill the memory well before the limit, so count with nothing held.
            # The whole lattice has as many concepts as its dual, whose intents may be far shorter.
            is_wide = pruning == Pruning() and len(context.columns) > len(context.rows)
            counted = context.dual() if is_wide else context
            for _ in _within(limit, advice, _search(counted, pruning, runner)):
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
        for seed in count()
    )
    index = next(index for index in indexes if index.is_exact)
    lower = Ragged.concat(runner.map(ConceptIndex.lower_covers, index, intents))
    lower.offsets.extend([len(lower.values)] * has_empty)
    return lower


def _covers_within(context: Context, intents: Ragged, runner: Runner) -> Ragged:
    # With the rare attributes first, most comparisons end at once.
    columns = picked(transposed(intents, len(context.columns)), array("i", context.rarest_first()))
    intents, matrix = transposed(columns, len(intents)), Matrix(columns, len(intents))
    members = range(len(intents))
    tasks = (members[start : start + TASK_MEMBERS] for start in members[::TASK_MEMBERS])
    return Ragged.concat(runner.map(lower_covers_within, (intents, matrix), tasks))
