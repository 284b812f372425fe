# cython: language_level=3, infer_types=True
"""The feature extractor: gives the features of any node of an indexed page in constant time."""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import count, search
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.hashing import KeyTable
from cython.cimports.orepipe.miners.trees.packed import TextRange
from cython.cimports.orepipe.miners.wrappers.features.page_index import (
    IndexedNode,
    IndexedText,
    PageIndex,
)
from cython.cimports.orepipe.miners.wrappers.features.word_hashes import WordHash

from orepipe.miners.trees.tree import TEXT
from orepipe.miners.wrappers.features.feature_types import TYPE_NUMBERS
from orepipe.miners.wrappers.features.word_hashes import word_of


def _reach(type_name: str) -> int:
    """How many levels of elements the type looks at."""
    level = type_name.rpartition(" ")[2]
    return int(level) if level.isdigit() else 3 * type_name.startswith("beside")


TAG = cython.declare(cython.int, TYPE_NUMBERS["tag 1"])
POSITION = cython.declare(cython.int, TYPE_NUMBERS["position 1"])
ATTRIBUTE = cython.declare(cython.int, TYPE_NUMBERS["attribute 1"])
LED_BY = cython.declare(cython.int, TYPE_NUMBERS["led by 1"])
INSIDE_TAG = cython.declare(cython.int, TYPE_NUMBERS["inside tag"])
INSIDE = cython.declare(cython.int, TYPE_NUMBERS["inside"])
HAS_CLASS = cython.declare(cython.int, TYPE_NUMBERS["has a class"])
HOLDS_TAG = cython.declare(cython.int, TYPE_NUMBERS["holds tag"])
HOLDS = cython.declare(cython.int, TYPE_NUMBERS["holds"])
CELL = cython.declare(cython.int, TYPE_NUMBERS["cell"])
DEPTH = cython.declare(cython.int, TYPE_NUMBERS["depth"])
TEXT_POSITION = cython.declare(cython.int, TYPE_NUMBERS["text position"])
BESIDE_TAG = cython.declare(cython.int, TYPE_NUMBERS["beside tag"])
BESIDE = cython.declare(cython.int, TYPE_NUMBERS["beside"])
FOLLOWS = cython.declare(cython.int, TYPE_NUMBERS["follows"])
DISTANCE = cython.declare(cython.int, TYPE_NUMBERS["distance"])
SOON_AFTER = cython.declare(cython.int, TYPE_NUMBERS["soon after"])
PRECEDES = cython.declare(cython.int, TYPE_NUMBERS["precedes"])
UNDER_HEADING = cython.declare(cython.int, TYPE_NUMBERS["under heading"])
IN_COLUMN = cython.declare(cython.int, TYPE_NUMBERS["in column"])
WHOLE_TEXT = cython.declare(cython.int, TYPE_NUMBERS["text"])
FIRST_WORD = cython.declare(cython.int, TYPE_NUMBERS["first word"])
LAST_WORD = cython.declare(cython.int, TYPE_NUMBERS["last word"])
FORM = cython.declare(cython.int, TYPE_NUMBERS["form"])
FORM_STARTS = cython.declare(cython.int, TYPE_NUMBERS["form starts"])
LENGTH = cython.declare(cython.int, TYPE_NUMBERS["length up to"])
IN_TITLE = cython.declare(cython.int, TYPE_NUMBERS["in page title"])

EVERY_TYPE = 2 ** len(TYPE_NUMBERS) - 1
# For each level, a bit for each type that `add_nearest` reads there or further up.
FROM_LEVEL = cython.declare(
    vector[cython.ulonglong],
    [
        sum(1 << TYPE_NUMBERS[each] for each in TYPE_NUMBERS if _reach(each) > level)
        for level in range(5)
    ],
)

# These bound the features of one node, whatever the page.
MAX_LEVELS = cython.declare(cython.int, 12)
MAX_DESCENDANTS = cython.declare(cython.int, 20)

TEXT_TAG = cython.declare(WordHash, word_of(TEXT))
YES = cython.declare(WordHash, word_of("yes"))
NO = cython.declare(WordHash, word_of("no"))
# Numbers from the last on are one.
NUMERALS = cython.declare(vector[WordHash], [word_of(str(each)) for each in range(100)])
# The words of features that stand on no page.
SPELLINGS = {word_of(each): each for each in ("yes", "no", *map(str, range(100)))}


