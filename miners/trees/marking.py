"""Finds the special nodes of a page: where values stand, and which places belong together."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate

from orepipe.miners.core.normal_forms import normalize
from orepipe.miners.trees.tree import CODE_TAGS, Tree, fold


def _comparable(text: str) -> str:
    return normalize("NFC", fold(text))


class PageText:
    """Looks text up in a tree that has `texts`. Scripts and styles hold no text."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._folded = [
            _comparable(text) if text and tree.labels[parent] not in CODE_TAGS else ""
            for text, parent in zip(tree.texts or (), tree.parents, strict=False)
        ]

    def matching(self, pattern: re.Pattern[str]) -> list[int]:
        return [node for node, text in enumerate(self._folded) if text and pattern.search(text)]

    def places(self, value: str) -> list[int]:
        """Text nodes that are the value; failing that, the smallest nodes that hold it."""
        value = _comparable(value)
        whole = [node for node, text in enumerate(self._folded) if text == value]
        return whole or self.holding(value) or self._with_attribute(value)

    def nearest(self, value: str) -> str | None:
        from difflib import get_close_matches

        texts = sorted({text[: 2 * len(value) + 20] for text in self._folded if text})
        return next(iter(get_close_matches(value, texts, n=1, cutoff=0)), None)

    def holding(self, value: str) -> list[int]:
        """The smallest nodes whose text holds the value."""
        # Without spaces, it does not matter where the markup breaks the value.
        text, ends = self._joined
        return sorted(
            {
                common_ancestor(
                    self._tree, [bisect_right(ends, at) for at in (hit.start(), hit.end() - 1)]
                )
                for hit in re.finditer(re.escape(value.replace(" ", "")), text)
            }
        )

    def _with_attribute(self, value: str) -> list[int]:
        return [
            node
            for node, attributes in enumerate(self._tree.attrs or ())
            if attributes and value in map(_comparable, attributes.values())
        ]

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        pieces = [text.replace(" ", "") for text in self._folded]
        return "".join(pieces), list(accumulate(map(len, pieces)))


def common_ancestor(tree: Tree, nodes: Sequence[int]) -> int:
    """
    >>> common_ancestor(Tree(list("abcd"), [-1, 0, 1, 1]), [2, 3])
    1
    """
    # In preorder, an ancestor of the last node that is not after the first holds them all.
    first, ancestor = min(nodes), max(nodes)
    while ancestor > first:
        ancestor = tree.parents[ancestor]
    return ancestor


def closest_together(tree: Tree, places: Mapping[str, Sequence[int]]) -> dict[str, int]:
    """One of each name's places (ascending), so that their common subtree is the smallest.

    >>> closest_together(Tree(list("abcde"), [-1, 0, 0, 2, 2]), {"x": [1, 3], "y": [4]})
    {'x': 3, 'y': 4}
    """
    held = [0] * len(tree)
    for bit, nodes in enumerate(places.values()):
        for node in nodes:
            held[node] |= 1 << bit
    for node in range(len(tree) - 1, 0, -1):
        held[tree.parents[node]] |= held[node]
    ends = tree.ends()
    every = (1 << len(places)) - 1
    _, root = min((ends[node] - node, node) for node, names in enumerate(held) if names == every)
    return {name: next(node for node in nodes if node >= root) for name, nodes in places.items()}
