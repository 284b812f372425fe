"""The tree miner for Python callers: trees in, trees out."""

from __future__ import annotations

import warnings
from array import array
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.errors import DataError
from orepipe.miners.core.results import limited
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.trees.forest import Forest, check_mark_count
from orepipe.miners.trees.mining import groups, mine, patterns_of
from orepipe.miners.trees.query import Query
from orepipe.miners.trees.tree import Tree, as_tree


class Subtree(NamedTuple):
    tree: Tree
    support: int


def frequent_subtrees(
    trees: Iterable[Tree],
    *,
    min_support: float | str | Fraction | None = None,
    min_count: int | None = None,
    min_size: int = 0,
    max_size: int | None = None,
    closed: bool = False,
    maximal: bool = False,
    induced: bool = False,
    by_root: bool = False,
    min_group: int = 2,
    greedy: int | None = None,
    limit: int = checks.DEFAULT_LIMIT,
    jobs: int | None = None,
    runner: Runner | None = None,
) -> Iterator[Subtree]:
    """The frequent subtrees that hold every mark, lazily. The options are those of `treemine`.

    >>> trees = [Tree(["a", "b", "c"], [-1, 0, 1]), Tree(["a", "c"], [-1, 0])]
    >>> [(tree.labels, support) for tree, support in frequent_subtrees(trees, min_count=2)]
    [(['a'], 2), (['a', 'c'], 2), (['c'], 2)]
    """
    threshold = Threshold.of(min_support, min_count)
    query = Query(min_size, max_size, closed, maximal, induced, by_root, min_group, greedy)
    limit = checks.LIMIT(limit, "limit")
    runner = Runner(jobs) if runner is None else checks.instance(runner, "runner", Runner)
    forest = Forest.of(checks.each(trees, "trees", "trees", as_tree))
    check_mark_count(len(forest.marks))
    found = _subtrees(forest, forest.fully_marked(_refuse), threshold, query, runner)
    return limited(found, limit, "patterns", "use a higher `min_support`, `max_size` or `greedy`")


def _refuse(tree: int, cause: str) -> None:
    raise DataError(f"tree {tree}: {cause}")


def _subtrees(
    forest: Forest, trees: array[int], threshold: Threshold, query: Query, runner: Runner
) -> Iterator[Subtree]:
    def too_small(label: str, size: int) -> None:
        cause = f"it has {size} of the {query.min_group} trees that `min_group` asks for"
        warnings.warn(f"skipped the group with the root {label}: {cause}", stacklevel=4)

    for group in groups(forest, trees, threshold, query, too_small):
        for batch in mine(group.reduced, query, runner, partial(patterns_of, group.reduced)):
            for pattern, support in batch:
                pattern.induced, pattern.anchored = query.induced, query.by_root
                yield Subtree(pattern, support)
