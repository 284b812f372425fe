# cython: language_level=3, infer_types=True
"""Reads a page once, and then gives the clues to any of its nodes in constant time.

`texts` are the text nodes that are neither blank nor code, and `phrases` those of them that hold
a letter or a digit, both in document order. `nodes` has one more entry than the tree, so that
what a subtree holds is the difference between the counts at its root and at its end.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import sort, unique
from cython.cimports.libcpp.unordered_map import unordered_map
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.wrappers.survey import Node, Text
from cython.cimports.orepipe.miners.wrappers.words import Speller, Word, is_space

from orepipe.miners.errors import DataError
from orepipe.miners.trees import marking
from orepipe.miners.trees.tree import TEXT, Tree
from orepipe.miners.wrappers.kinds import NUMBERS
from orepipe.miners.wrappers.words import word_of

TAG = cython.declare(cython.int, NUMBERS["tag 1"])
POSITION = cython.declare(cython.int, NUMBERS["position 1"])
ATTRIBUTE = cython.declare(cython.int, NUMBERS["attribute 1"])
LED_BY = cython.declare(cython.int, NUMBERS["led by 1"])
INSIDE_TAG = cython.declare(cython.int, NUMBERS["inside tag"])
INSIDE = cython.declare(cython.int, NUMBERS["inside"])
HAS_CLASS = cython.declare(cython.int, NUMBERS["has a class"])
HOLDS_TAG = cython.declare(cython.int, NUMBERS["holds tag"])
HOLDS = cython.declare(cython.int, NUMBERS["holds"])
CELL = cython.declare(cython.int, NUMBERS["cell"])
DEPTH = cython.declare(cython.int, NUMBERS["depth"])
TEXT_POSITION = cython.declare(cython.int, NUMBERS["text position"])
BESIDE_TAG = cython.declare(cython.int, NUMBERS["beside tag"])
BESIDE = cython.declare(cython.int, NUMBERS["beside"])
FOLLOWS = cython.declare(cython.int, NUMBERS["follows"])
DISTANCE = cython.declare(cython.int, NUMBERS["distance"])
SOON_AFTER = cython.declare(cython.int, NUMBERS["soon after"])
PRECEDES = cython.declare(cython.int, NUMBERS["precedes"])
UNDER_HEADING = cython.declare(cython.int, NUMBERS["under heading"])
IN_COLUMN = cython.declare(cython.int, NUMBERS["in column"])
WHOLE_TEXT = cython.declare(cython.int, NUMBERS["text"])
FIRST_WORD = cython.declare(cython.int, NUMBERS["first word"])
LAST_WORD = cython.declare(cython.int, NUMBERS["last word"])
FORM = cython.declare(cython.int, NUMBERS["form"])
FORM_STARTS = cython.declare(cython.int, NUMBERS["form starts"])
LENGTH = cython.declare(cython.int, NUMBERS["length up to"])
IN_TITLE = cython.declare(cython.int, NUMBERS["in page title"])

# These bound the clues to one node, whatever the page.
MAX_LEVELS = cython.declare(cython.int, 12)
MAX_DESCENDANTS = cython.declare(cython.int, 20)
MAX_ATTRIBUTES = cython.declare(cython.int, 24)
MAX_TAGS = cython.declare(cython.size_t, 32)
MAX_TITLE = cython.declare(cython.int, 300)

TEXT_TAG = cython.declare(Word, word_of(TEXT))
YES = cython.declare(Word, word_of("yes"))
NO = cython.declare(Word, word_of("no"))
TITLE = cython.declare(Word, word_of("title"))
TABLE = cython.declare(Word, word_of("table"))
ROW = cython.declare(Word, word_of("tr"))
HEADER_CELL = cython.declare(Word, word_of("th"))
CODE = cython.declare(vector[Word], [word_of(tag) for tag in marking.CODE_TAGS])
HEADINGS = cython.declare(vector[Word], [word_of(f"h{level}") for level in range(1, 7)])


class Survey:
    """The tree needs its `texts`. Given `spellings`, the words of all clues are recorded there."""

    def __init__(self: Any, tree: Tree, spellings: dict[int, str] | None = None) -> None:
        if tree.texts is None:
            raise DataError(f"the tree {tree.id} has no texts")
        self.tree = tree
        self.speller = Speller(spellings)
        self.strings: list[Any] = tree.texts
        self.title = ""
        if spellings is not None:
            spellings |= {YES: "yes", NO: "no"}
        self.add_nodes()
        self.link_nodes()

    def take_columns(self: Any, page: Any, start: cython.int) -> None:
        """For a part of the page whose second node is the page's `start`."""
        whole: Survey = page
        for node in range(1, len(self.strings)):
            self.nodes[node].column = whole.nodes[start + node - 1].column  # type: ignore[attr-defined]

    def clues(self: Any, node: cython.int) -> set[int]:
        self.collect(node)
        return {clue for clue in self.found}  # noqa: C416

    def frequencies(self: Any, elements: cython.bint) -> dict[int, int]:
        """How many text nodes, or elements, have each clue."""
        counts = cython.declare(unordered_map[Word, cython.int])
        node: cython.int
        for node in range(len(self.strings)):
            if self.is_candidate(node, elements):
                self.collect(node)
                sort(self.found.begin(), self.found.end())
                self.found.erase(unique(self.found.begin(), self.found.end()), self.found.end())
                for clue in self.found:
                    counts[clue] += 1
        return counts

    def phrase_words(self: Any) -> list[int]:
        return self.phrases

    def attribute_words(self: Any) -> list[int]:
        return self.attributes

    def phrase_of(self: Any, node: cython.int) -> int:
        """The first phrase in the node, or 0."""
        return self.opening(node)

    def labels_with(self: Any, labels_of_phrases: dict[int, str]) -> list[str]:
        """The tree's labels, but for blank text and the text that has one of these phrases."""
        labels = list(self.tree.labels)
        wanted = cython.declare(vector[Word], labels_of_phrases)
        node: cython.int
        for node in range(len(labels)):
            if self.nodes[node].tag == TEXT_TAG and not self.is_text(node):
                labels[node] = ""
        for text in self.texts:
            if is_among(self.opening(text.node), cython.address(wanted)):
                labels[text.node] = labels_of_phrases[self.opening(text.node)]
        return labels

    def text_nodes(self: Any) -> list[int]:
        return [text.node for text in self.texts]

    def text_after(self: Any, node: cython.int) -> int | None:
        text: cython.size_t = self.nodes[self.nodes[node].end].text
        return self.texts[text].node if text < self.texts.size() else None

    def end_of(self: Any, node: cython.int) -> int:
        return self.nodes[node].end

    def add_nodes(self: Any) -> cython.int:
        labels: list = self.tree.labels  # type: ignore[type-arg]
        parents: list = self.tree.parents  # type: ignore[type-arg]
        attrs: list = list(self.tree.attrs or [None] * len(labels))  # type: ignore[type-arg]
        self.nodes.resize(len(labels) + 1)
        index: cython.int
        for index in range(len(labels) + 1):
            node: cython.pointer[Node] = cython.address(self.nodes[index])
            node.end = index + 1
            node.beside = -1
            node.text = self.texts.size()
            node.phrases = self.phrases.size()
            node.first_attribute = node.end_attribute = self.attributes.size()
            if index == len(labels):
                break
            node.parent = parents[index]
            node.depth = self.nodes[node.parent].depth + 1 if index else 0
            if index and self.strings[index] is not None:
                node.tag = TEXT_TAG
                if not is_among(self.nodes[node.parent].tag, cython.address(CODE)):
                    self.add_text(index, self.strings[index])
                continue
            node.tag = self.speller.plain(labels[index])
            if attrs[index] is not None:
                for name, value in cython.cast(dict, attrs[index]).items():
                    self.speller.attribute(name, value, cython.address(self.attributes))
                    node.has_class |= name == "class"
                node.end_attribute = self.attributes.size()
                node.end_attribute = min(node.end_attribute, node.first_attribute + MAX_ATTRIBUTES)
        return 0

    def add_text(self: Any, node: cython.int, text: str) -> cython.int:
        start: cython.int = 0
        end: cython.int = len(text)
        while start < end and is_space(text[start]):
            start += 1
        while start < end and is_space(text[end - 1]):
            end -= 1
        if start < end:
            self.texts.push_back(Text(node, start, end))
            phrase: Word = self.speller.phrase(text, start, end)
            if phrase:
                self.phrases.push_back(phrase)
            if self.nodes[self.nodes[node].parent].tag == TITLE and not self.title:
                self.title = text[:MAX_TITLE]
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
        """Uses `found` for the tags seen so far, each followed by its count."""
        self.found.clear()
        beside: cython.int = -1
        child: cython.int = parent + 1
        while child < self.nodes[parent].end:
            node: cython.pointer[Node] = cython.address(self.nodes[child])
            if node.tag != TEXT_TAG or self.is_text(child):
                at: cython.size_t = 0
                while at < self.found.size() and at < 2 * MAX_TAGS and self.found[at] != node.tag:
                    at += 2
                if at == self.found.size():
                    self.found.push_back(node.tag)
                    self.found.push_back(0)
                self.found[at + 1] += 1
                node.position = self.found[at + 1]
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

    def is_candidate(self: Any, node: cython.int, elements: cython.bint) -> cython.bint:
        return self.nodes[node].tag != TEXT_TAG if elements else self.is_text(node)

    def collect(self: Any, node: cython.int) -> cython.int:
        """Leave the node's clues in `found`, some of them more than once."""
        self.found.clear()
        self.collect_ancestors(node)
        self.collect_descendants(node)
        self.collect_context(node)
        return self.collect_content(node)

    def collect_ancestors(self: Any, node: cython.int) -> cython.int:
        lead: cython.int = self.nodes[node].phrases
        leads: cython.int = 0
        beside: cython.int = self.nodes[node].beside
        if self.nodes[node].tag == TEXT_TAG:
            self.add(TEXT_POSITION, self.speller.number(self.nodes[node].position))
            node = self.nodes[node].parent
        self.add(HAS_CLASS, YES if self.nodes[node].has_class else NO)
        self.add(DEPTH, self.speller.number(self.nodes[node].depth))
        for level in range(min(MAX_LEVELS, self.nodes[node].depth + 1)):
            above: cython.pointer[Node] = cython.address(self.nodes[node])
            if level < POSITION - TAG:
                self.add(TAG + level, above.tag)
                self.add(POSITION + level, self.speller.number(above.position))
            if level < LED_BY - ATTRIBUTE:
                self.add_attributes(ATTRIBUTE + level, node)
                if beside < 0:
                    beside = above.beside
            if above.phrases < lead and leads < INSIDE_TAG - LED_BY:
                lead = above.phrases
                self.add(LED_BY + leads, self.phrases[lead])
                leads += 1
            self.add(INSIDE_TAG, above.tag)
            self.add_attributes(INSIDE, node)
            node = above.parent
        if beside >= 0:
            self.add(BESIDE_TAG, self.nodes[beside].tag)
            self.add_attributes(BESIDE, beside)
        return 0

    def collect_descendants(self: Any, node: cython.int) -> cython.int:
        elements: cython.int = 0
        below: cython.int = node + 1
        while below < self.nodes[node].end and elements < MAX_DESCENDANTS:
            if self.nodes[below].tag != TEXT_TAG:
                self.add(HOLDS_TAG, self.nodes[below].tag)
                self.add_attributes(HOLDS, below)
                elements += 1
            below += 1
        return 0

    def collect_context(self: Any, node: cython.int) -> cython.int:
        before: cython.int = self.nodes[node].phrases
        after: cython.size_t = self.nodes[self.nodes[node].end].phrases
        if before:
            self.add(FOLLOWS, self.phrases[before - 1])
            self.add(DISTANCE, self.speller.number(self.nodes[node].distance))
        for at in range(max(0, before - 3), before):
            self.add(SOON_AFTER, self.phrases[at])
        if after < self.phrases.size():
            self.add(PRECEDES, self.phrases[after])
        self.add(UNDER_HEADING, self.nodes[node].heading)
        self.add(CELL, self.nodes[node].cell)
        return self.add(IN_COLUMN, self.nodes[node].column)

    def collect_content(self: Any, node: cython.int) -> cython.int:
        """An element is judged by its first text."""
        if self.nodes[node].text == self.nodes[self.nodes[node].end].text:
            return 0
        span: Text = self.texts[self.nodes[node].text]
        text: str = self.strings[span.node]
        self.add(WHOLE_TEXT, self.opening(span.node))
        self.add(FIRST_WORD, self.speller.first_word(text, span.start, span.end))
        self.add(LAST_WORD, self.speller.last_word(text, span.start, span.end))
        self.add(FORM, self.speller.form(text, span.start, span.end, 6))
        self.add(FORM_STARTS, self.speller.form(text, span.start, span.end, 1))
        size: cython.int = span.end - span.start
        self.add(LENGTH, self.speller.number(8 if size <= 8 else 30 if size <= 30 else 99))
        if 3 < size <= len(self.title) and text[span.start : span.end] in self.title:
            self.add(IN_TITLE, YES)
        return 0

    def add(self: Any, kind: cython.int, word: Word) -> cython.int:
        if word:
            self.found.push_back(word + kind)
        return 0

    def add_attributes(self: Any, kind: cython.int, node: cython.int) -> cython.int:
        for at in range(self.nodes[node].first_attribute, self.nodes[node].end_attribute):
            self.found.push_back(self.attributes[at] + kind)
        return 0


@cython.cfunc
@cython.exceptval(check=False)
def is_among(word: Word, words: cython.pointer[vector[Word]]) -> cython.bint:
    at: cython.size_t = 0
    while at < words.size() and words[0][at] != word:
        at += 1
    return at < words.size()
