"""One ordered, labelled tree, flat and in preorder."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any

from orepipe.miners.core import checks
from orepipe.miners.core.errors import DataError

TEXT = "#text"
CODE_TAGS = ("script", "style")


def fold(text: str) -> str:
    """Text with each run of white space as one space, and none at the ends."""
    return " ".join(text.split())


def mark_label(marks: Iterable[str]) -> str:
    """The label of a node with these marks, which are sorted."""
    return "@" + "+".join(marks)


@dataclass
class Tree:
    """`parents[0]` is -1. `texts` and `attrs`, if present, have one entry (or None) per node.

    A mined pattern remembers how it matches: whether it is `induced`, and whether it is `anchored`
    at a tree's root.
    """

    labels: list[str]
    parents: list[int]
    id: str = ""
    marks: dict[str, int] = field(default_factory=dict)
    texts: list[str | None] | None = None
    attrs: Sequence[Mapping[str, str] | None] | None = None
    induced: bool = field(default=False, compare=False, repr=False)
    anchored: bool = field(default=False, compare=False, repr=False)

    def __len__(self) -> int:
        return len(self.labels)

    def check(self) -> None:
        """Raise a DataError unless the nodes are in preorder and the marks are among them."""
        if not self.labels or len(self.labels) != len(self.parents):
            raise DataError("a tree needs at least one node, and a parent for each label")
        parents = self.parents
        for node, parent in enumerate(parents):
            if type(parent) is not int:
                raise DataError(f"the parent of node {node} is {parent!r}", "write a whole number")
            # From the node before, climb to the parent. Only the root has -1.
            above = node - 1
            while above > parent and above > 0:
                above = parents[above]
            if above != parent:
                raise DataError(
                    f"the parents are not in preorder: node {node} has the parent {parent!r}",
                    "list the root first, with -1, and each node's descendants right after it",
                )
        if not isinstance(self.marks, dict):
            raise DataError("the marks are not an object", 'write {"name": 1}')
        for name, node in self.marks.items():
            if type(node) is not int or not 0 <= node < len(self):
                raise DataError(
                    f"the mark {name} is out of range: {node!r}",
                    f"give a node from 0 to {len(self) - 1}",
                )

    def ends(self) -> list[int]:
        """Node `v` and its descendants are `range(v, ends[v])`.

        >>> Tree(["a", "b", "c", "d"], [-1, 0, 1, 0]).ends()
        [4, 3, 3, 4]
        """
        parents = self.parents
        ends = list(range(1, len(parents) + 1))
        for node in range(len(parents) - 1, 0, -1):
            if ends[node] > ends[parents[node]]:
                ends[parents[node]] = ends[node]
        return ends

    def restricted(self, nodes: Iterable[int]) -> Tree:
        """The tree of these nodes, which ascend and hold the parent of all but the first."""
        position = {node: index for index, node in enumerate(nodes)}
        return Tree(
            labels=[self.labels[node] for node in position],
            parents=[position.get(self.parents[node], -1) for node in position],
            id=self.id,
            marks={name: position[node] for name, node in self.marks.items() if node in position},
            texts=None if self.texts is None else [self.texts[node] for node in position],
            attrs=None if self.attrs is None else [self.attrs[node] for node in position],
        )


def as_tree(value: Any, name: str) -> Tree:
    """A Python caller's tree, with text for labels and plain numbers for nodes. `check` it next."""
    tree = checks.instance(value, name, Tree)
    labels, parents, marks = tree.labels, tree.parents, tree.marks
    if type(labels) is not list or not {str}.issuperset(map(type, labels)):
        given = checks.collection(labels, f"{name}.labels", "labels")
        tree = replace(tree, labels=[checks.text(label, f"{name}.labels") for label in given])
    if type(parents) is not list or not {int}.issuperset(map(type, parents)):
        given = checks.collection(parents, f"{name}.parents", "numbers")
        tree = replace(tree, parents=list(map(_plain, given)))
    if marks != {}:
        nodes = checks.mapping(marks, f"{name}.marks", "names to nodes")
        tree = replace(tree, marks={str(mark): _plain(node) for mark, node in nodes.items()})
    return tree


def _plain(node: Any) -> Any:
    return int(node) if isinstance(node, Integral) and not isinstance(node, bool) else node
