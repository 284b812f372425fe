# cython: language_level=3, infer_types=True
"""A tree with its texts and attributes in flat arrays, so that a node costs no Python object.

Nodes are added in preorder. Every string is a span of `letters`. Tags and the names of attributes
are kept once, and known by their number in `names`.
"""

from typing import Any

import cython
from cython.cimports.cpython.unicode import (
    PyUnicode_AsUCS4,
    PyUnicode_DecodeUTF8,
    PyUnicode_FromKindAndData,
)
from cython.cimports.orepipe.miners.trees.packed import TEXT_LABEL, Attribute, PackedNode, TextRange

from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.tree import TEXT, Tree

# Among the attributes that a page is cut down to, this stands for its scripts. None has this name.
SCRIPTS = "<script>"


class PackedTree:
    """
    >>> page = packed(Tree(["a", TEXT], [-1, 0], texts=[None, "Home"], attrs=[{"id": "x"}, None]))
    >>> page.label(0), page.attribute(0, "id"), page.text(1), page.parent(1)
    ('a', 'x', 'Home', 0)
    """

    def __init__(self: Any, id: Any = "") -> None:
        self.id: str = id
        self.names: list[str] = []
        self.numbers_of_names: dict[str, int] = {}
        self.number_of(TEXT)

    def __len__(self: Any) -> int:
        return self.nodes.size()

    def __reduce__(self) -> tuple[Any, tuple[Tree]]:
        return packed, (self.unpacked(),)

    def label(self: Any, node: cython.Py_ssize_t) -> str:
        return self.names[self.at(node).label]

    def parent(self: Any, node: cython.Py_ssize_t) -> cython.int:
        return self.at(node).parent

    def text(self: Any, node: cython.Py_ssize_t) -> str:
        """Empty for an element."""
        return self.spelt(self.at(node).text)

    def attribute(self: Any, node: cython.Py_ssize_t, name: str) -> str:
        """Empty if the node lacks it."""
        own: cython.pointer[PackedNode] = self.at(node)
        number: cython.int = self.numbers_of_names.get(name, -1)
        for at in range(own.first_attribute, own.end_attribute):
            if self.attributes[at].name == number:
                return self.spelt(self.attributes[at].value)
        return ""

    def all_with(self: Any, label: str) -> list[int]:
        number: cython.int = self.numbers_of_names.get(label, -1)
        return [node for node in range(self.nodes.size()) if self.nodes[node].label == number]

    def part(self: Any, root: cython.int, start: cython.int, end: cython.int) -> Any:
        """The root and the nodes from `start`, a child of it, up to `end`."""
        part: PackedTree = PackedTree(self.id)
        for index in range(start - 1, end):
            node: cython.pointer[PackedNode] = self.at(root if index < start else index)
            parent: cython.int = -1 if index < start else max(0, node.parent - start + 1)
            if node.label == TEXT_LABEL:
                part.add_text(part.keep_from(self, node.text), parent)
                continue
            part.add_element(part.number_of(self.names[node.label]), parent)
            for at in range(node.first_attribute, node.end_attribute):
                name: cython.int = part.number_of(self.names[self.attributes[at].name])
                part.add_attribute(name, part.keep_from(self, self.attributes[at].value))
        return part

    def unpacked(self: Any, texts: cython.bint = True, attrs: cython.bint = True) -> Tree:
        labels = [self.names[node.label] for node in self.nodes]
        tree = Tree(labels, [node.parent for node in self.nodes], self.id)
        if texts:
            tree.texts = [
                self.spelt(node.text) if node.label == TEXT_LABEL else None for node in self.nodes
            ]
        if attrs:
            tree.attrs = [self.attributes_of(self.at(node)) for node in range(self.nodes.size())]
        return tree

    def number_of(self: Any, name: str) -> cython.int:
        number: cython.int = self.numbers_of_names.get(name, -1)
        if number < 0:
            number = self.numbers_of_names[name] = len(self.names)
            self.names.append(name)
            self.name_spans.push_back(self.keep(name))
        return number

    def keep(self: Any, text: str) -> TextRange:
        start: cython.Py_ssize_t = self.letters.size()
        if text:
            self.letters.resize(start + len(text))
            PyUnicode_AsUCS4(text, self.letters.data() + start, len(text), False)
        return TextRange(start, self.letters.size())

    def keep_utf8(self: Any, text: cython.p_const_uchar, size: cython.size_t) -> TextRange:
        bits: cython.uchar = 0
        for at in range(size):
            bits |= text[at]
        if bits > 127:
            return self.keep(
                PyUnicode_DecodeUTF8(cython.cast(cython.p_char, text), size, "replace")
            )
        self.letters.insert(self.letters.end(), text, text + size)
        return TextRange(self.letters.size() - size, self.letters.size())

    def keep_from(self: Any, other: Any, span: TextRange) -> TextRange:
        start: cython.Py_ssize_t = self.letters.size()
        letters = other.letters.data()
        self.letters.insert(self.letters.end(), letters + span.start, letters + span.end)
        return TextRange(start, self.letters.size())

    def add_element(self: Any, label: cython.int, parent: cython.int) -> cython.int:
        attributes: cython.int = self.attributes.size()
        self.nodes.push_back(PackedNode(label, parent, attributes, attributes, TextRange(0, 0)))
        return self.nodes.size() - 1

    def add_attribute(self: Any, name: cython.int, value: TextRange) -> cython.int:
        """To the last element."""
        self.attributes.push_back(Attribute(name, value))
        self.nodes[self.nodes.size() - 1].end_attribute = self.attributes.size()
        return 0

    def add_text(self: Any, text: TextRange, parent: cython.int) -> cython.int:
        self.nodes.push_back(PackedNode(TEXT_LABEL, parent, 0, 0, text))
        return 0

    def spelt(self: Any, span: TextRange) -> str:
        return PyUnicode_FromKindAndData(4, self.letters.data() + span.start, span.end - span.start)

    def at(self: Any, node: cython.Py_ssize_t) -> cython.pointer[PackedNode]:
        if cython.cast(cython.size_t, node) >= self.nodes.size():
            raise IndexError(node)
        return cython.address(self.nodes[node])

    def attributes_of(self: Any, node: cython.pointer[PackedNode]) -> Any:
        if node.first_attribute == node.end_attribute:
            return None
        return {
            self.names[self.attributes[at].name]: self.spelt(self.attributes[at].value)
            for at in range(node.first_attribute, node.end_attribute)
        }


def packed(tree: Tree) -> PackedTree:
    """The tree needs its `texts`. A node that has one, but for the root, is a text node."""
    if tree.texts is None:
        raise DataError(f"the tree {tree.id} has no texts")
    result: PackedTree = PackedTree(tree.id)
    attrs = tree.attrs or [None] * len(tree)
    if not tree.labels:
        tree.check()
    node: cython.int
    parent: cython.int
    columns = zip(tree.labels, tree.parents, tree.texts, attrs, strict=True)
    for node, (label, parent, text, attributes) in enumerate(columns):
        if not (0 <= parent < node if node else parent == -1):
            tree.check()
        above: cython.int = node - 1  # in preorder, the parent is this node or an ancestor of it
        while above > parent and above > 0:
            above = result.at(above).parent
        if above != parent:
            tree.check()
        if node and text is not None:
            result.add_text(result.keep(text), parent)
        else:
            result.add_element(result.number_of(label), parent)
            if attributes:
                for name, value in attributes.items():
                    result.add_attribute(result.number_of(name), result.keep(value))
    return result
