"""The tree miner for Python callers: trees in, trees out."""

from __future__ import annotations

import warnings
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.errors import DataError
from orepipe.miners.core.results import limited
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.trees.forest import Forest, check_mark_count
from orepipe.miners.trees.groups import Group
from orepipe.miners.trees.mining import SLOW, Mining, patterns_of
from orepipe.miners.trees.query import Query
from orepipe.miners.trees.tree import Tree, as_tree


class Subtree(NamedTuple):
    tree: Tree
    support: int


class Embedding(NamedTuple):
    """A tree's position and id, and the node that each of the pattern's nodes maps to."""

    tree: int
    id: str
    nodes: list[int]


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
    top: int | None = None,
    contains: str | Iterable[str] = (),
    without: str | Iterable[str] = (),
    limit: int = checks.DEFAULT_LIMIT,
    jobs: int | None = None,
    runner: Runner | None = None,
) -> Iterator[Subtree]:
    """The frequent subtrees that hold every mark, lazily. The options are those of `treemine`.

    >>> trees = [Tree(["a", "b", "c"], [-1, 0, 1]), Tree(["a", "c"], [-1, 0])]
    >>> [(tree.labels, support) for tree, support in frequent_subtrees(trees, min_count=2)]
    [(['a'], 2), (['a', 'c'], 2), (['c'], 2)]
    """
    labels = checks.texts(contains, "contains"), checks.texts(without, "without")
    query = Query(
        min_size, max_size, closed, maximal, induced, by_root, min_group, greedy, top, *labels
    )
    has_threshold = min_support is not None or min_count is not None
    threshold = query.threshold(Threshold.of(min_support, min_count) if has_threshold else None)
    limit = checks.LIMIT(limit, "limit")
    runner = Runner(jobs) if runner is None else checks.instance(runner, "runner", Runner)
    forest, marked = _forest(trees, "trees")
    mining = Mining(
        forest, marked, query, runner, lambda group: partial(patterns_of, group.reduced)
    )
    found = _subtrees(mining, threshold, query)
    return limited(found, limit, "patterns", "use a higher `min_support`, `max_size` or `greedy`")


def locate_subtrees(
    trees: Iterable[Tree],
    patterns: Iterable[Tree],
    *,
    induced: bool | None = None,
    by_root: bool | None = None,
    jobs: int | None = None,
) -> Iterator[list[Embedding]]:
    """For each pattern, one embedding in each tree that holds it, as `--count` and `--where` give.

    By default the patterns match as the first of them did when it was mined.

    >>> trees = [Tree(["a", "b", "c"], [-1, 0, 1], "x"), Tree(["c"], [-1], "y")]
    >>> list(locate_subtrees(trees, [Tree(["a", "c"], [-1, 0])]))
    [[Embedding(tree=0, id='x', nodes=[0, 2])]]
    """
    given = list(checks.each(patterns, "patterns", "trees", as_tree))
    query = Query(
        induced=any(each.induced for each in given[:1]) if induced is None else induced,
        by_root=any(each.anchored for each in given[:1]) if by_root is None else by_root,
        where=True,
    )
    wanted, _ = _forest(given, "patterns")
    forest, marked = _forest(trees, "trees", marks=bool(wanted.marks))
    mining = Mining(forest, marked, query, Runner(jobs), Group.locator)
    return (
        [Embedding(tree, forest.ids[tree], next(nodes)) for tree in members]
        for _, found in mining.counted(wanted)
        for nodes in [iter(found.nodes)]
        for members in found.members
    )


def _forest(trees: Iterable[Tree], name: str, marks: bool = True) -> tuple[Forest, array[int]]:
    def refuse(tree: int, cause: str) -> None:
        raise DataError(f"{name[:-1]} {tree}: {cause}")

    forest = Forest.of(checks.each(trees, name, "trees", as_tree))
    check_mark_count(len(forest.marks))
    forest = forest if marks else replace(forest, marks={})
    return forest, forest.fully_marked(refuse)


def _subtrees(
    mining: Mining[list[tuple[Tree, int]]], threshold: Threshold, query: Query
) -> Iterator[Subtree]:
    def too_small(label: str, size: int) -> None:
        cause = f"it has {size} of the {query.min_group} trees that `min_group` asks for"
        warnings.warn(f"skipped the group with the root {label}: {cause}", stacklevel=5)

    for _, batch in mining.mined(threshold, too_small, partial(warnings.warn, SLOW)):
        for pattern, support in batch:
            pattern.induced, pattern.anchored = query.induced, query.by_root
            yield Subtree(pattern, support)
