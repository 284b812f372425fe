# cython: language_level=3, infer_types=True
"""Insertions in the trees where the prefix can lie in only one way, found with no matching.

Such a tree is *rigid*. An embedding of a super-pattern contains one of the prefix, so in a rigid
tree the new node is one that the sole embedding skips. The images around that node say which
insertion it is. The nodes after the last image are left out, since they make the extensions.
"""

from typing import Any

import cython
from cython.cimports.orepipe.miners.trees.insertions import Insertion
from cython.cimports.orepipe.miners.trees.layers import Extension
from cython.cimports.orepipe.miners.trees.matching import Matcher
from cython.cimports.orepipe.miners.trees.projection import Projection

# Each skipped node is sought among those of the other trees. In larger trees, matching is cheaper.
MOST_NODES = cython.declare(cython.int, 256)


class RigidHolders:
    """The rigid `trees` among the holders of the pattern in `prefix`, and their `weight`."""

    def __init__(self: Any, projection: Projection, prefix: Matcher) -> None:
        self.projection, self.prefix, self.nodes = projection, prefix, projection.nodes
        self.images.resize(len(projection.reduced.labels))

    def extend(self: Any, index: cython.int, part: cython.int, parent: cython.int) -> cython.int:
        """Make an extension the last part. A tree stays rigid if just one node can take it."""
        chosen: Extension = self.projection.extension(index)
        self.trees.clear()
        self.weight = 0
        tree: cython.int = -1
        for at in range(chosen.first, chosen.last):
            if part:
                tree = self.projection.occurrences[self.projection.leads[at].occurrence].tree
                node: cython.int = self.projection.store.options[
                    self.projection.leads[at].option
                ].node
            elif tree != self.projection.store.root_trees[at]:
                tree = self.projection.store.root_trees[at]
                node = self.projection.store.roots[at]
            else:
                continue
            first: cython.int = self.nodes.offsets[tree]
            images: cython.p_int = self.images.data() + first
            if part:
                is_rigid: cython.bint = (
                    images[part - 1] >= 0
                    and self.nodes.next_alike[node] >= self.nodes.ends[images[parent]]
                )
            else:
                end: cython.int = self.nodes.offsets[tree + 1]
                is_rigid = end - first <= MOST_NODES and (
                    self.nodes.anchored or self.nodes.next_alike[node] >= end
                )
            images[part] = node if is_rigid else -1
            if is_rigid:
                self.trees.push_back(tree)
                self.weight += self.nodes.weights[tree]
        return 0

    def includes(self: Any, tree: cython.int) -> cython.bint:
        return self.image(self.prefix.labels.size() - 1, tree) >= 0

    def image(self: Any, part: cython.int, tree: cython.int) -> cython.int:
        return self.images[self.nodes.offsets[tree] + part]

    def propose(
        self: Any, slack: cython.int, one_will_do: cython.bint, candidates: Any
    ) -> cython.int:
        """List the insertions that rigid trees hold, all but a weight of `slack` of them."""
        candidates.clear()
        size: cython.int = self.prefix.labels.size()
        read: cython.int = 0
        for source in range(self.trees.size()):
            start: cython.int = self.nodes.offsets[self.trees[source]]
            images: cython.p_int = self.images.data() + start
            for first in range(size):
                for node in range(start, images[first]):
                    insertion: Insertion = self.insertion_at(node, first, images)
                    if insertion.label >= 0 and self.is_common(insertion, source, slack):
                        candidates.push_back(insertion)
                        if one_will_do:
                            return 0
                start = images[first] + 1
            read += self.nodes.weights[self.trees[source]]
            if read > slack:
                break
        return 0

    def is_common(
        self: Any, insertion: Insertion, source: cython.size_t, slack: cython.int
    ) -> cython.bint:
        """Whether `trees[source]` is the first to hold it, and at most `slack` lack it."""
        for index in range(self.trees.size()):
            if index == source:
                continue
            self.work += 4
            if self.find(insertion, self.trees[index]) < 0:
                slack -= self.nodes.weights[self.trees[index]]
                if slack < 0:
                    return False
            elif index < source:
                return False
        return True

    def find(self: Any, insertion: Insertion, tree: cython.int) -> cython.int:
        """The first node of a rigid tree that makes this insertion, or -1."""
        start: cython.int = self.nodes.offsets[tree]
        images: cython.p_int = self.images.data() + start
        if insertion.first:
            start = images[insertion.first - 1] + 1
        for node in range(start, images[insertion.first]):
            if self.nodes.labels[node] == insertion.label:
                found: Insertion = self.insertion_at(node, insertion.first, images)
                if (
                    found.label >= 0
                    and found.parent == insertion.parent
                    and found.last == insertion.last
                ):
                    return node
        return -1

    def insertion_at(
        self: Any, node: cython.int, first: cython.int, images: cython.p_int
    ) -> Insertion:
        """What a node skipped just before part `first` inserts. The label is -1 if nothing."""
        size: cython.int = self.prefix.labels.size()
        parent: cython.int = first - 1
        while parent > 0 and self.nodes.ends[images[parent]] <= node:
            parent = self.prefix.parents[parent]
        last: cython.int = first
        while last < size and images[last] < self.nodes.ends[node]:
            last += 1
        if not self.nodes.induced:
            is_joined: cython.bint = last > 0
        elif first:
            is_joined = self.nodes.parents[node] == images[parent]
        else:
            is_joined = self.nodes.parents[images[0]] == node
        label: cython.int = self.nodes.labels[node]
        is_allowed: cython.bint = is_joined and label < self.nodes.plain_labels
        return Insertion(parent, first, last, label if is_allowed else -1)
