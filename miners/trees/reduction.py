# cython: language_level=3, infer_types=True
"""Shrinks a forest before a search: marks become labels, rare labels go, equal trees merge."""

from __future__ import annotations

from array import array
from typing import Any

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, long_array, longs
from cython.cimports.orepipe.miners.core.hashing import Vocabulary

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.trees.forest import Forest, Reduced
from orepipe.miners.trees.query import Query
from orepipe.miners.trees.tree import mark_label

KeptNode: Any = cython.struct(label=cython.int, parent=cython.int, end=cython.int)


def with_mark_labels(forest: Forest, trees: array[int]) -> tuple[array[int], list[tuple[int, ...]]]:
    """The labels, with a new one for each combination of marks on a node, and the combinations."""
    if not forest.marks:
        return forest.labels.values, []
    labels, offsets = forest.labels.values[:], forest.labels.offsets
    columns = list(forest.marks.values())
    label_of: dict[tuple[int, ...], int] = {}
    for tree in trees:
        marks_at: dict[int, tuple[int, ...]] = {}
        for mark, nodes in enumerate(columns):
            marks_at[nodes[tree]] = (*marks_at.get(nodes[tree], ()), mark)
        for node, marks in marks_at.items():
            label = label_of.setdefault(marks, len(forest.names) + len(label_of))
            labels[offsets[tree] + node] = label
    return labels, list(label_of)


