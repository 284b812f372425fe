# cython: language_level=3, infer_types=True
"""Reads a page once, and then gives the clues to any of its nodes in constant time.

`texts` are the text nodes that are neither blank nor code, and `phrases` those of them that hold
a letter or a digit, both in document order. `nodes` has one more entry than the tree, so that
what a subtree holds is the difference between the counts at its root and at its end.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import search, sort, unique
from cython.cimports.libcpp.unordered_map import unordered_map
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.trees.packed import TEXT_LABEL, PackedNode, PackedTree, Span
from cython.cimports.orepipe.miners.wrappers.survey import Node, Text
from cython.cimports.orepipe.miners.wrappers.words import Content, Speller, Word

from orepipe.miners.trees.packed import packed
from orepipe.miners.trees.tree import CODE_TAGS, TEXT, Tree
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
CODE = cython.declare(vector[Word], [word_of(tag) for tag in CODE_TAGS])
HEADINGS = cython.declare(vector[Word], [word_of(f"h{level}") for level in range(1, 7)])
# Numbers from the last on are one.
NUMERALS = cython.declare(vector[Word], [word_of(str(each)) for each in range(100)])
_SPELLINGS = {word_of(each): each for each in ("yes", "no", *map(str, range(100)))}


class Survey:
    """A `Tree` needs its `texts`. Given `spellings`, the words of all clues are recorded there."""

    def __init__(
        self: Any, page: PackedTree | Tree, spellings: dict[int, str] | None = None
    ) -> None:
        self.page = packed(page) if isinstance(page, Tree) else page
        self.speller = Speller(spellings)
        self.speller.text = self.page.letters.data()
        if spellings is not None:
            spellings |= _SPELLINGS
        self.add_nodes()
        self.link_nodes()

    def take_columns(self: Any, page: Any, start: cython.int) -> None:
        """For a part of the page whose second node is the page's `start`."""
        whole: Survey = page
        for node in range(1, self.page.nodes.size()):
            self.nodes[node].column = whole.nodes[start + node - 1].column

    def clues(self: Any, node: cython.int) -> set[int]:
        self.collect(node)
        return {clue for clue in self.found}  # noqa: C416

    def frequencies(self: Any, elements: cython.bint) -> dict[int, int]:
        """How many text nodes, or elements, have each clue."""
        counts = cython.declare(unordered_map[Word, cython.int])
        node: cython.int
        for node in range(len(self.page)):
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

    def text_nodes(self: Any) -> list[int]:
        return [text.node for text in self.texts]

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
            self.add(TEXT_POSITION, number(self.nodes[node].position))
            node = self.nodes[node].parent
        self.add(HAS_CLASS, YES if self.nodes[node].has_class else NO)
        self.add(DEPTH, number(self.nodes[node].depth))
        for level in range(min(MAX_LEVELS, self.nodes[node].depth + 1)):
            above: cython.pointer[Node] = cython.address(self.nodes[node])
            if level < POSITION - TAG:
                self.add(TAG + level, above.tag)
                self.add(POSITION + level, number(above.position))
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
            self.add(DISTANCE, number(self.nodes[node].distance))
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
        text: Text = self.texts[self.nodes[node].text]
        content: Content = self.speller.content(text.span)
        self.add(WHOLE_TEXT, self.opening(text.node))
        self.add(FIRST_WORD, content.first_word)
        self.add(LAST_WORD, content.last_word)
        self.add(FORM, content.form)
        self.add(FORM_STARTS, content.form_start)
        size: cython.Py_ssize_t = text.span.end - text.span.start
        self.add(LENGTH, number(8 if size <= 8 else 30 if size <= 30 else 99))
        if size > 3 and self.is_in_title(text.span):
            self.add(IN_TITLE, YES)
        return 0

    def is_in_title(self: Any, span: Span) -> cython.bint:
        letters = self.speller.text
        end = letters + self.title.end
        return (
            search(letters + self.title.start, end, letters + span.start, letters + span.end) < end
        )

    def add(self: Any, kind: cython.int, word: Word) -> cython.int:
        if word:
            self.found.push_back(word + kind)
        return 0

    def add_attributes(self: Any, kind: cython.int, node: cython.int) -> cython.int:
        for at in range(self.nodes[node].first_attribute, self.nodes[node].end_attribute):
            self.found.push_back(self.attributes[at] + kind)
        return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def number(value: cython.size_t) -> Word:
    return NUMERALS[min(value, NUMERALS.size() - 1)]


@cython.cfunc
@cython.exceptval(check=False)
def is_among(word: Word, words: cython.pointer[vector[Word]]) -> cython.bint:
    at: cython.size_t = 0
    while at < words.size() and words[0][at] != word:
        at += 1
    return at < words.size()
