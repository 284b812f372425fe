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
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import item_counts
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.itemsets.walk import Root, Walk
from orepipe.miners.parallel.branches import Branch
from orepipe.miners.parallel.tasks import Runner

if TYPE_CHECKING:
    from orepipe.miners.core.row_index import RowIndex

# A task ends at the first of these: some tens of milliseconds, or about a megabyte of output.
TASK_STEPS = 50_000_000
TASK_ITEMS = 200_000
TASK_EXTENT_ROWS = 500_000

KINDS = ("all", "closed", "maximal")


@dataclass(frozen=True)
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
    root = _root(transactions, weights, None, min_count, "closed")
    index = None
    if extents:
        from orepipe.miners.core.row_index import RowIndex

        index = RowIndex(transactions.rows, len(transactions.names))
    return _search(_Job(root, finish, index, include_empty), min_count, runner)


def itemsets(
    transactions: Transactions,
    min_count: int,
    goal: str,
    *,
    runner: Runner | None = None,
    labels: array[int] | None = None,
    finish: Finish | None = None,
) -> Iterator[Any]:
    """The non-empty frequent sets: "all", or the "closed" or "maximal" ones.

    With `labels` (`array("i")`), item `i` is given as `labels[i]`, and sorted as that.
    """
    root = _root(transactions, None, labels, min_count, goal)
    return _search(_Job(root, finish), min_count, runner)


def labels_by_name(transactions: Transactions, min_count: int) -> tuple[list[str], array[int]]:
    """The names of the frequent items in sorted order, and `labels` that index them."""
    names = transactions.names
    counts = item_counts(transactions.rows, len(names))
    frequent = [item for item, count in enumerate(counts) if count >= min_count]
    frequent.sort(key=names.__getitem__)
    labels = array("i", [0]) * len(names)
    for label, item in enumerate(frequent):
        labels[item] = label
    return [names[item] for item in frequent], labels


def _root(
    transactions: Transactions,
    weights: array[int] | None,
    labels: array[int] | None,
    min_count: int,
    goal: str,
) -> Root:
    items = len(checks.instance(transactions, "transactions", Transactions).names)
    if labels is not None and len(labels) != items:
        raise checks.wrong("labels", "a number for each item", labels)
    least, goal = checks.MIN_COUNT(min_count, "min_count"), checks.choice(goal, "goal", KINDS)
    return Root(transactions.rows, weights, labels or array("i", range(items)), least, goal)


class _Job(NamedTuple):
    root: Root
    finish: Finish | None
    row_index: RowIndex | None = None
    include_empty: bool = False


def batch_size(largest: int, runner: Runner) -> int:
    """Each job has several batches under way, so more jobs get smaller ones."""
    return largest // min(max(1, runner.jobs // 2), 8)


def _search(job: _Job, min_count: int, runner: Runner | None) -> Iterator[Any]:
    runner = runner or Runner()
    whole = [Branch((0,), 0, job.root.children())] if job.root.support() >= min_count else []
    return runner.search(partial(_walk, batch_size(TASK_ITEMS, runner)), job, whole)


def _walk(size: int, job: _Job, branch: Branch) -> tuple[Any, list[Branch]]:
    walk = Walk(job.root, *branch)
    if branch.path == (0,) and (job.include_empty or job.root.size()):
        walk.record_root()
    walk.run(TASK_STEPS, size, TASK_EXTENT_ROWS if job.row_index else 2**63 - 1)
    items, supports = walk.found()
    batch = Itemsets(items, supports, job.row_index.extents(items) if job.row_index else None)
    return job.finish(batch) if job.finish else batch, walk.remaining(branch)
