"""A page, or an item of a list, as the learner sees it, and the places where a value stands."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from math import log

from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.marking import PageText
from orepipe.miners.trees.tree import TEXT, Tree, fold
from orepipe.miners.wrappers.collector import Collector
from orepipe.miners.wrappers.cuts import squeezed
from orepipe.miners.wrappers.links import absolute
from orepipe.miners.wrappers.model import ELEMENT, TEXT_NODE
from orepipe.miners.wrappers.reading import text_at
from orepipe.miners.wrappers.spans import Span, find_span
from orepipe.miners.wrappers.survey import Survey

Fields = Mapping[str, Sequence[str]]

# A value may stand thousands of times on a page. This many of each sort of place are looked at.
MAX_PLACES = 200
LONGEST_LABEL = 40
PATH_LENGTH = 4
COLONS = (":", "：")
_LABEL_TAGS = {"th": 0.9, "dt": 0.9, "label": 0.9} | dict.fromkeys(
    ("b", "strong", "h2", "h3", "h4", "h5", "h6", "legend"), 0.45
)
_LABEL_CLASS = re.compile(r"label|\bkey\b|\blbl", re.IGNORECASE)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


class Sheet:
    """A field that `fields` does not name is unknown here, and one with no values is absent."""

    def __init__(
        self,
        survey: Survey,
        spellings: dict[int, str],
        fields: Fields,
        records: Sequence[Fields] = (),
    ) -> None:
        self.tree: Tree = survey.page.unpacked()
        self.fields = fields
        self.is_example = bool(fields or records)
        self._values = {
            squeezed(value).lower()
            for each in (fields, *records)
            for values in each.values()
            for value in values
        }
        self._value_letters = [each for each in map(_letters, self._values) if len(each) > 3]
        self.spellings = spellings
        self.survey = survey
        self.collector = Collector(survey)
        # The sheets of its template, itself among them.
        self.kin: list[Sheet] = [self]
        self._frequencies: dict[bool, dict[int, int]] = {}

    def frequencies(self, source: str) -> dict[int, int]:
        elements = source != TEXT_NODE
        if elements not in self._frequencies:
            self._frequencies[elements] = self.collector.frequencies(elements)
        return self._frequencies[elements]

    def rarity(self, holders: float, source: str) -> float:
        """1 for a clue that one node has, and near 0 for one that all have."""
        nodes = len(self.text_nodes) if source == TEXT_NODE else self._elements
        return max(0.0, 1 - log(max(1, holders)) / log(nodes + 1.5))

    @cached_property
    def text_nodes(self) -> list[int]:
        return self.survey.text_nodes()

    @cached_property
    def paths(self) -> list[int]:
        """Two nodes, of any sheets, have one number if the tags from the root down are the same."""
        paths: list[int] = []
        for label, parent in zip(self.tree.labels, self.tree.parents, strict=True):
            paths.append(hash((paths[parent] if paths else 0, label)))
        return paths

    @cached_property
    def words(self) -> Counter[int]:
        return Counter(chain(self.survey.phrase_words(), self.survey.attribute_words()))

    @cached_property
    def labels(self) -> dict[int, float]:
        """How sure it is, from their looks alone, that phrases are labels."""
        labels: dict[int, float] = {}
        for node, following in pairwise([*self.text_nodes, 0]):
            text = fold(self.survey.page.text(node))
            if len(text) > LONGEST_LABEL or self.is_value(text):
                continue
            after = self.survey.page.text(following)
            if text.endswith(COLONS) or after.lstrip().startswith(COLONS):
                sureness = 1.0
            else:
                parent = self.tree.parents[node]
                sureness = max(map(self._label_look, (parent, max(0, self.tree.parents[parent]))))
                sureness /= 2 if any(map(str.isdigit, text)) else 1
            phrase = self.survey.phrase_of(node)
            labels[phrase] = max(sureness, labels.get(phrase, 0.0))
        return labels

    def is_value(self, text: str) -> bool:
        return squeezed(text).lower() in self._values

    def is_in_a_value(self, spelling: str) -> bool:
        part = squeezed(spelling)
        return any(part in value and 2 * len(part) >= len(value[:40]) for value in self._values)

    def echoes_a_value(self, attribute: str) -> bool:
        """As `href=/ann-lee` does for "Ann Lee"."""
        letters = _letters(attribute)
        return any(each in letters for each in self._value_letters)

    def is_its_own(self, word: int) -> bool:
        """Whether its kin show that a phrase or an attribute is data."""
        is_shared = any(word in sheet.words for sheet in self.kin if sheet is not self)
        return len(self.kin) > 1 and word in self.words and not is_shared

    def places(self, name: str, values: Sequence[str]) -> list["Place"]:
        """Where the first of the values stands, in any form."""
        places = [
            Place(self, node, source, span)
            for node, source in self._holders(values[0])
            if (span := find_span(text_at(self.survey, node, source), values))
        ]
        if not places:
            cause = f"{values[0]!r}, a value of {name}, is not on the page {self.tree.id}"
            raise DataError(cause, self._advice(values[0]), file=self.tree.id)
        return [place for place in places if not place.span.splits_a_word] or places

    def _advice(self, value: str) -> str:
        for attributes in self.tree.attrs or () if "://" in value else ():
            for link in (attributes or {}).values():
                if len(link) > 1 and absolute(value, link) == value:
                    return f"give the link as the page has it, {link!r}, and apply with --base-url"
        nearest = self._text.nearest(value)
        return f"the nearest text is {nearest!r}" if nearest else "the page has no text"

    def _holders(self, value: str) -> list[tuple[int, str]]:
        texts = self.tree.texts or []
        holding = sorted(self._text.holding(value), key=lambda node: len(texts[node] or value))
        in_text = [
            (node, TEXT_NODE if self.tree.labels[node] == TEXT else ELEMENT)
            for node in sorted(holding[:MAX_PLACES])
        ]
        in_attributes = [
            (node, f"@{name}")
            for node, attributes in enumerate(self.tree.attrs or ())
            for name, text in (attributes or {}).items()
            if value in text or (len(text) > len(value) and value in fold(text))
        ]
        return in_text + in_attributes[:MAX_PLACES]

    def _label_look(self, element: int) -> float:
        if _LABEL_CLASS.search(self.survey.page.attribute(element, "class")):
            return 0.7
        return _LABEL_TAGS.get(self.tree.labels[element], 0.0)

    @cached_property
    def _elements(self) -> int:
        return len(self.tree) - self.tree.labels.count(TEXT)

    @cached_property
    def _text(self) -> PageText:
        return PageText(self.tree)


@dataclass(frozen=True, eq=False)
class Place:
    sheet: Sheet
    node: int
    source: str
    span: Span

    @cached_property
    def clues(self) -> set[int]:
        return self.sheet.collector.clues(self.node)

    @property
    def element(self) -> int:
        return self.sheet.tree.parents[self.node] if self.source == TEXT_NODE else self.node

    @property
    def tag(self) -> str:
        return self.sheet.tree.labels[self.element]

    @cached_property
    def path(self) -> list[str]:
        """The tags of its element and of the nearest above."""
        tree, nodes = self.sheet.tree, [self.element]
        while len(nodes) < PATH_LENGTH and nodes[-1] > 0:
            nodes.append(tree.parents[nodes[-1]])
        return [tree.labels[node] for node in nodes]

    def as_element(self) -> "Place":
        """The same value, read from the whole of the element that holds it."""
        text = text_at(self.sheet.survey, self.element, ELEMENT)
        span = find_span(text, self.span.values)
        return Place(self.sheet, self.element, ELEMENT, span) if span else self
