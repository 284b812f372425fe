"""Trees in brackets: `(S (NP cat))`, as in the Penn Treebank and Lisp, or `{a{b}}`."""

import re
from collections.abc import Iterator

from orepipe.formats.io.nested import Malformed, read_values
from orepipe.formats.io.source import Source
from orepipe.miners.trees.tree import Tree

# Between the trees stand comments, and the Treebank's copyright lines.
_GAP = re.compile(r"(?:[\s\ufeff]+|(?:[;#%]|\*x\*).*)*")
# A treebank has `"` and `;` as words, so neither starts a string or a comment before a `)`.
_TOKEN = re.compile(
    r'[()]|"(?![ \t]*\))(?:[^"\\]|\\.)*+"?|(?P<comment>;(?![ \t]*[)\n]).*)|[^\s()]+', re.ASCII
)
_BRACE = re.compile(r"\{((?:[^{}\\]|\\[\s\S])*+)|\}|[^\s{}]")
_ESCAPE = re.compile(r"\\([{}\\])")


def bracket_trees(source: Source) -> Iterator[tuple[Tree, int]]:
    """Each tree with its line."""
    return read_values(source, source.chunks(), _GAP, _tree)


def _tree(text: str, start: int) -> tuple[Tree, int]:
    if text[start] not in "({":
        raise Malformed("text stands outside the brackets", start)
    return _form(text, start) if text[start] == "(" else _braces(text, start)


def _form(text: str, start: int) -> tuple[Tree, int]:
    """A form's first word is its label. The Treebank's unlabelled pair around a tree is dropped.

    >>> tree, _ = _form("( (S (NP a cat) (: ;)) )", 0)
    >>> tree.labels, tree.parents
    (['S', 'NP', 'a', 'cat', ':', ';'], [-1, 0, 1, 1, 0, 4])
    """
    labels: list[str] = []
    parents: list[int] = []
    node = -1
    for match in _TOKEN.finditer(text, start):
        token = match[0]
        if token == "(":
            labels.append("")
            parents.append(node)
            node = len(labels) - 1
        elif token == ")":
            node = parents[node]
            if node < 0:
                if not labels[0] and parents.count(0) == 1:
                    labels, parents = labels[1:], [parent - 1 for parent in parents[1:]]
                return Tree(labels, parents), match.end()
        elif match.lastgroup:
            continue
        elif node == len(labels) - 1 and not labels[node]:
            labels[node] = token
        else:
            labels.append(token)
            parents.append(node)
    raise Malformed("a bracket or a quote is never closed", len(text))


def _braces(text: str, start: int) -> tuple[Tree, int]:
    labels: list[str] = []
    parents: list[int] = []
    node = -1
    for match in _BRACE.finditer(text, start):
        if match[1] is not None:
            labels.append(_ESCAPE.sub(r"\1", match[1].strip()))
            parents.append(node)
            node = len(labels) - 1
        elif match[0] != "}":
            raise Malformed("a label must come before the node's children", match.start())
        elif (node := parents[node]) < 0:
            return Tree(labels, parents), match.end()
    raise Malformed("a bracket is never closed", len(text))
