# cython: language_level=3, infer_types=True
"""Finds a wrapper's patterns on a page. A text whose phrase they quote is known by that label."""

from collections.abc import Sequence

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.hashing import KeyTable
from cython.cimports.orepipe.miners.trees.locating import Host, Locator
from cython.cimports.orepipe.miners.trees.packed import TEXT_LABEL
from cython.cimports.orepipe.miners.wrappers.features.page_index import PageIndex

from orepipe.miners.trees.tree import Tree
from orepipe.miners.wrappers.features.word_hashes import word_of
from orepipe.miners.wrappers.model import MARK

# Added to a phrase, so that it is not taken for a tag with the same letters.
QUOTED = cython.declare(cython.int, 1)


@cython.final
@cython.cclass
class PatternMatcher:
    locator: Locator
    labels: KeyTable  # numbers the labels' words as the locator numbers the labels
    marks: vector[cython.int]

    def __init__(self, patterns: Sequence[Tree]) -> None:
        self.locator = Locator(patterns)
        self.marks = [pattern.marks[MARK] for pattern in patterns]
        self.labels = KeyTable()
        for label in self.locator.numbers_of_labels:
            is_text = label.startswith('"')
            self.labels.add(
                word_of(label[1:].removesuffix('"')) + QUOTED if is_text else word_of(label)
            )

    def marked(self, index: PageIndex) -> list[list[int]]:
        """For each pattern, the nodes that its mark can stand for."""
        host: Host = Host(self.locator)
        size: cython.int = index.packed.nodes.size()
        host.labels.resize(size)
        host.parents.resize(size)
        tags = cython.declare(vector[cython.int])
        for tag in index.tags:
            tags.push_back(self.labels.find(tag))
        any_text: cython.int = tags[TEXT_LABEL]
        tags[TEXT_LABEL] = -1  # blank text stands for nothing
        for node in range(size):
            host.labels[node] = tags[index.packed.nodes[node].label]
            host.parents[node] = index.packed.nodes[node].parent
        for text in index.texts:
            quoted: cython.int = self.labels.find(index.phrase_of(text.node) + QUOTED)
            host.labels[text.node] = quoted if quoted >= 0 else any_text
        host.link()
        return [
            host.images(pattern, self.marks[pattern], self.marks[pattern] + 1)[0]
            for pattern in range(self.marks.size())
        ]
