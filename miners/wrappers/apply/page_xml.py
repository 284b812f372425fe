# cython: language_level=3, infer_types=True
"""Writes a packed page as XML, the quickest way to hand it to an XPath engine."""

import re

import cython
from cython.cimports.cpython.unicode import PyUnicode_FromKindAndData
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.trees.packed import TEXT_LABEL, PackedTree, TextRange

# The attribute that holds each element's node.
NODE = "Node"


@cython.final
@cython.cclass
class _Writer:
    page: PackedTree
    letters: vector[cython.Py_UCS4]

    @cython.cfunc
    @cython.exceptval(-1)
    def add(self, markup: str) -> cython.int:
        for letter in markup:
            self.letters.push_back(letter)
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def add_escaped(self, span: TextRange) -> cython.int:
        for at in range(span.start, span.end):
            code: cython.uint = self.page.letters[at]
            if code < 0x20 or 0xD800 <= code < 0xE000 or code in (0xFFFE, 0xFFFF):
                self.letters.push_back(0x20)
            elif code in (0x22, 0x26, 0x3C, 0x3E):  # " & < >
                self.add(f"&#{code};")
            else:
                self.letters.push_back(code)
        return 0


def page_xml(page: PackedTree, nodes: vector[cython.int]) -> str:
    """Of these nodes, which ascend and include their ancestors.

    Names are in lower case, and those that XML does not allow are replaced.
    """
    writer: _Writer = _Writer()
    writer.page = page
    names = _xml_names(page.names)
    open_nodes = cython.declare(vector[cython.int])
    size: cython.int = page.nodes.size()
    nodes.push_back(size)
    for node in nodes:
        while not open_nodes.empty() and (
            node == size or open_nodes.back() != page.nodes[node].parent
        ):
            writer.add(f"</{names[page.nodes[open_nodes.back()].label]}>")
            open_nodes.pop_back()
        if node == size:
            break
        if node and page.nodes[node].label == TEXT_LABEL:
            writer.add_escaped(page.nodes[node].text)
            continue
        open_nodes.push_back(node)
        writer.add(f'<{names[page.nodes[node].label]} {NODE}="{node}"')
        for at in range(page.nodes[node].first_attribute, page.nodes[node].end_attribute):
            writer.add(f' {names[page.attributes[at].name]}="')
            writer.add_escaped(page.attributes[at].value)
            writer.add('"')
        writer.add(">")
    return PyUnicode_FromKindAndData(4, writer.letters.data(), writer.letters.size())


def _xml_names(names: list[str]) -> list[str]:
    """No two are the same. A name that is already in lower case has the first claim."""
    spelt = []
    taken = set(names)
    for number, name in enumerate(names):
        lower = name.lower()
        is_free = lower == name or lower not in taken
        is_valid = lower != "xmlns" and re.fullmatch(r"[a-z_][a-z0-9_.-]{0,999}", lower)
        spelt.append(lower if is_free and is_valid else f"Name{number}")
        taken.add(lower)
    return spelt
