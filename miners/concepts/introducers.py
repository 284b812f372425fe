"""The concepts that own an object or an attribute, found without the lattice.

All of them are the AOC-poset. Those with enough attributes, and enough of their own, are what
PRUNIA keeps: Dinh et al., "Discovering the Structures of Open Source Programs from Their Developer
Mailing Lists", 2009.
"""

from __future__ import annotations

from array import array
from itertools import pairwise

from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.measures import attribute_intents
from orepipe.miners.concepts.pruning import Pruning
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import equal_rows, picked
from orepipe.miners.core.row_index import RowIndex
from orepipe.miners.itemsets.search import Itemsets
from orepipe.miners.parallel.tasks import Runner

TASK_SETS = 1_000


def introducers(context: Context, pruning: Pruning, runner: Runner) -> Itemsets:
    """By falling support, so that each comes before those below it."""
    matrix = context.matrix()
    # Attributes with equal columns belong to one concept, as do objects with equal rows.
    attributes = _one_of_each(context.rows, len(context.columns), pruning.min_introduced)
    # An owner lies below the required attributes just if all of its objects have them.
    below = context.below(pruning.required)
    frequent = array(
        "i",
        [at for at in attributes if below.support(at) == context.support(at) >= pruning.min_count],
    )
    parts = list(runner.map(attribute_intents, matrix, _pieces(frequent)))
    if not pruning.min_introduced:
        objects = _one_of_each(below.columns, len(below.rows), 1)
        parts += [picked(below.rows, piece) for piece in _pieces(objects)]

    index = RowIndex(context.rows, len(context.columns))
    kept: dict[bytes, tuple[int, int]] = {}
    first = 0
    for part, counts in zip(parts, runner.map(RowIndex.supports, index, parts), strict=True):
        for at, (start, end) in enumerate(pairwise(part.offsets)):
            if counts[at] >= pruning.min_count and end - start >= pruning.min_attributes:
                kept.setdefault(part.values[start:end].tobytes(), (-counts[at], first + at))
        first += len(part)
    order = sorted(kept.values())
    intents = picked(Ragged.concat(parts), array("i", [number for _, number in order]))
    return Itemsets(intents, array("q", [-negated for negated, _ in order]))


def _one_of_each(columns: Ragged, height: int, copies: int) -> array[int]:
    """The first of each set of equal rows that has at least this many."""
    groups = equal_rows(columns, height)
    bounds = ((start, end) for start, end in pairwise(groups.offsets) if end - start >= copies)
    return array("i", sorted(min(groups.values[start:end]) for start, end in bounds))


def _pieces(numbers: array[int]) -> list[array[int]]:
    return [numbers[start : start + TASK_SETS] for start in range(0, len(numbers), TASK_SETS)]
