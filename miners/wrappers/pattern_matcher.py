# cython: language_level=3, infer_types=True
"""Finds a wrapper's patterns on a page. A text whose phrase they quote is known by that label."""

from collections.abc import Sequence

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.trees.locating import Host, Locator
from cython.cimports.orepipe.miners.trees.packed import TEXT_LABEL
from cython.cimports.orepipe.miners.wrappers.survey import Survey
from cython.cimports.orepipe.miners.wrappers.tally import Index

from orepipe.miners.trees.tree import Tree
from orepipe.miners.wrappers.model import MARK
from orepipe.miners.wrappers.words import word_of

# Added to a phrase, so that it is not taken for a tag with the same letters.
QUOTED = cython.declare(cython.int, 1)


@cython.final
@cython.cclass
class PatternMatcher:
    locator: Locator
    labels: Index
    marks: vector[cython.int]

    def __init__(self, patterns: Sequence[Tree]) -> None:
        self.locator = Locator(patterns)
        self.marks = [pattern.marks[MARK] for pattern in patterns]
        self.labels = Index(
            [
                word_of(label[1:].removesuffix('"')) + QUOTED
                if label.startswith('"')
                else word_of(label)
                for label in self.locator.numbers_of_labels
            ]
        )

    def marked(self, survey: Survey) -> list[list[int]]:
        """For each pattern, the nodes that its mark can stand for."""
        host: Host = Host(self.locator)
        size: cython.int = survey.page.nodes.size()
        host.labels.resize(size)
        host.parents.resize(size)
        tags = cython.declare(vector[cython.int])
        for tag in survey.tags:
            tags.push_back(self.labels.number_of(tag) - 1)
        any_text: cython.int = tags[TEXT_LABEL]
        tags[TEXT_LABEL] = -1  # blank text stands for nothing
        for node in range(size):
            host.labels[node] = tags[survey.page.nodes[node].label]
            host.parents[node] = survey.page.nodes[node].parent
        for text in survey.texts:
            quoted: cython.int = self.labels.number_of(survey.opening(text.node) + QUOTED)
            host.labels[text.node] = quoted - 1 if quoted else any_text
        host.link()
        return [
            host.images(pattern, self.marks[pattern], self.marks[pattern] + 1)[0]
            for pattern in range(self.marks.size())
        ]
