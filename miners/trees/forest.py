"""Many trees in flat arrays: as they were read, and as the kernels want them."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from orepipe.miners.ragged import Ragged
from orepipe.miners.trees.tree import Tree


@dataclass(frozen=True)
class Forest:
    """`labels` index into `names`. `parents` runs parallel to them, counting from each tree's root.

    `marks` gives, for each name, the marked node of every tree, or -1 where a tree lacks it.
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
            name: array("i", [tree.marks.get(name, -1) for tree in trees])
            for name in sorted({name for tree in trees for name in tree.marks})
        }
        return cls(list(index), labels, parents, marks, [tree.id for tree in trees])

    def __len__(self) -> int:
        return len(self.labels)

    def fully_marked(self, reject: Callable[[int, str], None]) -> array[int]:
        """The trees that have every mark. Each other one goes to `reject` with the cause."""
        from orepipe.miners.trees.reduction import count_up

        if not any(-1 in nodes for nodes in self.marks.values()):
            return count_up(len(self))
        kept = array("i")
        for tree in range(len(self)):
            if missing := [name for name, nodes in self.marks.items() if nodes[tree] < 0]:
                reject(tree, f"the mark {missing[0]} is missing")
            else:
                kept.append(tree)
        return kept


@dataclass(frozen=True)
class Reduced:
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
    offsets: array[int]
    weights: array[int]
    labels: array[int]
    parents: array[int]
    ends: array[int]
    next_mark: array[int]  # the first marked node after each node in its tree, or INT_MAX
    can_root: array[int]  # whether a pattern's root may map to the node
    roots: Ragged  # for each label, the nodes that a search starts from
    root_trees: array[int]  # parallel to `roots.values`
    root_supports: array[int]
    largest_tree: int


@dataclass(frozen=True)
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
