"""From a forest to batches of patterns: groups the trees, reduces each group, and searches it."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.parallel.branches import Branch
from orepipe.miners.parallel.tasks import Idle, Runner
from orepipe.miners.trees.forest import Forest, PatternBatch, Reduced
from orepipe.miners.trees.query import Query
from orepipe.miners.trees.reduction import Reducer
from orepipe.miners.trees.search import Search
from orepipe.miners.trees.tree import Tree

Result = TypeVar("Result")


class Group(NamedTuple):
    """Trees whose support is taken together, and the distinct tree that each became."""

    trees: array[int]
    became: array[int]
    reduced: Reduced


def groups(
    forest: Forest,
    trees: array[int],
    threshold: Threshold,
    query: Query,
    too_small: Callable[[str, int], None] | None = None,
) -> Iterator[Group]:
    """All the trees as one group, or one group for each root label."""
    reducer = Reducer(forest, trees, induced=query.induced, anchored=query.by_root)
    for label, members in (
        sorted(_by_root(forest, trees).items()) if query.by_root else [("", trees)]
    ):
        if query.by_root and len(members) < query.min_group:
            if too_small is not None:
                too_small(label, len(members))
            continue
        reduced, became = reducer.reduce(members, threshold.rows_needed(len(members)))
        yield Group(members, became, reduced)


def _by_root(forest: Forest, trees: array[int]) -> dict[str, array[int]]:
    members: dict[str, array[int]] = {}
    labels, offsets = forest.labels.values, forest.labels.offsets
    for tree in trees:
        label = forest.names[labels[offsets[tree]]]
        if forest.marks and (marks := [name for name, at in forest.marks.items() if not at[tree]]):
            label = "@" + "+".join(marks)
        if label not in members:
            members[label] = array("i")
        members[label].append(tree)
    return members


def mine(
    reduced: Reduced, query: Query, runner: Runner, finish: Callable[[PatternBatch], Result]
) -> Iterator[Result]:
    """`finish` of each batch of patterns, in a fixed order. It runs in the workers."""
    if query.greedy is not None:
        from orepipe.miners.trees.greedy import greedy_patterns

        return iter([finish(greedy_patterns(reduced, query, runner))])
    whole = Branch((0,), 0, len(reduced.names))
    return runner.search(_explore, _Job(reduced, query, finish, Idle()), [whole])


class _Job(NamedTuple):
    reduced: Reduced
    query: Query
    finish: Callable[[PatternBatch], Any]
    idle: Idle[Search]


def _explore(job: _Job, branch: Branch) -> tuple[Any, list[Branch]]:
    with job.idle.borrow(lambda: Search(job.reduced, job.query)) as search:
        batch, rest = search.explore(branch)
    return job.finish(batch), rest


def patterns_of(reduced: Reduced, batch: PatternBatch) -> list[tuple[Tree, int]]:
    """Each pattern as a tree, with its support."""
    parents = iter(Ragged(batch.parents, batch.labels.offsets))
    marks = iter(batch.marks)
    return [
        (
            Tree(
                [reduced.names[label] for label in labels],
                next(parents),
                marks={name: next(marks) for name in reduced.mark_names},
            ),
            support,
        )
        for labels, support in zip(batch.labels, batch.supports, strict=True)
    ]
