# cython: language_level=3, infer_types=True
"""The page index: reads a page once, for all that its nodes' features are made of.

`texts` are the text nodes that are neither blank nor code, and `phrases` those of them that hold
a letter or a digit, both in document order. `nodes` has one more entry than the tree, so that
what a subtree holds is the difference between the counts at its root and at its end.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import count
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.hashing import KeyTable
from cython.cimports.orepipe.miners.trees.packed import (
    TEXT_LABEL,
    PackedNode,
    PackedTree,
    TextRange,
)
from cython.cimports.orepipe.miners.wrappers.features.page_index import (
    MAX_TAGS,
    IndexedNode,
    IndexedText,
)
from cython.cimports.orepipe.miners.wrappers.features.word_hashes import WordHash, WordHasher

from orepipe.miners.trees.packed import packed
from orepipe.miners.trees.tree import CODE_TAGS, TEXT, Tree
from orepipe.miners.wrappers.features.word_hashes import word_of

# These bound the work for one node, whatever the page.
MAX_ATTRIBUTES = cython.declare(cython.int, 24)
MAX_TITLE = cython.declare(cython.int, 300)

TEXT_TAG = cython.declare(WordHash, word_of(TEXT))
TITLE = cython.declare(WordHash, word_of("title"))
TABLE = cython.declare(WordHash, word_of("table"))
ROW = cython.declare(WordHash, word_of("tr"))
HEADER_CELL = cython.declare(WordHash, word_of("th"))
CODE = cython.declare(vector[WordHash], [word_of(tag) for tag in CODE_TAGS])
HEADINGS = cython.declare(vector[WordHash], [word_of(f"h{level}") for level in range(1, 7)])


class PageIndex:
    """A `Tree` needs its `texts`. Given `spellings`, the page's words are recorded there."""

    phrases: Any
    attributes: Any

    def __init__(
        self: Any, page: PackedTree | Tree, spellings: dict[int, str] | None = None
    ) -> None:
        self.packed = packed(page) if isinstance(page, Tree) else page
        self.hasher = WordHasher(spellings)
        self.hasher.text = self.packed.letters.data()
        self.add_nodes()
        self.link_nodes()

    def take_columns(self: Any, page: Any, start: cython.int) -> None:
        """For a part of the page whose second node is the page's `start`."""
        whole: PageIndex = page
        for node in range(1, self.packed.nodes.size()):
            self.nodes[node].column = whole.nodes[start + node - 1].column  # type: ignore[attr-defined]

    def count_landmarks(
        self: Any, phrases: vector[WordHash], attributes: vector[WordHash]
    ) -> tuple[int, int]:
        """How many of the phrases, and how many of the attributes, the page has."""
        own: KeyTable = table_of(cython.address(self.phrases))
        found = sum([own.find(word) >= 0 for word in phrases])
        return found, sum([self.has_attribute(word) for word in attributes])

    def has_attribute(self: Any, word: WordHash) -> cython.bint:
        if self.attribute_table is None:
            self.attribute_table = table_of(cython.address(self.attributes))
        return self.attribute_table.find(word) >= 0

    def child_from(self: Any, parent: cython.int, child: cython.int) -> cython.int:
        """The first from this one on that is not blank text, or -1."""
        while child < self.nodes[parent].end:
            if self.packed.nodes[child].label != TEXT_LABEL or self.is_text(child):
                return child
            child += 1
        return -1

    def is_last_child(self: Any, node: cython.int) -> cython.bint:
        return node > 0 and self.child_from(self.nodes[node].parent, self.nodes[node].end) < 0

    def is_only_child(self: Any, node: cython.int) -> cython.bint:
        parent: cython.int = self.nodes[node].parent
        return self.is_last_child(node) and self.child_from(parent, parent + 1) == node

    def text_after(self: Any, node: cython.int) -> int | None:
        text: cython.size_t = self.nodes[self.nodes[node].end].text
        return self.texts[text].node if text < self.texts.size() else None

    def end_of(self: Any, node: cython.int) -> cython.int:
        return self.nodes[node].end

    def ordinal(self: Any, element: cython.int) -> int:
        """Its number among its siblings with its tag, or 0 if it is the only one."""
        own: IndexedNode = self.nodes[element]
        later: cython.int = own.end
        while own.position == 1 and later < self.nodes[own.parent].end:
            if self.nodes[later].tag == own.tag:
                return 1
            later = self.nodes[later].end
        return own.position if own.position > 1 else 0

    def add_nodes(self: Any) -> cython.int:
        page: PackedTree = self.packed
        size: cython.int = page.nodes.size()
        class_name: cython.int = page.numbers_of_names.get("class", -1)
        id_name: cython.int = page.numbers_of_names.get("id", -1)
        for name in page.name_spans:
            self.tags.push_back(self.hasher.plain(name))
        self.nodes.resize(size + 1)
        self.attributes.reserve(2 * page.attributes.size())
        for number in range(size + 1):
            node: cython.pointer[IndexedNode] = cython.address(self.nodes[number])
            node.end = number + 1
            node.beside = -1
            node.text = self.texts.size()
            node.phrases = self.phrases.size()
            node.first_attribute = node.end_attribute = self.attributes.size()
            if number == size:
                break
            label: cython.int = page.nodes[number].label
            node.tag = self.tags[label]
            node.parent = page.nodes[number].parent
            node.depth = self.nodes[node.parent].depth + 1 if number else 0
            if label != TEXT_LABEL:
                self.add_attributes_of(number, class_name, id_name)
            elif number:
                self.add_text(number)
        return 0

    def add_attributes_of(
        self: Any, number: cython.int, class_name: cython.int, id_name: cython.int
    ) -> cython.int:
        node: cython.pointer[IndexedNode] = cython.address(self.nodes[number])
        given: cython.pointer[PackedNode] = cython.address(self.packed.nodes[number])
        limit: cython.size_t = node.first_attribute + MAX_ATTRIBUTES
        for at in range(given.first_attribute, given.end_attribute):
            name: cython.int = self.packed.attributes[at].name
            value: TextRange = self.packed.attributes[at].value
            if name == class_name:
                node.has_class = True
                self.hasher.classes(value, cython.address(self.attributes))
            elif name == id_name:
                self.attributes.push_back(self.hasher.identifier(value))
            elif not value.end:  # the page was cut down, and no rule knows this name
                limit -= self.attributes.size() < limit
            else:
                self.attributes.push_back(
                    self.hasher.attribute(self.packed.name_spans[name], value)
                )
        node.end_attribute = min(limit, self.attributes.size())
        return 0

    def add_text(self: Any, node: cython.int) -> cython.int:
        whole: TextRange = self.packed.nodes[node].text
        span: TextRange = self.hasher.trimmed(whole)
        within: WordHash = self.nodes[self.nodes[node].parent].tag
        if span.start < span.end and not count(CODE.begin(), CODE.end(), within):
            self.texts.push_back(IndexedText(node, span))
            phrase: WordHash = self.hasher.phrase(span.start, span.end)
            if phrase:
                self.phrases.push_back(phrase)
            if within == TITLE and not self.title.end:
                self.title = TextRange(whole.start, min(whole.end, whole.start + MAX_TITLE))
        return 0

    def link_nodes(self: Any) -> cython.int:
        """Fill in what a node takes from its subtree, its siblings and the headings above it."""
        size: cython.int = self.nodes.size() - 1
        number: cython.int
        for number in range(size - 1, 0, -1):
            parent: cython.int = self.nodes[number].parent
            self.nodes[parent].end = max(self.nodes[parent].end, self.nodes[number].end)
        heading: WordHash = 0
        heading_node: cython.int = -1
        phrase_depth: cython.int = 0
        shared_depth: cython.int = 0
        for number in range(size):
            node: cython.pointer[IndexedNode] = cython.address(self.nodes[number])
            if heading_node >= 0 and number == self.nodes[heading_node].end:
                heading = self.phrase_of(heading_node)
            node.heading = heading
            shared_depth = min(shared_depth, node.depth)
            node.distance = phrase_depth - shared_depth
            if self.nodes[number + 1].phrases > node.phrases:
                phrase_depth = shared_depth = node.depth
            if number and not node.column:
                node.column = self.nodes[node.parent].column
            if number and not node.cell:
                node.cell = self.nodes[node.parent].cell
            if node.tag != TEXT_TAG:
                self.number_siblings(number)
                if node.tag == ROW:
                    self.number_cells(number)
                elif node.tag == TABLE:
                    self.head_columns(number)
                elif count(HEADINGS.begin(), HEADINGS.end(), node.tag):
                    heading_node = number
        return 0

    def number_siblings(self: Any, parent: cython.int) -> cython.int:
        self.sibling_tags.clear()
        beside: cython.int = -1
        child: cython.int = parent + 1
        while child < self.nodes[parent].end:
            node: cython.pointer[IndexedNode] = cython.address(self.nodes[child])
            if node.tag != TEXT_TAG or self.is_text(child):
                at: cython.size_t = 0
                known: cython.size_t = MAX_TAGS
                known = min(known, self.sibling_tags.size())
                while at < known and self.sibling_tags[at] != node.tag:
                    at += 1
                if at == self.sibling_tags.size():
                    self.sibling_tags.push_back(node.tag)
                    self.sibling_counts[at] = 0
                self.sibling_counts[at] += 1
                node.position = self.sibling_counts[at]
                node.beside = beside
                if node.tag != TEXT_TAG:
                    beside = child
            child = node.end
        return 0

    def number_cells(self: Any, row: cython.int) -> cython.int:
        self.find_cells(row)
        for at in range(self.cells.size()):
            self.nodes[self.cells[at]].cell = self.hasher.fraction(at + 1, self.cells.size())
        return 0

    def head_columns(self: Any, table: cython.int) -> cython.int:
        """If the first row is of `th` alone, each gives its phrase to the cells below it."""
        headers = cython.declare(vector[WordHash])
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
                    headers.push_back(self.phrase_of(cell))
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

    def phrase_of(self: Any, node: cython.int) -> WordHash:
        """The first phrase in the node, or 0."""
        first: cython.int = self.nodes[node].phrases
        return self.phrases[first] if first < self.nodes[self.nodes[node].end].phrases else 0

    def is_text(self: Any, node: cython.int) -> cython.bint:
        return self.nodes[node].text < self.nodes[node + 1].text

    def candidates(self: Any, elements: cython.bint) -> vector[cython.int]:
        """The elements, or the `texts`."""
        nodes = cython.declare(vector[cython.int])
        nodes.reserve(self.nodes.size())
        if elements:
            for node in range(self.packed.nodes.size()):
                if self.nodes[node].tag != TEXT_TAG:
                    nodes.push_back(node)
        else:
            for text in self.texts:
                nodes.push_back(text.node)
        return nodes


@cython.cfunc
def table_of(words: cython.pointer[vector[WordHash]]) -> KeyTable:
    table: KeyTable = KeyTable(words.size())
    for word in words[0]:
        table.add(word)
    return table
