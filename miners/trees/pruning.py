# cython: language_level=3, infer_types=True
"""Proofs that no pattern which starts with a given prefix is closed, and so none is maximal.

The search adds nodes only under the prefix's *open* parts, those on its rightmost path. Suppose
that one insertion fits in every tree that holds the prefix, wherever the open parts lie. Then it
also fits every longer pattern, at equal support. This carries BIDE's BackScan (Wang and Han, ICDE
2004) over from sequences to trees. It is unsound under a size limit, which may forbid the extra
node.
"""

from typing import Any

import cython
from cython.cimports.orepipe.miners.trees.insertions import Inserter, Insertion
from cython.cimports.orepipe.miners.trees.matching import NodeRange
from cython.cimports.orepipe.miners.trees.rigid import RigidHolders

INSIDE = cython.declare(cython.char, 1)
OUTSIDE = cython.declare(cython.char, 2)


class Pruner:
    """Judges the prefix that the inserter has loaded."""

    def __init__(self: Any, inserter: Inserter, rigid: RigidHolders) -> None:
        self.inserter = inserter
        self.rigid = rigid
        self.plain = inserter.plain
        self.grown = inserter.grown

    def strays_from(self: Any, tree: cython.int) -> cython.int:
        """For a prefix that one tree alone holds: only whole pieces of that tree can be closed."""
        parents: cython.p_int = self.plain.nodes.parents
        size: cython.size_t = self.plain.labels.size()
        for top in range(self.plain.nodes.offsets[tree], self.plain.nodes.offsets[tree + 1]):
            if parents[top] >= 0:
                continue
            self.mapped.clear()
            node: cython.int = top
            while node < self.plain.nodes.ends[top]:
                part: cython.size_t = self.mapped.size()
                if part and parents[node] < 0:
                    node = self.plain.nodes.ends[node]
                    continue
                if self.plain.nodes.labels[node] != self.plain.labels[part] or (
                    part and parents[node] != self.mapped[self.plain.parents[part]]
                ):
                    break
                if part + 1 == size:
                    return False
                self.mapped.push_back(node)
                node += 1
        return True

    def is_shadowed(self: Any, trees: Any) -> cython.int:
        """Whether one of the inserter's candidates fits every pattern with this prefix."""
        size: cython.int = self.plain.labels.size()
        for insertion in self.inserter.candidates:
            if insertion.first < size and self.always_fits(insertion, trees):
                return True
        return False

    def always_fits(self: Any, insertion: Insertion, trees: Any) -> cython.int:
        size: cython.int = self.plain.labels.size()
        is_open: cython.bint = insertion.last == size
        # Only the lowest open part above the new node can notice it.
        part: cython.int = max(insertion.parent, 0)
        while self.inserter.part_ends[part] < size:
            part = self.plain.parents[part]
        if is_open:
            self.sides.assign(self.plain.nodes.label_count, 0)
        else:
            self.inserter.grow(insertion)
        for tree in trees:
            if self.rigid.includes(tree):
                if self.fits_rigid(insertion, tree):
                    continue
                return False
            if not is_open and self.is_pinned(part, tree):
                if self.grown.holds(tree):
                    continue
                return False
            if not is_open and not self.grown.fit(tree):
                return False
            self.plain.fit(tree)
            self.plain.narrow()
            for at in range(self.plain.places_of[part].first, self.plain.places_of[part].last):
                if not self.plain.places[at].is_image:
                    continue
                image: cython.int = self.plain.places[at].node
                if insertion.parent < 0:
                    fits: cython.bint = self.fits_above(insertion.label, image)
                elif is_open:
                    fits = self.fits_around(insertion, image)
                else:
                    own: NodeRange = self.grown.children_of[part]
                    finished: cython.int = self.grown.pack(
                        own.first, own.last - 1, image, image + 1
                    )
                    fits = finished <= self.open_child_at(part, image, False)
                if not fits:
                    return False
        return True

    def fits_rigid(self: Any, insertion: Insertion, tree: cython.int) -> cython.bint:
        """Later parts lie after the last image, so only a node around that can notice them."""
        node: cython.int = self.rigid.find(insertion, tree)
        size: cython.int = self.plain.labels.size()
        if node < 0 or insertion.last < size or insertion.parent < 0:
            return node >= 0
        child: cython.int = self.plain.children[self.plain.children_of[insertion.parent].last - 1]
        free: cython.int = self.plain.nodes.ends[self.rigid.image(child, tree)]
        return self.keeps_sides(free, node, self.rigid.image(insertion.parent, tree))

    def is_pinned(self: Any, part: cython.int, tree: cython.int) -> cython.bint:
        """Whether the labels of a part and of its open child leave each just one node."""
        own: cython.int = self.plain.labels[part]
        child: cython.int = self.plain.labels[
            self.plain.children[self.plain.children_of[part].last - 1]
        ]
        labels: cython.p_int = self.plain.nodes.labels
        count: cython.int = 0
        for node in range(self.plain.nodes.offsets[tree], self.plain.nodes.offsets[tree + 1]):
            count += (labels[node] == own) | (labels[node] == child)
        return count == 2

    def fits_above(self: Any, label: cython.int, image: cython.int) -> cython.bint:
        above: cython.int = self.plain.nodes.parents[image]
        while above >= 0 and self.plain.nodes.labels[above] != label:
            above = -1 if self.plain.nodes.induced else self.plain.nodes.parents[above]
        return above >= 0

    def fits_around(self: Any, insertion: Insertion, image: cython.int) -> cython.bint:
        """For a new node that adopts the open child.

        A later sibling could lie inside it in one tree and outside in another, and then no one
        super-pattern has them all. So each label has to keep to one side.
        """
        own: NodeRange = self.plain.children_of[insertion.parent]
        adopted: cython.int = own.first
        while self.plain.children[adopted] != insertion.first:
            adopted += 1
        earliest: cython.int = self.open_child_at(insertion.parent, image, False)
        latest: cython.int = self.open_child_at(insertion.parent, image, True)
        ends: cython.p_int = self.plain.nodes.ends
        for node in range(self.plain.pack(own.first, adopted, image, image + 1), earliest):
            if (
                self.plain.nodes.labels[node] == insertion.label
                and latest < ends[node]
                and self.plain.pack(adopted, own.last - 1, node, node + 1) <= earliest
            ):
                free: cython.int = self.plain.pack(own.last - 1, own.last, image, earliest)
                return self.keeps_sides(free, node, image)
        return False

    def keeps_sides(
        self: Any, free: cython.int, node: cython.int, image: cython.int
    ) -> cython.bint:
        """Whether the labels under `image` from `free` on keep their side of the new `node`."""
        ends: cython.p_int = self.plain.nodes.ends
        return self.takes_side(free, ends[node], INSIDE) and self.takes_side(
            ends[node], ends[image], OUTSIDE
        )

    def takes_side(
        self: Any, first: cython.int, last: cython.int, side: cython.char
    ) -> cython.bint:
        for node in range(first, last):
            label: cython.int = self.plain.nodes.labels[node]
            if self.sides[label] and self.sides[label] != side:
                return False
            self.sides[label] = side
        return True

    def open_child_at(
        self: Any, part: cython.int, image: cython.int, latest: cython.bint
    ) -> cython.int:
        """The earliest or the latest node at which the part's last child can lie under `image`."""
        own: NodeRange = self.plain.children_of[part]
        child: cython.int = self.plain.children[own.last - 1]
        if latest:
            return self.plain.before(child, image, self.plain.nodes.ends[image])
        start: cython.int = self.plain.pack(own.first, own.last - 1, image, image + 1)
        at: cython.int = self.plain.seek(child, start)
        while (
            self.plain.nodes.induced
            and self.plain.nodes.parents[self.plain.places[at].node] != image
        ):
            at += 1
        return self.plain.places[at].node
