"""From a forest to batches of patterns, by whichever search the query asks for."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator
from time import monotonic
from typing import Any, Generic, NamedTuple, TypeVar

from orepipe.miners.core.errors import DataError
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.parallel.branches import Branch
from orepipe.miners.parallel.tasks import Idle, Runner
from orepipe.miners.trees.forest import Forest, PatternBatch, Reduced
from orepipe.miners.trees.groups import Group, Grouping
from orepipe.miners.trees.query import Query
from orepipe.miners.trees.search import Search
from orepipe.miners.trees.tree import Tree

Result = TypeVar("Result")
Finish = Callable[[PatternBatch], Result]

# A search for closed patterns in large trees is called slow if it finds so few in so many seconds.
LARGE_TREE, FEW_PATTERNS, SLOW_SECONDS = 50, 10_000, 3
SLOW = (
    "these trees share large parts, so the search for closed or maximal patterns may never end; "
    "`greedy` finds maximal ones at once"
)


class Mining(Generic[Result]):
    """`finish_for(group)` gives the function that a worker applies to each batch of the group."""

    def __init__(
        self,
        forest: Forest,
        trees: array[int],
        query: Query,
        runner: Runner,
        finish_for: Callable[[Group], Finish[Result]],
    ) -> None:
        self._forest, self._trees, self._query = forest, trees, query
        self._runner, self._finish_for = runner, finish_for
        for label in (*query.contains, *query.without) if len(trees) else ():
            if label not in forest.names:
                from difflib import get_close_matches

                holding = [name for name in forest.names if label in name][:3]
                near = " or ".join(holding or get_close_matches(label, forest.names))
                raise DataError(f"no tree has the label {label}", near and f"did you mean {near}?")

    def mined(
        self, threshold: Threshold, too_small: Callable[[str, int], None], slow: Callable[[], None]
    ) -> Iterator[tuple[Group, Result]]:
        """Each batch's result with its group, in a fixed order. No group is left out."""
        query = self._query
        grouping = Grouping(self._forest, self._trees, threshold, query, too_small)

        may_be_slow = query.closed or query.maximal
        deadline, found = monotonic() + SLOW_SECONDS, 0

        def tick(group: Group, patterns: int) -> None:
            nonlocal may_be_slow, found
            found += patterns
            if may_be_slow and monotonic() > deadline and group.reduced.largest_tree >= LARGE_TREE:
                may_be_slow = False
                if found < FEW_PATTERNS:
                    slow()

        if query.top is not None:
            from orepipe.miners.trees.top import top_patterns

            finishes: dict[int, Finish[Result]] = {}
            for group, batch in top_patterns(grouping, query, query.top, tick):
                if id(group) not in finishes:
                    finishes[id(group)] = self._finish_for(group)
                yield group, finishes[id(group)](batch)
            return
        for group in grouping.groups():
            finish = self._finish_for(group)
            if query.greedy is not None:
                from orepipe.miners.trees.greedy import greedy_patterns

                yield group, finish(greedy_patterns(group.reduced, query, self._runner))
                continue
            job = _Job(group.reduced, query, finish, Idle())
            whole = Branch((0,), 0, len(group.reduced.names))
            for result, patterns in self._runner.search(_explore, job, [whole]):
                tick(group, patterns)
                yield group, result

    def counted(self, patterns: Forest) -> Iterator[tuple[Group, Result]]:
        """As `mined`, for the given patterns in their order."""
        from orepipe.miners.trees.counting import PatternCounter, count_batch

        counter = PatternCounter(self._forest, self._trees, patterns, self._query)
        job = counter.group.reduced, counter.index, self._finish_for(counter.group)
        for result in self._runner.map(count_batch, job, counter.tasks()):
            yield counter.group, result


class _Job(NamedTuple):
    reduced: Reduced
    query: Query
    finish: Finish[Any]
    idle: Idle[Search]


def _explore(job: _Job, branch: Branch) -> tuple[tuple[Any, int], list[Branch]]:
    with job.idle.borrow(lambda: Search(job.reduced, job.query)) as search:
        batch, rest = search.explore(branch)
    return (job.finish(batch), len(batch)), rest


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
