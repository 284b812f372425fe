# cython: language_level=3, infer_types=True
"""Gives the clues to any node of a surveyed page in constant time."""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import search, sort, unique
from cython.cimports.libcpp.unordered_map import unordered_map
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.trees.packed import Span
from cython.cimports.orepipe.miners.wrappers.survey import Node, Survey, Text
from cython.cimports.orepipe.miners.wrappers.words import Word

from orepipe.miners.trees.tree import TEXT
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

EVERY_KIND = 2 ** len(NUMBERS) - 1

# These bound the clues to one node, whatever the page.
MAX_LEVELS = cython.declare(cython.int, 12)
MAX_DESCENDANTS = cython.declare(cython.int, 20)

TEXT_TAG = cython.declare(Word, word_of(TEXT))
YES = cython.declare(Word, word_of("yes"))
NO = cython.declare(Word, word_of("no"))
# Numbers from the last on are one.
NUMERALS = cython.declare(vector[Word], [word_of(str(each)) for each in range(100)])
# The words of clues that stand on no page.
SPELLINGS = {word_of(each): each for each in ("yes", "no", *map(str, range(100)))}


class Collector:
    """`kinds` has a bit for each kind of clue that is wanted."""

    def __init__(self: Any, survey: Survey, kinds: int = EVERY_KIND) -> None:
        self.survey = survey
        self.kinds = kinds
        self.found.reserve(128)

    def clues(self: Any, node: cython.int) -> set[int]:
        self.collect(node)
        return {clue for clue in self.found}  # noqa: C416

    def frequencies(self: Any, elements: cython.bint) -> dict[int, int]:
        """How many text nodes, or elements, have each clue."""
        counts = cython.declare(unordered_map[Word, cython.int])
        for node in self.survey.candidates(elements):
            self.collect(node)
            sort(self.found.begin(), self.found.end())
            self.found.erase(unique(self.found.begin(), self.found.end()), self.found.end())
            for clue in self.found:
                counts[clue] += 1
        return counts

    def collect(self: Any, node: cython.int) -> cython.int:
        """Leave the node's clues in `found`, some of them more than once."""
        self.found.clear()
        own: cython.pointer[Node] = cython.address(self.survey.nodes[node])
        element: cython.int = node
        if own.tag == TEXT_TAG and node:
            element = own.parent
            self.add(TEXT_POSITION, number(own.position))
        self.collect_nearest(node, element)
        self.collect_ancestors(node, element)
        if element == node and self.wants_any(HOLDS_TAG, HOLDS + 1):
            self.collect_descendants(node)
        self.collect_context(node)
        if self.wants_any(WHOLE_TEXT, IN_TITLE + 1):
            self.collect_content(node)
        return 0

    def collect_nearest(self: Any, node: cython.int, element: cython.int) -> cython.int:
        """What is told by the level."""
        nodes = self.survey.nodes.data()
        self.add(HAS_CLASS, YES if nodes[element].has_class else NO)
        self.add(DEPTH, number(nodes[element].depth))
        beside: cython.int = nodes[node].beside
        for level in range(min(POSITION - TAG, nodes[element].depth + 1)):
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

    def collect_ancestors(self: Any, node: cython.int, element: cython.int) -> cython.int:
        nodes = self.survey.nodes.data()
        lead: cython.int = nodes[node].phrases
        next_kind: cython.int = LED_BY
        for _ in range(min(MAX_LEVELS, nodes[element].depth + 1)):
            if not self.wants_any(next_kind, INSIDE + 1):
                break
            if nodes[element].phrases < lead and next_kind < INSIDE_TAG:
                lead = nodes[element].phrases
                self.add(next_kind, self.survey.phrases[lead])
                next_kind += 1
            self.add(INSIDE_TAG, nodes[element].tag)
            self.add_attributes(INSIDE, element)
            element = nodes[element].parent
        return 0

    def collect_descendants(self: Any, node: cython.int) -> cython.int:
        nodes = self.survey.nodes.data()
        elements: cython.int = 0
        below: cython.int = node + 1
        while below < nodes[node].end and elements < MAX_DESCENDANTS:
            if nodes[below].tag != TEXT_TAG:
                self.add(HOLDS_TAG, nodes[below].tag)
                self.add_attributes(HOLDS, below)
                elements += 1
            below += 1
        return 0

    def collect_context(self: Any, node: cython.int) -> cython.int:
        nodes, phrases = self.survey.nodes.data(), self.survey.phrases.data()
        before: cython.int = nodes[node].phrases
        after: cython.size_t = nodes[nodes[node].end].phrases
        if before:
            self.add(FOLLOWS, phrases[before - 1])
            self.add(DISTANCE, number(nodes[node].distance))
        for at in range(max(0, before - 3), before):
            self.add(SOON_AFTER, phrases[at])
        if after < self.survey.phrases.size():
            self.add(PRECEDES, phrases[after])
        self.add(UNDER_HEADING, nodes[node].heading)
        self.add(CELL, nodes[node].cell)
        return self.add(IN_COLUMN, nodes[node].column)

    def collect_content(self: Any, node: cython.int) -> cython.int:
        """An element is judged by its first text."""
        nodes = self.survey.nodes.data()
        if nodes[node].text == nodes[nodes[node].end].text:
            return 0
        text: Text = self.survey.texts[nodes[node].text]
        start, end = text.span.start, text.span.end
        self.add(WHOLE_TEXT, self.survey.opening(text.node))
        if self.wants(FIRST_WORD):
            self.add(FIRST_WORD, self.survey.speller.first_word(start, end))
        if self.wants(LAST_WORD):
            self.add(LAST_WORD, self.survey.speller.last_word(start, end))
        if self.wants(FORM):
            self.add(FORM, self.survey.speller.form(start, end, 6))
        if self.wants(FORM_STARTS):
            self.add(FORM_STARTS, self.survey.speller.form(start, end, 1))
        self.add(LENGTH, number(8 if end - start <= 8 else 30 if end - start <= 30 else 99))
        if self.wants(IN_TITLE) and end - start > 3 and self.is_in_title(text.span):
            self.add(IN_TITLE, YES)
        return 0

    def is_in_title(self: Any, span: Span) -> cython.bint:
        letters = self.survey.speller.text
        start, end = letters + self.survey.title.start, letters + self.survey.title.end
        return search(start, end, letters + span.start, letters + span.end) < end

    def wants(self: Any, kind: cython.int) -> cython.bint:
        return self.kinds >> kind & 1

    def wants_any(self: Any, first: cython.int, end: cython.int) -> cython.bint:
        return self.kinds >> first << 64 - (end - first) != 0

    def add(self: Any, kind: cython.int, word: Word) -> cython.int:
        if self.wants(kind) and word:
            self.found.push_back(word + kind)
        return 0

    def add_attributes(self: Any, kind: cython.int, node: cython.int) -> cython.int:
        if self.wants(kind):
            own: cython.pointer[Node] = cython.address(self.survey.nodes[node])
            for at in range(own.first_attribute, own.end_attribute):
                self.found.push_back(self.survey.attributes[at] + kind)
        return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def number(value: cython.size_t) -> Word:
    return NUMERALS[min(value, NUMERALS.size() - 1)]