@cython.final
@cython.cclass
class Reducer:
    """Reduces groups of the given trees, which have every mark, one group after another.

    Only `__init__` takes time by the size of the whole forest, since there can be many groups.
    """

    forest: Forest
    label_values: array[int]  # owns `old_labels`
    combinations: list[tuple[int, ...]]  # the marks of each label from `first_mark` on
    old_labels: cython.p_int
    old_parents: cython.p_int
    old_offsets: cython.p_longlong
    first_mark: cython.int
    induced: cython.bint
    anchored: cython.bint
    where: cython.bint
    contains: set[str]
    without: set[str]

    # For each old label. Between groups, `supports` is 0 and the other two are -1 throughout.
    supports: vector[cython.int]
    last_tree: vector[cython.int]
    new_label: vector[cython.int]

    # The tree in hand, and for each of its old nodes the new one at or above it.
    cut: vector[KeptNode]
    kept_above: vector[cython.int]

    # The distinct trees of the group in hand, as in `Reduced`.
    offsets: vector[cython.longlong]
    weights: vector[cython.int]
    labels: vector[cython.int]
    parents: vector[cython.int]
    ends: vector[cython.int]
    # Under `where`, the old nodes that are left of each of the group's trees.
    origins: vector[cython.int]
    origin_offsets: vector[cython.longlong]

    def __init__(self, forest: Forest, trees: array[int], query: Query) -> None:
        self.forest = forest
        self.label_values, self.combinations = with_mark_labels(forest, trees)
        self.old_labels = ints(self.label_values)
        self.old_parents = ints(forest.parents)
        self.old_offsets = longs(forest.labels.offsets)
        self.first_mark = len(forest.names)
        self.induced, self.anchored, self.where = query.induced, query.by_root, query.where
        self.contains, self.without = set(query.contains), set(query.without)
        label_count: cython.size_t = self.first_mark + len(self.combinations)
        self.supports.assign(label_count, 0)
        self.last_tree.assign(label_count, -1)
        self.new_label.assign(label_count, -1)

    def reduce(self, trees: array[int], min_count: int) -> tuple[array[int], Ragged, Reduced]:
        """The fields of a `Group` after its trees."""
        frequent = self.frequent_labels(trees, min(min_count, INT_MAX))
        # Sorted, so that the order of the results does not depend on the order of the trees.
        names, first_mark = self.forest.names, self.first_mark
        plain = sorted([(names[old], old) for old in frequent if old < first_mark])
        plain = [each for each in plain if each[0] not in self.without]
        marked = sorted(
            [(self.combinations[old - first_mark], old) for old in frequent if old >= first_mark]
        )
        for new, (_, old) in enumerate(plain + marked):
            self.new_label[old] = new
        became = self.merge(trees)
        for old in frequent:
            self.new_label[old] = -1
        mark_names = list(self.forest.marks)
        mark_labels = [mark_label([mark_names[mark] for mark in marks]) for marks, _ in marked]
        required = [new for new, (name, _) in enumerate(plain) if name in self.contains]
        if len(required) < len(self.contains):
            required = [-1]  # one of them is rare, so nothing can be found
        reduced = Reduced(
            names=[name for name, _ in plain] + mark_labels,
            plain_labels=len(plain),
            mark_names=mark_names,
            marks_of=Ragged.from_rows([() for _ in plain] + [marks for marks, _ in marked]),
            min_count=min_count,
            induced=self.induced,
            anchored=self.anchored,
            required=required,
            **self.index(len(plain), len(plain) + len(marked), required),
        )
        return became, Ragged(int_array(self.origins), long_array(self.origin_offsets)), reduced

    def frequent_labels(self, group: array[int], min_count: cython.int) -> array[int]:
        trees: cython.p_int = ints(group)
        tree_count: cython.int = len(group)
        seen = cython.declare(vector[cython.int])
        frequent = cython.declare(vector[cython.int])
        label: cython.int
        with cython.nogil:
            for index in range(tree_count):
                tree: cython.int = trees[index]
                for node in range(self.old_offsets[tree], self.old_offsets[tree + 1]):
                    label = self.old_labels[node]
                    if self.supports[label] == 0:
                        seen.push_back(label)
                    self.supports[label] += self.last_tree[label] != tree
                    self.last_tree[label] = tree
            for label in seen:
                if self.supports[label] >= min_count:
                    frequent.push_back(label)
                self.supports[label], self.last_tree[label] = 0, -1
        return int_array(frequent)

    def merge(self, group: array[int]) -> array[int]:
        trees: cython.p_int = ints(group)
        tree_count: cython.int = len(group)
        became = cython.declare(vector[cython.int], vector[cython.int](tree_count, 0))
        distinct: Vocabulary = Vocabulary()
        self.offsets.assign(1, 0)
        self.weights.clear()
        self.labels.clear()
        self.parents.clear()
        self.ends.clear()
        self.origins.clear()
        self.origin_offsets.assign(1, 0)
        with cython.nogil:
            for index in range(tree_count):
                self.cut_down(trees[index], self.new_label.data())
                if self.where:
                    self.origin_offsets.push_back(self.origins.size())
                size: cython.size_t = self.cut.size() * cython.sizeof(KeptNode)
                number: cython.size_t = distinct.intern(self.cut.data(), size)
                if number == self.weights.size():
                    self.keep_cut()
                became[index] = number
                self.weights[number] += 1
        return int_array(became)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def cut_down(self, tree: cython.int, new_label: cython.p_int) -> cython.int:
        first: cython.longlong = self.old_offsets[tree]
        size: cython.size_t = self.old_offsets[tree + 1] - first
        node = cython.declare(KeptNode)
        self.cut.clear()
        if self.kept_above.size() < size:
            self.kept_above.resize(size)
        for old in range(size):
            old_parent: cython.int = self.old_parents[first + old]
            above: cython.int = self.kept_above[old_parent] if old else -1
            node.label = new_label[self.old_labels[first + old]]
            if node.label >= 0:
                # An induced pattern cannot reach across a node that is gone: -2 - above says so.
                is_cut_off: cython.bint = (
                    self.induced and old > 0 and new_label[self.old_labels[first + old_parent]] < 0
                )
                node.parent = -2 - above if is_cut_off else above
                above = self.cut.size()
                node.end = above + 1
                self.cut.push_back(node)
                if self.where:
                    self.origins.push_back(old)
            elif (self.anchored and not old) or self.old_labels[first + old] >= self.first_mark:
                self.cut.clear()  # every pattern would need this node
                break
            self.kept_above[old] = above
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def keep_cut(self) -> cython.int:
        first: cython.int = self.labels.size()
        new: cython.int
        for new in range(cython.cast(cython.int, self.cut.size()) - 1, 0, -1):
            above: cython.int = max(self.cut[new].parent, -2 - self.cut[new].parent)
            if above >= 0:
                self.cut[above].end = max(self.cut[above].end, self.cut[new].end)
        for node in self.cut:
            self.labels.push_back(node.label)
            self.parents.push_back(first + node.parent if node.parent >= 0 else -1)
            self.ends.push_back(first + node.end)
        self.offsets.push_back(self.labels.size())
        self.weights.push_back(0)
        return 0

    def index(
        self, plain_labels: cython.int, label_count: cython.int, required: list[int]
    ) -> dict[str, Any]:
        """The fields of `Reduced` that describe nodes."""
        size: cython.size_t = self.labels.size()
        next_mark = cython.declare(vector[cython.int], vector[cython.int](size, 0))
        can_root = cython.declare(vector[cython.int], vector[cython.int](size, 0))
        next_alike = cython.declare(vector[cython.int], vector[cython.int](size, 0))
        first_with = cython.declare(vector[cython.int], vector[cython.int](label_count, INT_MAX))
        largest: cython.int = 0
        for tree in range(self.weights.size()):
            first: cython.int = self.offsets[tree]
            last: cython.int = self.offsets[tree + 1]
            largest = max(largest, last - first)
            first_mark: cython.int = INT_MAX
            last_mark: cython.int = -1
            for node in range(last - 1, first - 1, -1):
                next_mark[node] = first_mark
                alike: cython.int = first_with[self.labels[node]]
                next_alike[node] = alike if node < alike < last else INT_MAX
                first_with[self.labels[node]] = node
                if self.labels[node] >= plain_labels:
                    first_mark, last_mark = node, max(last_mark, node)
            for node in range(first, min(last, first + 1) if self.anchored else last):
                can_root[node] = node <= first_mark and last_mark < self.ends[node]
        label: cython.int
        for label in required:
            # A pattern's root needs a node with the label at or below it.
            nearest: cython.int = INT_MAX
            for node in range(self.offsets.back() - 1, -1, -1):
                if self.labels[node] == label:
                    nearest = node
                can_root[node] &= nearest < self.ends[node]
        return {
            "offsets": long_array(self.offsets),
            "weights": int_array(self.weights),
            "labels": int_array(self.labels),
            "parents": int_array(self.parents),
            "ends": int_array(self.ends),
            "next_mark": int_array(next_mark),
            "next_alike": int_array(next_alike),
            "can_root": int_array(can_root),
            "largest_tree": largest,
            **self.starting_points(can_root.data(), label_count),
        }

    @cython.cfunc
    def starting_points(self, can_root: cython.p_int, label_count: cython.int) -> dict[str, Any]:
        nodes = cython.declare(vector[vector[cython.int]])
        trees = cython.declare(vector[vector[cython.int]])
        supports = cython.declare(vector[cython.int], vector[cython.int](label_count, 0))
        nodes.resize(label_count)
        trees.resize(label_count)
        tree: cython.int
        for tree in range(cython.cast(cython.int, self.weights.size())):
            for node in range(self.offsets[tree], self.offsets[tree + 1]):
                label: cython.int = self.labels[node]
                if not can_root[node]:
                    continue
                if trees[label].empty() or trees[label].back() != tree:
                    supports[label] += self.weights[tree]
                elif not self.induced and node < self.ends[nodes[label].back()]:
                    continue  # whatever embeds here also embeds at the equal label above
                nodes[label].push_back(node)
                trees[label].push_back(tree)
        roots, root_trees = Ragged(array("i"), array("q", [0])), array("i")
        for label in range(label_count):
            roots.values.extend(int_array(nodes[label]))
            roots.offsets.append(len(roots.values))
            root_trees.extend(int_array(trees[label]))
        return {"roots": roots, "root_trees": root_trees, "root_supports": int_array(supports)}
