"""Many trees in flat arrays: as they were read, and as the kernels want them."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.renumber import count_up, numbered, renumbered
from orepipe.miners.trees.tree import Tree

MAX_MARKS = 256
MISSING, AMBIGUOUS = -1, -2


def check_mark_count(count: int) -> None:
    if count > MAX_MARKS:
        raise LimitError(f"more than {MAX_MARKS} names of marks", "every tree needs the same marks")


@dataclass
class Forest:
    """`labels` index into `names`. `parents` runs parallel to them, counting from each tree's root.

    `marks` gives, for each name, the marked node of every tree, or MISSING, or AMBIGUOUS.
    """

    names: Sequence[str]
    labels: Ragged
    parents: array[int]
    marks: dict[str, array[int]] = field(default_factory=dict)
    ids: Sequence[str] = ()

    @classmethod
    def of(cls, trees: Iterable[Tree]) -> Forest:
        trees = list(trees)
        index: dict[str, int] = {}
        parents = array("i")
        for tree in trees:
            tree.check()
            parents.extend(tree.parents)
        labels = Ragged.from_rows(
            [index.setdefault(label, len(index)) for label in tree.labels] for tree in trees
        )
        marks = {
            name: array("i", [tree.marks.get(name, MISSING) for tree in trees])
            for name in sorted({name for tree in trees for name in tree.marks})
        }
        return cls(list(index), labels, parents, marks, [tree.id for tree in trees])

    @classmethod
    def joined(cls, parts: Iterable[Forest]) -> Forest:
        index: dict[str, int] = {}
        labels, parents = Ragged.from_rows(()), array("i")
        marks: dict[str, array[int]] = {}
        ids: list[str] = []
        for part in parts:
            for name in marks.keys() | part.marks.keys():
                if name not in marks:
                    check_mark_count(len(marks) + 1)
                    marks[name] = array("i", [MISSING]) * len(labels)
                marks[name] += part.marks.get(name) or array("i", [MISSING]) * len(part)
            numbers, _ = numbered(part.names, index)
            labels.extend(Ragged(renumbered(part.labels.values, numbers), part.labels.offsets))
            parents += part.parents
            ids += part.ids
        return cls(list(index), labels, parents, dict(sorted(marks.items())), ids)

    def __len__(self) -> int:
        return len(self.labels)

    def with_marks_on(self, labels: Iterable[str]) -> Forest:
        """Each label's one node in a tree becomes a mark of that name."""
        marks = self.marks | {label: self._only_nodes(label) for label in labels}
        return replace(self, marks=dict(sorted(marks.items())))

    def _only_nodes(self, name: str) -> array[int]:
        nodes = array("i", [MISSING]) * len(self)
        values, offsets = self.labels.values, self.labels.offsets
        at = -1
        with suppress(ValueError):  # from `index`, when there is no more
            label = self.names.index(name)
            while True:
                at = values.index(label, at + 1)
                tree = bisect_right(offsets, at) - 1
                nodes[tree] = at - offsets[tree] if nodes[tree] == MISSING else AMBIGUOUS
        return nodes

    def fully_marked(self, reject: Callable[[int, str], None]) -> array[int]:
        """The trees that have every mark. Each other one goes to `reject` with the cause."""
        if all(min(nodes, default=0) >= 0 for nodes in self.marks.values()):
            return count_up(len(self))
        kept = array("i")
        for tree in range(len(self)):
            node, name = min((nodes[tree], name) for name, nodes in self.marks.items())
            if node == MISSING:
                reject(tree, f"the mark {name} is missing")
            elif node == AMBIGUOUS:
                reject(tree, f"the mark {name} is ambiguous, since several nodes have that label")
            else:
                kept.append(tree)
        return kept


class Reduced(NamedTuple):
    """Distinct trees with their weights, cut down to the nodes whose label is frequent.

    Nodes are numbered through all trees; those of tree `t` start at `offsets[t]`. A cut can leave
    several nodes of one tree with the parent -1. Labels from `plain_labels` on are marks, and
    `marks_of` gives the indexes into `mark_names` that each label stands for.
    """

    names: Sequence[str]
    plain_labels: int
    mark_names: Sequence[str]
    marks_of: Ragged
    min_count: int
    induced: bool
    anchored: bool  # a pattern's root must be a tree's root
    required: Sequence[int]  # the labels that every pattern must have
    offsets: array[int]
    weights: array[int]
    labels: array[int]
    parents: array[int]
    ends: array[int]
    next_mark: array[int]  # the first marked node after each node in its tree, or INT_MAX
    next_alike: array[int]  # the same for the next node with its label
    can_root: array[int]  # whether a pattern's root may map to the node
    roots: Ragged  # for each label, the nodes that a search starts from
    root_trees: array[int]  # parallel to `roots.values`
    root_supports: array[int]
    largest_tree: int


@dataclass
class PatternBatch:
    """`parents` runs parallel to `labels`. `marks` has a node for each pattern and mark name.

    `trees`, if asked for, lists the distinct trees that hold each pattern.
    """

    labels: Ragged
    parents: array[int]
    supports: array[int]
    marks: array[int]
    trees: Ragged

    def __len__(self) -> int:
        return len(self.supports)

    def picked(self, rows: array[int]) -> PatternBatch:
        from orepipe.miners.core.reshape import picked

        each = len(self.marks) // len(self)
        return PatternBatch(
            picked(self.labels, rows),
            picked(Ragged(self.parents, self.labels.offsets), rows).values,
            renumbered(rows, self.supports),
            array("i", [self.marks[row * each + mark] for row in rows for mark in range(each)]),
            picked(self.trees, rows) if len(self.trees) else self.trees,
        )


class Embeddings(NamedTuple):
    """For each pattern the `members` of its group that hold it, and for each of those its nodes."""

    members: Ragged
    nodes: Ragged
