"""Sorts the trees into the groups whose support is taken together, and reduces each."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.trees.forest import Embeddings, Forest, PatternBatch, Reduced
from orepipe.miners.trees.query import Query
from orepipe.miners.trees.reduction import Reducer
from orepipe.miners.trees.tree import mark_label


class Group(NamedTuple):
    """Trees of the forest, and for each the distinct tree that it became.

    Under `Query.where`, `origins` lists for each tree the nodes that are left of it.
    """

    trees: array[int]
    became: array[int]
    origins: Ragged
    reduced: Reduced

    def locator(self) -> Callable[[PatternBatch], Embeddings]:
        """The function that finds where a batch's patterns lie in these trees."""
        from orepipe.miners.core.reshape import transposed
        from orepipe.miners.trees.embedding import embeddings

        one_each = Ragged(self.became, array("q", range(len(self.became) + 1)))
        return partial(embeddings, self, transposed(one_each, len(self.reduced.weights)))


class Grouping:
    """All the trees as one group, or one group for each root label."""

    def __init__(
        self,
        forest: Forest,
        trees: array[int],
        threshold: Threshold,
        query: Query,
        too_small: Callable[[str, int], None],
    ) -> None:
        self._reducer = Reducer(forest, trees, query)
        self._threshold = threshold
        self._members = [] if query.by_root else [trees]
        for label, members in sorted(_by_root(forest, trees).items()) if query.by_root else ():
            if len(members) < query.min_group:
                too_small(label, len(members))
            else:
                self._members.append(members)

    def largest(self) -> int:
        return max(map(len, self._members), default=0)

    def lowest_count(self) -> int:
        """The least support that a pattern of any group may have."""
        return self._threshold.rows_needed(min(map(len, self._members), default=0))

    def groups(self, least: int = 1) -> Iterator[Group]:
        """Each is reduced for the threshold, or for a support of `least` if that is higher."""
        for members in self._members:
            count = max(least, self._threshold.rows_needed(len(members)))
            yield Group(members, *self._reducer.reduce(members, count))


def _by_root(forest: Forest, trees: array[int]) -> dict[str, array[int]]:
    members: dict[str, array[int]] = {}
    labels, offsets = forest.labels.values, forest.labels.offsets
    for tree in trees:
        label = forest.names[labels[offsets[tree]]]
        if forest.marks and (marks := [name for name, at in forest.marks.items() if not at[tree]]):
            label = mark_label(marks)
        if label not in members:
            members[label] = array("i")
        members[label].append(tree)
    return members
