"""JSON values as trees. The root is `$`, a member has its key, and an element is `[]`."""

import re
from collections.abc import Iterator
from operator import itemgetter

from orepipe.formats.io.nested import Malformed, read_values
from orepipe.formats.io.source import Source
from orepipe.formats.json.values import GAP, decoded
from orepipe.miners.trees.tree import Tree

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
    labels: list[str] = []
    parents: list[int] = []
    waiting = [("$", decoded(text, 0)[0], -1)]
    while waiting:
        label, value, parent = waiting.pop()
        node = len(labels)
        labels.append(label)
        parents.append(parent)
        if type(value) is tuple:
            waiting += [(key, each, node) for key, each in sorted(value, key=itemgetter(0))[::-1]]
        elif type(value) is list:
            waiting += [("[]", each, node) for each in value[::-1]]
        elif values:
            labels.append(_LITERALS.get(value, value))
            parents.append(node)
    return Tree(labels, parents)


def _valid_text(text: str, start: int) -> tuple[str, int]:
    _, end = decoded(text, start)
    if _SURROGATE.search(text, start, end):
        try:
            "".join(json_tree(text[start:end], values=True).labels).encode()
        except UnicodeEncodeError:
            raise Malformed("a string holds half of a surrogate pair", start) from None
    return text[start:end], end
