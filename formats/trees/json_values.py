"""JSON values as trees. The root is `$`, a member has its key, and an element is `[]`."""

import re
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from orepipe.formats.io.nested import Malformed, read_values, recursion_limit
from orepipe.formats.io.source import Source
from orepipe.formats.json.values import GAP, decoded
from orepipe.miners.trees.tree import Tree

_KEY = itemgetter(0)
_LITERALS = {True: "true", False: "false", None: "null"}
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def json_texts(source: Source) -> Iterator[tuple[str, int]]:
    """The text and the line of each valid value."""
    return read_values(source, source.chunks(), GAP, _valid_text)


def json_tree(text: str, *, values: bool) -> Tree:
    """
    >>> tree = json_tree('{"b": [1.0, null], "a": {}}', values=True)
    >>> tree.labels, tree.parents
    (['$', 'a', 'b', '[]', '1.0', '[]', 'null'], [-1, 0, 0, 2, 3, 2, 5])
    """
    tree, value = Tree([], []), decoded(text, 0)[0]
    with recursion_limit():
        _add(tree, "$", value, -1, values)
    return tree


def _add(tree: Tree, label: str, value: Any, parent: int, values: bool) -> None:
    node = len(tree.labels)
    tree.labels.append(label)
    tree.parents.append(parent)
    if type(value) is tuple:
        for key, each in sorted(value, key=_KEY):
            _add(tree, key, each, node, values)
    elif type(value) is list:
        for each in value:
            _add(tree, "[]", each, node, values)
    elif values:
        _add(tree, _LITERALS.get(value, value), None, node, False)


def _valid_text(text: str, start: int) -> tuple[str, int]:
    _, end = decoded(text, start)
    if _SURROGATE.search(text, start, end):
        try:
            "".join(json_tree(text[start:end], values=True).labels).encode()
        except UnicodeEncodeError:
            raise Malformed("a string holds half of a surrogate pair", start) from None
    return text[start:end], end
