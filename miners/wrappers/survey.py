# cython: language_level=3, infer_types=True
"""Reads a page once, for all that the clues to its nodes are made of.

`texts` are the text nodes that are neither blank nor code, and `phrases` those of them that hold
a letter or a digit, both in document order. `nodes` has one more entry than the tree, so that
what a subtree holds is the difference between the counts at its root and at its end.
"""

from typing import Any

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.trees.packed import TEXT_LABEL, PackedNode, PackedTree, Span
from cython.cimports.orepipe.miners.wrappers.survey import Node, Text
from cython.cimports.orepipe.miners.wrappers.words import Speller, Word

from orepipe.miners.trees.packed import packed
from orepipe.miners.trees.tree import CODE_TAGS, TEXT, Tree
from orepipe.miners.wrappers.words import word_of

# These bound the work for one node, whatever the page.
MAX_ATTRIBUTES = cython.declare(cython.int, 24)
MAX_TAGS = cython.declare(cython.size_t, 32)
MAX_TITLE = cython.declare(cython.int, 300)

TEXT_TAG = cython.declare(Word, word_of(TEXT))
TITLE = cython.declare(Word, word_of("title"))
TABLE = cython.declare(Word, word_of("table"))
ROW = cython.declare(Word, word_of("tr"))
HEADER_CELL = cython.declare(Word, word_of("th"))
CODE = cython.declare(vector[Word], [word_of(tag) for tag in CODE_TAGS])
HEADINGS = cython.declare(vector[Word], [word_of(f"h{level}") for level in range(1, 7)])