class FeatureExtractor:
    """`types` has a bit for each feature type that is wanted."""

    def __init__(self: Any, index: PageIndex, types: int = EVERY_TYPE) -> None:
        self.index = index
        self.types = types
        self.found.reserve(128)

    def features(self: Any, node: cython.int) -> set[int]:
        self.extract(node)
        return {feature for feature in self.found}  # noqa: C416

    def frequencies(self: Any, elements: cython.bint) -> dict[int, int]:
        """How many text nodes, or elements, have each feature."""
        table: KeyTable = KeyTable()
        counts = cython.declare(vector[cython.int])
        last_holders = cython.declare(vector[cython.int])
        for node in self.index.candidates(elements):
            self.extract(node)
            for feature in self.found:
                at: cython.int = table.add(feature)
                counts.resize(table.keys.size())
                last_holders.resize(table.keys.size(), -1)
                counts[at] += last_holders[at] != node
                last_holders[at] = node
        return dict(zip(table.keys, counts, strict=True))

    def has(self: Any, feature: WordHash) -> cython.bint:
        """Whether it is among those `found`."""
        return count(self.found.begin(), self.found.end(), feature) > 0

    def extract(self: Any, node: cython.int) -> cython.int:
        """Leave the node's features in `found`, some of them more than once."""
        self.found.clear()
        own: cython.pointer[IndexedNode] = cython.address(self.index.nodes[node])
        element: cython.int = node
        if own.tag == TEXT_TAG and node:
            element = own.parent
            self.add(TEXT_POSITION, number(own.position))
        self.add_nearest(node, element)
        self.add_ancestors(node, element)
        if element == node and self.wants_any(HOLDS_TAG, HOLDS + 1):
            self.add_descendants(node)
        if self.wants(CELL) or self.wants_any(FOLLOWS, IN_COLUMN + 1):
            self.add_context(node)
        if self.wants_any(WHOLE_TEXT, IN_TITLE + 1):
            self.add_content(node)
        return 0

    def add_nearest(self: Any, node: cython.int, element: cython.int) -> cython.int:
        """What is told by the level."""
        nodes = self.index.nodes.data()
        self.add(HAS_CLASS, YES if nodes[element].has_class else NO)
        self.add(DEPTH, number(nodes[element].depth))
        beside: cython.int = nodes[node].beside
        for level in range(min(POSITION - TAG, nodes[element].depth + 1)):
            if not self.types & FROM_LEVEL[level]:
                break
            self.add(TAG + level, nodes[element].tag)
            self.add(POSITION + level, number(nodes[element].position))
            if level < LED_BY - ATTRIBUTE:
                self.add_attributes(ATTRIBUTE + level, element)
                beside = nodes[element].beside if beside < 0 else beside
            element = nodes[element].parent
        if self.wants_any(BESIDE_TAG, BESIDE + 1) and beside >= 0:
            self.add(BESIDE_TAG, nodes[beside].tag)
            self.add_attributes(BESIDE, beside)
        return 0

    def add_ancestors(self: Any, node: cython.int, element: cython.int) -> cython.int:
        nodes = self.index.nodes.data()
        lead: cython.int = nodes[node].phrases
        next_type: cython.int = LED_BY
        for _ in range(min(MAX_LEVELS, nodes[element].depth + 1)):
            if not self.wants_any(next_type, INSIDE + 1):
                break
            if nodes[element].phrases < lead and next_type < INSIDE_TAG:
                lead = nodes[element].phrases
                self.add(next_type, self.index.phrases[lead])
                next_type += 1
            self.add(INSIDE_TAG, nodes[element].tag)
            self.add_attributes(INSIDE, element)
            element = nodes[element].parent
        return 0

    def add_descendants(self: Any, node: cython.int) -> cython.int:
        nodes = self.index.nodes.data()
        elements: cython.int = 0
        below: cython.int = node + 1
        while below < nodes[node].end and elements < MAX_DESCENDANTS:
            if nodes[below].tag != TEXT_TAG:
                self.add(HOLDS_TAG, nodes[below].tag)
                self.add_attributes(HOLDS, below)
                elements += 1
            below += 1
        return 0

    def add_context(self: Any, node: cython.int) -> cython.int:
        nodes, phrases = self.index.nodes.data(), self.index.phrases.data()
        before: cython.int = nodes[node].phrases
        after: cython.size_t = nodes[nodes[node].end].phrases
        if before:
            self.add(FOLLOWS, phrases[before - 1])
            self.add(DISTANCE, number(nodes[node].distance))
        for at in range(max(0, before - 3), before):
            self.add(SOON_AFTER, phrases[at])
        if after < self.index.phrases.size():
            self.add(PRECEDES, phrases[after])
        self.add(UNDER_HEADING, nodes[node].heading)
        self.add(CELL, nodes[node].cell)
        return self.add(IN_COLUMN, nodes[node].column)

    def add_content(self: Any, node: cython.int) -> cython.int:
        """An element is judged by its first text."""
        nodes = self.index.nodes.data()
        if nodes[node].text == nodes[nodes[node].end].text:
            return 0
        text: IndexedText = self.index.texts[nodes[node].text]
        start, end = text.span.start, text.span.end
        self.add(WHOLE_TEXT, self.index.phrase_of(text.node))
        if self.wants(FIRST_WORD):
            self.add(FIRST_WORD, self.index.hasher.first_word(start, end))
        if self.wants(LAST_WORD):
            self.add(LAST_WORD, self.index.hasher.last_word(start, end))
        if self.wants(FORM):
            self.add(FORM, self.index.hasher.form(start, end, 6))
        if self.wants(FORM_STARTS):
            self.add(FORM_STARTS, self.index.hasher.form(start, end, 1))
        self.add(LENGTH, number(8 if end - start <= 8 else 30 if end - start <= 30 else 99))
        if self.wants(IN_TITLE) and end - start > 3 and self.is_in_title(text.span):
            self.add(IN_TITLE, YES)
        return 0

    def is_in_title(self: Any, span: TextRange) -> cython.bint:
        letters = self.index.hasher.text
        start, end = letters + self.index.title.start, letters + self.index.title.end
        return search(start, end, letters + span.start, letters + span.end) < end

    def wants(self: Any, type_number: cython.int) -> cython.bint:
        return self.types >> type_number & 1

    def wants_any(self: Any, first: cython.int, end: cython.int) -> cython.bint:
        return self.types >> first << 64 - (end - first) != 0

    def add(self: Any, type_number: cython.int, word: WordHash) -> cython.int:
        if self.wants(type_number) and word:
            self.found.push_back(word + type_number)
        return 0

    def add_attributes(self: Any, type_number: cython.int, node: cython.int) -> cython.int:
        if self.wants(type_number):
            own: cython.pointer[IndexedNode] = cython.address(self.index.nodes[node])
            for at in range(own.first_attribute, own.end_attribute):
                self.found.push_back(self.index.attributes[at] + type_number)
        return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def number(value: cython.size_t) -> WordHash:
    return NUMERALS[min(value, NUMERALS.size() - 1)]
