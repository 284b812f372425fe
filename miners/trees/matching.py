# cython: language_level=3, infer_types=True
"""Where one pattern lies in a tree, without listing its embeddings.

The pattern's nodes are called parts. A *place* of a part is a node at which the part's own subtree
fits, less some that cannot matter; children are packed from the left, each ending as soon as it
can. A place is an *image* if the rest of the pattern fits around it too.
"""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Any

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints
from cython.cimports.orepipe.miners.trees.matching import NodeRange, Place
from cython.cimports.orepipe.miners.trees.nodes import nodes_of

if TYPE_CHECKING:
    from orepipe.miners.trees.forest import Reduced


class Matcher:
    """Holds one pattern at a time. A pattern that lacks marks lies before the first of them."""

    def __init__(self: Any, reduced: Reduced) -> None:
        self.reduced = reduced
        self.nodes = nodes_of(reduced)

    def set_pattern(self: Any, labels: array[int], parents: array[int]) -> None:
        self.load(ints(labels), ints(parents), len(labels))

    def holders(self: Any, trees: array[int], needed: cython.int) -> array[int] | None:
        """Those of `trees` that hold the pattern, or None if they weigh less than `needed`."""
        held = cython.declare(vector[cython.int])
        held.assign(ints(trees), ints(trees) + len(trees))
        with cython.nogil:
            enough: cython.bint = self.is_held_by(held, needed)
        return int_array(held) if enough else None

    def images(
        self: Any, tree: cython.int, first_part: cython.int, end_part: cython.int
    ) -> list[list[int]]:
        """For each of these parts, the nodes of the tree that some embedding maps it to."""
        if not self.fit(tree):
            return [[] for _ in range(first_part, end_part)]
        self.narrow()
        return [
            [
                self.places[at].node - self.nodes.offsets[tree]
                for at in range(self.places_of[part].first, self.places_of[part].last)
                if self.places[at].is_image
            ]
            for part in range(first_part, end_part)
        ]

    def load(
        self: Any, labels: cython.p_const_int, parents: cython.p_const_int, size: cython.int
    ) -> cython.int:
        self.labels.assign(labels, labels + size)
        self.parents.assign(parents, parents + size)
        self.children_of.resize(size)
        self.places_of.resize(size)
        self.children.resize(size)
        self.earliest.resize(size)
        self.siblings.assign(size, 0)
        self.left.resize(size)
        self.right.resize(size)
        self.marks = 0
        for part in range(size):
            self.marks += labels[part] >= self.nodes.plain_labels
            self.children_of[part].last = 0
        for part in range(1, size):
            self.children_of[parents[part]].last += 1
        taken: cython.int = 0
        for part in range(size):
            own: cython.pointer[NodeRange] = cython.address(self.children_of[part])
            own.first = taken
            taken += own.last
            own.last = own.first
            if part:
                above: cython.pointer[NodeRange] = cython.address(self.children_of[parents[part]])
                if above.last > above.first:
                    self.siblings[part] = self.children[above.last - 1]
                self.children[above.last] = part
                above.last += 1
        return 0

    def is_held_by(self: Any, trees: Any, needed: cython.int) -> cython.int:
        """Whether the holders among `trees` weigh `needed`. If so, only they remain."""
        slack: cython.int = -needed
        for tree in trees:
            slack += self.nodes.weights[tree]
        kept: cython.size_t = 0
        for index in range(trees.size()):
            if self.holds(trees[index]):
                trees[kept] = trees[index]
                kept += 1
            else:
                slack -= self.nodes.weights[trees[index]]
            if slack < 0:
                return False
        trees.resize(kept)
        return slack >= 0

    def holds(self: Any, tree: cython.int) -> cython.int:
        """As `fit`, but it finds no places. Taking each label's first node mostly settles it."""
        labels: cython.p_int = self.nodes.labels
        ends: cython.p_int = self.nodes.ends
        images: cython.p_int = self.earliest.data()
        node: cython.int = self.nodes.offsets[tree]
        end: cython.int = self.nodes.offsets[tree + 1]
        if self.nodes.induced or self.nodes.label_count > self.nodes.plain_labels:
            return self.fit(tree)
        self.work += end - node
        for part in range(self.labels.size()):
            if part:
                end = ends[images[self.parents[part]]]
                node = max(
                    node + 1, ends[images[self.siblings[part]]] if self.siblings[part] else 0
                )
            label: cython.int = self.labels[part]
            while node < end and labels[node] != label:
                node += 1
            if node >= end:
                return self.fit(tree)
            images[part] = node
        return self.nodes.can_root[images[0]] or self.fit(tree)

    def fit(self: Any, tree: cython.int) -> cython.int:
        """Find every part's places, from the leaves up. True if the tree holds the pattern."""
        first: cython.int = self.nodes.offsets[tree]
        last: cython.int = self.nodes.offsets[tree + 1]
        labels: cython.p_int = self.nodes.labels
        size: cython.int = self.labels.size()
        # The pattern's labels are a subsequence of the tree's, which bounds each part's places.
        part: cython.int = 0
        for node in range(first, last):
            self.earliest[part] = node
            part += labels[node] == self.labels[part]
            if part == size:
                break
        self.work += last - first
        if part < size:
            return False
        limit: cython.int = self.nodes.next_mark[first]
        if labels[first] >= self.nodes.plain_labels:
            limit = first
        for _ in range(self.marks):
            if limit != INT_MAX:
                limit = self.nodes.next_mark[limit]
        self.places.clear()
        part = size - 1
        while part >= 0 and self.find_places(part, limit):
            limit = self.places.back().node
            part -= 1
        self.work += 8 * self.places.size()
        return part < 0

    def embed(self: Any, tree: cython.int, images: cython.p_int) -> cython.int:
        """Write one embedding in a tree that holds the pattern, counting from the tree's root."""
        self.fit(tree)
        images[0] = self.places[self.places_of[0].first].node
        for part in range(self.labels.size()):
            start: cython.int = images[part] + 1
            for index in range(self.children_of[part].first, self.children_of[part].last):
                child: cython.int = self.children[index]
                at: cython.int = self.seek(child, start)
                start = self.after(child, images[part], start)
                while self.nodes.ends[self.places[at].node] != start or (
                    self.nodes.induced and self.nodes.parents[self.places[at].node] != images[part]
                ):
                    at += 1
                images[child] = self.places[at].node
            images[part] -= self.nodes.offsets[tree]
        return 0

    def find_places(self: Any, part: cython.int, limit: cython.int) -> cython.int:
        place = cython.declare(Place)
        place.is_image = part == 0
        own: NodeRange = self.children_of[part]
        start: cython.int = self.places.size()
        node: cython.int = self.earliest[part]
        while node < limit:
            allowed: cython.bint = part > 0 or self.nodes.can_root[node]
            if allowed and self.pack(own.first, own.last, node, node + 1) != INT_MAX:
                place.node, place.soonest_end = node, self.nodes.ends[node]
                self.places.push_back(place)
            node = self.nodes.next_alike[node]
        stop: cython.int = self.places.size()
        for at in range(stop - 2, start - 1, -1):
            later: cython.int = self.places[at + 1].soonest_end
            self.places[at].soonest_end = min(self.places[at].soonest_end, later)
        self.places_of[part].first, self.places_of[part].last = start, stop
        return stop > start

    def narrow(self: Any) -> cython.void:
        """After a `fit` that succeeded, find which places are images, from the root down."""
        for part in range(self.labels.size()):
            own: NodeRange = self.children_of[part]
            if own.first == own.last:
                continue
            for at in range(self.places_of[part].first, self.places_of[part].last):
                if not self.places[at].is_image:
                    continue
                node: cython.int = self.places[at].node
                self.bound_children(part, node)
                for rank in range(own.last - own.first):
                    child: cython.int = self.children[own.first + rank]
                    for inner in range(
                        self.seek(child, self.left[rank]), self.places_of[child].last
                    ):
                        below: cython.int = self.places[inner].node
                        if below >= self.right[rank + 1]:
                            break
                        if self.nodes.ends[below] <= self.right[rank + 1] and (
                            not self.nodes.induced or self.nodes.parents[below] == node
                        ):
                            self.places[inner].is_image = True

    def bound_children(self: Any, part: cython.int, node: cython.int) -> cython.void:
        """The first k children can end by `left[k]`, and the others start as late as `right[k]`."""
        own: NodeRange = self.children_of[part]
        count: cython.int = own.last - own.first
        self.left[0] = node + 1
        for rank in range(count):
            self.left[rank + 1] = self.after(self.children[own.first + rank], node, self.left[rank])
        self.right[count] = self.nodes.ends[node]
        for rank in range(count - 1, -1, -1):
            child: cython.int = self.children[own.first + rank]
            self.right[rank] = self.before(child, node, self.right[rank + 1])

    def pack(
        self: Any, first: cython.int, last: cython.int, node: cython.int, start: cython.int
    ) -> cython.int:
        """Where `children[first:last]` end, packed under `node` from `start`; else INT_MAX."""
        for index in range(first, last):
            start = self.after(self.children[index], node, start)
            if start == INT_MAX:
                break
        return start

    def seek(self: Any, part: cython.int, start: cython.int) -> cython.int:
        """The index of the part's first place at or after `start`."""
        low: cython.int = self.places_of[part].first
        size: cython.int = self.places_of[part].last - low
        while size > 1:
            half: cython.int = size >> 1
            low += half if self.places[low + half - 1].node < start else 0
            size -= half
        return low + (self.places[low].node < start)

    def after(self: Any, part: cython.int, node: cython.int, start: cython.int) -> cython.int:
        """The soonest end of the part under `node`, from `start` on; INT_MAX if it does not fit."""
        for at in range(self.seek(part, start), self.places_of[part].last):
            below: cython.int = self.places[at].node
            if below >= self.nodes.ends[node]:
                break
            if not self.nodes.induced:
                return self.places[at].soonest_end
            if self.nodes.parents[below] == node:
                return self.nodes.ends[below]
        return INT_MAX

    def before(self: Any, part: cython.int, node: cython.int, stop: cython.int) -> cython.int:
        """The latest place of the part under `node` that ends by `stop`. There must be one."""
        at: cython.int = self.seek(part, stop) - 1
        while self.nodes.ends[self.places[at].node] > stop or (
            self.nodes.induced and self.nodes.parents[self.places[at].node] != node
        ):
            at -= 1
        return self.places[at].node
