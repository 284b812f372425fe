"""The tree miner for Python callers: trees in, trees out."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from orepipe.miners.errors import DataError
from orepipe.miners.tasks import Runner
from orepipe.miners.threshold import Threshold
from orepipe.miners.trees.forest import Forest
from orepipe.miners.trees.mining import groups, mine, patterns_of
from orepipe.miners.trees.query import Query
from orepipe.miners.trees.tree import Tree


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
    runner: Runner | None = None,
) -> Iterator[Subtree]:
    """The frequent subtrees that hold every mark, lazily. The options are those of `treemine`.

    >>> trees = [Tree(["a", "b", "c"], [-1, 0, 1]), Tree(["a", "c"], [-1, 0])]
    >>> [(tree.labels, support) for tree, support in frequent_subtrees(trees, min_count=2)]
    [(['a'], 2), (['a', 'c'], 2), (['c'], 2)]
    """
    threshold = Threshold.of(min_support, min_count)
    query = Query(min_size, max_size, closed, maximal, induced, by_root, min_group, greedy)
    forest = Forest.of(trees)
    return _subtrees(forest, forest.fully_marked(_refuse), threshold, query, runner or Runner())


def _refuse(tree: int, cause: str) -> None:
    raise DataError(f"tree {tree}: {cause}")


def _subtrees(
    forest: Forest, trees: array[int], threshold: Threshold, query: Query, runner: Runner
) -> Iterator[Subtree]:
    for group in groups(forest, trees, threshold, query):
        for batch in mine(group.reduced, query, runner, partial(patterns_of, group.reduced)):
            yield from map(Subtree._make, batch)
