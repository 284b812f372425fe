"""Counts given patterns. Only the trees that have all of a pattern's labels are tried."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from orepipe.miners.core.errors import DataError
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.renumber import count_up, numbered, renumbered
from orepipe.miners.core.row_index import RowIndex
from orepipe.miners.core.vectors import relabelled
from orepipe.miners.trees.embedding import holders
from orepipe.miners.trees.forest import Forest, PatternBatch, Reduced
from orepipe.miners.trees.groups import Group
from orepipe.miners.trees.query import Query
from orepipe.miners.trees.reduction import Reducer, with_mark_labels
from orepipe.miners.trees.tree import mark_label

PATTERNS_PER_TASK = 256


class PatternCounter:
    """Every pattern must have the marks of the trees. Then `group` holds all the trees."""

    def __init__(self, forest: Forest, trees: array[int], patterns: Forest, query: Query) -> None:
        if len(patterns) and len(trees) and list(patterns.marks) != list(forest.marks):
            have, want = (", ".join(each.marks) or "none" for each in (forest, patterns))
            raise DataError(
                f"the patterns have the marks {want}, but the trees have {have}",
                "give both the same marks",
            )
        became, origins, reduced = Reducer(forest, trees, query).reduce(trees, 1)
        labels, combinations = with_mark_labels(patterns, count_up(len(patterns)))
        mark_names = list(patterns.marks)
        marked = [mark_label(mark_names[mark] for mark in marks) for marks in combinations]
        # A label that no tree has gets a new number, which matches nothing.
        known = {name: number for number, name in enumerate(reduced.names)}
        numbers, _ = numbered([*patterns.names, *marked], known)
        reduced = reduced._replace(names=list(known), mark_names=mark_names or reduced.mark_names)
        self.group = Group(trees, became, origins, reduced)
        self._patterns = patterns
        self._labels = Ragged(renumbered(labels, numbers), patterns.labels.offsets)
        label_sets = relabelled(Ragged(reduced.labels, reduced.offsets), count_up(len(known)))
        self.index = RowIndex(label_sets, len(known))

    def tasks(self) -> Iterator[PatternBatch]:
        """The patterns, still without supports."""
        parents = Ragged(self._patterns.parents, self._labels.offsets)
        for start in range(0, max(1, len(parents)), PATTERNS_PER_TASK):
            stop = min(start + PATTERNS_PER_TASK, len(parents))
            marks = [
                nodes[at] for at in range(start, stop) for nodes in self._patterns.marks.values()
            ]
            yield PatternBatch(
                self._labels.slice(start, stop),
                parents.slice(start, stop).values,
                array("i"),
                array("i", marks),
                Ragged.from_rows(()),
            )


def count_batch(
    job: tuple[Reduced, RowIndex, Callable[[PatternBatch], Any]], batch: PatternBatch
) -> Any:
    reduced, index, finish = job
    candidates = index.extents(batch.labels)
    trees, supports = holders(reduced, batch.labels, batch.parents, candidates)
    return finish(replace(batch, supports=supports, trees=trees))
