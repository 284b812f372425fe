# cython: language_level=3, infer_types=True
"""Finds given patterns in one tree after another."""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.trees.matching import Matcher
from cython.cimports.orepipe.miners.trees.nodes import Nodes

from orepipe.miners.trees.tree import Tree


class Locator:
    """Compares labels only: `@name` is a label like any other here.

    >>> pattern = Tree(["tr", "td", "td"], [-1, 0, 0])
    >>> row = Tree(["tr", "td", "b", "td", "td"], [-1, 0, 1, 0, 0])
    >>> Locator([pattern]).images(row)
    [[[0], [1, 3], [3, 4]]]
    """

    def __init__(self: Any, patterns: Sequence[Tree], *, induced: bool = False) -> None:
        numbers: dict[str, int] = {}
        for pattern in patterns:
            pattern.check()
            labels = [numbers.setdefault(label, len(numbers)) for label in pattern.labels]
            self.labels.push_back(labels)
            self.parents.push_back(pattern.parents)
        self.numbers_of_labels: dict[str, int] = numbers
        self.induced = induced

    def images(self: Any, tree: Tree) -> list[list[list[int]]]:
        """For each pattern and each of its nodes, the nodes that some embedding maps it to."""
        host = cython.declare(Host, Host(self))
        host.labels = [self.numbers_of_labels.get(label, -1) for label in tree.labels]
        host.parents = tree.parents
        if host.labels.empty() or host.parents.size() != host.labels.size():
            tree.check()
        for node in range(host.parents.size()):
            if node and not 0 <= host.parents[node] < cython.cast(cython.int, node):
                tree.check()
        host.link()
        return [
            host.images(each, 0, self.labels[each].size()) for each in range(self.labels.size())
        ]


class Host:
    """One tree in which to look. Fill in its `labels` and `parents`, and then `link` it.

    A label is one of the locator's numbers, or -1.
    """

    def __init__(self: Any, locator: Locator) -> None:
        self.locator = locator
        self.matcher = Matcher.__new__(Matcher)

    def link(self: Any) -> cython.int:
        size: cython.int = self.labels.size()
        first_with = cython.declare(vector[cython.int])
        first_with.assign(len(self.locator.numbers_of_labels) + 1, INT_MAX)
        self.next_alike.resize(size)
        self.ends.resize(size)
        self.can_root.assign(size, 1)
        for node in range(size - 1, -1, -1):
            self.next_alike[node] = first_with[self.labels[node] + 1]
            first_with[self.labels[node] + 1] = node
            self.ends[node] = max(self.ends[node], node + 1)
            if node:
                self.ends[self.parents[node]] = max(self.ends[self.parents[node]], self.ends[node])
        self.offsets[1] = size
        self.next_mark = INT_MAX
        nodes: cython.pointer[Nodes] = cython.address(self.matcher.nodes)
        nodes.offsets = self.offsets
        nodes.labels = self.labels.data()
        nodes.parents = self.parents.data()
        nodes.ends = self.ends.data()
        nodes.next_alike = self.next_alike.data()
        nodes.can_root = self.can_root.data()
        nodes.next_mark = cython.address(self.next_mark)
        nodes.plain_labels = INT_MAX
        nodes.induced = self.locator.induced
        return 0

    def images(
        self: Any, pattern: cython.int, first_part: cython.int, end_part: cython.int
    ) -> list[list[int]]:
        labels: cython.pointer[vector[cython.int]] = cython.address(self.locator.labels[pattern])
        self.matcher.load(labels.data(), self.locator.parents[pattern].data(), labels.size())
        return self.matcher.images(0, first_part, end_part)
