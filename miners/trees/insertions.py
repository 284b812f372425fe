# cython: language_level=3, infer_types=True
"""The super-patterns with one node more.

A pattern reaches any super-pattern by adding one node at a time, and support can only fall on the
way. So single insertions decide whether it is closed or maximal. The new node goes under a part and
adopts a run of that part's children (none in an induced pattern), or it becomes the root. It is
never a mark.
"""

from __future__ import annotations

from array import array
from typing import Any

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.pair import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints
from cython.cimports.orepipe.miners.trees.insertions import Insertion, Key
from cython.cimports.orepipe.miners.trees.matching import Matcher, NodeRange

from orepipe.miners.trees.forest import Reduced


class Inserter:
    def __init__(self: Any, reduced: Reduced) -> None:
        self.plain = Matcher(reduced)
        self.grown = Matcher(reduced)

    def grown_by_one(
        self: Any, labels: array[int], parents: array[int], trees: array[int]
    ) -> tuple[array[int], array[int], array[int]] | None:
        """The labels, parents and holders of a frequent super-pattern, if there is one."""
        holders = cython.declare(vector[cython.int])
        holders.assign(ints(trees), ints(trees) + len(trees))
        self.load(ints(labels), ints(parents), len(labels))
        with cython.nogil:
            self.propose(holders, self.plain.nodes.min_count)
            found: cython.bint = self.confirm(holders, self.plain.nodes.min_count)
        if not found:
            return None
        return int_array(self.grown_labels), int_array(self.grown_parents), int_array(self.holders)

    def load(
        self: Any, labels: cython.p_const_int, parents: cython.p_const_int, size: cython.int
    ) -> cython.int:
        self.plain.load(labels, parents, size)
        self.part_ends.assign(size, 0)
        for part in range(size - 1, -1, -1):
            self.part_ends[part] = max(self.part_ends[part], part + 1)
            if part:
                above: cython.int = parents[part]
                self.part_ends[above] = max(self.part_ends[above], self.part_ends[part])
        return 0

    def propose(self: Any, trees: Any, needed: cython.int) -> cython.int:
        """Set `candidates` to insertions that include all which trees of weight `needed` hold.

        All of `trees` hold the pattern. Reading stops once it is cheaper to try each candidate.
        """
        unread: cython.int = 0
        for tree in trees:
            unread += self.plain.nodes.weights[tree]
        self.tallies.clear()
        decisive_trees: cython.size_t = 0
        for tree in trees:
            unread -= self.plain.nodes.weights[tree]
            self.plain.fit(tree)
            self.plain.narrow()
            self.list_insertions()
            self.tally(self.plain.nodes.weights[tree], needed - unread)
            decisive_trees += unread < needed
            if unread < needed and self.tallies.size() < decisive_trees:
                break
        insertion = cython.declare(Insertion)
        self.candidates.clear()
        for tally in self.tallies:
            insertion.parent = (tally.first.first >> 32) - 1
            insertion.first = tally.first.first & INT_MAX
            insertion.last = tally.first.second >> 32
            insertion.label = tally.first.second & INT_MAX
            self.candidates.push_back(insertion)
        return 0

    def confirm(self: Any, trees: Any, needed: cython.int) -> cython.int:
        """Whether some candidate is held by trees of weight `needed`. It is left in `grown`."""
        for insertion in self.candidates:
            self.grow(insertion)
            self.holders = trees
            if self.grown.is_held_by(self.holders, needed):
                return True
        return False

    def tally(self: Any, weight: cython.int, least: cython.int) -> cython.int:
        """Add `weight` to the insertions just seen, and keep those that weigh at least `least`."""
        sort(self.seen.begin(), self.seen.end())
        self.merged.clear()
        entry = cython.declare(pair[Key, cython.int])
        old: cython.size_t = 0
        new: cython.size_t = 0
        while old < self.tallies.size() or new < self.seen.size():
            if new == self.seen.size() or (
                old < self.tallies.size() and self.tallies[old].first <= self.seen[new]
            ):
                entry = self.tallies[old]
                old += 1
            else:
                entry.first = self.seen[new]
                entry.second = 0
            if new < self.seen.size() and self.seen[new] == entry.first:
                entry.second += weight
            while new < self.seen.size() and self.seen[new] == entry.first:
                new += 1
            if entry.second >= least:
                self.merged.push_back(entry)
        self.tallies.swap(self.merged)
        self.plain.work += 16 * self.seen.size()
        return 0

    def list_insertions(self: Any) -> cython.int:
        """Set `seen` to the insertions that the tree just matched holds, some more than once."""
        self.seen.clear()
        size: cython.int = self.plain.labels.size()
        for part in range(size):
            for at in range(self.plain.places_of[part].first, self.plain.places_of[part].last):
                if self.plain.places[at].is_image:
                    self.list_under(part, self.plain.places[at].node)
        if self.plain.nodes.anchored:
            return 0
        previous: cython.int = -1
        for at in range(self.plain.places_of[0].first, self.plain.places_of[0].last):
            above: cython.int = self.plain.nodes.parents[self.plain.places[at].node]
            while above >= 0:
                self.note(-1, 0, size, above)
                if self.plain.nodes.induced or above <= previous:
                    break
                above = self.plain.nodes.parents[above]
            previous = self.plain.places[at].node
        return 0

    def list_under(self: Any, part: cython.int, image: cython.int) -> cython.int:
        own: NodeRange = self.plain.children_of[part]
        count: cython.int = own.last - own.first
        children: cython.p_int = self.plain.children.data() + own.first
        ends: cython.p_int = self.plain.nodes.ends
        self.plain.bound_children(part, image)
        for rank in range(count + 1):
            first: cython.int = children[rank] if rank < count else self.part_ends[part]
            # A node after the latest start of this child could neither precede nor adopt it.
            for node in range(self.plain.left[rank], self.plain.right[rank]):
                if self.plain.nodes.induced and self.plain.nodes.parents[node] != image:
                    continue
                if ends[node] <= self.plain.right[rank]:
                    self.note(part, first, first, node)
                if self.plain.nodes.induced:
                    continue
                start: cython.int = node + 1
                for adopted in range(rank, count):
                    start = self.plain.after(children[adopted], node, start)
                    if start == INT_MAX:
                        break
                    if ends[node] <= self.plain.right[adopted + 1]:
                        self.note(part, first, self.part_ends[children[adopted]], node)
        return 0

    def note(
        self: Any, parent: cython.int, first: cython.int, last: cython.int, node: cython.int
    ) -> cython.int:
        label: cython.int = self.plain.nodes.labels[node]
        if label < self.plain.nodes.plain_labels:
            key = cython.declare(Key)
            key.first = cython.cast(cython.longlong, parent + 1) << 32 | first
            key.second = cython.cast(cython.longlong, last) << 32 | label
            self.seen.push_back(key)
        return 0

    def grow(self: Any, insertion: Insertion) -> cython.int:
        """Load `grown` with the pattern and the new node."""
        size: cython.int = self.plain.labels.size()
        self.grown_labels.resize(size + 1)
        self.grown_parents.resize(size + 1)
        self.grown_labels[insertion.first] = insertion.label
        self.grown_parents[insertion.first] = insertion.parent
        for part in range(size):
            parent: cython.int = self.plain.parents[part]
            moved: cython.int = part + (part >= insertion.first)
            self.grown_labels[moved] = self.plain.labels[part]
            if parent == insertion.parent and insertion.first <= part < insertion.last:
                self.grown_parents[moved] = insertion.first
            else:
                self.grown_parents[moved] = parent + (parent >= insertion.first)
        return self.grown.load(self.grown_labels.data(), self.grown_parents.data(), size + 1)
