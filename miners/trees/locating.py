# cython: language_level=3, infer_types=True
"""Finds given patterns in one tree after another."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from dataclasses import replace

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.orepipe.miners.arrays import ints
from cython.cimports.orepipe.miners.trees.matching import Matcher

from orepipe.miners.renumber import count_up
from orepipe.miners.trees.forest import Forest
from orepipe.miners.trees.reduction import reduce
from orepipe.miners.trees.tree import Tree


class Locator:
    """Compares labels only: `@name` is a label like any other here.

    >>> pattern = Tree(["tr", "td", "td"], [-1, 0, 0])
    >>> row = Tree(["tr", "td", "b", "td", "td"], [-1, 0, 1, 0, 0])
    >>> Locator([pattern]).images(row)
    [[[0], [1, 3], [3, 4]]]
    """

    def __init__(self, patterns: Sequence[Tree], *, induced: bool = False) -> None:
        forest = Forest.of([replace(pattern, marks={}) for pattern in patterns])
        nothing, _ = reduce(forest, count_up(0), 1, induced=induced, anchored=False)
        # The last label stands for all that no pattern has.
        names = [*forest.names, ""]
        self._blank = replace(nothing, names=names, plain_labels=len(names))
        self._label_of = {name: label for label, name in enumerate(forest.names)}
        self._patterns = [
            (array("i", labels), array("i", pattern.parents))
            for labels, pattern in zip(forest.labels, patterns, strict=True)
        ]

    def images(self, tree: Tree) -> list[list[list[int]]]:
        """For each pattern and each of its nodes, the nodes that some embedding maps it to."""
        size: cython.int = len(tree.labels)
        labels, parents, ends = array("i", [0]) * size, array("i", tree.parents), count_up(size)
        label_at: cython.p_int = ints(labels)
        parent_at: cython.p_int = ints(parents)
        end_at: cython.p_int = ints(ends)
        next_alike = array("i", [0]) * size
        first_with = array("i", [INT_MAX]) * len(self._blank.names)
        next_alike_at: cython.p_int = ints(next_alike)
        first_with_at: cython.p_int = ints(first_with)
        label_of: dict[str, int] = self._label_of
        names: list[str] = tree.labels
        other = len(label_of)
        if len(parents) != size:
            tree.check()
        for node in range(size - 1, -1, -1):
            label_at[node] = label_of.get(names[node], other)
            next_alike_at[node] = first_with_at[label_at[node]]
            first_with_at[label_at[node]] = node
            end_at[node] = max(end_at[node], node + 1)
            if node and 0 <= parent_at[node] < node:
                end_at[parent_at[node]] = max(end_at[parent_at[node]], end_at[node])
            elif node:
                tree.check()
        matcher: Matcher = Matcher(
            replace(
                self._blank,
                offsets=array("q", [0, size]),
                labels=labels,
                parents=parents,
                ends=ends,
                next_mark=array("i", [INT_MAX]),
                next_alike=next_alike,
                can_root=array("i", [1]) * size,
                largest_tree=size,
            )
        )
        found = []
        for pattern in self._patterns:
            matcher.set_pattern(*pattern)
            found.append(matcher.images(0))
        return found
