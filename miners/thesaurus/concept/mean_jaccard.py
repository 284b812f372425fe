# cython: language_level=3
"""A concept's score: the mean Jaccard index of the labels, over all pairs of its known words.

Words with the same labels form a class and are handled together. Classes are numbered by their
number of labels, and an extent's words come in the order of their classes.

The exact score is quadratic in the classes, so it is found only where a linear bound could reach
the best score so far: |a ∩ b| / |a ∪ b| ≤ |a ∩ b| / |a|, where a is the later and larger set.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.pair import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import ints, longs

from orepipe.miners.core.ragged import Ragged

# Scores this close are a tie: the same fractions, added up in another order.
TOLERANCE = 1e-11
SLACK = cython.declare(cython.double, TOLERANCE)

# The words of one class in the extent. `shared` counts the labels met so far that it has in
# common with a later group, starting from that group's own base.
Group: Any = cython.struct(
    labels=cython.p_int, size=cython.int, shared=cython.int, members=cython.double
)


@cython.final
@cython.cclass
class MeanJaccard:
    """`classes` has the labels of each class, which are below `label_count`."""

    steps = cython.declare(cython.longlong, visibility="readonly")
    classes: object
    labels: cython.p_int
    ends: cython.p_longlong
    # Two sets of s labels in all, with a union of u, gain s × gains[u] by sharing one more.
    gains: vector[cython.double]
    groups: vector[Group]
    pairs: cython.double  # of words in the extent
    # Per label, over the groups so far.
    words_with: vector[cython.double]
    groups_with: vector[vector[cython.int]]

    def __init__(self, classes: Ragged, label_count: int) -> None:
        self.classes = classes
        self.labels, self.ends = ints(classes.values), longs(classes.offsets)
        self.words_with.resize(label_count)
        self.groups_with.resize(label_count)
        largest = len(classes[len(classes) - 1]) if len(classes) else 0
        self.gains = [0, 0, *[1.0 / (union * (union - 1)) for union in range(2, 2 * largest + 1)]]

    def contenders(
        self, extents: Ragged, classes: Any, best: cython.double, most_steps: cython.longlong
    ) -> list[tuple[float, int]]:
        """(score, index) of the extents that reach `best`, at least. Each has two words or more.

        `classes` is the class of each word, and `steps` is left at the work that this took. Once
        that is over `most_steps`, extents may have been passed over.
        """
        words: cython.p_int = ints(extents.values)
        ends: cython.p_longlong = longs(extents.offsets)
        class_of: cython.p_int = ints(classes)
        count: cython.int = len(extents)
        bounds = cython.declare(vector[pair[cython.double, cython.int]])
        scores = cython.declare(vector[pair[cython.double, cython.int]])
        entry = cython.declare(pair[cython.double, cython.int])
        index: cython.int
        self.steps = 0
        with cython.nogil:
            for index in range(count):
                self.gather(words + ends[index], ends[index + 1] - ends[index], class_of)
                entry.first, entry.second = -self.bound(), index
                bounds.push_back(entry)
            sort(bounds.begin(), bounds.end())
            for entry in bounds:
                if -entry.first < best - SLACK or (self.steps > most_steps and scores.size()):
                    break
                index = entry.second
                self.gather(words + ends[index], ends[index + 1] - ends[index], class_of)
                entry.first = self.score()
                if entry.first >= best - SLACK:
                    scores.push_back(entry)
                    best = max(best, entry.first)
        return scores

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def gather(self, words: cython.p_int, size: cython.int, class_of: cython.p_int) -> cython.int:
        group = cython.declare(Group)
        at: cython.int
        for group in self.groups:
            for at in range(group.size):
                self.words_with[group.labels[at]] = 0
                self.groups_with[group.labels[at]].clear()
        self.groups.clear()
        group.shared = group.members = 0
        for at in range(size):
            each: cython.int = class_of[words[at]]
            group.members += 1
            if at == size - 1 or class_of[words[at + 1]] != each:
                group.labels = self.labels + self.ends[each]
                group.size = self.ends[each + 1] - self.ends[each]
                self.groups.push_back(group)
                group.members = 0
        self.pairs = size * (size - 1.0) / 2
        self.steps += size
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bound(self) -> cython.double:
        total: cython.double = 0
        group: Group
        at: cython.int
        for group in self.groups:
            overlap: cython.double = 0
            for at in range(group.size):
                overlap += self.words_with[group.labels[at]]
                self.words_with[group.labels[at]] += group.members
            total += group.members * ((group.members - 1) / 2 + overlap / group.size)
        return total / self.pairs

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def score(self) -> cython.double:
        total: cython.double = 0
        base: cython.int = 0
        index: cython.size_t
        at: cython.int
        for index in range(self.groups.size()):
            group: Group = self.groups[index]
            similarity: cython.double = (group.members - 1) / 2
            for at in range(group.size):
                similarity += self.share(group.labels[at], group.size, base)
                self.groups_with[group.labels[at]].push_back(index)
            total += group.members * similarity
            base += group.size
        return total / self.pairs

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def share(self, label: cython.int, size: cython.int, base: cython.int) -> cython.double:
        """What one label of a group adds to its Jaccard indexes with all the earlier words."""
        groups: cython.pointer[Group] = self.groups.data()
        gain: cython.double = 0
        index: cython.int
        for index in self.groups_with[label]:
            shared: cython.int = max(groups[index].shared - base, 0)
            sizes: cython.int = size + groups[index].size
            gain += groups[index].members * sizes * self.gains[sizes - shared]
            groups[index].shared = base + shared + 1
        self.steps += self.groups_with[label].size()
        return gain
