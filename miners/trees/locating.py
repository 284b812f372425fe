# cython: language_level=3, infer_types=True
"""Finds given patterns in one tree after another."""

from collections.abc import Iterable
from typing import Any

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.trees.matching import Matcher
from cython.cimports.orepipe.miners.trees.nodes import Nodes

from orepipe.miners.core import checks
from orepipe.miners.trees.tree import Tree, as_tree, mark_label


class Locator:
    """A mined pattern matches as it did when it was mined, unless `induced` says otherwise.

    >>> pattern = Tree(["tr", "td", "td"], [-1, 0, 0])
    >>> row = Tree(["tr", "td", "b", "td", "td"], [-1, 0, 1, 0, 0])
    >>> Locator([pattern]).images(row)
    [[[0], [1, 3], [3, 4]]]
    """

    def __init__(self: Any, patterns: Iterable[Tree], *, induced: Any = None) -> None:
        checks.flags(induced=induced)
        numbers: dict[str, int] = {}
        for pattern in checks.each(patterns, "patterns", "trees", as_tree):
            pattern.check()
            labels = [numbers.setdefault(label, len(numbers)) for label in pattern.labels]
            self.labels.push_back(labels)
            self.parents.push_back(pattern.parents)
            is_induced: cython.bint = pattern.induced if induced is None else induced
            is_marked: cython.bint = bool(pattern.marks) and pattern.labels == _with_marks(pattern)
            self.induced.push_back(is_induced)
            self.anchored.push_back(bool(pattern.anchored))
            self.marked.push_back(is_marked)
        self.numbers_of_labels: dict[str, int] = numbers

    def images(self: Any, tree: Tree) -> list[list[list[int]]]:
        """For each pattern and each of its nodes, the nodes that some embedding maps it to."""
        tree = tree if _is_plain(tree) else as_tree(tree, "tree")
        plain = cython.declare(Host, _host(self, tree, tree.labels))
        marked = cython.declare(Host, plain)
        if tree.marks:
            tree.check()
            marked = _host(self, tree, _with_marks(tree))
        return [
            (marked if self.marked[each] else plain).images(each, 0, self.labels[each].size())
            for each in range(self.labels.size())
        ]


def _is_plain(tree: Any) -> bool:
    """Whether `as_tree` would change nothing. It takes longer than the search in a small tree."""
    if type(tree) is not Tree or type(tree.labels) is not list or type(tree.parents) is not list:
        return False
    for label in tree.labels:
        if type(label) is not str:
            return False
    for parent in tree.parents:
        if type(parent) is not int:
            return False
    return tree.marks == {}


def _host(locator: Any, tree: Tree, labels: list[str]) -> Any:
    host = cython.declare(Host, Host(locator))
    numbers: dict[str, int] = locator.numbers_of_labels
    host.labels = [numbers.get(label, -1) for label in labels]
    try:
        host.parents = tree.parents
    except (TypeError, OverflowError):
        tree.check()
    if host.labels.empty() or host.parents.size() != host.labels.size():
        tree.check()
    # What `check` does, at the speed of C. It is called only for its message.
    above: cython.int
    for node in range(host.parents.size()):
        above = cython.cast(cython.int, node) - 1
        while above > host.parents[node] and above > 0:
            above = host.parents[above]
        if above != host.parents[node]:
            tree.check()
    host.link()
    return host


def _with_marks(tree: Tree) -> list[str]:
    """The labels, with `@name` or `@a+b` for each marked node, as in a mined pattern."""
    names: dict[int, list[str]] = {}
    for name in sorted(tree.marks):
        names.setdefault(tree.marks[name], []).append(name)
    return [
        mark_label(names[node]) if node in names else label
        for node, label in enumerate(tree.labels)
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
        nodes.next_mark = cython.address(self.next_mark)
        nodes.plain_labels = INT_MAX
        return 0

    def images(
        self: Any, pattern: cython.int, first_part: cython.int, end_part: cython.int
    ) -> list[list[int]]:
        labels: cython.pointer[vector[cython.int]] = cython.address(self.locator.labels[pattern])
        self.matcher.nodes.induced = self.locator.induced[pattern]
        self.can_root.assign(self.labels.size(), not self.locator.anchored[pattern])
        self.can_root[0] = 1
        self.matcher.nodes.can_root = self.can_root.data()
        self.matcher.load(labels.data(), self.locator.parents[pattern].data(), labels.size())
        return self.matcher.images(0, first_part, end_part)
