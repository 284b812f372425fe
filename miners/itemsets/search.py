"""Closed, maximal and all frequent itemsets, streamed in batches and found in parallel.

The method is in `node.py`. The order of the sets is that of one depth-first walk, however the walk
is cut into tasks. Every function takes a `finish`, which a worker applies to each batch, so that
writing the sets as text is parallel too. It must be picklable. A batch may be empty.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.ragged import Cubes, Ragged
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.itemsets.defaults import KINDS
from orepipe.miners.itemsets.root import Root
from orepipe.miners.itemsets.walk import Walk
from orepipe.miners.parallel.branches import Branch
from orepipe.miners.parallel.tasks import Runner

if TYPE_CHECKING:
    from orepipe.miners.core.row_index import RowIndex

# A task ends at the first of these: some milliseconds, or about a megabyte of output.
TASK_STEPS = 6_000_000
TASK_ITEMS = 300_000
TASK_EXTENT_ROWS = 500_000

NO_BOUND = 2**62


@dataclass(repr=False)
class Itemsets:
    """A batch of sets. Both the items of a set and the rows of an extent ascend."""

    items: Ragged
    supports: array[int]
    extents: Ragged | None = None

    @classmethod
    def joined(cls, batches: Iterable[Itemsets]) -> Itemsets:
        parts = list(batches)
        supports = array("q")
        for part in parts:
            supports.extend(part.supports)
        extents = [part.extents for part in parts if part.extents is not None]
        items = Ragged.concat(part.items for part in parts)
        return cls(items, supports, Ragged.concat(extents) if extents else None)

    def __len__(self) -> int:
        return len(self.supports)


Finish = Callable[[Itemsets], Any]
Arrays = tuple[Any, ...]  # a batch as it leaves a kernel


def closed_itemsets(
    transactions: Transactions,
    min_count: int,
    *,
    runner: Runner | None = None,
    weights: array[int] | None = None,
    extents: bool = False,
    include_empty: bool = False,
    finish: Finish | None = None,
) -> Iterator[Any]:
    """The frequent sets that have no superset of equal support.

    The items common to all rows come first; if there are none, only with `include_empty`.
    With `weights` (`array("i")`, each at least 1), a row counts that many times.

    >>> rows = Transactions.from_sets(["ab", "abc", "b"])
    >>> found = Itemsets.joined(closed_itemsets(rows, 2, extents=True))
    >>> list(found.items), list(found.supports), list(found.extents)
    ([[1], [0, 1]], [3, 2], [[0, 1, 2], [0, 1]])
    """
    if weights is not None and (len(weights) != len(transactions) or min(weights, default=1) < 1):
        raise checks.wrong("weights", "a count of at least 1 for each row", weights)
    root = _root(transactions, weights, min_count, "closed")
    index = None
    if extents:
        from orepipe.miners.core.row_index import RowIndex

        index = RowIndex(transactions.rows, len(transactions.names))
    walk = partial(Walk, root, range(0 if include_empty else 1, NO_BOUND))
    task = partial(_itemsets, index, finish)
    return streamed(root, walk, task, runner or Runner(), TASK_EXTENT_ROWS if extents else NO_BOUND)


def itemsets(
    transactions: Transactions, min_count: int, goal: str, *, runner: Runner | None = None
) -> Iterator[Itemsets]:
    """The non-empty frequent sets: "all", or the "closed" or "maximal" ones."""
    root = _root(transactions, None, min_count, goal)
    walk = partial(Walk, root, range(1, NO_BOUND))
    return streamed(root, walk, partial(_itemsets, None, None), runner or Runner())


def _root(transactions: Transactions, weights: Any, min_count: int, goal: str) -> Root:
    items = len(checks.instance(transactions, "transactions", Transactions).names)
    least, goal = checks.MIN_COUNT(min_count, "min_count"), checks.choice(goal, "goal", KINDS)
    return Root(transactions.rows, weights, array("i", range(items)), least, goal)


def _itemsets(index: RowIndex | None, finish: Finish | None, found: Arrays) -> Any:
    items, supports = as_sets(found)
    batch = Itemsets(items, supports, index.extents(items) if index else None)
    return finish(batch) if finish else batch


def as_sets(found: Arrays) -> Arrays:
    if not isinstance(found[0], Cubes):
        return found
    from orepipe.miners.itemsets.cubes import spread

    return spread(*found)


def batch_size(largest: int, runner: Runner) -> int:
    """Each job has several batches under way, so more jobs get smaller ones."""
    return largest // min(max(1, runner.jobs // 2), 8)


def streamed(
    root: Root,
    walk: Callable[[Branch], Walk],
    finish: Callable[[Arrays], Any],
    runner: Runner,
    covered: int = NO_BOUND,
) -> Iterator[Any]:
    """All that the walks below the root find, in their order."""
    job = _Job(walk, finish, batch_size(TASK_ITEMS, runner), covered)
    return runner.search(_walk, job, root.whole())


class _Job(NamedTuple):
    walk: Callable[[Branch], Walk]
    finish: Callable[[Arrays], Any]
    items: int
    covered: int


def _walk(job: _Job, branch: Branch) -> tuple[Any, list[Branch]]:
    walk = job.walk(branch)
    # The first task runs alone, so it is short. Any other must be long enough to repay the
    # rebuilding of its path: many times over, unless that would upset the balance between jobs.
    repaying = max(8 * walk.steps(), min(64 * walk.steps(), 8 * TASK_STEPS))
    steps = TASK_STEPS // 4 if branch.path == (0,) else max(TASK_STEPS, repaying)
    walk.run(steps, job.items, job.covered)
    return job.finish(walk.found()), walk.remaining(branch)