class Survey:
    """A `Tree` needs its `texts`. Given `spellings`, the page's words are recorded there."""

    def __init__(
        self: Any, page: PackedTree | Tree, spellings: dict[int, str] | None = None
    ) -> None:
        self.page = packed(page) if isinstance(page, Tree) else page
        self.speller = Speller(spellings)
        self.speller.text = self.page.letters.data()
        self.add_nodes()
        self.link_nodes()

    def take_columns(self: Any, page: Any, start: cython.int) -> None:
        """For a part of the page whose second node is the page's `start`."""
        whole: Survey = page
        for node in range(1, self.page.nodes.size()):
            self.nodes[node].column = whole.nodes[start + node - 1].column  # type: ignore[attr-defined]

    def phrase_words(self: Any) -> list[int]:
        return self.phrases

    def attribute_words(self: Any) -> list[int]:
        return self.attributes

    def phrase_of(self: Any, node: cython.int) -> int:
        """The first phrase in the node, or 0."""
        return self.opening(node)

    def text_nodes(self: Any) -> list[int]:
        return self.candidates(False)

    def text_after(self: Any, node: cython.int) -> int | None:
        text: cython.size_t = self.nodes[self.nodes[node].end].text
        return self.texts[text].node if text < self.texts.size() else None

    def end_of(self: Any, node: cython.int) -> int:
        return self.nodes[node].end

    def add_nodes(self: Any) -> cython.int:
        page: PackedTree = self.page
        size: cython.int = page.nodes.size()
        class_name: cython.int = page.numbers_of_names.get("class", -1)
        id_name: cython.int = page.numbers_of_names.get("id", -1)
        for name in page.name_spans:
            self.tags.push_back(self.speller.plain(name))
        self.nodes.resize(size + 1)
        self.attributes.reserve(2 * page.attributes.size())
        for index in range(size + 1):
            node: cython.pointer[Node] = cython.address(self.nodes[index])
            node.end = index + 1
            node.beside = -1
            node.text = self.texts.size()
            node.phrases = self.phrases.size()
            node.first_attribute = node.end_attribute = self.attributes.size()
            if index == size:
                break
            label: cython.int = page.nodes[index].label
            node.tag = self.tags[label]
            node.parent = page.nodes[index].parent
            node.depth = self.nodes[node.parent].depth + 1 if index else 0
            if label != TEXT_LABEL:
                self.add_attributes_of(index, class_name, id_name)
            elif index:
                self.add_text(index)
        return 0

    def add_attributes_of(
        self: Any, index: cython.int, class_name: cython.int, id_name: cython.int
    ) -> cython.int:
        node: cython.pointer[Node] = cython.address(self.nodes[index])
        given: cython.pointer[PackedNode] = cython.address(self.page.nodes[index])
        for at in range(given.first_attribute, given.end_attribute):
            name: cython.int = self.page.attributes[at].name
            value: Span = self.page.attributes[at].value
            if name == class_name:
                node.has_class = True
                self.speller.classes(value, cython.address(self.attributes))
            elif name == id_name:
                self.attributes.push_back(self.speller.identifier(value))
            else:
                self.attributes.push_back(self.speller.attribute(self.page.name_spans[name], value))
        node.end_attribute = self.attributes.size()
        node.end_attribute = min(node.end_attribute, node.first_attribute + MAX_ATTRIBUTES)
        return 0

    def add_text(self: Any, node: cython.int) -> cython.int:
        whole: Span = self.page.nodes[node].text
        span: Span = self.speller.trimmed(whole)
        within: Word = self.nodes[self.nodes[node].parent].tag
        if span.start < span.end and not is_among(within, cython.address(CODE)):
            self.texts.push_back(Text(node, span))
            phrase: Word = self.speller.phrase(span.start, span.end)
            if phrase:
                self.phrases.push_back(phrase)
            if within == TITLE and not self.title.end:
                self.title = Span(whole.start, min(whole.end, whole.start + MAX_TITLE))
        return 0

    def link_nodes(self: Any) -> cython.int:
        """Fill in what a node takes from its subtree, its siblings and the headings above it."""
        size: cython.int = self.nodes.size() - 1
        index: cython.int
        for index in range(size - 1, 0, -1):
            parent: cython.int = self.nodes[index].parent
            self.nodes[parent].end = max(self.nodes[parent].end, self.nodes[index].end)
        heading: Word = 0
        heading_node: cython.int = -1
        phrase_depth: cython.int = 0
        shared_depth: cython.int = 0
        for index in range(size):
            node: cython.pointer[Node] = cython.address(self.nodes[index])
            if heading_node >= 0 and index == self.nodes[heading_node].end:
                heading = self.opening(heading_node)
            node.heading = heading
            shared_depth = min(shared_depth, node.depth)
            node.distance = phrase_depth - shared_depth
            if self.nodes[index + 1].phrases > node.phrases:
                phrase_depth = shared_depth = node.depth
            if index and not node.column:
                node.column = self.nodes[node.parent].column
            if index and not node.cell:
                node.cell = self.nodes[node.parent].cell
            if node.tag != TEXT_TAG:
                self.number_siblings(index)
                if node.tag == ROW:
                    self.number_cells(index)
                elif node.tag == TABLE:
                    self.head_columns(index)
                elif is_among(node.tag, cython.address(HEADINGS)):
                    heading_node = index
        return 0

    def number_siblings(self: Any, parent: cython.int) -> cython.int:
        self.tallies.clear()
        beside: cython.int = -1
        child: cython.int = parent + 1
        while child < self.nodes[parent].end:
            node: cython.pointer[Node] = cython.address(self.nodes[child])
            if node.tag != TEXT_TAG or self.is_text(child):
                at: cython.size_t = 0
                while (
                    at < self.tallies.size() and at < 2 * MAX_TAGS and self.tallies[at] != node.tag
                ):
                    at += 2
                if at == self.tallies.size():
                    self.tallies.push_back(node.tag)
                    self.tallies.push_back(0)
                self.tallies[at + 1] += 1
                node.position = self.tallies[at + 1]
                node.beside = beside
                if node.tag != TEXT_TAG:
                    beside = child
            child = node.end
        return 0

    def number_cells(self: Any, row: cython.int) -> cython.int:
        self.find_cells(row)
        for at in range(self.cells.size()):
            self.nodes[self.cells[at]].cell = self.speller.fraction(at + 1, self.cells.size())
        return 0

    def head_columns(self: Any, table: cython.int) -> cython.int:
        """If the first row is of `th` alone, each gives its phrase to the cells below it."""
        headers = cython.declare(vector[Word])
        row: cython.int = table + 1
        while row < self.nodes[table].end:
            if self.nodes[row].tag != ROW:
                row = self.nodes[row].end if self.nodes[row].tag == TABLE else row + 1
                continue
            # A row of one cell spans the columns.
            if self.find_cells(row) > 1 and headers.empty():
                for cell in self.cells:
                    if self.nodes[cell].tag != HEADER_CELL:
                        return 0
                    headers.push_back(self.opening(cell))
            elif self.cells.size() > 1:
                for at in range(min(self.cells.size(), headers.size())):
                    self.nodes[self.cells[at]].column = headers[at]
            row = self.nodes[row].end
        return 0

    def find_cells(self: Any, row: cython.int) -> cython.int:
        self.cells.clear()
        child: cython.int = row + 1
        while child < self.nodes[row].end:
            if self.nodes[child].tag != TEXT_TAG:
                self.cells.push_back(child)
            child = self.nodes[child].end
        return self.cells.size()

    def opening(self: Any, node: cython.int) -> Word:
        first: cython.int = self.nodes[node].phrases
        return self.phrases[first] if first < self.nodes[self.nodes[node].end].phrases else 0

    def is_text(self: Any, node: cython.int) -> cython.bint:
        return self.nodes[node].text < self.nodes[node + 1].text

    def candidates(self: Any, elements: cython.bint) -> vector[cython.int]:
        """The elements, or the `texts`."""
        nodes = cython.declare(vector[cython.int])
        nodes.reserve(self.nodes.size())
        if elements:
            for node in range(self.page.nodes.size()):
                if self.nodes[node].tag != TEXT_TAG:
                    nodes.push_back(node)
        else:
            for text in self.texts:
                nodes.push_back(text.node)
        return nodes


@cython.cfunc
@cython.exceptval(check=False)
def is_among(word: Word, words: cython.pointer[vector[Word]]) -> cython.bint:
    at: cython.size_t = 0
    while at < words.size() and words[0][at] != word:
        at += 1
    return at < words.size()
