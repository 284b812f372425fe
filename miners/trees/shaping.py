"""Gives a page's tree the marks and labels that it is to be mined with."""

import re
from collections.abc import Mapping, Sequence

from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.marking import PageText, closest_together, common_ancestor
from orepipe.miners.trees.tree import TEXT, Tree, fold


def marked(
    tree: Tree,
    places: Mapping[str, Sequence[int]],
    patterns: Mapping[str, re.Pattern[str]],
    values: Mapping[str, Sequence[str]],
    *,
    lca: bool = False,
) -> Tree:
    """Each mark stands at one of its `places`, at a match of its pattern, or at its first value.

    With `lca`, only the subtree under the marks' lowest common ancestor is kept.
    """
    text = PageText(tree)
    places = {**places, **{name: text.matching(pattern) for name, pattern in patterns.items()}}
    for name, given in values.items():
        places[name] = text.places(given[0]) if given else []
        if given and not places[name]:
            raise DataError(
                f"the mark {name} is missing: {given[0]!r} is not on the page",
                f"the nearest text is {text.nearest(given[0])!r}",
            )
    for name, nodes in places.items():
        if not nodes:
            raise DataError(f"the mark {name} is missing")
    tree.marks = closest_together(tree, dict(sorted(places.items())))
    if not lca:
        return tree
    root = common_ancestor(tree, list(tree.marks.values()))
    return tree.restricted(range(root, tree.ends()[root]))


def labelled(tree: Tree, label: str, *, text: bool, attrs: bool) -> Tree:
    """With labels such as `tag+class`, and with text nodes and attributes only if asked for."""
    if label != "tag" and tree.attrs is not None:
        parts = label.split("+")
        tree.labels = [
            _refined(tag, attributes, parts) if attributes else tag
            for tag, attributes in zip(tree.labels, tree.attrs, strict=True)
        ]
    if not attrs:
        tree.attrs = None
    if tree.texts is None:
        return tree
    tree.texts = texts = [each and fold(each) for each in tree.texts] if text else None
    special = {0, *tree.marks.values()}
    return tree.restricted(
        node
        for node, own in enumerate(tree.labels)
        if own != TEXT or (texts and texts[node]) or node in special
    )


def _refined(tag: str, attributes: Mapping[str, str], parts: list[str]) -> str:
    """
    >>> _refined("div", {"class": "b a", "id": "x", "role": "main"}, ["id", "class", "@role"])
    'div#x.a.b[role=main]'
    """
    if "id" in parts and attributes.get("id"):
        tag += "#" + attributes["id"]
    if "class" in parts:
        tag = ".".join((tag, *sorted(set(attributes.get("class", "").split()))))
    for part in parts:
        if part[0] == "@" and part[1:] in attributes:
            tag += f"[{part[1:]}={attributes[part[1:]]}]"
    return tag
